import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, isFile } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agentNamed, agents as allAgents, defaultAgent } from "../../knowledge/agents/all.ts";
import type { FolderInShells, HookCommand, HookCommands, Placement } from "../../knowledge/agents/locks.ts";
import { looksAfterCalls, looksAtStop } from "../../knowledge/policy/after-call.ts";
import { readPolicy, requirePolicy } from "../../knowledge/policy/load.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { subfolderPolicyFiles } from "../../knowledge/policy/reached.ts";
import { withEdits } from "./edits.ts";
import { planUserSync } from "./elsewhere.ts";
import type { Choices } from "./files/record.ts";
import { formatterNotices, formatterPlacements } from "./locks/formatters.ts";
import { gitHookNotices, gitHookPlacements } from "./locks/git-hooks.ts";
import { instructionNotices, instructionPlacements } from "./locks/instructions.ts";
import { ciCommand, committedPlacements, type GuardFiles, guardPlacements, hookCommand } from "./locks/launcher.ts";
import { guardSource } from "./locks/starter.ts";
import { usesOtherCi, workflowNotices, workflowPlacements } from "./locks/workflow.ts";
import { agentNotices, ignoredNotices, MCP_STEP, sandboxNotices } from "./notices.ts";
import { combined, editsOf, noticesOnly, type Plan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { cloneSite, projectSite } from "./site.ts";

const subfolderOf = ({ unix, powerShell, cmd }: FolderInShells, below: string): FolderInShells => ({
  unix: `${unix}/${below.replace(/[$`"\\]/g, "\\$&")}`,
  powerShell: `${powerShell}/${below.replace(/[$`"\u201c-\u201e]/g, "`$&")}`,
  // cmd has no escape for these, and no folder on Windows can have them in its name.
  cmd: cmd && { ...cmd, folder: `${cmd.folder}/${below.replace(/[">\n]/g, "_")}` },
});

function registration(host: Host, { name, locks: { hooks } }: Agent, policy: Policy): readonly Placement[] {
  if (!hooks) return [];
  const { root } = policy;
  const below = hooks.startsAtTop ? relative(host.repository(root)?.root ?? root, root) : "";
  const folder = below ? subfolderOf(hooks.projectFolder, below) : hooks.projectFolder;
  const command = (moment: keyof HookCommands): HookCommand => hookCommand(folder, moment, name);
  const policies = [policy, ...subfolderPolicyFiles(host, root).flatMap((file) => readPolicy(host, file).policy ?? [])];
  return hooks.register(hooks.file, {
    tool: command("tool"),
    after: policies.some(looksAfterCalls) ? command("after") : undefined,
    stop: policies.some(looksAtStop) ? command("stop") : undefined,
  });
}

function nativePlacements(bare: Host, { locks }: Agent, { root, rules }: Policy): readonly Placement[] {
  const placements = rules.flatMap((rule) => locks.nativeRules?.(rule) ?? []);
  return locks.withoutClashes?.({ host: bare, cwd: root }, placements) ?? placements;
}

function agentPlacements(bare: Host, agent: Agent, policy: Policy, choices: Choices): Placement[] {
  const { sandbox, mcp } = agent.locks;
  const enforces = policy.mode === "enforce";
  return [
    ...(enforces ? nativePlacements(bare, agent, policy) : []),
    ...registration(bare, agent, policy),
    ...(enforces && choices.sandbox ? (sandbox?.(policy) ?? []) : []),
    ...(choices.mcp && mcp ? [mcp({ command: "cerrojo", args: ["mcp"] })] : []),
  ];
}

/** The project as it would be without what `sync` wrote. */
export const withoutLocks = (host: Host, root: string): Host =>
  withEdits(host, editsOf(reconcile(host, projectSite(host, root), [])));

/** The agents whose files are here, or the default one where there are none. */
export function agentsInUse(host: Host, root: string): Agent[] {
  const used = allAgents.filter((agent) => agent.isUsedIn(host, root));
  return used.length > 0 ? used : [defaultAgent];
}

/** `bare` is the project without what `sync` wrote. */
export const lockedAgents = (bare: Host, { agents, root }: Pick<Policy, "agents" | "root">): Agent[] =>
  agents.length > 0 ? agents.map(agentNamed) : agentsInUse(bare, root);

/** The edits that turn `policy` into locks of every kind. A choice that is not given stays as the last run left it. */
export function planSync(host: Host, policy: Policy, guard: GuardFiles, given: Choices = {}): Plan {
  const { root } = policy;
  // HOME's `.cerrojo` and settings serve every project, so a policy there gets the locks of `sync --user`.
  if (host.home && root === host.realPath(host.home))
    return planUserSync(host, guard, lockedAgents(host, policy), allAgents);
  const [project, clone] = [projectSite(host, root), cloneSite(host, root)];
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  const choices: Choices = { ...project.record?.choices, ...Object.fromEntries(stated) };
  // Every choice is made on the project without our own additions, so a second run makes the same ones.
  const bare = withoutLocks(host, root);
  const agents = lockedAgents(bare, policy);
  const isTop = host.repository(root)?.root === root;
  const hasWorkflow = isTop && (choices.workflow ?? !usesOtherCi(bare, root));
  const workflows = hasWorkflow ? workflowPlacements(bare, policy) : [];
  const gitHooks = gitHookPlacements(host, root);
  const source = guardSource(host, root, choices);
  const placements = [
    ...guardPlacements(guard, source),
    ...committedPlacements(source),
    ...instructionPlacements(bare, host, policy, agents),
    ...agents.flatMap((agent) => agentPlacements(bare, agent, policy, choices)),
    ...gitHooks.project,
    ...workflows,
  ];
  placements.push(...formatterPlacements(bare, root, placements));
  const plan = combined(
    reconcile(host, project, placements, choices),
    ...(clone && isTop && gitHooks.clone ? [reconcile(host, clone, gitHooks.clone)] : []),
  );
  const after = withEdits(host, editsOf(plan));
  // General advice is given once: on the run that first writes the lock that it is about.
  const isNew = (file?: string): boolean =>
    !isFile(host, project.recordFile) ||
    (file !== undefined && !project.record?.files[relative(root, after.realPath(join(root, file)) ?? file)]);
  const isChanged = (file = ""): boolean => editsOf(plan).some(({ path }) => path === join(root, file));
  // Codex skips a hook that has changed since a person trusted it, so a new registration needs the agent's step again.
  const needsStep = ({ locks: { hooks, step } }: Agent): boolean =>
    isNew(hooks?.file) || (!!step && isChanged(hooks?.file));
  const isCiNew = (file?: string): boolean => given.workflow !== undefined || isNew(file) || isChanged(file);
  const ciSteps = hasWorkflow
    ? workflowNotices(workflows.map(({ file }) => file).filter(isCiNew))
    : [{ level: "step" as const, text: `In CI, with the full history, run: ${ciCommand("origin/main")}` }];
  return combined(
    plan,
    noticesOnly([
      ...gitHookNotices(after, root),
      ...ignoredNotices(after, root, placements),
      ...agents.filter(needsStep).flatMap(agentNotices),
      ...formatterNotices(host, root),
      ...(given.mcp ? [MCP_STEP] : []),
      ...(given.sandbox ? sandboxNotices(agents) : []),
      ...(editsOf(plan).length > 0 ? instructionNotices(bare, after, policy, agents) : []),
      ...(hasWorkflow || (host.repository(root) && isCiNew()) ? ciSteps : []),
    ]),
  );
}

/** Edits of the user's own files, the policy among them, and then all that `sync` makes of the result. */
export function planEditsThenSync(
  host: Host,
  root: string,
  edits: readonly FileEdit[],
  guard: GuardFiles,
  given?: Choices,
): Plan {
  const after = withEdits(host, edits);
  const own: Plan = { changes: [{ scope: "project", root, edits, wasInstalled: false }], notices: [] };
  return combined(own, planSync(after, requirePolicy(after, root), guard, given));
}
