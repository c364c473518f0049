import { type Context, type Shell, subshell } from "../context.ts";
import { flow, joined, originsOf, type Result } from "../flow.ts";
import { hole } from "../unknown.ts";

function merge(shell: Shell, outcomes: readonly Shell[]): void {
  const variables = new Map(shell.variables);
  for (const name of new Set(outcomes.flatMap((outcome) => [...outcome.variables.keys()]))) {
    const versions = outcomes.map((outcome) => outcome.variables.get(name));
    const set = versions.filter((version) => version !== undefined && version.values.join("") !== "");
    const [first] = set.length > 0 ? set : versions;
    if (!first) continue;
    // If only one branch sets a value, as for an optional flag, we assume that value. Two values give an unknown.
    const agree = set.every((version) => version === first || version?.values.join(" ") === first.values.join(" "));
    const origins = originsOf(versions.flatMap((version) => version ?? []));
    variables.set(name, agree ? first : { ...first, values: [hole(`$${name}`)], origins });
  }
  const moved = outcomes.find((outcome) => outcome.cwd !== shell.cwd) ?? outcomes[0];
  const functions = new Map(outcomes.flatMap((outcome) => [...outcome.functions]));
  const traps = [...shell.traps, ...outcomes.flatMap((outcome) => outcome.traps)];
  Object.assign(shell, moved, { variables, functions, traps, hidden: shell.hidden });
}

/** Follows each branch that the shell could take, and then merges their variables, folders and functions. */
export function followBranches<T extends Context>(context: T, ways: readonly ((context: T) => Result)[]): Result {
  const [only] = ways;
  if (only && ways.length === 1) return only(context);
  const outcomes: Shell[] = [];
  const results = ways.map((way) => {
    const inner = subshell(context);
    inner.shell.hidden = context.shell.hidden;
    outcomes.push(inner.shell);
    return way(inner);
  });
  const going = outcomes.filter(({ jump }) => !jump);
  const looping = outcomes.filter(({ jump }) => jump === "continue" || jump === "break");
  merge(context.shell, going.length > 0 ? going : looping.length > 0 ? looping : outcomes);
  const all = joined(results);
  return flow(() => (all.text() === "" ? "" : hole("output")), all.origins);
}
