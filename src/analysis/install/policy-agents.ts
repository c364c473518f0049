import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { UserError } from "../../host/user-error.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { POLICY_FILE, type Policy } from "../../knowledge/policy/policy.ts";
import { withWords } from "../../syntax/formats/toml-edit.ts";
import { lockedAgents, withoutLocks } from "./sync.ts";

interface Change {
  readonly add?: readonly Agent[];
  readonly remove?: readonly Agent[];
}

/** The edit of the policy's `agents`, if any is needed. Locks that the policy did not name would count as drift. */
export function agentEdits(host: Host, policy: Policy, { add = [], remove = [] }: Change): FileEdit[] {
  const before = lockedAgents(withoutLocks(host, policy.root), policy);
  const after = [...new Set([...before, ...add])].filter((agent) => !remove.includes(agent));
  if (after.length === 0)
    throw new UserError(`That would leave ${POLICY_FILE} with no agent. \`cerrojo uninstall\` takes out every lock.`);
  if (after.length === before.length) return [];
  const names = after.map(({ name }) => name);
  return [{ kind: "write", path: policy.file, text: withWords(readText(host, policy.file) ?? "", "agents", names) }];
}
