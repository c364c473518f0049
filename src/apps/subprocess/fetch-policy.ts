// Fetches an extended policy with the user's own git or npm, and so with their registries, proxies and sign-in.

import { spawnSync } from "node:child_process";
import process from "node:process";
import type { Fetched, Pinning } from "../../analysis/install/pin-parents.ts";
import { type Host, readText } from "../../host/host.ts";
import { environmentOutsideHook, forSystem } from "../../host/machine/environment.ts";
import { readdirSync } from "../../host/machine/fs.ts";
import { ancestors, join, ON_WINDOWS, resolve } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { type Source, sourceName } from "../../knowledge/policy/source.ts";
import { jsonIn } from "../../syntax/formats/record.ts";
import { temporaryFolder } from "./temporary-folder.ts";

const TIMEOUT_MS = 120_000;
/** On Windows `npm` is a script for cmd, which would read a version range as its own syntax. Node comes with npm's code. */
const NPM_ON_WINDOWS = [process.execPath, resolve(process.execPath, "../node_modules/npm/bin/npm-cli.js")];

/** `failure` replaces the program's own complaint. */
function output(cwd: string, [program = "", ...args]: readonly string[], failure?: string): string {
  const env = environmentOutsideHook();
  const options = { cwd, env, input: "", encoding: "utf8", timeout: TIMEOUT_MS, maxBuffer: 2 ** 24 } as const;
  const [file = program, ...first] = ON_WINDOWS && program === "npm" ? NPM_ON_WINDOWS : [];
  const { status, stdout, stderr, error } = spawnSync(...forSystem(file, [...first, ...args], options));
  if (status === 0) return stdout;
  const complaint = stderr
    ?.split("\n")
    .filter((line) => line.trim() && !/^(npm (warn|error code)|warning|hint)/i.test(line));
  throw new UserError(
    error ? `${program} did not finish (${error.message}).` : (failure ?? `${program} says: ${complaint[0]}`),
  );
}

const versionIn = (manifest = ""): string => String(Object(jsonIn(manifest)).version ?? "");

function fromGit({ url, ref = "HEAD", file }: Source & { kind: "git" }, folder: string, scratch: string): Fetched {
  const git = ["git", `--git-dir=${scratch}`];
  output(folder, ["git", "init", "--quiet", "--bare", "--template=", scratch]);
  output(folder, [...git, "fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref]);
  return {
    pinned: output(folder, [...git, "rev-parse", "FETCH_HEAD^{commit}"]).trim(),
    text: output(folder, [...git, "cat-file", "blob", `FETCH_HEAD:${file}`], `${ref} has no ${file}.`),
  };
}

/** Where the project depends on the package, its own lockfile chooses the version. */
function installed(host: Host, { name, range, file }: Source & { kind: "npm" }, folder: string): Fetched | undefined {
  const places = range ? [] : ancestors(folder).map((above) => join(above, "node_modules", name));
  const place = places.find((one) => host.stat(one));
  if (place === undefined) return undefined;
  const text = readText(host, join(place, file));
  if (text === undefined) throw new UserError(`the installed package has no ${file}.`);
  return { text, pinned: versionIn(readText(host, join(place, "package.json"))) };
}

function fromRegistry({ name, range, file }: Source & { kind: "npm" }, folder: string, scratch: string): Fetched {
  const options = ["--ignore-scripts", "--prefer-online", "--pack-destination", scratch];
  output(folder, ["npm", "pack", `${name}@${range ?? "latest"}`, ...options]);
  const [archive = ""] = readdirSync(scratch);
  const member = (path: string): string =>
    output(scratch, ["tar", "-xzOf", archive, `package/${path}`], `the package has no ${path}.`);
  return { text: member(file), pinned: versionIn(member("package.json")) };
}

/** One fetcher serves many projects, and asks for each source once. */
export function policyFetcher(host: Host): NonNullable<Pinning["fetch"]> {
  const known = new Map<string, Fetched>();
  return (source, folder) => {
    // A relative address, and a project's own choice of registry, mean something else in each folder.
    const isLocal = source.kind === "git" ? source.url.startsWith(".") : host.stat(join(folder, ".npmrc"));
    const key = `${isLocal ? folder : ""}\0${sourceName(source)}`;
    const ready = (source.kind === "npm" && installed(host, source, folder)) || known.get(key);
    if (ready) return ready;
    const { path: scratch, remove } = temporaryFolder();
    try {
      const fetched = source.kind === "git" ? fromGit(source, folder, scratch) : fromRegistry(source, folder, scratch);
      known.set(key, fetched);
      return fetched;
    } finally {
      remove();
    }
  };
}
