import * as v from "valibot";
import { isFolder } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { runGit } from "../../../host/machine/git-process.ts";
import { basename, dirname, isAbsolute, join, relative, shortPath } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { pathRule, readDeniedBy } from "../../../knowledge/agents/claude/runtime.ts";
import { globMatcher, splitGlobs } from "../../../syntax/formats/glob.ts";
import { sessionsBinding } from "../extra-locks.ts";
import { underPolicy } from "../policy-lock.ts";
import type { Worker } from "../worker.ts";
import { count, defineTool, described } from "./tool.ts";

const MAX_ENTRIES = 200;
const MAX_LINE_LENGTH = 500;
const SEARCH_MS = 30_000;
/** One line of `git grep -z`, after any separator. A name may hold a line break. */
const HIT = /(?:--\n)?([^\0]+)\0(\d+)(?:\0([^\n]*))?\n/gy;
const path = v.optional(described(v.string(), "Where to look. By default, the working folder"));

const matcherOf = (patterns: readonly string[]): ((path: string) => boolean) =>
  globMatcher(patterns.map((pattern) => pattern.replace(/^\.\//, "")));

function firstOf(entries: Iterable<string>, limit = MAX_ENTRIES): string {
  const shown: string[] = [];
  for (const entry of entries) {
    if (shown.length === limit) return `${shown.join("\n")}\n[There are more. Narrow the pattern or the path.]`;
    shown.push(entry);
  }
  return shown.join("\n") || "Nothing matches.";
}

const isDenied = (worker: Worker, file: string): boolean =>
  sessionsBinding(worker, file).some((session) => readDeniedBy(session, file));

export const glob = defineTool({
  name: "Glob",
  description: "Lists the files that match a glob such as src/**/*.ts. It leaves out what git ignores.",
  input: { pattern: v.string(), path },
  run({ pattern, path: given }, { worker }) {
    const { host, cwd } = worker.session;
    const folder = given ?? cwd;
    if (!isFolder(host, folder)) throw new Error(`${folder} is not a folder.`);
    const matches = matcherOf([isAbsolute(pattern) ? relative(folder, pattern) : pattern]);
    const listed =
      host.repository(folder) &&
      runGit(folder, ["ls-files", "-zco", "--exclude-standard", "--deduplicate"], { env: host.env });
    const known = listed?.stdout.toString().split("\0").filter(Boolean).sort() ?? [];
    const files =
      known.length > 0
        ? known.map((file) => join(folder, file))
        : walk(host, folder, { enter: (inner) => basename(inner) !== ".git" });
    function* found(): Generator<string> {
      for (const file of files)
        if (matches(relative(folder, file)) && host.stat(file) && !isDenied(worker, file)) yield shortPath(file, cwd);
    }
    return firstOf(found());
  },
});

/**
 * The gate judged only the folder that is searched, so each matching file is checked here. The user has already
 * answered the policy's asks, and those ask rules that cover the whole folder.
 */
function mayShow(worker: Worker, file: string, place: string): boolean {
  const asks = (path: string): boolean =>
    sessionsBinding(worker, path).some((one) => pathRule(one, "ask", "Read", path));
  if (isDenied(worker, file) || (asks(file) && !asks(place))) return false;
  return underPolicy(worker, { tool: "Read", input: { file_path: file } })?.refusal?.answer !== "deny";
}

export const grep = defineTool({
  name: "Grep",
  description:
    "Searches files for a Perl-style regular expression. It leaves out what git ignores, and what you may not read unasked.",
  input: {
    pattern: v.string(),
    path,
    glob: v.optional(described(v.string(), "Only these files, such as *.ts")),
    output_mode: v.optional(
      described(v.picklist(["files_with_matches", "content", "count"]), "By default, files_with_matches"),
    ),
    "-i": v.optional(described(v.boolean(), "Ignore case")),
    "-C": count("Lines of context"),
    head_limit: count("The most lines to show"),
  },
  run(input, { worker }) {
    const { host, cwd } = worker.session;
    const place = input.path ?? cwd;
    const target = host.realPath(place);
    if (target === undefined) throw new Error(`${input.path} does not exist.`);
    const isWhole = isFolder(host, target);
    const folder = isWhole ? target : dirname(target);
    const scope = !isWhole
      ? ["--no-index"]
      : host.repository(folder)
        ? ["--untracked"]
        : ["--no-index", "--exclude-standard"];
    const mode = input.output_mode ?? "files_with_matches";
    const shape = mode === "content" ? ["-n", `-C${input["-C"] ?? 0}`] : ["-c"];
    const options = ["-zIP", "--no-full-name", "--no-column", ...scope, ...shape, ...(input["-i"] ? ["-i"] : [])];
    const args = ["grep", ...options, "-e", input.pattern, "--", isWhole ? "." : `:(literal)${basename(target)}`];
    const { status, stdout, stderr } = runGit(folder, args, { env: host.env, timeoutMs: SEARCH_MS });
    if (status !== 0 && status !== 1) throw new Error(`The search failed: ${stderr.trim() || "it took too long"}`);

    const globs = splitGlobs(input.glob ?? "*").map((one) => (one.includes("/") ? one : `**/${one}`));
    const matches = matcherOf(globs);
    // As the model spelt it, since a rule may name the link and not what it leads to.
    const spelt = (file: string): string => (isWhole ? join(place, file) : place);
    const isShown = memoize((file: string) => matches(file) && mayShow(worker, spelt(file), place));
    function* found(): Generator<string> {
      for (const [, file = "", number, text] of stdout.toString().matchAll(HIT)) {
        if (!isShown(file)) continue;
        const shown = text && worker.run.keys.redact(text).slice(0, MAX_LINE_LENGTH);
        yield [
          shortPath(spelt(file), cwd),
          ...(mode === "files_with_matches" ? [] : [number]),
          ...(shown === undefined ? [] : [shown]),
        ].join(":");
      }
    }
    return firstOf(found(), input.head_limit || MAX_ENTRIES);
  },
});
