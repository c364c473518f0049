import { type Host, isFile, readText } from "../../host/host.ts";
import { ancestors, join } from "../../host/paths.ts";
import { type GuardDamage, guardDamage } from "../policy/guard-integrity.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER, LAUNCHED_FROM, SPARE_GUARD } from "../policy/installed-files.ts";
import { spareGuardFolder } from "../policy/last-good.ts";
import { policyFiles } from "../policy/load.ts";
import { POLICY_FILE } from "../policy/policy.ts";
import { guardCommand, type HookMoment } from "../policy/registration.ts";

/** A file of the guard that is missing or altered, and what a call then meets. */
export interface GuardFault extends GuardDamage {
  /** `spare`: the clone's spare copy answers. `refusal`: every call is refused. `unknown`: the altered file answers. */
  readonly meets: "spare" | "refusal" | "unknown";
}

/** A hook command that starts cerrojo's guard. */
export interface GuardRegistration {
  /** Only at `tool` can it refuse a call. */
  readonly moment: HookMoment;
  /** `project`: committed. `user`: kept in HOME. `installed`: found through PATH, or at a path that we do not check. */
  readonly copy: "project" | "user" | "installed";
  readonly fault?: GuardFault;
  /** The folder that holds a committed copy. That copy takes a missing policy there for a broken one. */
  readonly project?: string;
}

export function describeGuardFault({ file, kind, meets }: GuardFault): string {
  const cause = `${file} ${kind === "missing" ? "is missing" : "has been changed"}`;
  return {
    refusal: `The guard refuses every call, because ${cause}.`,
    spare: `${cause}, so this clone's spare guard answers. A fresh clone has none.`,
    unknown: `${cause}, so nothing shows that the guard refuses anything. \`cerrojo sync\` restores it.`,
  }[meets];
}

function faultOf(host: Host, base: string, command: string): GuardFault | undefined {
  const launcher = join(base, GUARD_LAUNCHER);
  const usesLauncher = command.includes(GUARD_LAUNCHER);
  // Only what `sync` wrote has hashes to compare with.
  const isFromSync = isFile(host, join(base, GUARD_FOLDER, "installed.json"));
  const damage = guardDamage(host)(join(base, GUARD_FOLDER)).find(
    ({ file, kind }) => (usesLauncher || file !== launcher) && (isFromSync || kind === "missing"),
  );
  if (!damage) return undefined;
  // The first release had no spare, and checked no hashes.
  const triesSpare =
    damage.file === launcher
      ? damage.kind === "missing" && command.includes(SPARE_GUARD)
      : usesLauncher
        ? readText(host, launcher)?.includes(LAUNCHED_FROM) === true
        : command.includes(SPARE_GUARD);
  if (!triesSpare) return { ...damage, meets: damage.kind === "missing" ? "refusal" : "unknown" };
  const repository = host.repository(base);
  const hasSpare = repository && guardDamage(host)(spareGuardFolder(repository)).length === 0;
  return { ...damage, meets: hasSpare ? "spare" : "refusal" };
}

/** Recognises the guard among hook commands. `folder` is the one that the agent started in. */
export function guardRegistration(host: Host, command: string, folder: string): GuardRegistration | undefined {
  const { moment, isCopy } = guardCommand(command) ?? {};
  if (!moment) return undefined;
  if (!isCopy || command.includes(" --managed")) return { moment, copy: "installed" };
  const isUser = /(?:\$HOME|\$\{HOME\}|~)"?\/\.cerrojo\//.test(command);
  const holdsCopy = (above: string): boolean => above !== host.home && isFile(host, join(above, GUARD_LAUNCHER));
  const looksUp = !/PROJECT_DIR/.test(command);
  const nearest = looksUp ? (ancestors(folder).find(holdsCopy) ?? host.repository(folder)?.root) : undefined;
  const base = isUser ? host.home : (nearest ?? folder);
  // Where there is no policy, the user's hook passes even without its launcher.
  const isIdle =
    isUser &&
    !isFile(host, join(base ?? "/", GUARD_LAUNCHER)) &&
    command.includes(POLICY_FILE) &&
    policyFiles(host, folder).length === 0;
  const fault = base === undefined || isIdle ? undefined : faultOf(host, base, command);
  return {
    moment,
    copy: isUser ? "user" : "project",
    fault,
    project: isUser || base === host.home ? undefined : base,
  };
}
