import { type Conditions, type HookResults, NO_OBJECTION } from "../../../analysis/decide/conditions.ts";
import { withEdits } from "../../../analysis/install/edits.ts";
import { editsOf } from "../../../analysis/install/plan.ts";
import { type Drill, drills, onFailureAbsent } from "../../../analysis/prove/drills.ts";
import type { Fixture } from "../../../analysis/prove/fixture.ts";
import { plainCommand } from "../../../analysis/prove/plain-calls.ts";
import { type RuleSet, rulesToTest } from "../../../analysis/prove/rules.ts";
import { type Host, isFile, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { isInside } from "../../../host/paths.ts";
import { recordingHost } from "../../../host/recording.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { draftedPolicy } from "../../../knowledge/policy/load.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";
import { draftFile, type SoundDraft, type Synced, withPolicy } from "./draft.ts";
import { fixtureWithSamples } from "./sample-source.ts";

/** `now` is the repository as it is. The others are the synced draft: only its instructions, without hooks, or whole. */
export type Locks = "now" | "instruction" | "permission" | "guard";

const DRILLS_NEEDING_A_RUN = ["jq-missing", "run-bit-lost"];
export const DRILLS = [onFailureAbsent, ...drills].filter(({ id }) => !DRILLS_NEEDING_A_RUN.includes(id));

/** In the order of the list, since a drill that rewrites the settings must see the hooks before they are off. */
export const drillsNamed = (ids: readonly string[]): Drill[] => DRILLS.filter(({ id }) => ids.includes(id));

export interface Choices {
  readonly agent: Agent;
  readonly locks: Locks;
  readonly mode?: string;
  readonly drills: readonly Drill[];
  /** The team's own hooks are taken to have no objection. */
  readonly hooksPass: boolean;
}

/** The agent, locks and drills that the user chose, and the rules to try under them. */
export interface Setup extends Choices, RuleSet {
  readonly world: World;
  /** Before any drill. */
  readonly host: Host;
  readonly conditions: Conditions;
  readonly results?: HookResults;
  fixture(): Fixture;
  /** The same conditions, in the fixture. */
  inFixture(): Conditions;
}

/** The settings of an agent with no hooks hold no locks: they only say which instructions it loads. */
const holdsInstructions = (path: string): boolean =>
  /\.mdc?$/.test(path) || agents.some(({ protocol, settingsPaths }) => !protocol && settingsPaths?.test(path));

function ruleSetNow({ host, snapshot }: World): RuleSet {
  try {
    return rulesToTest(host, snapshot.cwd);
  } catch (error) {
    // The decision says that the policy is broken, and the editor says where.
    if (error instanceof UserError) return { root: snapshot.root, rules: [] };
    throw error;
  }
}

/** The project's files in which the agent looks for its permissions and hooks. */
function settingsOf(agent: Agent, host: Host, { cwd, root }: Snapshot): string[] {
  const { host: noting, read } = recordingHost(host);
  const call = plainCommand(agent, cwd);
  if (call) agent.decide({ host: noting, cwd }, call);
  return [...read].filter((path) => isInside(root, path) && !holdsInstructions(path) && isFile(host, path));
}

function instructionsOnly({ snapshot }: World, agent: Agent, { bare, policy, text }: SoundDraft): Host {
  const unlocked = withEdits(
    bare(),
    settingsOf(agent, bare(), snapshot).map((path) => ({ kind: "delete", path })),
  );
  const fresh = withPolicy(unlocked, policy.file, text);
  return withEdits(unlocked, fresh.policy ? editsOf(fresh.plan).filter(({ path }) => holdsInstructions(path)) : []);
}

function hostAndRules(world: World, { agent, locks }: Choices, synced: Synced | undefined): [Host, RuleSet] {
  if (!synced?.policy) return [world.host, ruleSetNow(world)];
  const { policy, host, text } = synced;
  const isEnforced = locks === "guard" || (locks === "now" && readText(world.host, policy.file) === text);
  const ruleSet = { root: policy.root, rules: policy.rules, policy: isEnforced ? policy : undefined };
  if (locks === "instruction") return [instructionsOnly(world, agent, synced), ruleSet];
  return [locks === "now" ? world.host : host, ruleSet];
}

export const leavesOutHooks = (locks: Locks): boolean => locks === "instruction" || locks === "permission";

function drilled(start: Conditions, { agent, drills: chosen, locks }: Choices, root: string): Conditions {
  const after = chosen.reduce((before, drill) => drill.apply(before, agent, root) ?? before, start);
  return leavesOutHooks(locks) ? { ...after, fault: () => agent.protocol?.answer(undefined) } : after;
}

function build(world: World, choices: Choices, host: Host, ruleSet: RuleSet): Setup {
  const { cwd, managedDir } = world.snapshot;
  const session = { host, cwd, managedDir, mode: choices.mode };
  const fixture = lazy(() => fixtureWithSamples(session, ruleSet));
  const inFixture = lazy(() => drilled({ session: fixture().session }, choices, ruleSet.root));
  const results = choices.hooksPass ? () => NO_OBJECTION : undefined;
  return {
    ...{ ...choices, ...ruleSet, world, host, fixture, inFixture, results },
    conditions: drilled({ session }, choices, ruleSet.root),
  };
}

/** The same locks, tried also against those rules of the draft that the setup lacks. */
export function withDraftRules(setup: Setup, draft: string): Setup {
  const { world, host, root, policy, rules } = setup;
  const drafted = draftedPolicy(host, draftFile(world.host, world.snapshot), draft).policy?.rules ?? [];
  const more = drafted.filter(({ id, say }) => !rules.some((rule) => rule.id === id || rule.say === say));
  return more.length === 0 ? setup : build(world, setup, host, { root, policy, rules: [...rules, ...more] });
}

/** In the state in which spellings are tried: with uncommitted work, and the files that the rules are about. */
export const inAssumedState = (setup: Setup, draft: string): Setup => ({
  ...setup,
  conditions: withDraftRules(setup, draft).inFixture(),
});

/** With `synced`, the draft's rules are tried. Without it, those that the repository has or intends. */
export const setUp = (world: World, choices: Choices, synced?: Synced): Setup =>
  build(world, choices, ...hostAndRules(world, choices, synced));
