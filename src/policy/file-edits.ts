export type { Replacement, WriteAction } from "../effects/action.ts";
