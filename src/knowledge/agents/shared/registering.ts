import type { HookMoment } from "../../policy/registration.ts";
import { HOOK_SECONDS, type HookCommand, type HookCommands, type Placement } from "../locks.ts";

/** `Locks.hooks.register`, for a client that lists entries under `hooks.EVENT`. `entry` writes one of them. */
export const registering =
  (
    events: Readonly<Record<HookMoment, readonly string[]>>,
    entry: (command: HookCommand, seconds: number, moment: HookMoment) => object,
  ) =>
  (file: string, commands: HookCommands): Placement[] =>
    (["tool", "after", "stop"] as const).flatMap((moment) => {
      const command = commands[moment];
      const value = command && entry(command, HOOK_SECONDS[moment], moment);
      return value ? events[moment].map((event) => ({ kind: "json-item", file, at: ["hooks", event], value })) : [];
    });

/** The entry of a client that groups handlers under a matcher. With no matcher, it meets every tool. */
export const inGroup = (handler: object): object => ({ hooks: [{ type: "command", ...handler }] });
