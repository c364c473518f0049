import type { Agent } from "../../agents/agent.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import type { Host } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import type { RuleDraft } from "../../policy/draft.ts";
import { requirePolicy } from "../../policy/load.ts";
import { POLICY_FILE, type Policy } from "../../policy/policy.ts";
import { policyToToml } from "../../policy/to-toml.ts";
import { withEdits } from "../edits.ts";
import type { GuardFiles } from "../locks/launcher.ts";
import { combined, editsOf, type Plan } from "../plan.ts";
import { planSync } from "../sync.ts";
import { starterInstructions } from "./starter.ts";

export interface Answers {
  readonly agents: readonly Agent[];
  readonly rules: readonly RuleDraft[];
  readonly mode: Policy["mode"];
}

/** The policy and the first instructions, and then all that `sync` makes of them. */
export function planInit(host: Host, root: string, { agents, rules, mode }: Answers, guard: GuardFiles): Plan {
  const text = policyToToml({ agents: agents.map(({ name }) => name), rules, mode });
  const edits: FileEdit[] = [
    ...starterInstructions(host, root, agents),
    { kind: "write", path: join(root, POLICY_FILE), text },
  ];
  const own: Plan = { changes: [{ scope: "project", root, edits, wasInstalled: false }], notices: [] };
  const after = withEdits(host, editsOf(own));
  return combined(own, planSync(after, requirePolicy(after, root), guard));
}
