import { type Host, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { dirname, join, resolve } from "../../host/paths.ts";
import { findProgram } from "../../host/search-path.ts";
import { parseJson, valueAt } from "../../syntax/formats/json.ts";
import type { Agent } from "./agent.ts";

export interface InstalledClient {
  /** With links and shims followed. */
  readonly path: string;
  readonly version?: string;
}

/** On Windows, npm, pnpm and Yarn write a batch file in place of a link. It names the program from its own folder. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\([^"]+)"\s+%\*/;

function throughShim(host: Host, file: string): string {
  const target = file.endsWith(".cmd") ? SHIM_TARGET.exec(readText(host, file) ?? "")?.[1] : undefined;
  return target ? resolve(dirname(file), target) : file;
}

function findClient(host: Host, name: string): InstalledClient | undefined {
  const found = findProgram(host, name);
  const path = found && host.realPath(throughShim(host, found));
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
