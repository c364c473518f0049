/** What `sync` keeps beside the policy. All of it is committed, apart from `LOCAL_FOLDER`. */
export const GUARD_FOLDER = ".cerrojo";
/** Finds Node, and starts the program with the same arguments. */
export const GUARD_LAUNCHER = `${GUARD_FOLDER}/guard.sh`;
export const GUARD_PROGRAM = `${GUARD_FOLDER}/guard.cjs`;
/** The log, exceptions and caches of this clone. */
export const LOCAL_FOLDER = `${GUARD_FOLDER}/local`;
/** Runs the guard on a pull request. */
export const RULES_WORKFLOW = ".github/workflows/cerrojo.yml";
