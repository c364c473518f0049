export { decisionMissing } from "./decision-missing.ts";
export { decisionSuperseded } from "./decision-superseded.ts";
export { noteNotRead } from "./note-not-read.ts";
export { notePathsGone } from "./note-paths-gone.ts";
