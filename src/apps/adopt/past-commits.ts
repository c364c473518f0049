import { mayBreak, withNothingIgnored } from "../../analysis/adopt/today.ts";
import { breaches } from "../../analysis/prove/rules.ts";
import { listedChanges, UNKNOWN } from "../../effects/changes.ts";
import type { Effect } from "../../effects/effect.ts";
import type { Host, Repository } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { join, relative } from "../../host/paths.ts";
import { fileEffect } from "../../knowledge/policy/judge-files.ts";
import { type EffectPattern, isContentPattern, type Rule } from "../../knowledge/policy/policy.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { addedText, type Change, changesIn, fileChanges, RAW } from "../guard/gates/git.ts";

const MAX_COMMITS = 200;
/** Files are read from git for this many commits at once. */
const COMMITS_AT_ONCE = 20;

interface Commit {
  readonly id: string;
  readonly date: string;
  readonly message: string;
  readonly changes: readonly Change[];
}

export interface StoppedCommit {
  readonly commit: string;
  readonly date: string;
  readonly subject: string;
  /** Follows "would". */
  readonly what: string;
  /** It was made after the sentence was written. */
  readonly isSince: boolean;
}

export interface PastCommits {
  readonly judged: number;
  readonly stopped: readonly StoppedCommit[];
}

/** The newest first. A merge repeats what its parents did, and a first commit, or a shallow clone's, adds everything. */
function lastCommits(repository: Repository): Commit[] {
  const options = [`--max-count=${MAX_COMMITS}`, "--min-parents=1", "--no-merges", "--format=%x01%H %cs %B%x02"];
  const entries = repository.git(["log", ...options, ...RAW, "HEAD", "--"])?.split("\x01") ?? [];
  return entries.flatMap((entry) => {
    const [header = "", raw = ""] = entry.split("\x02");
    const [, id, date = "", message = ""] = /^(\w+) (\S+) (.*)$/s.exec(header) ?? [];
    return id ? { id, date, message, changes: changesIn(raw.replace(/^[\0\n]+/, "")) } : [];
  });
}

/** Git does not record commands, nor the branch on which a commit was made. */
function showsInCommits(pattern: EffectPattern): boolean {
  if (pattern.effect === "commit") return !pattern.branches && Object.keys(pattern).length > 1;
  return isContentPattern(pattern) || ["create", "change", "delete", "write"].includes(pattern.effect);
}

/** Whether a commit was made after the line at `place` was last reworded. */
function sinceWritten(repository: Repository, { file, line }: Place): (commit: string) => boolean {
  const blamed = repository.git([
    "blame",
    "-w",
    "-M",
    "-l",
    "-s",
    "--root",
    `-L${line},${line}`,
    "--",
    relative(repository.root, file),
  ]);
  const written = /^\^?(\w+)/.exec(blamed ?? "")?.[1];
  if (!written || /^0+$/.test(written)) return () => false;
  const later = new Set(
    repository.git(["rev-list", "--no-merges", "--ancestry-path", `${written}..HEAD`])?.split("\n"),
  );
  return (commit) => later.has(commit);
}

function* effectsOfCommits(
  host: Host,
  top: string,
  commits: readonly Commit[],
): Generator<[Commit, (rule: Rule) => Effect[]]> {
  for (let start = 0; start < commits.length; start += COMMITS_AT_ONCE) {
    const batch = commits.slice(start, start + COMMITS_AT_ONCE);
    const all = batch.flatMap(({ changes }) => changes);
    const files = fileChanges(top, all);
    const texts = lazy(() => addedText(top, all));
    let offset = 0;
    for (const commit of batch) {
      const [from, to] = [offset, offset + commit.changes.length];
      offset = to;
      const own = files.slice(from, to);
      const changes = listedChanges(host, own);
      const kept = commit.changes.filter(({ how }) => how !== "delete");
      const committing: Effect = {
        ...{ kind: "commit", root: top, branch: undefined, chain: [] },
        files: () => kept.map(({ path }) => join(top, path)),
        added: () =>
          texts()
            .slice(from, to)
            .map(({ path, text }) => ({ path: join(top, path), text })),
        messages: () => [{ text: commit.message }],
        changes: () => changes,
      };
      const writes = commit.changes.map(({ path, how }) =>
        fileEffect(changes, join(top, path), how === "delete" ? undefined : () => how),
      );
      const concerns = ({ deny, ask, require }: Rule, at: number): boolean =>
        require.length > 0 ||
        [...deny, ...ask].some((one) => !isContentPattern(one) || mayBreak(host, one, own[at]?.after() ?? UNKNOWN));
      yield [commit, (rule) => [committing, ...writes.filter((_, at) => concerns(rule, at))]];
    }
  }
}

/**
 * For each rule, which of the last commits it would have stopped. Undefined for a rule that commits say nothing about.
 * `sentence` is where a rule's sentence stands.
 */
export function pastCommits(
  world: Host,
  root: string,
  drafts: readonly { readonly rule: Rule; readonly sentence?: Place }[],
): (PastCommits | undefined)[] {
  const host = withNothingIgnored(world);
  const repository = host.repository(root);
  const rules = drafts.map(({ rule }): Rule | undefined => {
    const [deny, ask] = [rule.deny.filter(showsInCommits), rule.ask.filter(showsInCommits)];
    return deny.length + ask.length + rule.require.length > 0 ? { ...rule, deny, ask, unlessVia: [] } : undefined;
  });
  const judged = rules.filter((rule) => rule !== undefined);
  if (!repository || judged.length === 0) return drafts.map(() => undefined);
  const commits = lastCommits(repository);
  const hits = new Map(judged.map((rule) => [rule, [] as [Commit, string][]]));
  for (const [commit, effectsFor] of effectsOfCommits(host, repository.root, commits))
    for (const rule of judged) {
      const hit = breaches({ host, cwd: root }, root, [rule], effectsFor(rule)).find(({ doubt }) => !doubt);
      if (hit) hits.get(rule)?.push([commit, hit.what]);
    }
  return drafts.map(({ sentence }, index) => {
    const rule = rules[index];
    const own = rule && hits.get(rule);
    const isSince = own?.length && sentence ? sinceWritten(repository, sentence) : () => false;
    const stopped = own?.map(([{ id, date, message }, what]) => ({
      ...{ commit: id.slice(0, 7), date, subject: message.split("\n", 1)[0] ?? "" },
      ...{ what, isSince: isSince(id) },
    }));
    return stopped && { judged: commits.length, stopped };
  });
}
