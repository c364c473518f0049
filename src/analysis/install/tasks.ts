import { parseJustfile } from "../../effects/programs/justfile.lazy.ts";
import { gitConfig } from "../../host/git-facts.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { parseJson, valueAt } from "../../syntax/formats/json.ts";
import { makeTargets } from "../../syntax/formats/makefile.ts";
import { packageScripts } from "../../syntax/formats/package-scripts.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";

const MAX_OF_A_KIND = 100;
export const TASK_FILES = ["package.json", "Makefile", "justfile"];
const NODE_MANAGERS = [
  { name: "pnpm", locks: ["pnpm-lock.yaml"], clean: "corepack enable && pnpm install --frozen-lockfile" },
  { name: "yarn", locks: ["yarn.lock"], clean: "corepack enable && yarn install --frozen-lockfile" },
  { name: "bun", locks: ["bun.lock", "bun.lockb"], clean: "npm install --global bun && bun install --frozen-lockfile" },
  { name: "npm", locks: ["package-lock.json"], clean: "npm ci" },
];

/** The package manager that `manifest`, the parsed package.json, names. Otherwise the one whose lockfile is in `root`. */
export const nodeManager = (host: Host, root: string, manifest: unknown) =>
  NODE_MANAGERS.find(({ name }) => String(valueAt(manifest, ["packageManager"])).startsWith(`${name}@`)) ??
  NODE_MANAGERS.find(({ locks }) => locks.some((lock) => isFile(host, join(root, lock))));

/** The names that can be given to `make` or to `just` in `root`. */
export function runnerTasks(host: Host, root: string, runner: "make" | "just"): string[] {
  const text = (file: string): string => readText(host, join(root, file)) ?? "";
  if (runner === "make") return makeTargets(text("Makefile")).filter((name) => /^\w[\w-]*$/.test(name));
  return [...parseJustfile("justfile", text("justfile")).recipes.keys()];
}

/** The repository's own names for commands: package scripts, make targets, just recipes and git aliases. */
export function projectTasks(host: Host, root: string): string[] {
  const manifest = parseJson(readText(host, join(root, "package.json")) ?? "").value;
  const repository = host.repository(root);
  const keys = repository ? [...gitConfig(repository).keys()] : [];
  const kinds: readonly (readonly [string, readonly string[]])[] = [
    [`${nodeManager(host, root, manifest)?.name ?? "npm"} run`, [...packageScripts(manifest).keys()]],
    ["make", runnerTasks(host, root, "make")],
    ["just", runnerTasks(host, root, "just")],
    ["git", keys.flatMap((key) => key.match(/^alias\.(.+)/)?.[1] ?? [])],
  ];
  return kinds.flatMap(([start, names]) => names.slice(0, MAX_OF_A_KIND).map((name) => `${start} ${quoteWord(name)}`));
}
