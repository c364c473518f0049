import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import type { Session } from "../session.ts";

/** OpenCode 1 and 2 are separate programs with one name, which read the same files in different ways. */
export type Generation = 1 | 2;

/** By the npm package that `opencode` on the PATH belongs to. Other ways of installing it do not show. */
export const installedGeneration = memoize(({ host }: Session): Generation | undefined => {
  const programs = (host.env.PATH ?? "").split(":").flatMap((folder) => host.realPath(join(folder, "opencode")) ?? []);
  if (programs[0]?.includes("/node_modules/opencode-ai/")) return 1;
  return programs[0]?.includes("/node_modules/@opencode/cli") ? 2 : undefined;
});
