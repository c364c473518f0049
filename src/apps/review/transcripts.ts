import { Conversation, type Listener, type Scope } from "../../analysis/review/conversation.ts";
import type { Source } from "../../analysis/review/result.ts";
import { worktrees } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import { agentNamed } from "../../knowledge/agents/all.ts";
import { recordedFolder } from "../../knowledge/agents/shared/folder-names.ts";
import type { TranscriptFile, TranscriptFormat } from "../../knowledge/agents/transcript.ts";
import { transcriptFormats } from "../../knowledge/agents/transcript-formats.ts";
import { runTranscripts } from "../run/transcript-format.ts";
import { visitRecords, withDatabase } from "./records.ts";

export interface Selection {
  /** Milliseconds since 1970. By default, all that the clients kept. */
  readonly since?: number;
  /** Agents' names, or `run`. By default, all. */
  readonly clients?: readonly string[];
  /** Told often how many bytes have been read. */
  progress?(done: number, total: number): void;
}

const FORMATS = [...transcriptFormats, runTranscripts];
const clientOf = (format: TranscriptFormat): { name: string; title: string } =>
  format.client ?? agentNamed(format.agent);
export const clientsWithTranscripts = (): string[] => FORMATS.map((format) => clientOf(format).name);

/** Ids of this length are random. Shorter ones are counted up anew in each conversation. */
const UNIQUE_ID = 24;

/** The project's folder in each worktree, and under the name by which the shell reached it. */
function foldersOf(host: Host, root: string): string[] {
  const repository = host.repository(root);
  const below = relative(repository?.root ?? root, root);
  const copies = repository ? worktrees(host, repository).map((top) => join(top, below)) : [];
  const typed = host.env.PWD !== undefined && host.realPath(host.env.PWD) === root ? [host.env.PWD] : [];
  return [...new Set([root, ...copies, ...typed])];
}

function scopeOf(host: Host, root: string, folders: readonly string[], since: number): Scope {
  const copies = new Set<string>();
  return {
    since,
    folderNamed: (written) => recordedFolder(host, written),
    holds(typed) {
      const folder = host.realPath(typed) ?? typed;
      // A repository that lies inside this one is another project.
      const isSameRepository = host.repository(folder)?.commonDir === host.repository(root)?.commonDir;
      return folders.some((own) => isInside(own, folder)) && (isSameRepository || !host.stat(folder));
    },
    isFirstCopy({ id, time, call, conversation }) {
      const key =
        id.length >= UNIQUE_ID ? id : `${id} ${time} ${conversation.client} ${JSON.stringify(call).slice(0, 80)}`;
      return copies.size < copies.add(key).size;
    },
  };
}

/** Streams the transcripts of the project at `root` to the listeners. It writes nothing. */
export function readTranscripts(
  host: Host,
  root: string,
  listeners: readonly Listener[],
  selection: Selection,
): Source[] {
  const { since = 0, clients, progress } = selection;
  const folders = foldersOf(host, root);
  const scope = scopeOf(host, root, folders, since);
  const found = FORMATS.filter((format) => clients?.includes(clientOf(format).name) ?? true).map((format) => ({
    format,
    files: format
      .files({ host, cwd: root }, folders)
      .flatMap((file) => {
        const { kind, size = 0, modified = 0 } = host.stat(file.path) ?? {};
        // A database's latest changes lie in another file.
        return kind === "file" && (modified >= since || format.conversationsIn) ? { file, size, modified } : [];
      })
      // The original of a resumed conversation comes before its copy.
      .sort((a, b) => a.modified - b.modified),
  }));
  const total = found.flatMap(({ files }) => files).reduce((sum, { size }) => sum + size, 0);
  let [done, records] = [0, 0];
  const holds = (written: string): boolean => scope.holds(scope.folderNamed(written));

  return found.flatMap(({ format, files }) => {
    const { name, title } = clientOf(format);
    const counts = { conversations: 0, calls: 0, damagedLines: 0, unknownRecords: 0 };
    const notUnderstood: string[] = [];
    const begin = (entry: { file: TranscriptFile; modified: number }): Conversation =>
      new Conversation(entry, format, agentNamed(format.agent), scope, listeners);
    function end(conversation: Conversation, wasOpened = true): void {
      conversation.end();
      if (conversation.isOurs === false) return;
      if (!wasOpened || !conversation.isUnderstood) notUnderstood.push(conversation.file.path);
      if (conversation.hasSpoken && !conversation.file.subagent) counts.conversations++;
      for (const count of ["calls", "damagedLines", "unknownRecords"] as const)
        counts[count] += conversation.counts[count];
    }
    function readFile(entry: (typeof files)[number]): void {
      const conversation = begin(entry);
      const wasOpened = visitRecords(entry.file.path, entry.size, format.unneeded, (record, line, bytes) => {
        conversation.add(record, line);
        if (++records % 256 === 1) progress?.(done + bytes, total);
        return conversation.isOurs === false ? "stop" : undefined;
      });
      end(conversation, wasOpened);
    }
    function readDatabase(path: string): void {
      const wasRead = withDatabase(path, (database) => {
        for (const { id, modified, records: stored, ...file } of format.conversationsIn?.(database, holds) ?? []) {
          const conversation = begin({ file: { ...file, path: `${path}#${id}` }, modified });
          let line = 0;
          for (const record of stored()) conversation.add(record, ++line);
          end(conversation);
        }
      });
      if (!wasRead) notUnderstood.push(path);
    }
    for (const entry of files) {
      if (format.conversationsIn) readDatabase(entry.file.path);
      else readFile(entry);
      done += entry.size;
    }
    const isEmpty = notUnderstood.length === 0 && Object.values(counts).every((count) => count === 0);
    return isEmpty ? [] : { agent: name, title, ...counts, notUnderstood };
  });
}
