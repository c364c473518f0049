import type { Check } from "../check.ts";
import { contradiction } from "./contradiction.ts";
import { contradictsRepository } from "./contradicts-repository.ts";
import { driftedCopy } from "./drifted-copy.ts";
import { formatterAlreadyEnforces } from "./formatter-already-enforces.ts";
import { procedureBelongsInSkill } from "./procedure-belongs-in-skill.ts";
import { prohibitionWithoutReason } from "./prohibition-without-reason.ts";
import { secretExposed } from "./secret-exposed.ts";
import { vagueRule } from "./vague-rule.ts";

export const qualityChecks: readonly Check[] = [
  secretExposed,
  contradiction,
  contradictsRepository,
  driftedCopy,
  vagueRule,
  prohibitionWithoutReason,
  formatterAlreadyEnforces,
  procedureBelongsInSkill,
];
