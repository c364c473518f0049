import { lazy } from "../../host/lazy.ts";
import { wildcard } from "../../syntax/shell/patterns.ts";
import type { Call } from "../program.ts";
import { CLASSES, type Classification, type Tool, type VerbClass } from "./tool.ts";

/** Verbs that mean the same in nearly every program. `get-` also stands for `get-object` and `get_issue`. */
const COMMON_VERBS: readonly (readonly [VerbClass, string])[] = [
  [
    "read",
    `get get- list list- ls describe describe- show show- view view- inspect search search- query query- scan lookup lookup-
    check check- validate validate- verify diff plan preview what-if wait watch explain tail head- filter- estimate- test-
    simulate- batch-get- batch-describe- read read- cat stat du count exists find find- download download- export select- fetch`,
  ],
  [
    "destroy",
    `delete delete- batch-delete- bulk-delete force-delete- admin-delete- del destroy destroy- remove rm rmdir rb terminate
    terminate- purge purge- drop drop- wipe erase truncate prune uninstall deregister- teardown flush flush- nuke`,
  ],
  [
    "deploy",
    `deploy deploy- redeploy rollback rollback- promote up scale restart restart- reboot reboot- stop stop- suspend
    deallocate poweroff power-off shutdown swap failover failover- resize`,
  ],
  [
    "change",
    `create create- new update update- set set- unset put put- add add- remove- apply edit patch modify- start start- import
    cp copy mv move rename sync upload invoke enable disable attach detach submit cancel close reopen merge comment`,
  ],
  ["local", "login logout completion completions version docs init link unlink dev telemetry"],
];
/** These nouns are reads when they stand alone, as in `fly logs`, but not in `gcloud logging logs delete`. */
const REPORTS = /^(logs?|status|info|history|events|top|ps|whoami|stats|metrics|usage|outputs?|open|browse|doctor)$/;

const verbTable = lazy(
  () => new Map(COMMON_VERBS.flatMap(([does, verbs]) => verbs.split(/\s+/).map((verb) => [verb, does] as const))),
);

function classOfVerb(word: string): VerbClass | undefined {
  const verbs = verbTable();
  const [first, second] = word.split("-");
  return verbs.get(word) ?? (second ? (verbs.get(`${first}-${second}-`) ?? verbs.get(`${first}-`)) : undefined);
}

/** Classes words by the first common verb among them. `pg:reset` is two words. */
export function byCommonVerb(
  words: readonly string[],
  [from, to]: readonly [number, number] = [0, 5],
): Classification | undefined {
  let report: Classification | undefined;
  for (const [at, word] of words.slice(0, to + 1).entries()) {
    for (const part of at < from || !/^[\w:-]+$/.test(word) ? [] : word.toLowerCase().split(":")) {
      const said = words.slice(0, at + 1).join(" ");
      const does = classOfVerb(part);
      if (does) return { does, words: said };
      if (REPORTS.test(part)) report ??= { does: "read", words: said };
    }
  }
  return report;
}

const fits = (pattern: string, word: string): boolean =>
  pattern.split("|").some((one) => (one.includes("*") ? wildcard(one)(word) : one === word));

/** `--force=false` is as if the option were not given. */
function hasOption({ options }: Call, wanted: string): boolean {
  const [names = "", value] = wanted.split(/=(.*)/);
  const given = options.given.filter(({ spellings }) => spellings.some((name) => fits(names, name)));
  if (value !== undefined) return given.some((option) => fits(value, option.value?.replace(/^=/, "") ?? ""));
  return given.length > 0 && !/^(false|none)$/i.test(given.at(-1)?.value ?? "");
}

/** The words that `patterns` take from the start of `words`. Undefined when they do not fit. */
function taken([pattern, ...rest]: readonly string[], words: readonly string[]): string[] | undefined {
  if (pattern === undefined) return [];
  if (pattern === "$") return words.length === 0 ? [] : undefined;
  if (pattern === "..") {
    for (let at = 0; at < Math.min(words.length, 20); at++) {
      const found = taken(rest, words.slice(at));
      if (found) return found;
    }
    return undefined;
  }
  const [word] = words;
  const others = word !== undefined && fits(pattern, word) ? taken(rest, words.slice(1)) : undefined;
  return others && (pattern === "*" || !/^[\w:.-]+$/.test(word ?? "") ? others : [word ?? "", ...others]);
}

/** The longest of `phrases` that fits the call. */
export function longestPhrase(
  phrases: string | undefined,
  call: Call,
  words = call.operands,
): { length: number; words: string[] } | undefined {
  let best: ReturnType<typeof longestPhrase>;
  for (const phrase of phrases?.split(/,\s+/) ?? []) {
    const parts = phrase.trim().split(/\s+/);
    const flags = parts.filter((part) => /^!?-/.test(part));
    const length = parts.filter((part) => part !== "..").length;
    if (best && best.length >= length) continue;
    const patterns = parts.filter((part) => !flags.includes(part));
    const found = taken(patterns, words);
    if (found && flags.every((flag) => hasOption(call, flag.replace(/^!/, "")) !== flag.startsWith("!")))
      best = { length, words: [...found, ...flags.flatMap((flag) => flag.match(/^-[\w-]+/) ?? [])] };
  }
  return best;
}

function byWords(tool: Tool, call: Call, words: readonly string[]): Classification | undefined {
  let best: (Classification & { length: number }) | undefined;
  for (const does of CLASSES) {
    const found = longestPhrase(tool[does], call, words);
    if (found && found.length >= (best?.length ?? 0))
      best = { does, length: found.length, words: found.words.join(" ") };
  }
  if (best || tool.otherwise) return best;
  const common = byCommonVerb(words, tool.verbAt);
  // Restarting a container or a database of one's own is no deployment.
  return common?.does === "deploy" && tool.on !== "cloud" ? { ...common, does: "change" } : common;
}

/** The operands, less those that may be the value of an option that the tool's entry does not list. */
function withoutLikelyValues({ args, operands, options }: Call): string[] {
  const unlisted = options.given.flatMap(({ spellings, value }) => (value === undefined ? spellings : []));
  return operands.filter((operand) => !unlisted.includes(args[args.indexOf(operand) - 1] ?? ""));
}

/** `-h` often means something else, such as a host or human-readable sizes, so it counts only as the last word. */
export const asksForHelp = ({ args, options, operands }: Call): boolean =>
  operands[0] === "help" ||
  (operands.length === 0 && options.given.length === 1 && options.has("--version", "-version", "-V")) ||
  options.has("--help", "-help", "-?") ||
  (options.has("-h") && args.at(-1) === "-h");

/** What the call does, by the tool's own handler, its phrases or the common verbs. */
export function classify(tool: Tool, call: Call, own: Classification | undefined): Classification {
  const judged = own ??
    byWords(tool, call, call.operands) ??
    byWords(tool, call, withoutLikelyValues(call)) ?? {
      does: tool.otherwise ?? (call.operands.length > 0 ? "change" : "local"),
    };
  const isDry = hasOption(call, "--dry-run|--dryrun") || longestPhrase(tool.dryRun, call);
  return isDry && CLASSES.indexOf(judged.does) >= CLASSES.indexOf("change")
    ? { on: judged.on, words: judged.words, does: "read" }
    : judged;
}

export const mostSevere = (all: readonly Classification[]): Classification => ({
  ...all.reduce((worst, one) => (CLASSES.indexOf(one.does) > CLASSES.indexOf(worst.does) ? one : worst), {
    does: "read",
  }),
  isUnsure: all.some(({ isUnsure }) => isUnsure),
});
