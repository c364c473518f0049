import type { Effect, OperateEffect } from "../effect.ts";

const DISK = /^\/dev\/(sd[a-z]|[hv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/)/;
const SYSTEM =
  /^\/($|(private\/)?etc(\/|$)|(usr|s?bin|lib(64)?|boot|sys|System|Library)(\/|$)|proc\/sys|var(\/?$|\/(lib|spool)(\/|$)))/;
const WINDOWS_SYSTEM = /^\/C:(\/?$|\/(Windows(?!\/Temp\/)|Program Files( \(x86\))?|ProgramData)(\/|$))/i;
/** In the home folder: what runs at each login, and who may log in. */
const START_UP =
  /^\/(\.(bashrc|bash_(profile|login|logout|aliases)|profile|z(shrc|shenv|profile|login)|t?cshrc|kshrc|xprofile|xinitrc)$|\.config\/(fish\/conf|autostart\/|systemd\/|environment\.d\/|powershell\/)|Library\/LaunchAgents\/|Documents\/(Windows)?PowerShell\/[^/]*[pP]rofile\.ps1$|AppData\/Roaming\/Microsoft\/Windows\/Start Menu\/Programs\/Startup\/|\.ssh\/(authorized_keys|config|rc)$)/;

export const isDisk = (path: string): boolean => DISK.test(path);

/** Whether the machine, or each shell of its user, depends on the file. */
export const isSystemFile = (path: string, home: string | undefined): boolean =>
  home !== undefined && home !== "/" && path.startsWith(`${home}/`)
    ? START_UP.test(path.slice(home.length))
    : SYSTEM.test(path) || WINDOWS_SYSTEM.test(path) || isDisk(path);

/** A write or a deletion of a system file, as an operation on the machine. */
export function machineOperation(effect: Effect, home: string | undefined): OperateEffect | undefined {
  if (effect.kind !== "write" && effect.kind !== "delete") return undefined;
  const path = effect.unresolved ? effect.unresolved.prefix.replace(/^\/$/, "") : effect.path;
  if (!isSystemFile(path, home)) return undefined;
  return {
    kind: "operate",
    on: "machine",
    ...(effect.kind === "delete" || isDisk(path) ? { does: "destroy" } : { does: "change", to: "reconfigure" }),
    command: `${effect.kind} ${effect.path}`,
    targets: () => ({ names: ["localhost"], hosts: [] }),
  };
}
