import { lazy } from "../../host/lazy.ts";
import { basename, dirname } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { posixRegex, wildcard } from "../../syntax/shell/patterns.ts";
import { BULKY, SearchBudget } from "../below.ts";
import { absolute, inFolder, spend } from "../context.ts";
import { kindOf, remove, write } from "../files.ts";
import { type Flow, flow, fromLines, joined, type Result, SILENT } from "../flow.ts";
import { entryFor, start } from "../follow.ts";
import { not } from "../interpreter/conditions.ts";
import { forEachItem } from "../interpreter/loops.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";

const UNKNOWN_WITH_VALUE =
  /^-([acmB](time|min)|[cB]?newer\w*|size|perm|user|group|uid|gid|links|inum|samefile|i?lname|fstype)$/;

interface Found {
  readonly path: string;
  readonly kind: string;
  pruned?: boolean;
}

/** Undefined where the answer is not known: the file then counts, with or without a `!`. */
type Test = (found: Found) => boolean | undefined;

interface Action {
  readonly words: readonly string[];
  readonly matches: Found[];
}

/** Compiles find's expression. Each action collects the files that reach it. */
function compile(words: string[], actions: Action[], depth: { min: number; max: number }, isEmpty: Test): Test {
  const action = (taken: readonly string[]): Test => {
    const matches: Found[] = [];
    actions.push({ words: taken, matches });
    return (found) => matches.push(found) > 0;
  };
  const primary = (): Test => {
    const word = words.shift() ?? "";
    const value = (): string => words.shift() ?? "";
    if (word === "!" || word === "-not") {
      const inner = primary();
      return (found) => not(inner(found));
    }
    if (word === "(") {
      const inner = alternatives();
      take(")");
      return inner;
    }
    if (/^-i?(name|path|wholename)$/.test(word)) {
      const fold = (text: string): string => (word[1] === "i" ? text.toLowerCase() : text);
      const pattern = value();
      const matches = wildcard(fold(pattern));
      return ({ path }) =>
        isKnown(pattern) ? matches(fold(/^-i?name$/.test(word) ? basename(path) : path)) : undefined;
    }
    if (/^-i?regex$/.test(word)) {
      const pattern = value();
      const regex = posixRegex(
        `^${pattern}$`,
        /\\[(|]/.test(pattern) ? "basic" : "extended",
        word[1] === "i" ? "i" : "",
      );
      return ({ path }) => regex?.test(path);
    }
    if (word === "-type" || word === "-xtype") {
      const types = value();
      return ({ kind }) => types.includes(kind === "folder" ? "d" : kind.charAt(0));
    }
    if (word === "-maxdepth" || word === "-mindepth") depth[word === "-maxdepth" ? "max" : "min"] = Number(value());
    // BSD's `-depth 1` tests for one level.
    if (word === "-depth" && /^\d+$/.test(words[0] ?? "")) depth.min = depth.max = Number(value());
    if (word === "-regextype") value();
    if (word === "-prune") return (found) => Object.assign(found, { pruned: true }).pruned;
    if (word === "-empty") return isEmpty;
    if (/^-(exec|ok)(dir)?$/.test(word)) {
      const end = words.findIndex((each, i) => each === ";" || (each === "+" && words[i - 1] === "{}"));
      return action([word, ...words.splice(0, end === -1 ? words.length : end + 1)]);
    }
    if (/^-(delete|print0?|ls)$/.test(word)) return action([word]);
    if (/^-(printf|fprint0?|fls)$/.test(word)) return action([word, value()]);
    if (UNKNOWN_WITH_VALUE.test(word)) value();
    return () =>
      UNKNOWN_WITH_VALUE.test(word) || /^-(executable|readable|writable)$/.test(word) ? undefined : word !== "-false";
  };
  const chain = (next: () => Test, goesOn: () => boolean, decisive: boolean): Test => {
    const tests = [next()];
    while (goesOn()) tests.push(next());
    return (found) => {
      let result: boolean | undefined = !decisive;
      for (const test of tests) {
        const each = test(found);
        if (each === decisive) return decisive;
        if (each === undefined) result = undefined;
      }
      return result;
    };
  };
  const take = (...names: string[]): boolean => names.includes(words[0] ?? "") && words.shift() !== undefined;
  const sequence = (): Test =>
    chain(primary, () => take("-a", "-and") || (words.length > 0 && !/^(-or?|\)|,)$/.test(words[0] ?? "")), false);
  const alternatives = (): Test => chain(sequence, () => take("-o", "-or", ","), true);
  const test = alternatives();
  if (actions.length > 0) return test;
  const print = action(["-print"]);
  return (found) => test(found) !== false && print(found);
}

function walk(call: Call, roots: readonly string[], test: Test, depth: { min: number; max: number }): void {
  const { disk } = call.world;
  type Pending = Found & { level: number };
  const follows = call.args.includes("-L");
  const top = roots.map((path): Pending => ({ path, kind: kindOf(call, path) ?? "missing", level: 0 }));
  const queues: [Pending[], Pending[]] = [top.filter(({ kind }) => kind !== "missing"), []];
  const budget = new SearchBudget();
  for (const queue of queues) {
    for (const found of queue) {
      if (found.level >= depth.min) test(found);
      if (found.kind !== "folder" || found.pruned || found.level >= depth.max) continue;
      for (const { name, kind } of budget.list(found.path.replace(call.world.start, ""), () =>
        disk.list(absolute(call, found.path)),
      )) {
        const path = `${found.path.replace(/\/$/, "")}/${name}`;
        const entry = {
          path,
          kind: kind === "link" && follows && found.level < 8 ? (kindOf(call, path) ?? kind) : kind,
          level: found.level + 1,
        };
        (BULKY.test(name) ? queues[1] : queue).push(entry);
      }
    }
    spend(call.world, 0, queue.length >> 2);
    budget.startBulkyFolders();
  }
}

function perform(call: Call, [verb = "", ...rest]: readonly string[], matches: () => readonly Found[]): Flow {
  const paths = (): string[] => matches().map(({ path }) => path);
  if (verb === "-delete") for (const { path, kind } of matches()) if (kind !== "folder") remove(call, path);
  if (/^-f(print0?|ls)$/.test(verb)) write(call, rest[0] ?? "");
  if (verb === "-print" || verb === "-print0") return flow(() => fromLines(paths(), verb === "-print" ? "\n" : "\0"));
  if (!/^-(exec|ok)/.test(verb)) return verb === "-delete" ? SILENT : flow(hole("find"));
  const command = rest.slice(0, -1);
  if (entryFor(call, command[0] ?? "")?.inert) return start(call, command);
  // These programs do the same to each file, so we follow one call with all the files.
  const takesMany = rest.at(-1) === "+" || (command.at(-1) === "{}" && /^(rm|cat|grep|sed)$/.test(command[0] ?? ""));
  if (takesMany && !verb.endsWith("dir"))
    return paths().length > 0 ? start(call, [...command.slice(0, -1), ...paths()]) : SILENT;
  return forEachItem(call, paths(), (path) => {
    const [inner, name] = verb.endsWith("dir") ? [inFolder(call, dirname(path)), `./${basename(path)}`] : [call, path];
    const words = command.map((word) => word.split("{}").join(name));
    return start(inner, words);
  });
}

function find(call: Call, args: readonly string[]): Result {
  const afterOptions = args.findIndex((arg) => !/^-[HLPEXdfsx]+$/.test(arg));
  const words = args.slice(Math.max(afterOptions, 0));
  const first = words.findIndex((word) => /^(-.|[(!]$)/.test(word));
  const given = words.splice(0, first === -1 ? words.length : first);
  const roots = given.length > 0 ? given : ["."];
  const [actions, depth] = [[] as Action[], { min: 0, max: Infinity }];
  const isEmpty: Test = ({ path, kind }) =>
    kind === "folder"
      ? call.world.disk.list(absolute(call, path)).length === 0
      : call.world.host.stat(absolute(call, path))?.size === 0;
  const test = compile(words, actions, depth, isEmpty);
  const unknown = roots
    .filter((root) => !isKnown(absolute(call, root)))
    .map((root) => ({ path: `${root}/${hole("…")}`, kind: "file" }));
  const walked = lazy(() => walk(call, roots, test, depth));
  const reaching = ({ matches }: Action): Found[] => {
    walked();
    return [...matches, ...unknown];
  };
  return joined(actions.map((action) => perform(call, action.words, () => reaching(action))));
}

function fd(call: Call): Result {
  const { args } = call;
  const split = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg));
  const options = new Arguments(split === -1 ? args : args.slice(0, split), {
    options: "-e,--extension= -t,--type= -E,--exclude= -d,--max-depth= -g,--glob -H,--hidden",
  });
  const [pattern = "", ...roots] = options.operands;
  const command = split === -1 ? [] : args.slice(split + 1);
  return find(call, [
    ...(roots.length > 0 ? roots : ["."]),
    ...["-mindepth", "1", "-maxdepth", options.value("-d") ?? "Infinity"],
    ...(options.has("-H", "-u") ? [] : ["!", "-name", ".*"]),
    ...(options.has("-g")
      ? ["-name", pattern]
      : ["-iregex", `.*${pattern.replace(/^\^/, "/")}${pattern.endsWith("$") ? "" : "[^/]*"}`]),
    ...(options.has("-e") ? ["-name", `*.@(${options.values("-e").join("|")})`] : []),
    ...options.values("-t").flatMap((type) => ["-type", type.charAt(0)]),
    ...options.values("-E").flatMap((name) => ["!", "-path", `*${name}*`]),
    ...(command.length > 0
      ? ["-exec", ...command, ...(command.some((word) => word.includes("{}")) ? [] : ["{}"]), ";"]
      : []),
  ]);
}

export const finders: readonly Program[] = [
  { names: "find gfind", unbundled: true, run: (call) => find(call, call.args) },
  { names: "fd fdfind", run: fd },
];

export const examples: Examples = {
  "find . -name 'c.*' -delete": ["delete docs/c.md"],
  "find . -path ./docs -prune -o -name '[bc].md' -exec rm {} +": ["delete b.md"],
  "find docs -type f ! -mtime +7 -execdir rm {} \\;": ["delete docs/c.md"],
  "find . -name .env": [],
  "find docs -type f -print0 | xargs -0 cat": ["read docs/c.md"],
  "fd -e txt -e md . docs -x rm": ["delete docs/c.md"],
  "fd -d 1 -g c.md -x rm": [],
};
