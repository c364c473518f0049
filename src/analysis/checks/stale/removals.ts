import { type Removal, removalsOf } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import type { Project } from "../project.ts";
import { suspectPaths } from "./paths/suspects.ts";

/** What git knows of every file that the instructions rely on and that is not there, asked for all of them at once. */
export const projectRemovals = memoize((project: Project): ReadonlyMap<string, Removal> => {
  const paths = suspectPaths(project).flatMap(({ readings }) => readings);
  return project.repository ? removalsOf(project.repository, paths) : new Map();
});
