import { installedClient } from "../installed.ts";
import type { Session, ToolCall } from "../session.ts";

/** OpenCode 1 and 2 are separate programs with one name, which read the same files in different ways. */
export type Generation = 1 | 2;

/** By the npm package that `opencode` on the PATH belongs to. Other ways of installing it do not show. */
export function installedGeneration({ host }: Session): Generation | undefined {
  const program = installedClient(host, { name: "opencode" })?.path;
  if (program?.includes("/node_modules/opencode-ai/")) return 1;
  return program?.includes("/node_modules/@opencode/cli") ? 2 : undefined;
}

const RENAMED = new Map([
  ["bash", "shell"],
  ["task", "subagent"],
  ["apply_patch", "patch"],
]);

/** What version 2 calls a tool of version 1. */
export const renamedInTwo = (name: string): string => RENAMED.get(name) ?? name;

export const inVersionTwo = ({ tool, input: { filePath, ...rest } }: ToolCall): ToolCall => ({
  tool: renamedInTwo(tool),
  input: filePath === undefined ? rest : { ...rest, path: filePath },
});
