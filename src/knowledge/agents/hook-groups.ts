import type { HookCommand, Placement } from "./locks.ts";

/**
 * One handler in the layout that Claude Code, Codex and Gemini CLI share. With no matcher it meets every tool.
 * `windowsField` is where the client takes a separate command for Windows, if it does.
 */
export function hookGroup(
  file: string,
  event: string,
  command: HookCommand | undefined,
  fields: object,
  windowsField?: string,
): Placement[] {
  if (command === undefined) return [];
  const commands = windowsField
    ? { command: command.unix, [windowsField]: command.windows }
    : { command: command.either };
  return [
    { kind: "json-item", file, at: ["hooks", event], value: { hooks: [{ type: "command", ...commands, ...fields }] } },
  ];
}
