import { readText } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { basename, relative } from "../../host/paths.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import { expandBraces } from "../../syntax/shell/braces.ts";
import { posixRegex } from "../../syntax/shell/patterns.ts";
import type { SearchAction } from "../action.ts";
import { below } from "../below.ts";
import { absolute, type Context, realPath, spend } from "../context.ts";
import { kindOf, type Reach, readAll } from "../files.ts";
import { type Flow, flow, fromLines, narrowed, type Result, SILENT, unknownFlow } from "../flow.ts";
import { ignoreRules } from "../git/ignored.ts";
import type { Call, Examples, Program } from "../program.ts";
import { callOf } from "../program.ts";
import { withListedLines } from "../secrets.ts";
import { hole, isKnown } from "../unknown.ts";
import { filtered, MAX_SEARCHED_LINE, nameAmong, namesOnly } from "./filters.ts";

export const GREP_OPTIONS = `-e,--regexp= -f,--file= -A,--after-context= -B,--before-context= -C,--context= -m,--max-count=
  -l,--files-with-matches,--name-only --files-without-match -c,--count -q,--quiet,--silent -v,--invert-match
  -i,--ignore-case -F,--fixed-strings -E,--extended-regexp -P,--perl-regexp -o,--only-matching -w,--word-regexp -x,--line-regexp`;

/** Undefined where the pattern is not understood. */
function lineTest({ options, operands, name }: Call): RegExp | undefined {
  const patterns = options.has("-e") ? options.values("-e") : operands.slice(0, 1);
  if (options.has("-f", "-U", "-z") || !patterns.every(isKnown)) return undefined;
  const dialect =
    options.has("-F") || name === "fgrep"
      ? "fixed"
      : /^z?grep$/.test(name) && !options.has("-E", "-P")
        ? "basic"
        : "extended";
  const sources = patterns
    .flatMap((pattern) => pattern.split("\n"))
    .map((pattern) => posixRegex(pattern, dialect)?.source);
  if (sources.includes(undefined) || sources.length > 100) return undefined;
  const source = sources.map((each) => `(?:${each})`).join("|");
  const ignoresCase = options.has("-i") || name === "ag" || (options.has("-S") && !/[A-Z]/.test(patterns.join("")));
  const bounded = options.has("-x") ? `^(?:${source})$` : options.has("-w") ? `\\b(?:${source})\\b` : source;
  return new RegExp(bounded, ignoresCase ? "i" : "");
}

function filesBelow(call: Call, operand: string, { recursive, enters, keeps }: Reach): string[] {
  if (kindOf(call, operand) !== "folder") return [operand];
  const folder = realPath(call, operand);
  const enter = (path: string): boolean =>
    path === folder || (!/^(\.git|node_modules)$/.test(basename(path)) && (enters?.(path) ?? true));
  const entries = recursive ? [...below(call.world.disk, folder, enter)] : [];
  spend(call.world, 0, entries.length);
  return entries.flatMap(({ path, kind }) =>
    kind === "file" && (keeps?.(path) ?? true) ? `${operand.replace(/\/$/, "")}${path.slice(folder.length)}` : [],
  );
}

/** What a search prints. A file in which no line matches is not shown. */
export function matchedLines(call: Call, files: readonly string[], reach: Reach): Result {
  const { options, world } = call;
  // Compiled only if a rule is about one of the files, or a later command uses the lines.
  const expression = lazy(() => lineTest(call));
  const passes = (line: string): boolean =>
    line.length > MAX_SEARCHED_LINE || expression()?.test(line) !== options.has("-v");
  const showsOnlyName = (line: string): boolean => {
    const test = expression();
    const name = line.length > MAX_SEARCHED_LINE ? undefined : line.match(/^(export )?[\w.-]+ *[=:]/)?.[0];
    if (!test || name === undefined || !options.has("-o") || options.has("-l", "--replace")) return false;
    return [...line.matchAll(new RegExp(test, `${test.flags}g`))].every(
      (found) => !found[0] || found.index + found[0].length <= name.length,
    );
  };
  // A missing file counts as read if the command names it, but not if it is a broken link in a list from git.
  const isFromGit = call.carried.some(({ kind }) => kind === "git-names");
  // Most searches are for a plain word, which rules a file out before it is split into lines.
  const word = lazy(() =>
    expression()?.ignoreCase || options.has("-v") ? "" : (expression()?.source.match(/^\(\?:(\w+)\)$/)?.[1] ?? ""),
  );
  const matchesIn = (path: string): boolean => {
    const text = readText(world.host, path);
    if (text === undefined) return !isFromGit || world.host.stat(path) !== undefined;
    return (
      text.includes(word()) && text.split(/\r?\n/).some((line) => line !== "" && passes(line) && !showsOnlyName(line))
    );
  };
  if (options.has("-q")) return SILENT;
  if (options.has("-c", "--count-matches", "--files-without-match") || (options.has("-L") && call.name !== "rg"))
    return unknownFlow(call.name);
  if (options.has("-l", "--files")) {
    const listed = (): string[] =>
      files
        .flatMap((file) => filesBelow(call, file, reach))
        .filter((file) => options.has("--files") || matchesIn(absolute(call, file)));
    return flow(() =>
      files.every(isKnown)
        ? fromLines(listed(), options.has("-Z", "-0", "--null", "-z") ? "\0" : "\n")
        : hole(call.name),
    );
  }
  const input = readAll(call, files, reach);
  const isVerbatim = files.length > 0 && !options.has("--passthru");
  const sought = (): string[] => expression()?.source.match(/[A-Z][A-Z\d_]+/g) ?? [];
  const shown: Flow = {
    ...input,
    origins: isVerbatim
      ? narrowed(input.origins, (path) => !world.disk.isUntouched(path) || matchesIn(path))
      : withListedLines(input.origins, (line) => passes(line) && !showsOnlyName(line), sought()),
  };
  const isNames =
    options.has("-o") &&
    /^\(\?:\^(\[\^#?=#?\]|[ ()?]|\[[\w-]+\]|\\w|[\w*+])+(=|\(\?==\))?\)$/.test(expression()?.source ?? "");
  return filtered(isNames ? namesOnly(call, shown) : shown, (lines) =>
    !options.has("-o", "-n", "-A", "-B", "-C") && files.length <= 1 && expression() ? lines.filter(passes) : undefined,
  );
}

const operandFiles = ({ options, operands }: Call): readonly string[] =>
  operands.slice(options.has("-e", "-f", "--files") ? 0 : 1);

function grep(call: Call): Result {
  const { options } = call;
  const named = (option: string): ((path: string) => boolean) =>
    nameAmong(options.values(option).map((pattern) => pattern.replace(/^\.\/|\/$/g, "")));
  const [included, excluded, skipped] = [named("--include"), named("--exclude"), named("--exclude-dir")];
  const keeps = (path: string): boolean => !excluded(path) && (!options.has("--include") || included(path));
  const recursive = options.has("-r") || options.value("-d") === "recurse" || call.name === "rgrep";
  const given = operandFiles(call);
  const files =
    given.length === 0 && recursive ? ["."] : given.filter((file) => keeps(file) || kindOf(call, file) === "folder");
  return given.length > 0 && files.length === 0
    ? SILENT
    : matchedLines(call, files, { recursive, keeps, enters: (folder) => !skipped(folder) });
}

function ripgrep(call: Call): Result {
  const { options, world, shell } = call;
  const unrestricted = options.given.filter(({ spellings }) => spellings.includes("-u")).length;
  const showsHidden = options.has("--hidden") || unrestricted >= (call.name === "ag" ? 1 : 2) || call.name === "ack";
  const showsIgnored = options.has("--no-ignore", "--no-ignore-vcs") || unrestricted >= 1 || call.name === "ack";
  const types = options.values("-t").map((type) => `*.${type === "yaml" ? "y*ml" : type}`);
  const globs = options.values("-g", "--iglob").flatMap((glob) => expandBraces(glob, "*") ?? []);
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const [chosen, refused, typed] = [
    wanted,
    globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)),
    types,
  ].map((lines) => gitignoreMatcher(lines));
  const local = (path: string): string => relative(shell.cwd, path).replace(/^(\.\.\/)+/, "");
  const root = world.host.repository(shell.cwd)?.root;
  const ignored = root && !showsIgnored ? ignoreRules(root, (file) => readText(world.host, file)) : undefined;
  const isPlain = (path: string, end = ""): boolean =>
    (showsHidden || !basename(path).startsWith(".")) && !ignored?.(relative(root ?? "/", path) + end);
  const given = operandFiles(call);
  const named = given.map((file) => realPath(call, file));
  const isInIgnored = named.some((path) => ignored?.(`${relative(root ?? "/", path)}/`));
  const reach: Reach = {
    recursive: true,
    enters: (folder) => !refused?.(`${local(folder)}/`) && (isInIgnored || isPlain(folder, "/")),
    // A glob that names a file brings it in, hidden or ignored as it may be.
    keeps: (path) =>
      !refused?.(local(path)) &&
      (wanted.length > 0
        ? chosen?.(local(path)) === true
        : (isInIgnored || isPlain(path)) && (types.length === 0 || typed?.(local(path)) === true)),
  };
  return matchedLines(call, given.length === 0 && call.stdin === SILENT ? ["."] : given, reach);
}

const RIPGREP: Program = {
  names: "rg ag ack",
  options: `${GREP_OPTIONS} -g,--glob= --iglob= -t,--type= -T,--type-not= -u,--unrestricted -.,--hidden -r,--replace= -j,--threads=
    -M,--max-columns= -d,--max-depth= -S,--smart-case -U,--multiline --sort= --color=`,
  run: ripgrep,
};

/** An agent's own search tool: ripgrep, with hidden files. */
export function searchTool(context: Context, { path, glob, pattern = "" }: SearchAction): Flow {
  const globs = glob?.split(/\s+|,(?![^{]*\})/).flatMap((each) => ["-g", each]) ?? [];
  const args = ["--hidden", "-i", "-g", "!.git", ...globs, "-e", pattern, "--", path];
  return ripgrep(callOf(context, "rg", args, RIPGREP));
}

export const search: readonly Program[] = [
  {
    names: "grep egrep fgrep rgrep zgrep ggrep",
    options: `${GREP_OPTIONS} -r,-R,--recursive --include= --exclude= --exclude-dir= -d,--directories=`,
    run: grep,
  },
  RIPGREP,
];

export const examples: Examples = {
  "grep TOKEN .env": ["read .env"],
  "grep -c TOKEN .env": [],
  "grep -o '^[A-Z_]*=' .env": [],
  "grep .env b.md": [],
  "grep -rn TOKEN .": ["read ./**"],
  "grep -r TOKEN --exclude='.env*' --exclude-dir=.git": [],
  "ls docs | grep -vx c | xargs -I{} rm docs/{}": ["delete docs/c.md"],
  "rg TOKEN": [],
  "rg -uu TOKEN": ["read ./**"],
  "grep -rl manual docs | xargs rm": ["delete docs/c.md"],
};
