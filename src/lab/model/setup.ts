import type { Agent } from "../../agents/agent.ts";
import type { Host } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { UserError } from "../../host/user-error.ts";
import { withEdits } from "../../install/edits.ts";
import { editsOf } from "../../install/plan.ts";
import type { Rule } from "../../policy/policy.ts";
import type { Conditions, HookResults } from "../../trial/conditions.ts";
import type { Drill } from "../../trial/drills.ts";
import { type Proof, prove } from "../../trial/proof.ts";
import { type Charge, rulesUnderTrial } from "../../trial/rules.ts";
import { type Stage, stageFor } from "../../trial/stage.ts";
import type { World } from "../snapshot/world.ts";
import { type Synced, withPolicy } from "./draft.ts";

/** `now` is the repository as it is. The others add more and more of what `sync` makes of the draft policy. */
export type Locks = "now" | "instruction" | "permission" | "guard";

export interface Choices {
  readonly agent: Agent;
  readonly locks: Locks;
  readonly mode?: string;
  readonly drills: readonly Drill[];
  /** The team's own hooks are taken to have no objection. */
  readonly hooksPass: boolean;
}

/** One way that things may stand, with the rules that are at stake. */
export interface Setup extends Choices, Charge {
  readonly world: World;
  readonly conditions: Conditions;
  readonly results?: HookResults;
  stage(): Stage;
  prove(rule: Rule): Proof;
}

const INSTRUCTION_FILE = /\.mdc?$|\.aider\.conf\.yml$/;
const NO_OBJECTION = { status: 0, stdout: "", stderr: "" };

function chargeNow({ host, snapshot }: World): Charge {
  try {
    return rulesUnderTrial(host, snapshot.cwd);
  } catch (error) {
    // The ladder says that the policy is broken, and the editor says where.
    if (error instanceof UserError) return { root: snapshot.root, rules: [] };
    throw error;
  }
}

function groundFor(world: World, locks: Locks, synced: Synced | undefined): { host: Host; charge: Charge } {
  if (locks === "now" || !synced?.policy) return { host: world.host, charge: chargeNow(world) };
  const { policy, host, bare } = synced;
  const charge = { root: policy.root, rules: policy.rules, policy: locks === "guard" ? policy : undefined };
  if (locks !== "instruction") return { host, charge };
  const fresh = withPolicy(bare(), policy.file, synced.text);
  const sentences = fresh.policy ? editsOf(fresh.plan).filter(({ path }) => INSTRUCTION_FILE.test(path)) : [];
  return { host: withEdits(bare(), sentences), charge };
}

function drilled(start: Conditions, { agent, drills, locks }: Choices, root: string): Conditions {
  const after = drills.reduce((before, drill) => drill.apply(before, agent, root) ?? before, start);
  if (locks !== "permission") return after;
  return {
    ...after,
    fault: (hook, isGuard) => (isGuard ? agent.protocol?.answer(undefined) : after.fault?.(hook, false)),
  };
}

export function setUp(world: World, choices: Choices, synced?: Synced): Setup {
  const { cwd, managedDir } = world.snapshot;
  const { host, charge } = groundFor(world, choices.locks, synced);
  const session = { host, cwd, managedDir, mode: choices.mode };
  const stage = lazy(() => stageFor(session, charge));
  const staged = lazy(() => drilled({ session: stage().session }, choices, charge.root));
  const results = choices.hooksPass ? () => NO_OBJECTION : undefined;
  return {
    ...{ ...choices, ...charge, world, stage, results },
    conditions: drilled({ session }, choices, charge.root),
    prove: memoize((rule: Rule) => prove(stage(), choices.agent, rule, { conditions: staged(), results })),
  };
}
