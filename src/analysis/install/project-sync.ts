import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { dirname } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { policyFiles, requirePolicy } from "../../knowledge/policy/load.ts";
import { USUAL_BRANCHES } from "../../knowledge/policy/packs.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { subfolderPolicyFiles } from "../../knowledge/policy/reached.ts";
import { withWords } from "../../syntax/formats/toml-edit.ts";
import { withEdits } from "./edits.ts";
import type { Choices } from "./files/record.ts";
import { remoteDefaultBranch } from "./init/facts.ts";
import type { GuardFiles } from "./locks/launcher.ts";
import { gapNotices, instructionGap } from "./one-source.ts";
import { type Pinning, type PinPlan, planPin } from "./pin-parents.ts";
import { combined, noticesOnly, type Plan } from "./plan.ts";
import { agentEdits } from "./policy-agents.ts";
import { lockedAgents, planEditsThenSync, withoutLocks } from "./sync.ts";

/** One team's mistake does not keep the rest of a monorepo from its locks. */
function subfolderPin(host: Host, file: string, pinning: Pinning): PinPlan {
  try {
    return planPin(host, file, pinning);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { edits: [], notices: [{ level: "problem", text: error.message }] };
  }
}

/** The git pack knows only the usual names. Another is written into the policy, so that every clone has the same rule. */
function branchEdits(host: Host, { file, root, inherits }: Policy): FileEdit[] {
  const repository = inherits?.packs.includes("git") && !inherits.protectedBranches && host.repository(root);
  const branch = repository && remoteDefaultBranch(host, repository);
  if (!branch || USUAL_BRANCHES.includes(branch)) return [];
  const text = withWords(readText(host, file) ?? "", "protected-branches", [branch, ...USUAL_BRANCHES]);
  return [{ kind: "write", path: file, text }];
}

export interface SyncRequest extends Choices, Pinning {
  /** To be added to the policy's agents. */
  readonly add?: readonly Agent[];
  /** Only the locks are compared with the policy: the policy itself is taken as it is. */
  readonly check?: boolean;
}

/** All that `cerrojo sync` does in a project: the pins, the policy's own keys, and then the locks. */
export function planProjectSync(host: Host, folder: string, guard: GuardFiles, request: SyncRequest): Plan {
  const { add, check, sandbox, mcp, workflow, guardPackage } = request;
  const file = policyFiles(host, folder)[0] ?? requirePolicy(host, folder).file;
  const pins = [
    planPin(host, file, request),
    ...subfolderPolicyFiles(host, dirname(file)).map((below) => subfolderPin(host, below, request)),
  ];
  const pinEdits = pins.flatMap(({ edits }) => edits);
  const pinned = withEdits(host, pinEdits);
  const policy = requirePolicy(pinned, folder);
  const ofAgents = add ? agentEdits(pinned, policy, { add }) : [];
  const ofBranch = check ? [] : branchEdits(withEdits(pinned, ofAgents), policy);
  const edits = [...pinEdits, ...[...ofAgents, ...ofBranch].slice(-1)];
  const plan = planEditsThenSync(host, policy.root, edits, guard, { sandbox, mcp, workflow, guardPackage });
  const bare = withoutLocks(host, policy.root);
  const gap = check
    ? undefined
    : instructionGap(bare, policy.root, [...new Set([...lockedAgents(bare, policy), ...(add ?? [])])]);
  return combined(plan, noticesOnly([...pins.flatMap(({ notices }) => notices), ...gapNotices(gap)]));
}
