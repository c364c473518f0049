// What the agent has changed since it last finished, and the rules that it was told it broke.

import type { Host } from "../../../host/host.ts";
import { rmSync } from "../../../host/machine/fs.ts";
import { join } from "../../../host/paths.ts";
import { addRecord, readRecords } from "../conversation.ts";
import { copiesIn, isSameVersion, type Version } from "./versions.ts";

const CHANGES = "changes.jsonl";
const REPORTS = "reports.jsonl";

/** Exists if the project's own guard judges this conversation's finished calls, so the user's and the managed one need not. */
const PROJECT_LOOKS = "project-looks";

export const projectLooks = (host: Host, conversation: string): boolean =>
  host.stat(join(conversation, PROJECT_LOOKS)) !== undefined;

export function noteThatProjectLooks(host: Host, conversation: string): void {
  if (!projectLooks(host, conversation)) addRecord(host, conversation, PROJECT_LOOKS, {});
}

/** A change to one file that was all the agent's. */
export interface Edit {
  readonly name: string;
  readonly before: Version;
  readonly after: Version;
}

interface CallRecord {
  readonly root: string;
  /** The place in the reflog at which the call began. */
  readonly reflog: number;
  readonly edits: readonly Edit[];
}

interface Report {
  readonly rules: readonly string[];
  /** All the files of the call that broke them. */
  readonly names: readonly string[];
}

export const recordChanges = (host: Host, conversation: string, call: CallRecord): void =>
  addRecord(host, conversation, CHANGES, call);

export const recordReport = (host: Host, conversation: string, report: Report): void =>
  addRecord(host, conversation, REPORTS, report);

export const hasReports = (host: Host, conversation: string): boolean =>
  host.stat(join(conversation, REPORTS)) !== undefined;

export interface Turn {
  readonly reflog: number;
  /** For each file, oldest first. Calls that follow one another are one edit; a person's edit between them splits it. */
  readonly edits: ReadonlyMap<string, readonly Edit[]>;
  readonly reports: readonly Report[];
}

export function readTurn(host: Host, conversation: string, root: string): Turn {
  const calls = readRecords<CallRecord>(host, conversation, CHANGES).filter((call) => call.root === root);
  const edits = new Map<string, Edit[]>();
  for (const edit of calls.flatMap((call) => call.edits)) {
    const earlier = edits.get(edit.name) ?? [];
    const last = earlier.at(-1);
    const follows = last && isSameVersion(last.after, edit.before);
    edits.set(edit.name, follows ? earlier.with(-1, { ...edit, before: last.before }) : [...earlier, edit]);
  }
  return { reflog: calls[0]?.reflog ?? 0, edits, reports: readRecords<Report>(host, conversation, REPORTS) };
}

export function forgetTurn(conversation: string): void {
  const files = [CHANGES, REPORTS, PROJECT_LOOKS].map((name) => join(conversation, name));
  for (const path of [...files, copiesIn(conversation)]) rmSync(path, { recursive: true, force: true });
}
