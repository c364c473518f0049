import type { Check } from "../check.ts";
import { decisionMissing } from "./decision-missing.ts";
import { decisionSuperseded } from "./decision-superseded.ts";
import { noteNotRead } from "./note-not-read.ts";
import { notePathsGone } from "./note-paths-gone.ts";

export const notesChecks: readonly Check[] = [decisionMissing, decisionSuperseded, noteNotRead, notePathsGone];
