import { type Host, isFile } from "../../host/host.ts";
import { ancestors, join } from "../../host/paths.ts";
import { GUARD_LAUNCHER, GUARD_PROGRAM } from "../policy/installed-files.ts";

/** A hook command that starts cerrojo's guard. */
export interface GuardRegistration {
  /** `stop` runs the rules' checks before the agent finishes, and judges no call. */
  readonly moment: "tool" | "stop";
  /** `project`: committed. `user`: kept in HOME. `installed`: found through PATH, or at a path that we do not check. */
  readonly copy: "project" | "user" | "installed";
  /** The files that it needs and that are not there. With any missing, it refuses every call. */
  readonly missing: readonly string[];
  /** The folder that holds a committed copy. That copy takes a missing policy there for a broken one. */
  readonly project?: string;
}

const LAUNCHED = /\.cerrojo\/guard\.(?:sh|cjs)["']?(?: (stop)\b| --agent |\s*$)/;
const INSTALLED = /^\s*(?:\S*\/)?cerrojo guard(?: (stop))?(?: --agent \w+)?\s*$/;

/** Recognises the guard among hook commands. `folder` is the one that the agent started in. */
export function guardRegistration(host: Host, command: string, folder: string): GuardRegistration | undefined {
  const launched = LAUNCHED.exec(command);
  const match = launched ?? INSTALLED.exec(command);
  if (!match) return undefined;
  const moment = match[1] ? "stop" : "tool";
  if (!launched || command.includes(" --managed")) return { moment, copy: "installed", missing: [] };
  const needed = command.includes(GUARD_LAUNCHER) ? [GUARD_LAUNCHER, GUARD_PROGRAM] : [GUARD_PROGRAM];
  const isUser = /(?:\$HOME|\$\{HOME\}|~)"?\/\.cerrojo\//.test(command);
  const looksUp = !/PROJECT_DIR/.test(command);
  const nearest = looksUp ? ancestors(folder).find((above) => isFile(host, join(above, GUARD_LAUNCHER))) : undefined;
  const base = isUser ? host.home : (nearest ?? folder);
  const missing =
    base === undefined ? [] : needed.map((file) => join(base, file)).filter((file) => !isFile(host, file));
  return {
    moment,
    copy: isUser ? "user" : "project",
    missing,
    project: isUser || base === host.home ? undefined : base,
  };
}
