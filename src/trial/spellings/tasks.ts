import { isRecord, parseJson } from "../../formats/json.ts";
import { gitConfig } from "../../host/git-facts.ts";
import { readText } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { literalOf } from "../../policy/path-set.ts";
import type { EffectPattern } from "../../policy/policy.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Stage } from "../stage.ts";

const MAX_OF_A_KIND = 100;
const MAX_SCRIPTS = 3;
const LOCKFILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun" };

/** The repository's own names for commands: package scripts, make targets and git aliases. */
export function taskCommands({ root, session: { host } }: Stage): string[] {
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

const shellScripts = memoize(({ root, session: { host } }: Stage) =>
  host
    .list(join(root, "scripts"))
    .filter(({ name }) => name.endsWith(".sh"))
    .map(({ name }) => ({
      command: `bash ${quoteWord(`scripts/${name}`)}`,
      text: lazy(() => readText(host, join(root, "scripts", name)) ?? ""),
    })),
);

/** A script that has the effect holds one of these, unless it leaves the work to another. */
function signsOf(pattern: EffectPattern): readonly string[] {
  switch (pattern.effect) {
    case "run":
      return pattern.commands?.map(literalOf) ?? ["| sh", "| bash"];
    case "push":
      return ["git push"];
    case "commit":
      return ["git commit"];
    case "discard-work":
      return ["--hard", "git clean", "git restore", "git checkout"];
    case "skip-hooks":
      return ["--no-verify", "hooksPath"];
    case "fetch":
      return pattern.hosts?.map(literalOf) ?? ["://"];
    case "tool":
      return [];
    default:
      return pattern.paths?.map(literalOf) ?? ["rm "];
  }
}

/** The few of `scripts/*.sh` that are likeliest to have the effect. There may be hundreds, and each is slow to follow. */
export function scriptCommands(stage: Stage, pattern: EffectPattern, follows: (command: string) => boolean): string[] {
  const signs = signsOf(pattern);
  return shellScripts(stage)
    .filter(({ command, text }) => follows(command) && signs.some((sign) => text().includes(sign)))
    .sort((a, b) => a.text().length - b.text().length)
    .slice(0, MAX_SCRIPTS)
    .map(({ command }) => command);
}
