import type { Check } from "../check.ts";
import { contradiction } from "./contradiction.ts";
import { contradictsRepository } from "./contradicts-repository.ts";
import { driftedCopy } from "./drifted-copy.ts";
import { secretExposed } from "./secret-exposed.ts";

export const qualityChecks: readonly Check[] = [secretExposed, contradiction, contradictsRepository, driftedCopy];
