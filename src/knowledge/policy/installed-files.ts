/** What `sync` keeps beside the policy. All of it is committed, apart from `LOCAL_FOLDER`. */
export const GUARD_FOLDER = ".cerrojo";
/** Finds Node, and starts the program with the same arguments. */
export const GUARD_LAUNCHER = `${GUARD_FOLDER}/guard.sh`;
export const GUARD_PROGRAM = `${GUARD_FOLDER}/guard.cjs`;
/** From git's own folder: the copy of the guard that runs when the committed one is missing or altered. */
export const SPARE_GUARD = "cerrojo/guard";
/** The variable in which the launcher tells the program which folder the hook names. */
export const LAUNCHED_FROM = "CERROJO_LAUNCHED_FROM";
/** The variable in which the launcher passes the id of the process that started the hook. */
export const CLIENT_PROCESS = "CERROJO_CLIENT";
/** Holds `NODE_EXTRA_CA_CERTS` while Node starts. */
export const CERTIFICATES = "CERROJO_CERTIFICATES";
/** From HOME: a note for each client that runs a project's guard, which holds the path of the settings that register it. */
export const STEP_ASIDE = `${GUARD_FOLDER}/cache/clients`;
/** The guard adds this to its exit status, so that the launcher can tell an answer from a crash or a truncated file. */
export const ANSWERED = 80;
/** The log, exceptions and caches of this clone. */
export const LOCAL_FOLDER = `${GUARD_FOLDER}/local`;
/** Runs the guard on a pull request. */
export const RULES_WORKFLOW = ".github/workflows/cerrojo.yml";
/** Runs the rules' checks on a pull request. */
export const CHECKS_WORKFLOW = ".github/workflows/cerrojo-checks.yml";

/** In git's folder: a note for each running call whose result the guard will look at. */
export const RUNNING_CALLS = "cerrojo/running";
