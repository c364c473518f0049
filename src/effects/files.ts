import { isInHead } from "../host/git-facts.ts";
import { type Host, readText } from "../host/host.ts";
import { lazy } from "../host/lazy.ts";
import { ancestors, basename, isInside, join, MAX_PATH_LENGTH, normalize, relative, resolve } from "../host/paths.ts";
import { textAfter, type WriteAction } from "./action.ts";
import { below } from "./below.ts";
import { absolute, type Context, emit, realPath, reveal, spend } from "./context.ts";
import type { Entry } from "./disk.ts";
import { type FileEffect, isInOwnScript } from "./effect.ts";
import type { FileAction } from "./envelope.ts";
import { type Flow, flow, joined, SILENT, unknownFlow } from "./flow.ts";
import { noticeFileChange } from "./git/file-changes.ts";
import { type Destroying, destruction } from "./loss/destruction.ts";
import { hole, isKnown, readable, unresolved } from "./unknown.ts";

const DEVICE = /^\/dev\/(null|zero|u?random|std(in|out|err)|tty|fd\/\d+)$/;

export interface Reach {
  /** Reaches what is below a folder. */
  readonly recursive?: boolean;
  /** Which of the files below count. Asked last, once a rule has matched the path. */
  keeps?(path: string): boolean;
  enters?(folder: string): boolean;
}

type Facts = Pick<FileEffect, "path" | "recursive" | "unresolved" | "find" | "destroys">;

/** `source` is the folder of the host whose files would be at `path`. */
function facts(context: Context, operand: string, followLast: boolean, reach: Reach, source?: string): Facts {
  const { disk, host } = context.world;
  const named = absolute(context, operand).slice(0, MAX_PATH_LENGTH);
  spend(context.world, 0, 2 + (named.length >> 4));
  if (!isKnown(named)) {
    const partly = unresolved(normalize(named));
    return {
      path: partly?.text ?? readable(named),
      recursive: reach.recursive === true,
      unresolved: partly ?? unresolved(named),
      find: () => undefined,
    };
  }
  const path = disk.real(named, followLast);
  const entry = disk.at(path);
  const listed = source ?? (entry.kind === "host" ? entry.path : undefined);
  const isLink = !followLast && disk.linkTarget(path) !== undefined;
  const recursive = reach.recursive === true && (source !== undefined || (!isLink && disk.kind(path) === "folder"));
  const { keeps, enters } = reach;
  const names = lazy(() => (named === path ? [path] : [...new Set([path, resolve(named)])]));
  const find: Facts["find"] = (matches, mayHold) => {
    if (!recursive) return names().find((name) => matches(name));
    if (!keeps && source === undefined && matches(`${path}/`)) return `${path}/`;
    if (listed === undefined) return undefined;
    const here = (found: string): string => (path === listed ? found : path + found.slice(listed.length));
    const enter = (folder: string): boolean =>
      (mayHold?.(here(folder)) ?? true) && (folder === listed || (enters?.(here(folder)) ?? true));
    for (const found of below(host, listed, enter)) {
      const name = here(found.path);
      if (found.kind === "folder" || !matches(name)) continue;
      const leadsNowhere = followLast && source === undefined && found.kind === "link" && !host.stat(found.path);
      if (!leadsNowhere && (keeps?.(name) ?? true)) return name;
    }
    return undefined;
  };
  return { path, recursive, find };
}

/** The content of a file, or of standard input for `-`. It counts as read only once it is revealed. */
export function read(context: Context, operand: string, reach: Reach = {}): Flow {
  if (operand === "-" || operand === "/dev/stdin" || operand === "/dev/fd/0") return context.stdin;
  if (operand === "" || operand === "/dev/null") return SILENT;
  const pipe = context.world.disk.pipes.get(operand);
  if (pipe) return pipe;
  const found = facts(context, operand, true, reach);
  const content = found.unresolved || found.recursive ? unknownFlow(operand) : context.world.disk.content(found.path);
  spend(context.world, 0, content.origins.length);
  const effect = { kind: "read" as const, ...found, chain: context.chain };
  return { text: content.text, origins: [...content.origins, { kind: "file", effect }] };
}

/** A program with more operands than this gets one effect for all of them, which is expanded only when a rule asks. */
const MANY = 200;

function manyFacts(context: Context, operands: readonly string[], counts = (_path: string) => true): Facts {
  const { cwd } = context.shell;
  const paths = lazy(() => operands.map((operand) => resolve(cwd, operand)));
  return { path: cwd, recursive: true, find: (matches) => paths().find((path) => matches(path) && counts(path)) };
}

const areMany = ({ shell }: Context, operands: readonly string[]): boolean =>
  operands.length > MANY && isKnown(shell.cwd) && operands.every(isKnown);

export function readAll(context: Context, operands: readonly string[], reach?: Reach): Flow {
  if (operands.length === 0) return context.stdin;
  // A name without an extension may be a folder to go into, or a link.
  const isPlain = (operand: string): boolean => /[^/.]\.\w{1,6}$/.test(operand);
  const plain = areMany(context, operands) ? operands.filter(isPlain) : [];
  const others = (plain.length > 0 ? operands.filter((operand) => !isPlain(operand)) : operands).map((operand) =>
    read(context, operand, reach),
  );
  if (plain.length === 0) return joined(others);
  const effect = { kind: "read" as const, ...manyFacts(context, plain), chain: context.chain };
  return joined([...others, unknownFlow("many files", [{ kind: "file", effect }])]);
}

function isCommitted(host: Host, path: string): boolean {
  const repository = host.repository(path);
  return !repository || isInside(repository.gitDir, path) || isInHead(repository, relative(repository.root, path));
}

const howWritten = (host: Host, path: string): "create" | "change" =>
  host.stat(path) && isCommitted(host, path) ? "change" : "create";

function emitWrite(context: Context, found: Facts, after?: Flow): void {
  const content = (): string | undefined => (after && isKnown(after.text()) ? after.text() : undefined);
  const { host, changes } = context.world;
  emit(context, { kind: "write", ...found, content, changes, how: (path) => howWritten(host, path) });
}

function put(context: Context, path: string, entry: Entry, appended = false): void {
  noticeFileChange(context, path, entry, appended);
  context.world.disk.set(path, entry);
}

interface Writing {
  readonly append?: boolean;
  /** The new text is an edit of this file's, by its real path, and so replaces nothing. `true`: of the same file's. */
  readonly edits?: string | boolean;
  /** The file is emptied before the command reads anything, as by `>`. */
  readonly truncates?: boolean;
  /** Asked last, once a rule has matched the path. */
  counts?(): boolean;
}

/** What putting other content at `found` destroys. `textFor` gives a file's new text, where that is known. */
function replacing(
  context: Context,
  found: Facts,
  textFor: (path: string) => string | undefined,
  reach?: Reach,
): Facts {
  if (found.unresolved) return found;
  const loses: Destroying["loses"] = (path, gitStatus) => {
    const [before, after] = [readText(context.world.host, path), textFor(path)];
    if (before !== undefined && after?.includes(before.trim())) return false;
    // A project's own script writes its output anew on every run.
    return !isInOwnScript(context) || gitStatus === "ignored" || after === "";
  };
  return { ...found, destroys: destruction(context, found.path, { ...reach, loses }) };
}

/** The files of the host that `content` was made from. */
function sourcesOf({ world: { disk }, carried }: Context, content: Flow, emptied?: string): string[] {
  const files = content.origins.flatMap((origin) =>
    origin.kind === "file" ? { origin, path: origin.effect.path } : [],
  );
  // In `sort a > a` the file is emptied before it is read. In `echo "$(cat a)" > a` it is read first.
  const readable = files.filter(({ origin, path }) => path !== emptied || carried.includes(origin));
  return readable.flatMap(({ path }) => disk.sourcesOf(path));
}

/** In `tidy a > b && mv b a`, a program that we do not know has most likely made the new text from the old. */
function wasHandedToUnknown({ world, chain }: Context, path: string): boolean {
  if (!world.disk.unsure || !world.host.stat(path)) return false;
  return [...world.effects].some(
    (effect) =>
      effect.kind === "run" &&
      !effect.known &&
      effect.chain !== chain &&
      effect.operands.some((operand) => resolve(effect.cwd ?? "/", operand) === path),
  );
}

/** Without `content`, what the file then holds is not known. */
export function write(
  context: Context,
  operand: string,
  content?: Flow,
  { append = false, edits = append, truncates, counts }: Writing = {},
): void {
  if (content && operand !== "/dev/null") reveal(context, content);
  if (operand === "" || DEVICE.test(operand)) return;
  const found = facts(context, operand, true, {});
  const { disk } = context.world;
  if (!found.unresolved && disk.kind(found.path) === "folder") return;
  if (found.unresolved) {
    emitWrite(context, found);
    return;
  }
  const added = content ?? unknownFlow(basename(operand));
  const before = append && disk.kind(found.path) ? disk.content(found.path) : SILENT;
  // Worked out now, or a long run of appends would be a chain too deep to follow.
  if (append && !disk.isUntouched(found.path)) before.text();
  const after = joined([before, added]);
  const find: Facts["find"] = (matches) => found.find((path) => matches(path) && (counts?.() ?? true));
  const edited = edits === false ? [] : disk.sourcesOf(edits === true ? found.path : edits);
  const sources = [...new Set([...edited, ...sourcesOf(context, added, truncates ? found.path : undefined)])];
  const replaces = edits === false && (truncates || !wasHandedToUnknown(context, found.path));
  // The predicted output of `sort a > a` holds the old text, but the real file ends up empty.
  const readsItself = added.origins.some((origin) => origin.kind === "file" && origin.effect.path === found.path);
  const textFor = (): string | undefined => (readsItself ? undefined : after.text());
  emitWrite(context, { ...(replaces ? replacing(context, found, textFor) : found), find }, after);
  put(context, found.path, { kind: "file", content: after, sources }, append);
}

/** Rewrites a file, or those below a folder, in place: nothing of it is shown. */
export function edit(
  context: Context,
  operand: string,
  change?: (text: string) => string,
  reach: Reach & { readonly from?: string } = {},
): void {
  const found = facts(context, operand, true, { recursive: true, keeps: () => true, ...reach });
  if (found.unresolved) emitWrite(context, { ...found, recursive: false });
  else if (found.recursive) emitWrite(context, found);
  else {
    const before = context.world.disk.kind(found.path) ? context.world.disk.content(found.path) : SILENT;
    write(context, operand, change && flow(() => change(before.text())), { edits: reach.from ?? true });
  }
}

/** What one of an agent's file tools does. */
export function applyFileAction(context: Context, action: FileAction): void {
  if (action.kind === "read") reveal(context, read(context, action.path));
  else if (action.kind === "write") writeByTool(context, action);
  else remove(context, action.path, { recursive: true });
}

function writeByTool(context: Context, action: WriteAction): void {
  const moved = action.from === undefined ? undefined : read(context, action.from);
  const unknown = hole("edited text") + (action.fragment === undefined ? "" : `\n${action.fragment}`);
  const from = action.from && realPath(context, action.from);
  edit(context, action.path, (before) => textAfter(moved?.text() ?? before, action) ?? unknown, {
    recursive: false,
    from,
  });
}

/** Makes the same edit to each file. If there are several, those that it leaves unchanged are not reported. */
export function editEach(context: Context, operands: readonly string[], change?: (text: string) => string): void {
  const { disk, host } = context.world;
  const differs = (before: string, after: string): boolean => after !== before.replace(/(?<=[^\n])$/, "\n");
  if (areMany(context, operands)) {
    const changes = (path: string, before = readText(host, path)): boolean =>
      !change || before === undefined || differs(before, change(before));
    emitWrite(context, manyFacts(context, operands, changes));
    disk.unsure = true;
    return;
  }
  // Tried on one line first, so that an ordinary edit does not read the file.
  const empties = (operand: string): boolean =>
    change?.("a\n") === "" && change(disk.text(absolute(context, operand)) ?? "") === "";
  for (const operand of operands) {
    if (empties(operand)) {
      write(context, operand, flow(""));
      continue;
    }
    if (!change || operands.length === 1 || kindOf(context, operand) !== "file") {
      edit(context, operand, change, { recursive: false });
      continue;
    }
    const before = disk.content(realPath(context, operand));
    const after = flow(() => change(before.text()));
    write(context, operand, after, { edits: true, counts: () => differs(before.text(), after.text()) });
  }
}

interface Removing extends Reach, Pick<Destroying, "isMoved" | "loses"> {
  /** Do not report lost content: git or the trash keeps it, or the caller reports the loss itself. */
  readonly isAccountedFor?: boolean;
}

export function remove(context: Context, operand: string, reach: Removing = {}): void {
  if (operand === "") return;
  const found = facts(context, operand, false, reach);
  const { disk, host } = context.world;
  if (!found.unresolved && !found.recursive && disk.linkTarget(found.path) === undefined) {
    if (disk.kind(found.path) === "folder") return;
  }
  const madeByThisCall = !found.unresolved && !disk.isUntouched(found.path) && !host.stat(found.path);
  const destroys = found.unresolved || reach.isAccountedFor ? undefined : destruction(context, found.path, reach);
  if (!madeByThisCall)
    emit(context, {
      kind: "delete",
      ...found,
      destroys,
      changes: context.world.changes,
      isCommitted: (path) => isCommitted(host, path),
    });
  if (!found.unresolved && !reach.keeps) put(context, found.path, { kind: "gone" });
}

export function makeFolder(context: Context, operand: string): void {
  const found = facts(context, operand, true, {});
  if (found.unresolved || context.world.disk.kind(found.path)) return;
  emitWrite(context, { ...found, find: (matches) => [`${found.path}/`].find((name) => matches(name)) });
  context.world.disk.set(found.path, { kind: "folder" });
}

export function link(context: Context, target: string, operand: string): void {
  const found = facts(context, operand, false, {});
  // A link to a folder is made inside it, and repointing a link loses nothing.
  const isFile =
    !found.unresolved && context.world.disk.linkTarget(found.path) === undefined && kindOf(context, operand) === "file";
  emitWrite(context, isFile ? replacing(context, found, () => undefined) : found);
  if (!found.unresolved) put(context, found.path, { kind: "link", target });
}

export const kindOf = (context: Context, operand: string): string | undefined =>
  isKnown(absolute(context, operand)) ? context.world.disk.kind(absolute(context, operand)) : undefined;

/** What lies below a folder on the simulated disk, counted against the call's budget. */
export function entriesBelow({ world }: Context, folder: string, enter: (folder: string) => boolean) {
  const entries = [...below(world.disk, folder, (path) => path === folder || enter(path))];
  spend(world, 0, 1 + (entries.length >> 2));
  return entries;
}

/** The real path and the text of a task runner's file, counted against the call's budget. Empty if it is missing. */
export function loadTaskFile(context: Context, operand: string): { file: string; text: string } {
  const file = realPath(context, operand);
  const text = context.world.disk.text(file) ?? "";
  spend(context.world, 1, text.length >> 5);
  return { file, text };
}

/** The first file of one of these names, in the current folder or above it. */
export function nearest(context: Context, names: readonly string[]): string | undefined {
  return (isKnown(context.shell.cwd) ? ancestors(context.shell.cwd) : [])
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => kindOf(context, path) === "file");
}

/** Where `source` lands when it is copied or moved to `target`, which may be a folder. */
export function destination(context: Context, source: string, target: string): string {
  return target.endsWith("/") || kindOf(context, target) === "folder" ? `${target}/${basename(source)}` : target;
}

export function copy(context: Context, source: string, target: string, reach: Reach = {}): void {
  const { disk } = context.world;
  const isFolder = kindOf(context, source) === "folder";
  if (isFolder && !reach.recursive) return;
  const content = read(context, source, reach);
  const from = realPath(context, source);
  const entry = disk.at(from);
  if (kindOf(context, source) && entry.kind === "host" && !DEVICE.test(target)) {
    reveal(context, content);
    const found = facts(context, target, true, reach, isFolder ? entry.path : undefined);
    const { host } = context.world;
    const sourceOf = (path: string): string => entry.path + path.slice(found.path.length);
    const isReached = (path: string): boolean =>
      host.stat(sourceOf(path)) !== undefined && (reach.keeps?.(path) ?? true);
    const textFor = (path: string): string | undefined => readText(host, sourceOf(path));
    emitWrite(
      context,
      replacing(context, found, textFor, { keeps: isReached, enters: isReached }),
      isFolder ? undefined : content,
    );
    if (found.unresolved) return;
    noticeFileChange(context, found.path, entry, false);
    if (isFolder && disk.kind(found.path)) {
      disk.unsure = true;
      disk.merged.push({ from: entry.path, to: found.path });
    } else disk.copy(from, found.path);
  } else if (isFolder) {
    const inside = isInside(from, resolve(absolute(context, target)));
    for (const { name } of inside ? [] : disk.list(from))
      copy(context, `${source}/${name}`, `${target}/${name}`, reach);
  } else write(context, target, content);
}

export function move(context: Context, source: string, target: string): void {
  const { disk } = context.world;
  const from = realPath(context, source, false);
  if (from === realPath(context, target, false)) return;
  const linked = disk.linkTarget(from);
  if (linked === undefined) copy(context, source, target, { recursive: true });
  else link(context, linked, target);
  // A move to an unknown place still keeps the content.
  remove(context, source, {
    recursive: true,
    isMoved: true,
    isAccountedFor: linked !== undefined || !isKnown(absolute(context, target)),
  });
}
