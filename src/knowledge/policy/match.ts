import { describeEffect } from "../../effects/describe.ts";
import {
  type CommitEffect,
  type Effect,
  isInOwnScript,
  type PushEffect,
  type RunEffect,
} from "../../effects/effect.ts";
import { gitConfig } from "../../host/git-facts.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import { concernsFile, fileMatcher } from "./match-file.ts";
import { mentions } from "./mentions.ts";
import { pathSet } from "./path-set.ts";
import type { EffectPattern } from "./policy.ts";
import type { Territory } from "./territory.ts";
import type { Hit, JudgeContext } from "./verdict.ts";
import { fitsWildcard, mayFitWildcard } from "./wildcard.ts";

type PatternOf<Kind> = Extract<EffectPattern, { effect: Kind }>;
export type Matcher = (effect: Effect) => Hit | undefined;

const GIT_SILENT = "git did not say";
const unknownYet = (text: string): string => `${text} is only known when the command runs`;
const agrees = (wanted: boolean | undefined, actual: boolean): boolean => wanted === undefined || wanted === actual;
const fitsAny = (patterns: readonly string[], name: string): boolean =>
  patterns.some((pattern) => fitsWildcard(pattern, name));

function hasOption({ options, args }: RunEffect, option: string): boolean {
  const [name = "", value] = option.split(/[= ](.*)/);
  if (value === undefined) return options.includes(name) || args.includes(name);
  return args.some((arg, at) => arg === `${name}=${value}` || (arg === name && args[at + 1] === value));
}

function startsWithWords(effect: RunEffect, words: readonly string[]): boolean {
  if (
    effect.readings?.some((reading) =>
      words.every((word, at) => at < reading.length && fitsWildcard(word, reading[at] ?? "")),
    )
  )
    return true;
  let next = 0;
  let at = -1;
  for (const operand of effect.operands) {
    if (next === words.length) break;
    at = effect.args.indexOf(operand, at + 1);
    if (fitsWildcard(words[next] ?? "", operand)) next++;
    // What follows an option may be its value: `kubectl -n prod delete`.
    else if (!/^(-[^=]+)$/.test(effect.args[at - 1] ?? "")) return false;
  }
  return next === words.length;
}

const commandsOf = memoize((commands: readonly string[]) =>
  commands.map((command) => {
    const [path = "", ...rest] = command.trim().split(/\s+/);
    const words = rest.filter((word) => !word.startsWith("-"));
    return { command, program: path.slice(path.lastIndexOf("/") + 1), rest, words };
  }),
);

function matchRun(pattern: PatternOf<"run">, effect: Effect & RunEffect): Hit | undefined {
  if (!agrees(pattern.downloaded, effect.downloaded)) return undefined;
  if (pattern.with?.length && !pattern.with.some((option) => hasOption(effect, option))) return undefined;
  if (pattern.without?.some((option) => hasOption(effect, option))) return undefined;
  if (!pattern.commands) return { what: `run ${effect.downloaded ? "a download with " : ""}${effect.program}` };
  for (const { command, program, rest, words } of commandsOf(pattern.commands)) {
    if (!effect.unresolved && program !== effect.program && !program.includes("*")) continue;
    // In a script, `$tool install` is seldom the guarded program unless its name says so.
    const couldBe = words.length > 0 && (!isInOwnScript(effect) || effect.program.toLowerCase().includes(program));
    const isProgram = effect.unresolved ? couldBe : fitsWildcard(program, effect.program);
    if (!isProgram || !rest.every((word) => !word.startsWith("-") || hasOption(effect, word))) continue;
    if (!startsWithWords(effect, words)) continue;
    return { what: `run ${command}`, doubt: effect.unresolved && unknownYet(effect.unresolved.text) };
  }
  return undefined;
}

/** A remote that is given by its URL is still that remote. */
function namesOfRemote(remote: string, { host, cwd }: JudgeContext): string[] {
  const repository = /[:/]/.test(remote) ? host.repository(cwd) : undefined;
  const bare = (url: string): string => url.replace(/(\.git)?\/?$/, "");
  const configured = [...(repository ? gitConfig(repository) : [])]
    .filter(([, urls]) => urls.some((url) => bare(url) === bare(remote)))
    .flatMap(([key]) => key.match(/^remote\.(.+)\.(?:push)?url$/)?.[1] ?? []);
  return [remote, ...configured];
}

function matchPush(pattern: PatternOf<"push">, effect: Effect & PushEffect, context: JudgeContext): Hit | undefined {
  const { branches, remotes } = pattern;
  const { branch, remote, unresolved } = effect;
  if (!(["force", "lease", "delete"] as const).every((flag) => agrees(pattern[flag], effect[flag]))) return undefined;
  let doubt: string | undefined;
  if (remotes && remote === undefined) doubt = unknownYet("the remote");
  else if (remotes && !namesOfRemote(remote ?? "", context).some((name) => fitsAny(remotes, name))) return undefined;
  if (branches && unresolved) {
    if (!branches.some((name) => mayFitWildcard(name, unresolved))) return undefined;
    doubt = unknownYet(unresolved.text);
  } else if (branches && branch !== "*" && (branch === undefined || !fitsAny(branches, branch))) return undefined;
  return { what: describeEffect(effect, context.cwd), doubt };
}

function matchCommitted(
  { paths, except, secrets }: PatternOf<"commit">,
  effect: CommitEffect,
  where: string,
  territory: Territory,
  { host, cwd, findSecrets }: JudgeContext,
): Hit | undefined {
  if (!paths && !except && secrets === undefined) return { what: `commit${where}` };
  const [guarded, carved] = [paths, except].map((some) => some && pathSet(some, territory, { alsoFrom: effect.root }));
  const isGuarded = (path: string): boolean => (guarded?.has(path) ?? true) && !carved?.has(path);
  const unsure = { what: `commit${where}`, doubt: `${GIT_SILENT} what would be committed` };
  const show = (path: string): string => shortPath(path, cwd, host.home);
  const hit = (path: string, detail = ""): Hit => ({
    what: `commit ${show(path)}${where}${detail}`,
    doubt: effect.isUnsure?.() ? unknownYet("what git ignores") : undefined,
  });
  if (secrets === undefined) {
    const files = effect.files();
    const file = files?.find(isGuarded);
    return files ? (file === undefined ? undefined : hit(file)) : unsure;
  }
  const added = effect.added();
  if (!added) return unsure;
  for (const { path, text } of added) {
    if (!isGuarded(path)) continue;
    const [secret] = findSecrets(text, path);
    if (secrets === (secret !== undefined)) return hit(path, secret && `, which holds a secret (${secret.kind})`);
  }
  return undefined;
}

function matchCommit(
  pattern: PatternOf<"commit">,
  effect: CommitEffect,
  territory: Territory,
  context: JudgeContext,
): Hit | undefined {
  const { branches } = pattern;
  const { branch, unresolved } = effect;
  const on = (where: string): Hit | undefined => matchCommitted(pattern, effect, where, territory, context);
  if (!branches) return on("");
  if (!unresolved) return branch !== undefined && fitsAny(branches, branch) ? on(` on ${branch}`) : undefined;
  const hit = branches.some((name) => mayFitWildcard(name, unresolved)) ? on(" on a guarded branch") : undefined;
  return hit && { ...hit, doubt: unknownYet(unresolved.text) };
}

function matchFetch(pattern: PatternOf<"fetch">, effect: Effect & { kind: "fetch" }): Hit | undefined {
  const plain = (name: string): string => name.toLowerCase().replace(/(\.|:\d+)$/, "");
  const [hosts, except] = [pattern.hosts?.map(plain), pattern.except?.map(plain) ?? []];
  const { unresolved } = effect;
  const what = `contact ${effect.host}`;
  if (!unresolved) {
    const name = plain(effect.host);
    return (hosts ? fitsAny(hosts, name) : true) && !fitsAny(except, name) ? { what } : undefined;
  }
  if (fitsAny(except, `${unresolved.prefix}\0${unresolved.suffix}`)) return undefined;
  if (hosts && !hosts.some((name) => mayFitWildcard(name, unresolved))) return undefined;
  return { what, doubt: hosts || except.length > 0 ? unknownYet(unresolved.text) : undefined };
}

/** Cheap fields are compared first, so git is asked only about an effect that a rule could still apply to. */
export function matcherOf(pattern: EffectPattern, territory: Territory, context: JudgeContext): Matcher {
  const describe = (effect: Effect): string => describeEffect(effect, context.cwd, context.host.home);
  let files: (() => ReturnType<typeof fileMatcher>) | undefined;
  return (effect) => {
    if (effect.kind === "unparsed") {
      if (effect.pastLimit || !mentions(pattern, effect.text)) return undefined;
      return { what: "run text that names what the rule guards", doubt: `it was not followed (${effect.reason})` };
    }
    switch (pattern.effect) {
      case "run":
        return effect.kind === "run" ? matchRun(pattern, effect) : undefined;
      case "push":
        return effect.kind === "push" ? matchPush(pattern, effect, context) : undefined;
      case "commit":
        return effect.kind === "commit" ? matchCommit(pattern, effect, territory, context) : undefined;
      case "fetch":
        return effect.kind === "fetch" ? matchFetch(pattern, effect) : undefined;
      case "skip-hooks":
        return effect.kind === "skip-hooks" ? { what: describe(effect) } : undefined;
      case "tool":
        return effect.kind === "tool" && fitsAny(pattern.names ?? ["*"], effect.name)
          ? { what: describe(effect) }
          : undefined;
      case "discard-work": {
        if (effect.kind !== "discard-work" || (effect.linked && pattern.worktrees === false)) return undefined;
        const lost = effect.lost();
        if (lost?.length === 0) return undefined;
        return { what: describe(effect), doubt: lost ? undefined : `${GIT_SILENT} what is uncommitted` };
      }
      default:
        files ??= lazy(() => fileMatcher(pattern, territory, context));
        return concernsFile(pattern, effect) ? files()(effect) : undefined;
    }
  };
}
