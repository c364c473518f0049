import type { Place } from "../../syntax/formats/place.ts";
import { ruleFrom, slug, withUniqueIds } from "./draft.ts";
import { manualOf } from "./match.ts";
import type { EffectPattern, Rule } from "./policy.ts";

/** The effect that an agent's own deny rule is aimed at. */
export interface Intent {
  readonly pattern: EffectPattern;
  readonly written: string;
  readonly at: Place;
}

const READERS = /^(cat|head|tail|less|more|bat)$/;
const DISCARDS = /^git (reset .*--hard|clean .*-\w*f|checkout (-- )?\.( |$)|checkout --( |$)|restore \.( |$))/;
const OUTSIDE = /^(\/|~\/?|\$HOME\/?|\$\{HOME\}\/?|\.\.\/?)$/;

const branchOfRefspec = (refspec: string): string => refspec.replace(/^(.*:)?(refs\/heads\/)?/, "");

export function pushIntent(options: readonly string[], operands: readonly string[]): EffectPattern | undefined {
  const hasLease = options.some((option) => option.startsWith("--force-with-lease"));
  const force = hasLease || options.includes("-f") || options.includes("--force");
  const deletes = options.includes("--delete") || options.includes("-d");
  const known = /^(-[fdu]|--force.*|--delete|--set-upstream)$/;
  if (options.some((option) => !known.test(option))) return undefined;
  const [first, second] = operands;
  const isBranch = second === undefined && /^(main|master)$/.test(first ?? "");
  const branch = branchOfRefspec((isBranch ? first : second) ?? "");
  if (/^[+:]/.test(operands.at(-1) ?? ""))
    return { effect: "push", [operands.at(-1)?.[0] === "+" ? "force" : "delete"]: true };
  return {
    effect: "push",
    ...(branch && branch !== "HEAD" && { branches: [branch] }),
    ...(first && !branch && !force && !deletes && { remotes: [first] }),
    ...(force && { force }),
    ...(hasLease && { lease: true }),
    ...(deletes && { delete: true }),
  };
}

/** The effect behind a denied command, in which `*` stands for any text. Undefined where that would be a guess. */
export function commandIntent(command: string): EffectPattern | undefined {
  if (/^\*?(curl|wget)\b.*\|[ *]*(sudo )?(ba|z)?sh\b/.test(command)) return { effect: "run", downloaded: true };
  const words = command.replaceAll("*", " ").trim().split(/\s+/);
  const [program = "", ...rest] = words;
  if (command.startsWith("*") || !/^[a-z][\w.-]*$/.test(program) || /[|&;<>()"'`\\]/.test(command)) return undefined;
  const options = rest.filter((word) => word.startsWith("-"));
  const operands = rest.filter((word) => !word.startsWith("-"));
  if (program === "git" && (options.includes("--no-verify") || words.join(" ") === "git commit -n"))
    return { effect: "skip-hooks" };
  if (program === "git" && rest[0] === "push") return pushIntent(options, operands.slice(1));
  if (DISCARDS.test(words.join(" "))) return { effect: "discard-work" };
  if (program === "rm" && operands.some((word) => OUTSIDE.test(word))) return { effect: "delete", outside: true };
  const file = command.split(/\s+/)[1];
  if (READERS.test(program) && options.length === 0 && operands.length === 1 && file && !/^[/$]|^\*$|^\.\./.test(file))
    return { effect: "read", paths: [file.replace(/^\.\//, "")] };
  // The `run` effect cannot express a star in the middle of the command, or a path as an operand.
  if (/\*[^*]*[^\s*]/.test(command) || /[^\s*]\*/.test(command.replace(/(\w)\*$/, "$1"))) return undefined;
  if (!operands.every((word) => /^\w[\w:-]*$/.test(word)) || !options.every((word) => /^--?\w[\w-]*$/.test(word)))
    return undefined;
  const flags = options.flatMap((word) =>
    /^-[a-zA-Z]{2,3}$/.test(word) ? [...word.slice(1)].map((c) => `-${c}`) : word,
  );
  return { effect: "run", commands: [[program, ...operands, ...flags].join(" ")] };
}

/** One rule for each distinct effect, at the first line that intends it. */
export function rulesFromIntents(intents: readonly Intent[]): Rule[] {
  const byEffect = new Map<string, Rule>();
  for (const { pattern, written, at } of intents) {
    const action = manualOf(pattern).describe(pattern);
    const draft = {
      id: `no-${slug(action)}`,
      say: `Never ${action}.`,
      because: `The team denied ${written}.`,
      deny: [pattern],
    };
    if (!byEffect.has(JSON.stringify(pattern))) byEffect.set(JSON.stringify(pattern), ruleFrom(draft, at));
  }
  return withUniqueIds([...byEffect.values()]);
}
