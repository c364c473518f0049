import { destinationOf } from "../../host/destination.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { basename, isInside, join, relative } from "../../host/paths.ts";
import { lostBytes } from "../../host/text.ts";
import type { Placement } from "../../knowledge/agents/locks.ts";
import { GUARD_FOLDER, LOCAL_FOLDER } from "../../knowledge/policy/installed-files.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { refuseDowngrade } from "./downgrade.ts";
import { hasConflictMark } from "./files/conflict.ts";
import { checksum } from "./files/hand-edits.ts";
import { sameJson } from "./files/json.ts";
import { union } from "./files/read-record.ts";
import {
  type Choices,
  type FileRecord,
  type Files,
  type InstallRecord,
  Obstacle,
  RECORD_VERSION,
} from "./files/record.ts";
import { settle } from "./files/settle.ts";
import { historyOf } from "./history.ts";
import type { Notice, Plan } from "./plan.ts";
import type { Site } from "./site.ts";
import { withLineSums } from "./upgrade.ts";

/** Holds a copy of each hand edit that `sync` had to overwrite. */
export const EDITED_FOLDER = `${LOCAL_FOLDER}/edited`;

/** The name of the file that a write would really change. A record comes with the repository, so it is not trusted. */
function realName(host: Host, { root, scope }: Site, file: string): string | undefined {
  const real = destinationOf(host, join(root, file));
  if (real === undefined || !isInside(root, real)) return undefined;
  const name = relative(root, real);
  return scope === "project" && /(^|\/)\.git(\/|$)/i.test(name) ? undefined : name;
}

function textOf(host: Host, path: string, isOurs: boolean): string | undefined {
  const content = host.read(path);
  if ("problem" in content) {
    if (content.problem === "missing") return undefined;
    throw new Obstacle(`it cannot be read (${content.problem.replaceAll("-", " ")}).`);
  }
  const isLossy = lostBytes(content.text, host.stat(path)?.size);
  if (!isOurs && (isLossy || content.text.includes("\0")))
    throw new Obstacle("it is not UTF-8 text. Save it as UTF-8.");
  return content.text;
}

function editFor(
  host: Host,
  path: string,
  before?: string,
  after?: string,
  executable?: boolean,
): FileEdit | undefined {
  if (after === undefined) return before === undefined ? undefined : { kind: "delete", path };
  if (after !== before) return { kind: "write", path, text: after, ...(executable && { executable }) };
  return executable && !host.stat(path)?.executable ? { kind: "mode", path, executable } : undefined;
}

/** The guard is in place before anything starts it, and stays until nothing does. */
function inSafeOrder(edits: readonly FileEdit[], root: string): FileEdit[] {
  const rank = ({ kind, path }: FileEdit): number =>
    !isInside(join(root, GUARD_FOLDER), path) ? 1 : kind === "delete" ? 2 : 0;
  return edits.toSorted((a, b) => rank(a) - rank(b));
}

/** One line for each file, so that the record does not bury the rest of a pull request. */
function recordText({ files, ...head }: InstallRecord): string {
  const lines = Object.entries(files).map(([name, file]) => `  ${JSON.stringify(name)}: ${JSON.stringify(file)}`);
  return `${JSON.stringify(head).slice(0, -1)},"files":{\n${lines.join(",\n")}\n}}\n`;
}

function recordEdit(host: Host, site: Site, files: Files, choices: Choices): FileEdit | undefined {
  const before = readText(host, site.recordFile);
  if (Object.keys(files).length === 0) return editFor(host, site.recordFile, before);
  const record: InstallRecord = { version: RECORD_VERSION, choices, files };
  if (before !== undefined && !hasConflictMark(before) && sameJson(parseJson(before).value, record)) return undefined;
  return { kind: "write", path: site.recordFile, text: recordText(record) };
}

/** The edits after which `site` holds the `wanted` placements, and nothing else that an earlier run wrote. */
export function reconcile(host: Host, site: Site, wanted: readonly Placement[], choices: Choices = {}): Plan {
  refuseDowngrade(host, site.root, wanted);
  const earlier = withLineSums(host, site.root, site.record?.files ?? {});
  const known = new Map(Object.entries(earlier));
  const notices: Notice[] = [];
  const [byFile, records] = [new Map<string, Placement[]>(), new Map<string, FileRecord>()];
  for (const file of new Set([...wanted.map((placement) => placement.file), ...known.keys()])) {
    const [name, record] = [realName(host, site, file), known.get(file)];
    if (name === undefined) {
      const text = "Left alone, because it is a link that leads out of the folder, or nowhere.";
      notices.push({ level: "problem", file: join(site.root, file), text });
      continue;
    }
    byFile.set(name, [...(byFile.get(name) ?? []), ...wanted.filter((placement) => placement.file === file)]);
    if (record) records.set(name, record);
  }

  const edits: FileEdit[] = [];
  const resolved: string[] = [];
  for (const [name, placements] of byFile) {
    const path = join(site.root, name);
    try {
      const before = textOf(host, path, name.startsWith(`${GUARD_FOLDER}/`));
      const history = (): Iterable<string> => historyOf(host, site.root, path);
      const { text, record, remarks = [], displaced } = settle(name, before, placements, records.get(name), history);
      if (displaced !== undefined) {
        const copy = `${EDITED_FOLDER}/${checksum(displaced)}-${basename(name)}`;
        edits.push({ kind: "write", path: join(site.root, copy), text: displaced });
        const why = "the guard's part in it was edited by hand, and is put back so that the guard runs";
        notices.push({ level: "note", file: path, text: `${why}. The edited text is kept in ${copy}.` });
      }
      if (hasConflictMark(before ?? "") && !hasConflictMark(text ?? "")) resolved.push(name);
      const executable = record?.created && placements.some(({ kind }) => kind === "script");
      const edit = editFor(host, path, before, text, executable);
      if (edit) edits.push(edit);
      if (record) records.set(name, record);
      else records.delete(name);
      notices.push(...remarks.map((remark): Notice => ({ level: "note", file: path, text: remark })));
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      notices.push({ level: "problem", file: path, line: error.line, text: `Left alone, because ${error.message}` });
    }
  }

  const files = Object.fromEntries(records);
  // A registration that could not be taken out still needs the guard, or it would refuse every call.
  const needsGuard = wanted.length === 0 && records.size > 0;
  const kept = Object.fromEntries([...known].filter(([name]) => needsGuard && name.startsWith(`${GUARD_FOLDER}/`)));
  const done = edits.filter(({ path }) => !Object.hasOwn(kept, relative(site.root, path)));
  const last = recordEdit(host, site, { ...kept, ...files }, choices);
  const isGrowing = done.length > 0 && last?.kind === "write";
  const journal = isGrowing ? recordEdit(host, site, union(earlier, files), choices) : undefined;
  const { scope, root } = site;
  if (hasConflictMark(readText(host, site.recordFile) ?? "")) resolved.push(relative(root, site.recordFile));
  if (resolved.length > 0)
    notices.push({
      level: "step",
      text: `The merge conflicts in ${resolved.join(", ")} are resolved. Stage them with \`git add\`.`,
    });
  const ordered = [...inSafeOrder(done, root), ...(last ? [last] : [])];
  return { changes: [{ scope, root, edits: ordered, journal, wasInstalled: site.record !== undefined }], notices };
}
