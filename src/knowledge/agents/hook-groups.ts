import type { Placement } from "./locks.ts";

/** One handler in the layout that Claude Code, Codex and Gemini CLI share. With no matcher it meets every tool. */
export function hookGroup(file: string, event: string, command: string | undefined, fields: object): Placement[] {
  if (command === undefined) return [];
  return [
    { kind: "json-item", file, at: ["hooks", event], value: { hooks: [{ type: "command", command, ...fields }] } },
  ];
}
