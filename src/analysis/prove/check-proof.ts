import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import type { Conclusion } from "./proof.ts";

/**
 * What an app saw of a rule's check. `sound`: it passes, and fails with the patch. `passes`: there is no patch.
 * `blind`: it passes with the patch too. `fails`: it fails as things are. `out-of-scope`: the patch changes no file
 * that would start the check.
 */
export interface CheckRun {
  readonly result: "sound" | "passes" | "blind" | "fails" | "out-of-scope" | "not-run";
  /** Why it was not run or did not finish, or a line that it printed. */
  readonly detail?: string;
}

/** `locks` are the rungs that would run the check. */
export function judgeCheck({ check, failsOn, when }: Rule, locks: readonly Rung[], run?: CheckRun): Conclusion {
  const name = `Its check, \`${check}\`,`;
  if (run?.result === "fails")
    return {
      verdict: "over-blocks",
      says: `${name} fails in a copy of the project as it is${run.detail ? `: ${run.detail}` : "."}`,
      fix: "Make it pass. The copy has no network, and of the ignored files only the installed dependencies.",
    };
  if (run?.result === "blind")
    return {
      verdict: "leaks",
      says: `${name} still passes with ${failsOn} applied.`,
      fix: "Make the check fail on that change.",
    };
  if (run?.result === "out-of-scope")
    return {
      verdict: "leaks",
      says: `${name} would not run for ${failsOn}, which changes no file in its scope.`,
      fix: "Widen `scope`, or make the patch change a file in it.",
    };
  if (locks.length === 0)
    return {
      verdict: "leaks",
      says: `${name} is run by nothing that this agent meets.`,
      fix: when.includes("ci")
        ? "Run `cerrojo sync --workflow`."
        : 'Run `cerrojo sync`. If that is not enough for this agent, add "ci" to `when`.',
    };
  if (run?.result === "sound") return { verdict: "holds" };
  if (run?.result !== "passes") return { verdict: "cant-tell", says: run?.detail ?? `${name} was not run.` };
  return {
    verdict: "cant-tell",
    says: `${name} passes, but nothing shows that it can fail.`,
    fix: "Save a change that breaks the rule as a patch, and name it in `fails-on`.",
  };
}
