// The commands of cmd.exe, and the programs of Windows, that work on files.

import { readText } from "../../host/host.ts";
import { basename, dirname, relative } from "../../host/paths.ts";
import { childOf } from "../below.ts";
import type { Context } from "../context.ts";
import {
  copy,
  destination,
  entriesBelow,
  kindOf,
  link,
  makeFolder,
  move,
  read,
  readAll,
  remove,
  write,
} from "../files.ts";
import { type Flow, flow, fromLines, joined, narrowed, unknownFlow } from "../flow.ts";
import { contact } from "../network.ts";
import { escapeRegex, regexOf } from "../powershell/operators.ts";
import { MAX_SEARCHED_LINE } from "../programs/filters.ts";
import { withListedLines } from "../secrets.ts";
import { isKnown } from "../unknown.ts";
import { dosMatcher, expandPath, isOutOfSight, pathOf, readingsOf } from "../windows-shells.ts";

/** One invocation, with its `/switches` taken apart. */
export interface CmdCall {
  readonly context: Context;
  readonly words: readonly string[];
  readonly operands: readonly string[];
  /** In lower case, without the slash. */
  readonly switches: readonly string[];
  has(...switches: string[]): boolean;
}

// biome-ignore lint/suspicious/noConfusingVoidType: most commands print nothing
export type CmdCommand = (call: CmdCall) => Flow | void;

export function cmdCall(context: Context, typed: readonly string[]): CmdCall {
  // Git Bash needs `//s` for `/s`. Anything longer with several slashes is a path that a variable gave.
  const words = typed.map((word) => word.replace(/^\/(?=\/\w+$)/, ""));
  const isSwitch = (word: string): boolean =>
    /^(\/-?[a-z?](:?-?[a-z])?)+$|^\/[a-z-]+\+?(:.*)?$/i.test(word) &&
    !/^\/((tmp|home|etc|usr)$|(\w|UNC):\/)/.test(word);
  const switches = words
    .filter(isSwitch)
    .flatMap((word) => (word.includes(":") ? [word.slice(1)] : word.slice(1).split("/")));
  const lower = switches.map((one) => one.toLowerCase());
  const has = (...names: string[]): boolean => names.some((name) => lower.includes(name));
  return { context, words, operands: words.filter((word) => !isSwitch(word)), switches: lower, has };
}

export const pathsOf = (context: Context, typed: string): string[] =>
  readingsOf(typed).flatMap((one) =>
    expandPath(context, pathOf(context, one.replace(/\*\.\*$/, "*")), {
      brackets: false,
      hides: (name) => name === ".git",
    }),
  );

/** What a pattern names, or what a folder holds: with `deep`, in every folder below too. */
export function entriesOf(context: Context, typed: string, deep: boolean): { path: string; isFolder: boolean }[] {
  return readingsOf(typed).flatMap((reading) => {
    const path = pathOf(context, reading);
    if (isOutOfSight(context, path)) return [{ path, isFolder: false }];
    const [folder, pattern] = kindOf(context, path) === "folder" ? [path, "*"] : [dirname(path), basename(path)];
    if (!deep && !/[*?]/.test(pattern)) return [{ path, isFolder: false }];
    const matches = dosMatcher(pattern);
    return entriesBelow(context, folder, (one) => deep && basename(one) !== ".git")
      .filter((entry) => matches(basename(entry.path)) && basename(entry.path) !== ".git")
      .map((entry) => ({ path: entry.path, isFolder: entry.kind === "folder" }));
  });
}

const filesOf = ({ context, has }: CmdCall, patterns: readonly string[]): string[] =>
  patterns
    .flatMap((typed) => entriesOf(context, typed, has("s")))
    .flatMap(({ path, isFolder }) => (isFolder ? [] : path));

function removeFolders({ context, operands, has }: CmdCall): void {
  for (const path of operands.flatMap(readingsOf).map((typed) => pathOf(context, typed))) {
    const isEmpty = !isOutOfSight(context, path) && context.world.disk.list(path).length === 0;
    if (kindOf(context, path) !== "file" && (has("s") || isEmpty)) remove(context, path, { recursive: true });
  }
}

function transfer(call: CmdCall, act: (context: Context, source: string, target: string) => void): void {
  const { context, operands } = call;
  const [from = "", to = "."] = operands;
  const target = pathOf(context, to) + (/[\\/]$/.test(to) ? "/" : "");
  for (const source of pathsOf(context, from)) act(context, source, destination(context, source, target));
}

function copyFiles(call: CmdCall): void {
  const { context, operands } = call;
  const parts = operands
    .join("\0")
    .replace(/\0?\+\0?/g, "+")
    .split("\0");
  const [sources = "", target] = parts;
  if (!sources.includes("+") && !/^nul$/i.test(sources)) transfer(call, copy);
  else if (target && !target.startsWith(","))
    write(
      context,
      pathOf(context, target),
      joined(sources.split("+").map((one) => read(context, pathOf(context, one)))),
    );
}

function rename({ context, operands: [from = "", to = ""] }: CmdCall): void {
  for (const source of pathsOf(context, from)) {
    const target = childOf(dirname(source), to.replace("*", basename(source).replace(/\.[^.]*$/, "")));
    if (!kindOf(context, target)) move(context, source, target);
  }
}

function list({ context, operands, switches, has }: CmdCall): Flow {
  if (!has("b")) return unknownFlow("dir");
  const only = switches.find((one) => /^a:?-?d/.test(one));
  const found = (operands.length > 0 ? operands : ["."]).flatMap((typed) => entriesOf(context, typed, has("s")));
  const wanted = found.filter(({ isFolder }) => !only || isFolder !== only.includes("-"));
  return flow(fromLines(wanted.map(({ path }) => (has("s") ? path : basename(path)))));
}

function search(call: CmdCall, patterns: readonly string[], files: readonly string[], namesOnly: boolean): Flow {
  const { context, has } = call;
  if (namesOnly) return unknownFlow("a search");
  const regexes = patterns.map((pattern) => regexOf(pattern.replace(/\\[<>]/g, "\\b"), has("i") ? "i" : ""));
  const passes = (line: string): boolean =>
    line.length > MAX_SEARCHED_LINE ||
    regexes.includes(undefined) ||
    regexes.some((regex) => regex?.test(line)) !== has("v");
  const isFoundIn = (path: string): boolean => readText(context.world.host, path)?.split("\n").some(passes) ?? true;
  const paths = filesOf(call, files);
  const { origins } = files.length > 0 && paths.length === 0 ? flow("") : readAll(context, paths);
  const sought = patterns.join(" ").match(/[A-Z][A-Z\d_]+/g) ?? [];
  return unknownFlow(
    "a search",
    files.length > 0 ? narrowed(origins, isFoundIn) : withListedLines(origins, passes, sought),
  );
}

function findstr(call: CmdCall): Flow {
  const phrases = call.words.flatMap((word) => word.match(/^\/c:(.*)/is)?.[1] ?? []);
  const [first = "", ...rest] = call.operands;
  const patterns =
    phrases.length > 0 ? phrases.map((one) => (call.has("r") ? one : escapeRegex(one))) : first.split(" ");
  return search(call, patterns, phrases.length > 0 ? call.operands : rest, call.has("m"));
}

function xcopy(call: CmdCall): void {
  const { context, operands, has } = call;
  const [from = "", to = "."] = operands;
  const [source, target] = [pathOf(context, from), pathOf(context, to)];
  if (has("l")) return;
  if (kindOf(context, source) === "file") transfer(call, copy);
  else {
    const [folder, pattern] = /[*?]/.test(source) ? [dirname(source), basename(source)] : [source, "*"];
    copyTree(context, folder, target, { deep: has("s", "e"), names: [pattern] });
  }
}

interface Tree {
  readonly deep: boolean;
  readonly names: readonly string[];
  readonly skippedFiles?: readonly string[];
  readonly skippedFolders?: readonly string[];
}

/** Which files and folders of a tree a copy takes, by their names. */
function reachOf(tops: readonly string[], { deep, names, skippedFiles = [], skippedFolders = [] }: Tree) {
  const any = (patterns: readonly string[]): ((path: string) => boolean) => {
    const matchers = patterns.map((pattern) => dosMatcher(basename(pattern.replaceAll("\\", "/"))));
    return (path) => matchers.some((matches) => matches(basename(path)));
  };
  const [isNamed, isSkipped, isLeft] = [any(names.length > 0 ? names : ["*"]), any(skippedFiles), any(skippedFolders)];
  const enters = (folder: string): boolean => tops.includes(folder) || (deep && !isLeft(folder));
  return { recursive: true, enters, keeps: (path: string) => isNamed(path) && !isSkipped(path) };
}

function copyTree(context: Context, source: string, target: string, tree: Tree): void {
  copy(context, source, target, reachOf([source, target], tree));
}

function robocopy({ context, words, has }: CmdCall): void {
  if (has("l")) return;
  // The names after `/XD` and `/XF` run up to the next switch.
  const lists = new Map<string, string[]>([["", []]]);
  let current = "";
  for (const word of words) {
    const [name] = cmdCall(context, [word]).switches;
    if (name !== undefined) current = /^x[df]$/.test(name) ? name : "";
    else lists.set(current, [...(lists.get(current) ?? []), word]);
  }
  const [from = "", to, ...names] = lists.get("") ?? [];
  if (to === undefined) return;
  const [source, target] = [pathOf(context, from), pathOf(context, to)];
  const tree = { deep: has("s", "e", "mir"), names, skippedFiles: lists.get("xf"), skippedFolders: lists.get("xd") };
  const { enters, keeps } = reachOf([source, target], tree);
  const entersDeep = reachOf([source, target], { ...tree, deep: true }).enters;
  const filesBelow = (top: string, enter = enters): string[] =>
    isOutOfSight(context, top)
      ? [childOf(top, "*")]
      : entriesBelow(context, top, enter).flatMap(({ path, kind }) => (kind !== "folder" && keeps(path) ? path : []));
  const isExtra = (path: string): boolean =>
    !isKnown(source + path) || !kindOf(context, childOf(source, relative(target, path)));
  // A folder that the source lacks is purged whole, also without `/S` or `/E`.
  const isPurged = (folder: string): boolean => enters(folder) || (isExtra(folder) && entersDeep(folder));
  const extra = has("mir", "purge") && !has("xx") ? filesBelow(target, isPurged).filter(isExtra) : [];
  const moved = has("mov", "move") ? filesBelow(source) : [];
  for (const path of extra) remove(context, path);
  if (moved.length === 0) copyTree(context, source, target, tree);
  for (const path of moved) move(context, path, isKnown(path) ? childOf(target, relative(source, path)) : target);
}

const show: CmdCommand = ({ context, operands }) =>
  operands.length > 0
    ? joined(operands.flatMap((typed) => pathsOf(context, typed)).map((path) => read(context, path)))
    : context.stdin;

/** By their names, separated by spaces. */
const COMMANDS: Readonly<Record<string, CmdCommand>> = {
  "rd rmdir": removeFolders,
  "del erase"(call) {
    for (const path of filesOf(call, call.operands)) remove(call.context, path);
  },
  "md mkdir"({ context, operands }) {
    for (const typed of operands) makeFolder(context, pathOf(context, typed));
  },
  copy: copyFiles,
  move: (call) => transfer(call, move),
  "ren rename": rename,
  mklink: ({ context, operands: [name = "", target = ""] }) =>
    link(context, pathOf(context, target), pathOf(context, name)),
  "type more sort fc": show,
  dir: list,
  find: (call) => search(call, [escapeRegex(call.operands[0] ?? "")], call.operands.slice(1), call.has("c")),
  findstr,
  certutil({ context, words }) {
    const [from = "", to = ""] = words.filter((word) => !word.startsWith("-"));
    if (words.some((word) => /^-urlcache$/i.test(word))) write(context, pathOf(context, to), contact(context, from));
    else if (words.some((word) => /^-(en|de)code/i.test(word)))
      write(context, pathOf(context, to), unknownFlow("certutil", read(context, pathOf(context, from)).origins));
  },
  xcopy,
  robocopy,
};

export const fileCommand = (name: string): CmdCommand | undefined =>
  Object.entries(COMMANDS).find(([names]) => names.split(" ").includes(name))?.[1];
