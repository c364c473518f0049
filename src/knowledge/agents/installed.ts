import { type Host, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { isAbsolute, join } from "../../host/paths.ts";
import { parseJson, valueAt } from "../../syntax/formats/json.ts";
import type { Agent } from "./agent.ts";

export interface InstalledClient {
  readonly path: string;
  readonly version?: string;
}

function findClient(host: Host, name: string): InstalledClient | undefined {
  const folders = (host.env.PATH ?? "").split(":").filter((folder) => isAbsolute(folder));
  const found = folders.map((folder) => join(folder, name)).find((path) => host.stat(path)?.kind === "file");
  const path = found && host.realPath(found);
  if (!path) return undefined;
  const packageFolder = /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0];
  const version = packageFolder
    ? valueAt(parseJson(readText(host, join(packageFolder, "package.json")) ?? "").value, ["version"])
    : /\/(?:versions|releases|Caskroom\/[^/]+|Cellar\/[^/]+)\/(\d+\.\d+\.\d+)/.exec(path)?.[1];
  return { path, version: typeof version === "string" && /^\d+\.\d+\.[\w.+-]+$/.test(version) ? version : undefined };
}

const foundOn = memoize((_host: Host) => new Map<string, InstalledClient | undefined>());

/** The client on PATH. It is not started: its version is in the folder that it was installed to, or in its package. */
export function installedClient(host: Host, { name }: Pick<Agent, "name">): InstalledClient | undefined {
  const found = foundOn(host);
  if (!found.has(name)) found.set(name, findClient(host, name));
  return found.get(name);
}

export const isBefore = (version: string, other: string): boolean =>
  version.localeCompare(other, "en", { numeric: true }) < 0;

/** Whether the installed client lacks what was first recorded in `version`. An unknown version counts as the newest. */
export function isInstalledBefore(host: Host, name: string, version: string): boolean {
  const installed = installedClient(host, { name })?.version;
  return installed !== undefined && isBefore(installed, version);
}

/** The installed version, where it is newer than any that was recorded. */
export function newerThanRecorded(host: Host, agent: Agent): string | undefined {
  const installed = installedClient(host, agent)?.version;
  return installed && agent.recordedWith && isBefore(agent.recordedWith, installed) ? installed : undefined;
}
