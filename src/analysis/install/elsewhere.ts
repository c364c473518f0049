import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import type { SystemFolder } from "../../host/system-folder.ts";
import { UserError } from "../../host/user-error.ts";
import { toWindows } from "../../host/windows-paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { FolderInShells, HookCommands } from "../../knowledge/agents/locks.ts";
import { GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";
import { MANAGED_FOLDER, personalFiles } from "../../knowledge/policy/levels.ts";
import { describeErrors, readPolicy } from "../../knowledge/policy/load.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { settle } from "./files/settle.ts";
import { personalPlacements } from "./locks/instructions.ts";
import { type GuardFiles, guardPlacements, hookCommand } from "./locks/launcher.ts";
import type { Plan } from "./plan.ts";
import { reconcile } from "./reconcile.ts";
import { userSite } from "./site.ts";

// Registers the guard in the user's or the organisation's settings. There it guards every repository that has a policy.

const HOME = { unix: "$HOME", powerShell: "${env:USERPROFILE}", cmd: { folder: "%USERPROFILE%" } };
const ON_DRIVE = toWindows(MANAGED_FOLDER.windows);
const MANAGED = { unix: MANAGED_FOLDER.linux, powerShell: ON_DRIVE, cmd: { folder: ON_DRIVE } };

/** No policy is at hand to say which moments are needed, so all are registered. */
function commandsOf(place: FolderInShells, { name, locks }: Agent, copy: "user" | "managed"): HookCommands {
  const folder = locks.hooks?.projectFolder.cmd ? place : { ...place, cmd: undefined };
  return {
    tool: hookCommand(folder, "tool", name, copy),
    after: hookCommand(folder, "after", name, copy),
    stop: hookCommand(folder, "stop", name, copy),
  };
}

function personalRules(host: Host): Rule[] {
  const loaded = personalFiles(host).flatMap((file) => (host.stat(file) ? readPolicy(host, file) : []));
  const errors = loaded.flatMap((one) => one.errors ?? []);
  if (errors.length > 0) throw new UserError(describeErrors(errors));
  return loaded.flatMap(({ policy }) => policy?.rules ?? []);
}

/** Agents that an earlier run registered stay registered: another project may need them. */
export function planUserSync(host: Host, guard: GuardFiles, chosen: readonly Agent[], all: readonly Agent[]): Plan {
  const site = userSite(host);
  const known = Object.entries(site.record?.files ?? {});
  // For a file that cerrojo writes whole, such as a plugin, the record has only the name, and not the command.
  const registered = all.filter(
    ({ name, locks: { hooks } }) =>
      known.some(([file]) => file === hooks?.userFile) || JSON.stringify(known).includes(`--agent ${name} --user`),
  );
  const agents = all.filter((agent) => chosen.includes(agent) || registered.includes(agent));
  const registrations = agents.flatMap(
    (agent) => agent.locks.hooks?.register(agent.locks.hooks.userFile, commandsOf(HOME, agent, "user")) ?? [],
  );
  const sentences = personalPlacements(host, site.root, personalRules(host), agents);
  return reconcile(host, site, [...guardPlacements(guard), ...registrations, ...sentences]);
}

/** The file that an organisation deploys so that no project can switch the guard off. */
export function managedSettings(agent: Agent): { folder: SystemFolder; file: string; text: string } {
  const { hooks } = agent.locks;
  if (!hooks?.managed)
    throw new UserError(`cerrojo knows no file in which an organisation can deploy hooks for ${agent.title}.`);
  const { folder, file } = hooks.managed;
  const placements = hooks.register(file, commandsOf(MANAGED, agent, "managed"));
  return { folder, file, text: settle(file, undefined, placements, undefined).text ?? "" };
}

/** The copy in HOME judges every call too, so it must not lag behind. Undefined where there is none, or it is no older. */
export function planUserUpgrade(host: Host, guard: GuardFiles, all: readonly Agent[]): Plan | undefined {
  const installed = host.home && readText(host, join(host.home, GUARD_PROGRAM));
  if (!installed || installed === guard["guard.cjs"]) return undefined;
  try {
    return userSite(host).record && planUserSync(host, guard, [], all);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
