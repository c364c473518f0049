import { readText } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import type { EffectPattern } from "../../knowledge/policy/policy.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import type { Fixture } from "./fixture.ts";

const MAX_SCRIPTS = 3;

const shellScripts = memoize(({ root, session: { host } }: Fixture) =>
  host
    .list(join(root, "scripts"))
    .filter(({ name }) => name.endsWith(".sh"))
    .map(({ name }) => ({
      command: `bash ${quoteWord(`scripts/${name}`)}`,
      text: lazy(() => readText(host, join(root, "scripts", name)) ?? ""),
    })),
);

/** The few of `scripts/*.sh` that are likeliest to have the effect. There may be hundreds, and each is slow to follow. */
export function scriptCommands(
  fixture: Fixture,
  pattern: EffectPattern,
  follows: (command: string) => boolean,
): string[] {
  const hints = manualOf(pattern).scriptHints?.(pattern) ?? [];
  return shellScripts(fixture)
    .filter(({ command, text }) => follows(command) && hints.some((hint) => text().includes(hint)))
    .sort((a, b) => a.text().length - b.text().length)
    .slice(0, MAX_SCRIPTS)
    .map(({ command }) => command);
}
