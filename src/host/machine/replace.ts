import { renameSync, rmSync } from "./fs.ts";

/** Replaces `target` in one step with the file that `write` makes at `draft`, so that no reader ever sees half of it. */
export function replaceAtomically(target: string, draft: string, write: (draft: string) => void): void {
  try {
    write(draft);
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
