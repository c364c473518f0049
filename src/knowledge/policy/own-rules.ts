import type { Action } from "../../effects/action.ts";
import type { Effect, RunEffect } from "../../effects/effect.ts";
import { lazy } from "../../host/lazy.ts";
import { startOf } from "../../syntax/formats/place.ts";
import { ruleFrom } from "./draft.ts";
import { type Objection, ownFilesJudge, takenFromCommit } from "./own-files.ts";
import type { Policy, Rule } from "./policy.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { JudgeContext, Match } from "./verdict.ts";
import { givesWaiver } from "./waiver.ts";

const OWN_RULES = {
  "guard-is-for-people": {
    say: "Only a person changes the guard, its registration or its exceptions.",
    because: "A guard that the agent can switch off enforces nothing.",
    instead: "Say what is in your way, and let a person decide. Other settings in the same file are yours to edit.",
  },
  "policy-edit": {
    say: "A person approves every change to the policy, and to the workflows that enforce it.",
    because: "They hold the rules that the agent works under.",
  },
  "unknown-program": {
    say: "A person approves each program that the guard does not know.",
    because: 'The policy sets unknown = "ask".',
  },
  "interactive-shell": {
    say: "Give a shell or an interpreter its commands when you start it.",
    because: "This agent shows the guard nothing of what it types into a running process.",
    instead: "Make one call for each command, or pass the code with `-c` or in a here-document.",
  },
  "copies-are-for-people": {
    say: "Only a person reads or restores the guard's copies.",
    because: "They may hold secrets, and restoring one replaces files.",
    instead: "Tell a person what was lost, so that they can run `cerrojo undo`.",
  },
  "waivers-are-for-people": {
    say: "Only a person waives a rule for a pull request.",
    instead: "Ask a reviewer for the waiver, in a comment or in the description.",
  },
  "no-copy": {
    say: "A person approves destroying what the guard cannot keep a copy of.",
    because: "`cerrojo undo` could not bring it back.",
  },
  "past-limit": {
    say: "A person approves a call that is too large for the guard to follow.",
    instead: "Split it into smaller calls, and write large files with the file tool.",
  },
} as const;

export const isOwnRule = (rule: Rule): boolean => rule.id.startsWith("cerrojo/");

export const ownRule = (name: keyof typeof OWN_RULES, policy: Policy): Rule =>
  ruleFrom({ id: `cerrojo/${name}`, ...OWN_RULES[name] }, startOf(policy.file));

const isCerrojo = (program: string): boolean => program === "cerrojo" || program.startsWith("cerrojo@");

const isForPeople = ({ program, operands: [command, copy], options, args }: RunEffect): boolean =>
  isCerrojo(program) &&
  (command === "allow" || command === "uninstall" || (command === "undo" && copy !== undefined)) &&
  ![...options, ...args].some((option) => option === "--help" || option === "-h" || option === "--dry-run");

const updatesPin = ({ program, operands: [command], args }: RunEffect): boolean =>
  isCerrojo(program) &&
  command === "sync" &&
  args.includes("--update") &&
  !args.some((option) => ["--help", "-h", "--dry-run", "--check"].includes(option));

/** The copies of any clone, or the folder that holds them (see `copiesFolder`). */
const READS_COPIES = /\/(\.git\/cerrojo|\.cerrojo\/local)($|\/copies($|\/))/i;

function objectionTo(effect: Effect, policy: Policy, actions: readonly Action[]): Objection | undefined {
  if (
    effect.kind === "run" &&
    effect.interactive &&
    actions.some((one) => one.kind === "shell" && one.takesUnseenInput)
  )
    return { name: "interactive-shell", answer: "deny", what: `start an interactive ${effect.program}` };
  if (effect.kind === "run" && isForPeople(effect))
    return {
      name: effect.operands[0] === "undo" ? "copies-are-for-people" : "guard-is-for-people",
      answer: "deny",
      what: `run cerrojo ${effect.operands[0]}`,
    };
  if (effect.kind === "run" && updatesPin(effect))
    return { name: "policy-edit", answer: "ask", what: "update the pin of the extended policies" };
  if (
    effect.kind === "read" &&
    (effect.recursive || effect.path.includes("/copies/")) &&
    READS_COPIES.test(effect.path)
  )
    return { name: "copies-are-for-people", answer: "deny", what: "read the copies" };
  if (effect.kind === "run" && !effect.known && policy.unknown === "ask")
    return { name: "unknown-program", answer: "ask", what: `run ${effect.program}` };
  if (effect.kind !== "unparsed") return undefined;
  if (effect.pastLimit) return { name: "past-limit", answer: "ask", what: `go past a limit: ${effect.reason}` };
  if (!/\.cerrojo\b|cerrojo(\.toml|\.lock|\s+(allow|uninstall))/.test(effect.text)) return undefined;
  const doubt = `it names the guard, and was not followed (${effect.reason})`;
  return { name: "guard-is-for-people", answer: "ask", what: "change the guard", doubt };
}

/** What the guard refuses under every policy: attempts to disable it, and calls that it cannot judge. */
export function ownMatches(
  policy: Policy,
  actions: readonly Action[],
  effects: readonly Effect[],
  ruleFolders: RuleFolders,
  context: JudgeContext,
): Match[] {
  const objectionsToFile = lazy(() => ownFilesJudge(policy, actions, ruleFolders, context));
  function objections(effect: Effect): Objection[] {
    if (effect.kind === "write" || effect.kind === "delete") return objectionsToFile()(effect);
    if (effect.kind === "discard-work" && effect.taken) return takenFromCommit(effect.taken(), ruleFolders, context);
    if (givesWaiver(context.host, effect, effects, actions))
      return [{ name: "waivers-are-for-people", answer: "deny", what: "waive a rule in a review" }];
    return [objectionTo(effect, policy, actions) ?? []].flat();
  }
  return effects.flatMap((effect) =>
    objections(effect).map(({ name, ...objection }) => ({ ...objection, rule: ownRule(name, policy), effect })),
  );
}
