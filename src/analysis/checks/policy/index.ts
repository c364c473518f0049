import type { Check } from "../check.ts";
import { gitHooksIdle } from "./git-hooks-idle.ts";
import { guardAltered } from "./guard-altered.ts";
import { policyFileMissing } from "./policy-file-missing.ts";
import { policyInvalid } from "./policy-invalid.ts";
import { policyMisnamed } from "./policy-misnamed.ts";
import { policyNeverMatches } from "./policy-never-matches.ts";
import { policyNotSynced } from "./policy-not-synced.ts";
import { ruleSentenceChanged } from "./rule-sentence-changed.ts";
import { subfolderUnguarded } from "./subfolder-unguarded.ts";

export const policyChecks: readonly Check[] = [
  policyInvalid,
  policyMisnamed,
  policyFileMissing,
  policyNeverMatches,
  policyNotSynced,
  ruleSentenceChanged,
  guardAltered,
  gitHooksIdle,
  subfolderUnguarded,
];
