import { compareRevisions } from "../../analysis/compare/compare.ts";
import { substanceOf } from "../../analysis/compare/rules.ts";
import { onBoth, type Sides, unmatched } from "../../analysis/compare/sides.ts";
import { withEdits } from "../../analysis/install/edits.ts";
import { editsOf, type Plan } from "../../analysis/install/plan.ts";
import { lockedAgents } from "../../analysis/install/sync.ts";
import type { Host } from "../../host/host.ts";
import { basename, dirname, join } from "../../host/paths.ts";
import { readPolicy } from "../../knowledge/policy/load.ts";
import { PIN_FILE, POLICY_FILE, type Rule } from "../../knowledge/policy/policy.ts";
import { diffText } from "../report/diff/formats.ts";
import { diffReport } from "../report/diff/report.ts";
import { colour, printableLine } from "../report/terminal.ts";

function ruleLines(rules: Sides<readonly Rule[]>): string[] {
  const { before, after } = unmatched(rules, (rule) => rule.id + substanceOf(rule));
  const has = (some: readonly Rule[], { id }: Rule): boolean => some.some((rule) => rule.id === id);
  const line = (verb: string, { id, say }: Rule): string => `  ${verb}  ${printableLine(`${id}: ${say}`)}`;
  return [
    ...before.filter((rule) => !has(after, rule)).map((rule) => line(colour.red("drops "), rule)),
    ...after.map((rule) => line(has(before, rule) ? colour.yellow("alters") : colour.green("adds  "), rule)),
  ];
}

/**
 * What the plan's updates of pins do to the rules. With `calls`, also the calls that they open and close, as `diff`
 * shows them: that takes about a second for each project.
 */
export function pinChanges(host: Host, plan: Plan, { calls }: { readonly calls: boolean }): string[] {
  const edits = editsOf(plan);
  const hosts = { before: host, after: withEdits(host, edits) };
  return edits.flatMap(({ path }) => {
    if (basename(path) !== PIN_FILE) return [];
    const root = dirname(path);
    const { before, after } = onBoth(hosts, (side) => readPolicy(side, join(root, POLICY_FILE)).policy);
    const lines = before && after ? ruleLines({ before: before.rules, after: after.rules }) : [];
    if (!after || lines.length === 0) return [];
    const summary = [`The update of ${PIN_FILE}:`, ...lines].join("\n");
    if (!calls || root !== plan.changes[0]?.root) return summary;
    const diffs = compareRevisions(
      onBoth(hosts, (side) => ({ host: side, cwd: root })),
      lockedAgents(host, after),
    );
    return [summary, diffText(diffReport({ base: "old pin" }, root, diffs))];
  });
}
