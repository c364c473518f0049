import type { Check } from "../check.ts";
import { brokenLink } from "./broken-link.ts";
import { missingScript } from "./missing-script.ts";
import { stalePath } from "./stale-path.ts";

export const staleChecks: readonly Check[] = [stalePath, brokenLink, missingScript];
