import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { ignoredAmong } from "../../host/git-facts.ts";
import type { Host } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { relative, resolve } from "../../host/paths.ts";
import { judgeEffects } from "../../knowledge/policy/judge.ts";
import { judgeCall } from "../../knowledge/policy/judge-call.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { ruleFoldersOf } from "../../knowledge/policy/rule-folders.ts";
import type { Match } from "../../knowledge/policy/verdict.ts";
import { findSecrets } from "../../syntax/formats/secrets.ts";
import { asPolicy, breaches } from "../prove/rules.ts";
import type { Exchange } from "./conversation.ts";
import { type Moment, Past } from "./past.ts";
import type { Unknown } from "./result.ts";
import type { Standard } from "./standard.ts";

/** A rule that a recorded call matches. */
export interface PastMatch {
  readonly rule: Rule;
  readonly answer: Match["answer"];
  readonly what: string;
  readonly effect: Effect;
  /** Absent where the match is certain. */
  readonly dependsOn?: Exclude<Unknown, "approval">;
}

const MAX_REMEMBERED = 20_000;
const MAX_KEY = 500;
const AGENTS_WORKTREE = /^.*?\/\.?worktrees\/[^/]+/;

/** A worktree that has been removed had the same layout as the checkout around it. */
function relocated(host: Host, root: string, { cwd, actions }: Exchange): Pick<Exchange, "cwd" | "actions"> {
  const moved = (path: string): string => {
    const top = path.startsWith(root) ? AGENTS_WORKTREE.exec(path.slice(root.length))?.[0] : undefined;
    return top === undefined || host.stat(root + top) ? path : root + path.slice(root.length + top.length);
  };
  const isFileTool = (action: Action): action is Action & { path: string } => "path" in action;
  return {
    cwd: host.realPath(cwd) ?? moved(cwd),
    actions: actions.map((action) => (isFileTool(action) ? { ...action, path: moved(action.path) } : action)),
  };
}

/** What the files that a call wrote held before it, as far as the transcript or git tells. */
function filesBefore(past: Past, { cwd, actions, result, time }: Exchange): Moment["files"] {
  const writes = actions.filter((action) => action.kind === "write");
  if (writes.length === 0) return undefined;
  const files = new Map<string, string | null>();
  for (const { path, from = path, edits } of writes) {
    const whole = writes.length === 1 ? result?.before : undefined;
    const before = whole !== undefined ? whole : edits?.map(({ old }) => old).join("\n");
    const text = before !== undefined ? before : past.textAt(resolve(cwd, from), time);
    // Without a record of its earlier text, a file that is written whole counts as new.
    files.set(resolve(cwd, from), text ?? null);
  }
  return files;
}

const searchesForText = (action: Action): boolean => action.kind === "search" && action.pattern !== undefined;

function unknownBehind({ effect }: Match): PastMatch["dependsOn"] {
  const asksGit = effect.kind === "discard-work" || (effect.kind === "commit" && !effect.unresolved);
  return asksGit ? "work-tree" : "run-time-value";
}

/** Whatever else was staged, a commit holds the files that the same call adds by name. */
function byNamedFiles(
  { rule, effect }: Match,
  effects: readonly Effect[],
  host: Host,
  root: string,
): Match | undefined {
  if (effect.kind !== "commit") return undefined;
  const adds = effects.flatMap((one) =>
    one.kind === "run" && one.program === "git" && one.operands[0] === "add" ? one : [],
  );
  const breachBy = (files: readonly string[]): Match | undefined => {
    const commit = { ...effect, files: () => files, added: () => [], changes: undefined };
    return breaches({ host, cwd: root }, root, [rule], [commit]).find(({ doubt }) => !doubt);
  };
  const named = adds.flatMap(({ cwd, operands }) => (cwd ? operands.slice(1).map((name) => resolve(cwd, name)) : []));
  const breach = named.length > 0 ? breachBy(named) : undefined;
  const repository = host.repository(effect.root);
  if (!breach || !repository || adds.some(({ options }) => options.includes("-f"))) return breach;
  const nameOf = (path: string): string => relative(repository.root, path);
  const ignored = ignoredAmong(repository, named.map(nameOf));
  return ignored && breachBy(named.filter((path) => !ignored.has(nameOf(path))));
}

export interface PastJudge {
  readonly past: Past;
  /** The rules that a call meets, the strictest of each policy first. */
  judge(exchange: Exchange): readonly PastMatch[];
}

/**
 * A call is judged first with today's files standing in for those of its time, and then, if it meets a rule, with only
 * what is known of that time. A match that the second pass loses rests on a file that has changed since.
 */
export function pastJudge(
  host: Host,
  { root, policies, below, unlocked }: Pick<Standard, "root" | "policies" | "below" | "unlocked">,
): PastJudge {
  const past = new Past(host);
  const bindings = policies.map((policy) => ({ file: policy.file, root: policy.root, policy }));
  const files = new Set([...policies, ...below].map(({ file }) => file));
  const ruleFoldersAt = memoize((folder: string) => ruleFoldersOf(past.host, folder));
  const sentences = asPolicy(root, unlocked);
  /** Agents repeat themselves, and nearly all of their calls meet no rule. */
  const harmless = new Set<string>();
  const readsInputs = [...policies, ...below, sentences]
    .flatMap(({ rules }) => rules.flatMap(({ deny, ask }) => [...deny, ...ask]))
    .some(({ effect }) => effect === "tool");
  /** A known tool's other actions say all that it does, so the key leaves out its input, which varies from call to call. */
  const keyPartOf = (action: Action): Action | string =>
    action.kind === "tool" && !readsInputs && !action.isUnknown && !/^mcp/i.test(action.name) ? action.name : action;

  function matchesAt(moment: Moment, { cwd, actions }: Exchange): Match[] {
    past.visit(moment);
    const context = { host: past.host, cwd, findSecrets, ruleFoldersAt };
    const { byPolicy, effects } = judgeCall(bindings, actions, { ...context, isBoundOnly: below.length === 0 });
    // A call may reach into another project, whose rules are not under review.
    const matches = byPolicy.filter(({ file }) => files.has(file)).flatMap((answer) => answer.matches);
    const written = unlocked.length > 0 ? judgeEffects(sentences, effects, context).matches : [];
    return [...matches, ...written]
      .filter(({ excused }) => !excused)
      .map((match) => (match.doubt && byNamedFiles(match, effects, past.host, root)) || match);
  }

  function judge(recorded: Exchange): PastMatch[] {
    // Agents search the same folders for ever new words. If all of a folder may be shown, so may any line of it.
    if (recorded.actions.some(searchesForText)) {
      const actions = recorded.actions.map((one) => (searchesForText(one) ? { ...one, pattern: undefined } : one));
      if (judge({ ...recorded, actions }).length === 0) return [];
    }
    const writes = recorded.actions.some(({ kind }) => kind === "write");
    const key = writes ? undefined : recorded.cwd + JSON.stringify(recorded.actions.map(keyPartOf));
    if (key !== undefined && harmless.has(key)) return [];
    const exchange = { ...recorded, ...relocated(host, root, recorded) };
    const moment = { time: exchange.time, seen: exchange.seen, files: filesBefore(past, exchange) };
    const matches = matchesAt(moment, exchange);
    if (matches.length === 0 && key !== undefined && key.length < MAX_KEY && !past.dependsOnTime) {
      if (harmless.size >= MAX_REMEMBERED) harmless.clear();
      harmless.add(key);
    }
    const strict = matches.some(({ doubt }) => !doubt) ? matchesAt({ ...moment, isStrict: true }, exchange) : [];
    return matches.map((match) => {
      const { rule, answer, what, effect } = match;
      if (match.doubt) return { rule, answer, what, effect, dependsOn: unknownBehind(match) };
      const holds = strict.some((other) => other.rule.id === rule.id && !other.doubt);
      return { rule, answer, what, effect, dependsOn: holds ? undefined : "changed-file" };
    });
  }

  // Several listeners ask about the same exchange.
  let last: { exchange: Exchange; matches: PastMatch[] } | undefined;
  return {
    past,
    judge(exchange) {
      if (last?.exchange !== exchange) last = { exchange, matches: judge(exchange) };
      return last.matches;
    },
  };
}
