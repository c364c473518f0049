// A browser keeps data by address, and the lab's port changes with each start. So the server keeps the draft too.

import type { Host } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { hashOf } from "../../../knowledge/policy/guard-integrity.ts";
import { readState, stateFolder } from "../../../knowledge/policy/local-state.ts";
import { replaceFile } from "../../guard/private-files.ts";
import type { KeptDraft } from "../model/questions.ts";

/** Worktrees and subfolders share one state folder, and each has a draft of its own. */
const fileFor = (host: Host, folder: string): string =>
  join(stateFolder(host, folder), `lab-draft-${hashOf(folder).slice(0, 8)}.json`);

export function keptDraft(host: Host, folder: string): KeptDraft | undefined {
  const { edited, base, editedAt } = readState(host, fileFor(host, folder)) ?? {};
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  return typeof editedAt === "number" ? { edited: text(edited), base: text(base), editedAt } : undefined;
}

export function keepDraft(host: Host, folder: string, { edited, base, editedAt }: KeptDraft): void {
  replaceFile(fileFor(host, folder), `${JSON.stringify({ version: 1, edited, base, editedAt })}\n`);
}
