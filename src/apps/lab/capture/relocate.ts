import { STAND_IN_HOME } from "../../../analysis/prove/fixture.ts";
import { basename, dirname, isInside, resolve } from "../../../host/paths.ts";
import { movedData, pathMover } from "../../subprocess/path-mover.ts";
import type { Snapshot } from "../snapshot/snapshot.ts";
import type { Captured } from "./capture.ts";

/** The folders of this machine that the snapshot names, besides the repository and HOME. */
function otherPlaces({ commonDir, managedDir, files, answers, env }: Snapshot): string[] {
  const linked = files.flatMap(([path, file]) => {
    if ("link" in file) return file.link.startsWith("/") ? file.link : [];
    return /\/worktrees\/[^/]+\/gitdir$/.test(path) && file.text ? dirname(resolve(path, "..", file.text.trim())) : [];
  });
  const settings = answers.find(([question]) => question.startsWith("config "))?.[1] ?? "";
  const configured = Array.from(settings.matchAll(/\n(?:file:\/\/)?(\/[^\0]+)/g), ([, path = ""]) => path);
  const variables = Object.values(env).filter((value) => value.startsWith("/"));
  const main = basename(commonDir) === ".git" ? dirname(commonDir) : commonDir;
  return [main, ...(managedDir ? [managedDir] : []), ...linked, ...configured, ...variables];
}

/** The snapshot with this machine's paths replaced by neutral ones, in file names and in text. */
export function relocated({ snapshot, check }: Captured): Captured {
  const { root, home, env } = snapshot;
  const moves = new Map([[root, `${isInside(home, root) ? STAND_IN_HOME : "/projects"}/${basename(root)}`]]).set(
    home,
    STAND_IN_HOME,
  );
  for (const place of otherPlaces(snapshot).sort((a, b) => a.length - b.length)) {
    const isCovered = [...moves.keys()].some((moved) => isInside(moved, place));
    if (!isCovered && !/^\/(tmp|dev\/null|(usr|s?bin|etc)(\/.*)?)?$/.test(place))
      moves.set(place, `/elsewhere/${moves.size - 1}`);
  }
  moves.delete("/");
  const moved = pathMover(moves);
  const user: Snapshot["env"] = env.USER ? { USER: "you" } : {};
  return {
    snapshot: movedData({ ...snapshot, env: { ...env, ...user } }, moved),
    check: () => movedData(check(), moved),
  };
}
