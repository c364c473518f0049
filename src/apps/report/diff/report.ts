import type { CallAnswer } from "../../../analysis/compare/calls.ts";
import type { AgentDiff } from "../../../analysis/compare/compare.ts";
import { nameCause } from "../../../analysis/decide/wording.ts";
import { STAND_IN_HOME } from "../../../analysis/prove/fixture.ts";
import { describeAction } from "../../../effects/describe.ts";
import { shortPath } from "../../../host/paths.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { describeRemark } from "./remarks.ts";

export interface Revisions {
  /** The commit that was compared with: the merge base, where there is one. */
  readonly base: string;
  /** Absent for the working tree. */
  readonly head?: string;
}

/** What several agents have in common is said once. */
function shared<T>(
  diffs: readonly AgentDiff[],
  itemsOf: (diff: AgentDiff) => readonly T[],
): (T & { agents: string[] })[] {
  const all = diffs.flatMap((diff) => itemsOf(diff).map((item) => ({ item, agent: diff.agent.name })));
  return groupsOf(all, ({ item }) => item).map((group) => ({
    agents: [...new Set(group.map(({ agent }) => agent))],
    ...group[0].item,
  }));
}

/** The JSON form, from which the others are made. Paths start at `root`. */
export function diffReport(revisions: Revisions, root: string, diffs: readonly AgentDiff[]) {
  const show = (path: string): string => (path.startsWith("/") ? shortPath(path, root, STAND_IN_HOME) : path);
  const placed = (at: Place | undefined) => at && { file: show(at.file), line: at.line };
  const answerOf = ({ decision, cause, at }: CallAnswer) => ({ decision, by: nameCause(cause), ...placed(at) });
  const calls = (direction: string) =>
    shared(diffs, (diff) =>
      diff.calls
        .filter((call) => call.direction === direction)
        .map(({ witness, before, after, mode, subagent, certain }) => ({
          ...{ witness: describeAction(witness, show), before: answerOf(before), after: answerOf(after) },
          ...{ mode, subagent, certain },
        })),
    );
  const rules = shared(diffs, (diff) =>
    diff.rules.map(({ rule, before, after, witness }) => ({
      ...{ rule: rule.id, say: rule.say, before, after },
      ...{ witness: witness && describeAction(witness, show), ...placed(rule.at) },
    })),
  );
  const remarks = shared(diffs, (diff) => diff.remarks.map((remark) => ({ ...remark, ...placed(remark.at) })));
  const context = shared(diffs, ({ context: change }) =>
    change ? [{ tokens: change.tokens, files: change.files.map((file) => ({ ...file, path: show(file.path) })) }] : [],
  );
  const looser = calls("looser");
  const weaker =
    looser.length > 0 ||
    rules.some(({ before, after }) => before === "holds" && after === "leaks") ||
    remarks.some(({ weight }) => weight === "weaker");
  const agents = [...new Set(diffs.map(({ agent }) => agent.name))];
  return { ...revisions, agents, weaker, looser, stricter: calls("stricter"), rules, remarks, context };
}

export type DiffReport = ReturnType<typeof diffReport>;

export const hasDoubt = ({ remarks, rules }: DiffReport): boolean =>
  remarks.some(({ weight }) => weight === "cant-tell") ||
  rules.some(({ before, after }) => before === "holds" && after === "cant-tell");

export const diffJson = (report: DiffReport): unknown => ({
  ...report,
  remarks: report.remarks.map((remark) => {
    const { agents, weight, file, line } = remark;
    return { agents, weight, message: `${describeRemark(remark, (text) => `\`${text}\``)}.`, file, line };
  }),
});
