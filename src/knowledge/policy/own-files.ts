import { type Action, textAfter } from "../../effects/action.ts";
import type { FileEffect } from "../../effects/effect.ts";
import { readText } from "../../host/host.ts";
import { isInside, resolve, shortPath } from "../../host/paths.ts";
import { unknownYet } from "./effect-module.ts";
import { CHECKS_WORKFLOW, GUARD_FOLDER, RULES_WORKFLOW } from "./installed-files.ts";
import { HOOK_FILES } from "./known-agents.ts";
import { stateFolder } from "./local-state.ts";
import { type PathSet, pathSet } from "./path-set.ts";
import { PIN_FILE, POLICY_FILE, type Policy } from "./policy.ts";
import { managedFinder, otherPolicyFinder } from "./policy-files.ts";
import { keepsGuard, mentionsGuard, switchesHooksOff } from "./registration.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { Hit, JudgeContext } from "./verdict.ts";

/** A hit on one of the guard's own rules. */
export interface Objection extends Hit {
  readonly name:
    | "guard-is-for-people"
    | "policy-edit"
    | "unknown-program"
    | "interactive-shell"
    | "past-limit"
    | "waivers-are-for-people"
    | "copies-are-for-people";
  readonly answer: "ask" | "deny";
}

const inProjectAndHome = (files: readonly string[]): string[] => files.flatMap((file) => [`/${file}`, `~/${file}`]);

/** Git can swap the policy, the guard or its registration for another commit's, also as one file among many. */
export function takenFromCommit(
  paths: readonly string[],
  ruleFolders: RuleFolders,
  { host, cwd }: JudgeContext,
): Objection[] {
  const anywhere = [POLICY_FILE, PIN_FILE, GUARD_FOLDER];
  const own = pathSet([...anywhere, `/${RULES_WORKFLOW}`, `/${CHECKS_WORKFLOW}`], ruleFolders);
  const registrations = pathSet(inProjectAndHome(HOOK_FILES), ruleFolders);
  const path = paths.find(
    (one) => own.has(one) || (registrations.has(one) && mentionsGuard(readText(host, one) ?? "")),
  );
  const what = path && `take ${shortPath(path, cwd, host.home)} from another commit`;
  return what ? [{ name: "policy-edit", answer: "ask", what }] : [];
}

/** Finds what a write or a delete would do to the guard's program, state, policy and registration. */
export function ownFilesJudge(
  policy: Policy,
  actions: readonly Action[],
  ruleFolders: RuleFolders,
  context: JudgeContext,
) {
  const { host, cwd } = context;
  const { fold } = ruleFolders;
  // A pull request runs its own copy of a workflow, so an edit there could switch off the check that judges it.
  const policies = pathSet([`/${POLICY_FILE}`, `/${RULES_WORKFLOW}`, `/${CHECKS_WORKFLOW}`], ruleFolders);
  // Any change to a plugin could keep it from starting the guard.
  const plugins = HOOK_FILES.filter((file) => file.endsWith(".js"));
  const programs = pathSet(inProjectAndHome([GUARD_FOLDER, ...plugins]), ruleFolders);
  const registrations = pathSet(inProjectAndHome(HOOK_FILES), ruleFolders);
  const [findManaged, findOtherPolicy] = [managedFinder(policy, ruleFolders), otherPolicyFinder(policy, ruleFolders)];
  const state = fold(stateFolder(host, policy.root));
  const name = "guard-is-for-people";

  function textLeftBy(effect: FileEffect, before: string): string | undefined {
    if (effect.kind !== "write") return "";
    const writes = actions.filter((action) => action.kind === "write");
    const action = writes.length === 1 ? writes[0] : writes.find(({ path }) => resolve(cwd, path) === effect.path);
    return action ? textAfter(before, action) : effect.content?.();
  }

  function toRegistration(effect: FileEffect, path: string, what: string): Objection[] {
    const before = readText(host, path) ?? "";
    const after = textLeftBy(effect, before);
    const undone: Objection = {
      name,
      answer: "deny",
      what: `${what}, so that the guard no longer runs as it does now`,
    };
    if (after !== undefined) return keepsGuard(before, after) ? [] : [undone];
    const typed = actions.map((action) => (action.kind === "shell" ? action.command : "")).join("\n");
    if (switchesHooksOff(typed)) return [undone];
    if (!mentionsGuard(before)) return [];
    if (/\bdel\([^)]{0,40}\.hooks\b|cerrojo\/d\b|-v \W?cerrojo/.test(typed)) return [undone];
    return [{ name, answer: "ask", what: `${what}, which registers the guard`, doubt: "the new content is not known" }];
  }

  return (effect: FileEffect): Objection[] => {
    const what = (path: string): string =>
      `${effect.kind === "write" ? "change" : "delete"} ${shortPath(path, cwd, host.home)}`;
    if (effect.unresolved) {
      const { text } = effect.unresolved;
      const doubt = unknownYet("the path");
      return /\.cerrojo\b|cerrojo\.(toml|lock)|\.git\/cerrojo/.test(text)
        ? [{ name, answer: "ask", what: what(text), doubt }]
        : [];
    }
    // Neither a formatter over the whole project nor the removal of a worktree is aimed at the guard.
    const isWholeTree =
      effect.recursive &&
      (effect.kind === "write"
        ? ruleFolders.roots().includes(fold(effect.path))
        : ruleFolders.isSpareWorktree(effect.path));
    if (isWholeTree) return [];
    const find = (set: PathSet, also = (_path: string) => true): string | undefined =>
      effect.find((path) => set.has(path) && also(path), set.mayHold);
    const program = isInside(state, fold(effect.path)) ? effect.path : (find(programs) ?? findManaged(effect));
    if (program !== undefined) return [{ name, answer: "deny", what: what(program) }];
    const settings = find(
      registrations,
      (path) => effect.kind === "write" || mentionsGuard(readText(host, path) ?? ""),
    );
    const found = settings === undefined ? [] : toRegistration(effect, settings, what(settings));
    const policyFile = find(policies) ?? findOtherPolicy(effect);
    return policyFile === undefined
      ? found
      : [...found, { name: "policy-edit", answer: "ask", what: what(policyFile) }];
  };
}
