import { readText } from "../../../host/host.ts";
import { lazy, memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { literalOf } from "../../../knowledge/policy/path-set.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { projectTasks } from "../../install/tasks.ts";
import type { Stage } from "../stage.ts";

const MAX_SCRIPTS = 3;

export const taskCommands = ({ root, session }: Stage): string[] => projectTasks(session.host, root);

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
