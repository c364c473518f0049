import type { Check } from "../check.ts";
import { fileTooLong } from "./file-too-long.ts";
import { importBroken } from "./import-broken.ts";
import { importCycle } from "./import-cycle.ts";
import { instructionsUnreadable } from "./instructions-unreadable.ts";

export const instructionFileChecks: readonly Check[] = [fileTooLong, importBroken, importCycle, instructionsUnreadable];
