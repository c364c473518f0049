import { type Host, readText } from "../../host/host.ts";
import { isAbsolute, join } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents } from "../../knowledge/agents/all.ts";
import { lastCalled } from "../../knowledge/policy/local-state.ts";
import { parseJson, valueAt } from "../../syntax/formats/json.ts";
import type { Project } from "./project.ts";

export interface InstalledClient {
  readonly path: string;
  readonly version?: string;
}

/** The client on PATH. It is not started: its version is in the folder that it was installed to, or in its package. */
export function installedClient(host: Host, { name }: Agent): InstalledClient | undefined {
  const folders = (host.env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
  const found = folders.map((folder) => join(folder, name)).find((path) => host.stat(path)?.kind === "file");
  const path = found && host.realPath(found);
  if (!path) return undefined;
  const packageFolder = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
  const version = packageFolder
    ? valueAt(parseJson(readText(host, join(packageFolder, "package.json")) ?? "").value, ["version"])
    : /\/(?:versions|releases|Caskroom\/[^/]+|Cellar\/[^/]+)\/(\d+\.\d+\.\d+)/.exec(path)?.[1];
  return { path, version: typeof version === "string" ? version : undefined };
}

export interface AgentOnMachine {
  readonly agent: string;
  readonly installed: boolean;
  readonly version?: string;
  /** The version whose behaviour cerrojo knows. */
  readonly recordedWith?: string;
  /** Absent where the client keeps no record that we can read. */
  readonly trusted?: boolean;
  /** When it last called the guard in this clone, in ISO 8601. */
  readonly guardLastCalled?: string;
}

/** The agents that are installed here, or that the project is set up for. */
export function machineFacts(project: Project): AgentOnMachine[] {
  return agents.flatMap((agent) => {
    const client = installedClient(project.host, agent);
    const called = lastCalled(project.host, project.root, agent.name);
    if (!client && called === undefined && !project.agentsInUse().includes(agent)) return [];
    return {
      agent: agent.title,
      installed: client !== undefined,
      version: client?.version,
      recordedWith: agent.recordedWith,
      trusted: agent.wasTrusted?.(project.session),
      guardLastCalled: called === undefined ? undefined : new Date(called).toJSON(),
    };
  });
}
