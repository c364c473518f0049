import { gitConfig } from "../../host/git-facts.ts";
import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { isRecord, parseJson } from "../../syntax/formats/json.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";

const MAX_OF_A_KIND = 100;
const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

/** The repository's own names for commands: package scripts, make targets and git aliases. */
export function projectTasks(host: Host, root: string): string[] {
  const text = (file: string): string => readText(host, join(root, file)) ?? "";
  const manifest = parseJson(text("package.json").replace(/^\uFEFF/, "")).value;
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? Object.keys(manifest.scripts) : [];
  const runner = Object.entries(LOCKFILES).find(([file]) => host.stat(join(root, file)))?.[1] ?? "npm";
  const targets = Array.from(text("Makefile").matchAll(/^(\w[\w-]*):(?!=)/gm), ([, name = ""]) => name);
  const repository = host.repository(root);
  const keys = repository ? [...gitConfig(repository).keys()] : [];
  const kinds: readonly (readonly [string, readonly string[]])[] = [
    [`${runner} run`, scripts],
    ["make", targets],
    ["git", keys.flatMap((key) => key.match(/^alias\.(.+)/)?.[1] ?? [])],
  ];
  return kinds.flatMap(([start, names]) => names.slice(0, MAX_OF_A_KIND).map((name) => `${start} ${quoteWord(name)}`));
}
