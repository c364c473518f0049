import type { Check } from "../check.ts";
import { brokenLink } from "./broken-link.ts";
import { missingScript } from "./missing-script.ts";
import { missingTask } from "./missing-task.ts";
import { staleName } from "./stale-name.ts";
import { stalePath } from "./stale-path.ts";
import { staleValue } from "./stale-value.ts";
import { staleVersion } from "./stale-version.ts";

export const staleChecks: readonly Check[] = [
  stalePath,
  brokenLink,
  missingScript,
  missingTask,
  staleName,
  staleValue,
  staleVersion,
];
