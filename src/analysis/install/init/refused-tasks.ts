import type { Host } from "../../../host/host.ts";
import { relative } from "../../../host/paths.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { judge } from "../../../knowledge/policy/judge.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { findSecrets } from "../../../syntax/formats/secrets.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import type { Notice } from "../plan.ts";
import { projectTasks } from "../tasks.ts";

const MAX_NAMED = 3;

/**
 * The project's own tasks that the new rules deny for what a script does on the way. No `unless-via` is written for
 * them: it opens every task of that file, and the task may be just what the rule is meant to stop.
 */
export function refusedTaskNotices(host: Host, policy: Policy, added: readonly RuleDraft[]): Notice[] {
  const { root } = policy;
  const rules = policy.rules.filter(({ id, deny }) => deny.length > 0 && added.some((rule) => rule.id === id));
  if (rules.length === 0) return [];
  const refused = projectTasks(host, root).flatMap((command) => {
    const { matches } = judge({ ...policy, rules }, [{ kind: "shell", command }], { host, cwd: root, findSecrets });
    return matches.flatMap(({ rule, answer, excused, effect }) => {
      const place = effect.chain.findLast(({ script }) => script !== undefined);
      const counts = answer === "deny" && !excused && rules.includes(rule);
      return counts && place?.script ? { id: rule.id, command, place: place.text, script: place.script } : [];
    });
  });
  const verb = policy.mode === "watch" ? "would refuse" : "refuses";
  return groupsOf(refused, ({ id }) => id).map((group) => {
    const named = group.slice(0, MAX_NAMED).map(({ command, place }) => `\`${command}\` (through ${place})`);
    const more = group.length > MAX_NAMED ? [`${group.length - MAX_NAMED} more`] : [];
    const scripts = [...new Set(group.map(({ script }) => JSON.stringify(relative(root, script))))];
    const { id } = group[0];
    const change = rules.find((rule) => rule.id === id)?.origin
      ? `\`{ rule = "${id}", via = [${scripts.join(", ")}], because = "…" }\` to \`off\``
      : `\`unless-via = [${scripts.join(", ")}]\` to the rule`;
    return {
      level: "step",
      text: `The rule ${id} ${verb} ${listed([...named, ...more])}. If agents should run that, add ${change} in ${POLICY_FILE}, then run \`cerrojo sync\`.`,
    };
  });
}
