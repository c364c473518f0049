import type { Check } from "../check.ts";
import { policyFileMissing } from "./policy-file-missing.ts";
import { policyInvalid } from "./policy-invalid.ts";
import { policyMisnamed } from "./policy-misnamed.ts";
import { policyNeverMatches } from "./policy-never-matches.ts";
import { policyNotSynced } from "./policy-not-synced.ts";

export const policyChecks: readonly Check[] = [
  policyInvalid,
  policyMisnamed,
  policyFileMissing,
  policyNeverMatches,
  policyNotSynced,
];
