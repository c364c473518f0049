import type { Command } from "commander";
import { type Host, isFolder } from "../../host/host.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { resolve } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { DEFAULT_AGENT } from "../../knowledge/policy/known-agents.ts";
import { namesToTry } from "../../syntax/formats/nearest.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { paragraph } from "../report/terminal.ts";

export interface SessionOptions {
  readonly agent: string;
  readonly cwd?: string;
  readonly untrusted?: boolean;
  readonly managedDir?: string;
  readonly settingSources?: string;
  readonly subagent?: string;
  readonly mode?: string;
}

/** The real path of a folder that the user named. */
export function existingFolder(host: Host, typed = "."): string {
  const real = host.realPath(resolve(typed));
  if (real === undefined) throw new UserError(`There is no folder ${typed}.`);
  if (!isFolder(host, real)) throw new UserError(`${typed} is not a folder.`);
  return real;
}

/** The options that say how the agent was started. */
export function addSessionOptions(command: Command): Command {
  return command
    .option("--agent <name>", "the agent", DEFAULT_AGENT)
    .option("--cwd <folder>", "the folder that it starts in")
    .option("--untrusted", "nobody has trusted the folder yet")
    .option("--subagent <name>", "the subagent that is at work")
    .option("--setting-sources <list>", "only these of user,project,local")
    .option("--managed-dir <folder>", "where the organisation's files are");
}

/** Where no agent was named and the default one is not in use, its answer may not be the one that was meant. */
export function otherAgentsHint(command: Command, { host, cwd }: Session, answered: Agent): string[] {
  if (command.getOptionValueSource("agent") !== "default") return [];
  const inUse = agents.filter((agent) => agent.isUsedIn(host, host.repository(cwd)?.root ?? cwd));
  if (inUse.length === 0 || inUse.includes(answered)) return [];
  const choices = listed(inUse.map(({ title, name }) => `${title} (--agent ${name})`));
  return [paragraph(`This is for ${answered.title}. The files here are those of ${choices}.`)];
}

/** The agent's own spelling of a mode that the user typed. */
export function knownMode({ title, modes }: Agent, typed: string | undefined): string | undefined {
  if (typed === undefined) return undefined;
  const mode = typed === "manual" ? modes[0] : modes.find((known) => known.toLowerCase() === typed.toLowerCase());
  if (mode) return mode;
  throw new UserError(`${title} has no mode "${typed}". ${namesToTry(typed, modes)}`);
}

const SETTING_SOURCES = ["user", "project", "local"];

/** An empty list is a choice too: no source at all. */
function knownSource(typed: string): string[] {
  const source = typed.trim().toLowerCase();
  if (source === "") return [];
  if (SETTING_SOURCES.includes(source)) return [source];
  throw new UserError(`There is no setting source "${typed.trim()}". ${namesToTry(source, SETTING_SOURCES)}`);
}

export function sessionFrom(options: SessionOptions, host: Host = diskHost()): Session {
  return {
    host,
    cwd: existingFolder(host, options.cwd),
    untrusted: options.untrusted,
    mode: options.mode,
    subagent: options.subagent,
    managedDir: options.managedDir && resolve(options.managedDir),
    settingSources: options.settingSources?.split(",").flatMap(knownSource),
  };
}
