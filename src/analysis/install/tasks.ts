import { parseJustfile } from "../../effects/programs/justfile.lazy.ts";
import { gitConfig } from "../../host/git-facts.ts";
import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { parseJson } from "../../syntax/formats/json.ts";
import { makeTargets } from "../../syntax/formats/makefile.ts";
import { packageScripts } from "../../syntax/formats/package-scripts.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";

const MAX_OF_A_KIND = 100;
const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

/** The names that can be given to `make` or to `just` in `root`. */
export function runnerTasks(host: Host, root: string, runner: "make" | "just"): string[] {
  const text = (file: string): string => readText(host, join(root, file)) ?? "";
  if (runner === "make") return makeTargets(text("Makefile")).filter((name) => /^\w[\w-]*$/.test(name));
  return [...parseJustfile("justfile", text("justfile")).recipes.keys()];
}

/** The repository's own names for commands: package scripts, make targets, just recipes and git aliases. */
export function projectTasks(host: Host, root: string): string[] {
  const scripts = packageScripts(parseJson(readText(host, join(root, "package.json")) ?? "").value);
  const runner = Object.entries(LOCKFILES).find(([file]) => host.stat(join(root, file)))?.[1] ?? "npm";
  const repository = host.repository(root);
  const keys = repository ? [...gitConfig(repository).keys()] : [];
  const kinds: readonly (readonly [string, readonly string[]])[] = [
    [`${runner} run`, [...scripts.keys()]],
    ["make", runnerTasks(host, root, "make")],
    ["just", runnerTasks(host, root, "just")],
    ["git", keys.flatMap((key) => key.match(/^alias\.(.+)/)?.[1] ?? [])],
  ];
  return kinds.flatMap(([start, names]) => names.slice(0, MAX_OF_A_KIND).map((name) => `${start} ${quoteWord(name)}`));
}
