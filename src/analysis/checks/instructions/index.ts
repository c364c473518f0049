export { fileTooLong } from "./file-too-long.ts";
export { importBroken } from "./import-broken.ts";
export { importCycle } from "./import-cycle.ts";
export { instructionsUnreadable } from "./instructions-unreadable.ts";
