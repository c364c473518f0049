// Which of a hook's commands a client runs on each system, and in which shell.

import type { Host } from "../../../host/host.ts";
import { findProgram } from "../../../host/search-path.ts";
import { mentionsGuard, startsGuard } from "../../policy/registration.ts";
import type { FileHandler } from "./handlers.ts";
import { textOf } from "./payload.ts";

export type HookSystem = "unix" | "windows";

export const SYSTEM_TITLES: Readonly<Record<HookSystem, string>> = { unix: "macOS and Linux", windows: "Windows" };

export const hookSystemOf = ({ shell }: Host): HookSystem => (shell === "powershell" ? "windows" : "unix");

/** The keys that can hold the command on a system. The first that a handler has counts. */
export const commandKeysOn = ({ file }: FileHandler, system: HookSystem): readonly string[] =>
  file.format.hooks?.systemKeys?.[system] ?? ["command"];

export const writtenCommand = (handler: FileHandler, system: HookSystem): string | undefined =>
  commandKeysOn(handler, system)
    .map((key) => textOf(handler.fields[key]))
    .find((command) => command !== undefined);

/** The same, but the guard is always given in its Unix form, by which the engine knows it. */
export function commandOn(handler: FileHandler, system: HookSystem): string | undefined {
  const [own, unix = ""] = [writtenCommand(handler, system), writtenCommand(handler, "unix")];
  return own && mentionsGuard(own) && startsGuard(unix) ? unix : own;
}

/** Whether all the commands that the handler has are for the other system. */
export function lacksCommandOn(handler: FileHandler, system: HookSystem): boolean {
  const others = commandKeysOn(handler, system === "unix" ? "windows" : "unix");
  const present = handler.file.format.hooks?.commandKeys.filter((key) => key in handler.fields) ?? [];
  return (
    writtenCommand(handler, system) === undefined && present.length > 0 && present.every((key) => others.includes(key))
  );
}

export function inHookShell(host: Host, command: string): string[] {
  if (hookSystemOf(host) === "unix") return ["bash", "-c", command];
  return [findProgram(host, "pwsh") ? "pwsh" : "powershell", "-NoProfile", "-NonInteractive", "-Command", command];
}
