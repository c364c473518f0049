import { installedClient } from "../installed.ts";
import type { Session } from "../session.ts";

/** OpenCode 1 and 2 are separate programs with one name, which read the same files in different ways. */
export type Generation = 1 | 2;

/** By the npm package that `opencode` on the PATH belongs to. Other ways of installing it do not show. */
export function installedGeneration({ host }: Session): Generation | undefined {
  const program = installedClient(host, { name: "opencode" })?.path;
  if (program?.includes("/node_modules/opencode-ai/")) return 1;
  return program?.includes("/node_modules/@opencode/cli") ? 2 : undefined;
}
