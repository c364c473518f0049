import type { Action } from "../effects/action.ts";
import type { Effect, FileEffect, RunEffect } from "../effects/effect.ts";
import { startOf } from "../formats/place.ts";
import { readText } from "../host/host.ts";
import { lazy } from "../host/lazy.ts";
import { isInside, resolve, shortPath } from "../host/paths.ts";
import { textAfter } from "./file-edits.ts";
import { GUARD_FOLDER } from "./installed-files.ts";
import { stateFolder } from "./local-state.ts";
import { pathSet } from "./path-set.ts";
import { POLICY_FILE, type Policy, type Rule } from "./policy.ts";
import { keepsGuard, REGISTRATION_FILES, startsGuard, switchesHooksOff } from "./registration.ts";
import type { Territory } from "./territory.ts";
import type { JudgeContext, Match } from "./verdict.ts";

const OWN_RULES = {
  "guard-is-for-people": {
    say: "Only a person changes the guard, its registration or its exceptions.",
    because: "A guard that the agent can switch off holds nothing.",
    instead: "Say what is in your way, and let a person decide. Other settings in the same file are yours to edit.",
  },
  "policy-edit": {
    say: "A person approves every change to the policy.",
    because: "It holds the rules that the agent works under.",
  },
  "unknown-program": {
    say: "A person approves each program that the guard does not know.",
    because: 'The policy sets unknown = "ask".',
  },
  "past-limit": {
    say: "A person approves a call that is too large for the guard to follow.",
    instead: "Split it into smaller calls, and write large files with the file tool.",
  },
} as const;

export const isOwnRule = (rule: Rule): boolean => rule.id.startsWith("cerrojo/");

function ownRule(name: keyof typeof OWN_RULES, policy: Policy): Rule {
  const empty = { deny: [], ask: [], stops: [], passes: [], unlessVia: [], scope: [], when: [], people: false };
  return { id: `cerrojo/${name}`, at: startOf(policy.file), ...OWN_RULES[name], ...empty };
}

const isForPeople = ({ program, operands: [command], options, args }: RunEffect): boolean =>
  /^cerrojo(@.*)?$/.test(program) &&
  (command === "allow" || command === "uninstall") &&
  ![...options, ...args].some((option) => option === "--help" || option === "-h" || option === "--dry-run");

/** What the guard refuses under every policy: its own undoing, and calls that it cannot judge. */
export function ownMatches(
  policy: Policy,
  actions: readonly Action[],
  effects: readonly Effect[],
  territory: Territory,
  { host, cwd }: JudgeContext,
): Match[] {
  const inBoth = (files: readonly string[]): string[] => files.flatMap((file) => [`/${file}`, `~/${file}`]);
  const policies = lazy(() => pathSet([`/${POLICY_FILE}`], territory));
  const programs = lazy(() => pathSet(inBoth([GUARD_FOLDER]), territory));
  const registrations = lazy(() => pathSet(inBoth(REGISTRATION_FILES), territory));
  const typed = lazy(() => actions.map((action) => (action.kind === "shell" ? action.command : "")).join("\n"));
  const matches: Match[] = [];

  function judgeFile(effect: Effect & FileEffect): void {
    const add = (name: keyof typeof OWN_RULES, answer: Match["answer"], path: string, more = "", doubt?: string) => {
      const what = `${effect.kind === "write" ? "change" : "delete"} ${shortPath(path, cwd, host.home)}${more}`;
      matches.push({ rule: ownRule(name, policy), answer, effect, what, doubt });
    };
    if (effect.unresolved) {
      if (!/\.cerrojo\b|cerrojo\.toml|\.git\/cerrojo/.test(effect.unresolved.text)) return;
      add("guard-is-for-people", "ask", effect.unresolved.text, "", "the path is only known when the command runs");
      return;
    }
    // A formatter or a copy over the whole project is not aimed at the guard.
    const isSweep =
      effect.kind === "write" && effect.recursive && territory.roots().includes(territory.fold(effect.path));
    if (isSweep) return;
    const find = (set: typeof policies, also = (_path: string) => true): string | undefined =>
      effect.find((path) => set().has(path) && also(path), set().mayHold);

    const isState = isInside(territory.fold(stateFolder(host, policy.root)), territory.fold(effect.path));
    const program = isState ? effect.path : find(programs);
    if (program !== undefined) add("guard-is-for-people", "deny", program);
    const policyFile = find(policies);
    if (policyFile !== undefined) add("policy-edit", "ask", policyFile);

    const holdsGuard = (path: string): boolean => startsGuard(readText(host, path) ?? "");
    const settings = find(registrations, (path) => effect.kind === "write" || holdsGuard(path));
    if (settings === undefined) return;
    const before = readText(host, settings) ?? "";
    const action = actions.find(
      (one) => one.kind === "write" && (effects.length <= 2 || resolve(cwd, one.path) === settings),
    );
    const after = effect.kind === "delete" ? "" : action?.kind === "write" ? textAfter(before, action) : undefined;
    const isUndone = after === undefined ? switchesHooksOff(typed()) : !keepsGuard(before, after);
    if (isUndone) add("guard-is-for-people", "deny", settings, " so that the guard no longer runs as it does now");
    else if (after === undefined && startsGuard(before))
      add("guard-is-for-people", "ask", settings, ", which registers the guard", "the new content is not known");
  }

  for (const effect of effects) {
    const add = (name: keyof typeof OWN_RULES, answer: Match["answer"], what: string): void => {
      matches.push({ rule: ownRule(name, policy), answer, effect, what });
    };
    if (effect.kind === "write" || effect.kind === "delete") judgeFile(effect);
    else if (effect.kind === "run" && isForPeople(effect))
      add("guard-is-for-people", "deny", `run cerrojo ${effect.operands[0]}`);
    else if (effect.kind === "run" && !effect.known && policy.unknown === "ask")
      add("unknown-program", "ask", `run ${effect.program}`);
    else if (effect.kind === "unparsed" && effect.pastLimit)
      add("past-limit", "ask", `go past a limit: ${effect.reason}`);
    else if (effect.kind === "unparsed" && /\.cerrojo\b|cerrojo(\.toml|\s+(allow|uninstall))/.test(effect.text))
      add("guard-is-for-people", "ask", `run text that names the guard and was not followed (${effect.reason})`);
  }
  return matches;
}
