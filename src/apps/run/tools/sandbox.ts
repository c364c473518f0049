import { basename, dirname, isInside, join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { sandboxSettings, workingFolders } from "../../../knowledge/agents/claude/runtime.ts";
import type { Confinement } from "../../../knowledge/agents/decision.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { stateFolder } from "../../../knowledge/policy/local-state.ts";
import { PIN_FILE, POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import type { Sandbox } from "../../subprocess/sandbox.ts";
import { ownFolder } from "../own-folder.ts";

/** The sandbox has its own of these, or they hold sockets that lead out of it. */
const NOT_SHARED = ["dev", "proc", "sys", "tmp", "run"];
/** Kept read-only: a change to one of these could run code outside the sandbox later. */
const LOCKS = [".claude", ".cerrojo", ".mcp.json", POLICY_FILE, PIN_FILE];
const NOT_SEARCHED = [".git", "node_modules"];

/** A mount takes a path, not a pattern. These are the paths that exist and that a pattern may mean. */
function candidates(session: Session, patterns: readonly string[]): string[] {
  if (patterns.length === 0) return [];
  const { host } = session;
  const bare = patterns.map((pattern) => pattern.replace(/\/\*\*$/, ""));
  const hasName = gitignoreMatcher(
    bare.map((pattern) => basename(pattern)),
    { ignoreCase: true },
  );
  const found = new Set(bare);
  const enter = (folder: string): boolean => {
    if (hasName(basename(folder))) found.add(folder);
    return !NOT_SEARCHED.includes(basename(folder));
  };
  for (const folder of workingFolders(session))
    for (const file of walk(host, folder, { enter })) if (hasName(basename(file))) found.add(file);
  for (const pattern of bare) {
    const folder = /^(.*?)\/[^/]*[*?[]/.exec(pattern)?.[1];
    for (const { name } of folder ? host.list(folder) : []) if (hasName(name)) found.add(`${folder}/${name}`);
  }
  return [...found].filter((path) => host.stat(path));
}

/** Turns the engine's sandbox rules into paths and network access for the operating system's sandbox. */
export function sandboxFor(session: Session, confinement: Confinement): Sandbox {
  const { host, cwd } = session;
  const real = (paths: readonly string[]): string[] => [...new Set(paths.flatMap((path) => host.realPath(path) ?? []))];
  const outermost = (paths: readonly string[]): string[] =>
    paths.filter((path) => !paths.some((other) => other !== path && isInside(other, path)));
  const { closed, granted, network } = sandboxSettings(session);
  const closing = candidates(session, closed);
  const git = host.repository(cwd)?.commonDir;
  const hidden = outermost(
    real([...closing.filter((path) => confinement.stops("read", path)), join(ownFolder(host), "runs")]),
  );
  const isShown = (path: string): boolean => !hidden.some((folder) => isInside(folder, path));
  const writable = real([
    ...[...workingFolders(session), ...granted].filter((path) => !confinement.stops("write", path)),
    ...(git ? [git] : []),
  ]).filter(isShown);
  const frozen = real([
    ...closing.filter((path) => confinement.stops("write", path)),
    ...LOCKS.map((name) => join(cwd, name)),
    ...(git ? [join(git, "hooks"), join(git, "config")] : []),
    stateFolder(host, cwd),
    ownFolder(host),
  ]).filter(isShown);
  const disk = host
    .list("/")
    .flatMap(({ name, kind }) => (kind === "folder" && !NOT_SHARED.includes(name) ? `/${name}` : []));
  const home = real(host.home ? [host.home] : []).filter((path) => dirname(path) !== "/");
  return {
    writable: writable.filter((path) => !frozen.includes(path)),
    readable: [...disk, ...home, ...real(["/etc/resolv.conf"]), ...frozen].filter(isShown),
    ...{ hidden, network, loopback: true },
  };
}
