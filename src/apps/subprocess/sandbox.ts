import { spawnSync } from "node:child_process";
import process from "node:process";
import { lazy } from "../../host/lazy.ts";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "../../host/machine/fs.ts";
import { dirname, isInside, join, ON_WINDOWS } from "../../host/paths.ts";
import type { HookLaunch } from "../../knowledge/agents/decision.ts";

/** Real, absolute paths. Each has the same name inside as outside. */
export interface Sandbox {
  readonly writable: readonly string[];
  /** Beside Node and the system's programs. */
  readonly readable?: readonly string[];
  /** Files and folders to hide, even inside a readable or writable folder. */
  readonly hidden?: readonly string[];
  /** Full access to the machine's network. */
  readonly network?: boolean;
  /** Processes may reach each other on 127.0.0.1. On Linux they always can, on a loopback of their own. */
  readonly loopback?: boolean;
}

type Launch = Pick<HookLaunch, "argv" | "cwd" | "env">;

const nodeFolder = lazy(() => dirname(realpathSync(process.execPath)));

const PROGRAMS = [
  "/usr/local/bin",
  "/opt/homebrew/bin",
  "/run/current-system/sw/bin",
  "/usr/bin",
  "/bin",
  "/usr/sbin",
  "/sbin",
];
const LINUX_SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/run/current-system"],
  ...["alternatives", "ld.so.cache", "localtime", "passwd", "group", "hosts", "nsswitch.conf", "ssl/certs"].map(
    (name) => `/etc/${name}`,
  ),
];
const MAC_SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/System", "/Library", "/Applications/Xcode.app", "/opt/homebrew", "/nix/store"],
  ...["/dev", "/private/etc", "/private/var/db", "/private/var/select"],
];

/** The folders of programs that a sandboxed process can see, for its PATH. */
export const programFolders = (): string[] => [...new Set([nodeFolder(), ...PROGRAMS])].filter(existsSync);

const nodeFiles = (): string[] =>
  [nodeFolder(), join(dirname(nodeFolder()), "lib")].filter((folder) => folder !== process.env.HOME);

function bubblewrap({ writable, readable = [], hidden = [], network }: Sandbox, cwd: string): string[] {
  const system = LINUX_SYSTEM.filter(existsSync).flatMap((path) =>
    dirname(path) === "/" && lstatSync(path).isSymbolicLink()
      ? ["--symlink", readlinkSync(path), path]
      : ["--ro-bind", path, path],
  );
  const home = process.env.HOME ?? "/";
  const isSystem = (path: string): boolean => LINUX_SYSTEM.some((folder) => isInside(folder, path));
  const mounts = [
    ...[...nodeFiles().filter((path) => !isSystem(path)), ...readable].map((path) => ["--ro-bind-try", path, path]),
    ...writable.map((path) => ["--bind", path, path]),
  ];
  return [
    ...["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...(network ? ["--share-net"] : []),
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", ...system],
    ...(isSystem(home) && existsSync(home) ? ["--tmpfs", home] : []),
    // A folder is mounted before what lies in it.
    ...mounts.sort(([, a = ""], [, b = ""]) => a.length - b.length).flat(),
    ...hidden.flatMap((path) =>
      lstatSync(path).isDirectory() ? ["--tmpfs", path, "--remount-ro", path] : ["--ro-bind", "/dev/null", path],
    ),
    ...["--chdir", cwd, "--"],
  ];
}

function seatbelt({ writable, readable = [], hidden = [], network, loopback }: Sandbox): string[] {
  const below = (paths: readonly string[]): string =>
    paths.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ");
  const frozen = readable.filter((path) => writable.some((folder) => folder !== path && isInside(folder, path)));
  const reopened = writable.filter((path) => frozen.some((folder) => isInside(folder, path)));
  const profile = [
    "(version 1) (deny default)",
    "(allow process-exec process-fork sysctl-read file-read-metadata) (allow signal (target same-sandbox))",
    '(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))',
    `(allow file-read* (literal "/") ${below([...MAC_SYSTEM, ...nodeFiles(), ...readable, ...writable])})`,
    `(allow file-write* (literal "/dev/null") (regex #"^/dev/(fd/|stdout|stderr)") ${below(writable)})`,
    // As with mounts, the innermost folder decides. The last rule that matches wins.
    frozen.length > 0 ? `(deny file-write* ${below(frozen)})` : "",
    reopened.length > 0 ? `(allow file-write* ${below(reopened)})` : "",
    hidden.length > 0 ? `(deny file-read* file-write* ${below(hidden)})` : "",
    network ? "(allow network*) (allow system-socket)" : "",
    loopback
      ? '(allow network-bind network-inbound (local ip "localhost:*")) (allow network-outbound (remote ip "localhost:*"))'
      : "",
  ];
  return ["/usr/bin/sandbox-exec", "-p", profile.join("\n")];
}

/**
 * The same launch under the operating system's sandbox: nothing of the network or the disk but the system and what
 * is given, and no variable but its own. Start it with the environment that is returned, and nothing else.
 */
export function sandboxed<T extends Launch>(launch: T, sandbox: Sandbox): T {
  const variables = { PATH: programFolders().join(":"), LANG: "C.UTF-8", ...launch.env };
  const sandboxCommand = process.platform === "darwin" ? seatbelt(sandbox) : bubblewrap(sandbox, launch.cwd);
  // Variables are set inside the sandbox. Otherwise one such as LD_PRELOAD would affect the sandbox program itself.
  const inside = ["/usr/bin/env", "-i", ...Object.entries(variables).map(([name, value]) => `${name}=${value}`)];
  return { ...launch, argv: [...sandboxCommand, ...inside, ...launch.argv], env: { PATH: process.env.PATH ?? "" } };
}

/** Why there is no sandbox on this machine, as a sentence. Undefined where there is one. */
export const sandboxProblem: () => string | undefined = lazy(() => {
  if (ON_WINDOWS) return "Windows has no sandbox that cerrojo can use. Under WSL it has bubblewrap.";
  const { argv, env } = sandboxed({ argv: ["true"], cwd: "/", env: {} }, { writable: [] });
  const [program = "", ...args] = argv;
  const { status, error, stderr } = spawnSync(program, args, { env, encoding: "utf8", timeout: 10_000 });
  if (status === 0) return undefined;
  if (error)
    return process.platform === "linux"
      ? "bubblewrap (bwrap) is not installed."
      : "This system has no sandbox that cerrojo can use.";
  return `The sandbox does not start here: ${stderr.trim().split("\n")[0]}.`;
});
