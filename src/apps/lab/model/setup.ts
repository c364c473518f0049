import { type Conditions, type HookResults, NO_OBJECTION } from "../../../analysis/decide/conditions.ts";
import { withEdits } from "../../../analysis/install/edits.ts";
import { editsOf } from "../../../analysis/install/plan.ts";
import type { Drill } from "../../../analysis/prove/drills.ts";
import { plainCommand } from "../../../analysis/prove/plain-calls.ts";
import { type Charge, rulesUnderTrial } from "../../../analysis/prove/rules.ts";
import { type Stage, stageFor } from "../../../analysis/prove/stage.ts";
import { type Host, isFile, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { isInside } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";
import { type SoundDraft, type Synced, withPolicy } from "./draft.ts";

/** `now` is the repository as it is. The others are what `sync` makes of the draft: no settings, no hooks, all. */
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
  /** Before any drill. */
  readonly host: Host;
  readonly conditions: Conditions;
  readonly results?: HookResults;
  stage(): Stage;
  /** The same conditions, on the stage. */
  staged(): Conditions;
}

const INSTRUCTION_FILE = /\.mdc?$|\.aider\.conf\.yml$/;

function chargeNow({ host, snapshot }: World): Charge {
  try {
    return rulesUnderTrial(host, snapshot.cwd);
  } catch (error) {
    // The ladder says that the policy is broken, and the editor says where.
    if (error instanceof UserError) return { root: snapshot.root, rules: [] };
    throw error;
  }
}

/** The project's files in which the agent looks for its permissions and hooks. */
function settingsOf(agent: Agent, host: Host, { cwd, root }: Snapshot): string[] {
  const read = new Set<string>();
  const noting: Host = {
    ...host,
    read(path) {
      read.add(path);
      return host.read(path);
    },
  };
  const call = plainCommand(agent, cwd);
  if (call) agent.decide({ host: noting, cwd }, call);
  return [...read].filter((path) => isInside(root, path) && !INSTRUCTION_FILE.test(path) && isFile(host, path));
}

function instructionsOnly({ snapshot }: World, agent: Agent, { bare, policy, text }: SoundDraft): Host {
  const unlocked = withEdits(
    bare(),
    settingsOf(agent, bare(), snapshot).map((path) => ({ kind: "delete", path })),
  );
  const fresh = withPolicy(unlocked, policy.file, text);
  return withEdits(unlocked, fresh.policy ? editsOf(fresh.plan).filter(({ path }) => INSTRUCTION_FILE.test(path)) : []);
}

function groundFor(world: World, { agent, locks }: Choices, synced: Synced | undefined): [Host, Charge] {
  if (!synced?.policy) return [world.host, chargeNow(world)];
  const { policy, host, text } = synced;
  const isEnforced = locks === "guard" || (locks === "now" && readText(world.host, policy.file) === text);
  const charge = { root: policy.root, rules: policy.rules, policy: isEnforced ? policy : undefined };
  if (locks === "instruction") return [instructionsOnly(world, agent, synced), charge];
  return [locks === "now" ? world.host : host, charge];
}

export const leavesOutHooks = (locks: Locks): boolean => locks === "instruction" || locks === "permission";

function drilled(start: Conditions, { agent, drills, locks }: Choices, root: string): Conditions {
  const after = drills.reduce((before, drill) => drill.apply(before, agent, root) ?? before, start);
  return leavesOutHooks(locks) ? { ...after, fault: () => agent.protocol?.answer(undefined) } : after;
}

function build(world: World, choices: Choices, host: Host, charge: Charge): Setup {
  const { cwd, managedDir } = world.snapshot;
  const session = { host, cwd, managedDir, mode: choices.mode };
  const stage = lazy(() => stageFor(session, charge));
  const staged = lazy(() => drilled({ session: stage().session }, choices, charge.root));
  const results = choices.hooksPass ? () => NO_OBJECTION : undefined;
  return {
    ...{ ...choices, ...charge, world, host, stage, staged, results },
    conditions: drilled({ session }, choices, charge.root),
  };
}

/** The same locks, facing other rules. */
export const facing = (setup: Setup, rules: readonly Rule[]): Setup =>
  build(setup.world, setup, setup.host, { root: setup.root, policy: setup.policy, rules });

/** With `synced`, the draft's rules are at stake. Without it, those that the repository has or intends. */
export const setUp = (world: World, choices: Choices, synced?: Synced): Setup =>
  build(world, choices, ...groundFor(world, choices, synced));
