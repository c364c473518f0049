import { basename } from "../../../host/paths.ts";
import { commandIntent, type Intent, rulesFromIntents } from "../../policy/intents.ts";
import type { Rule } from "../../policy/policy.ts";
import type { Session } from "../session.ts";
import { type PrefixRule, rulesFiles, rulesIn } from "./rules.ts";

/** Each list of choices multiplies them. */
const MOST_COMMANDS = 16;

const commandsOf = ({ pattern }: PrefixRule): string[] =>
  pattern.reduce<string[]>(
    (starts, choices) =>
      starts.flatMap((start) => choices.map((word) => `${start} ${word}`.trim())).slice(0, MOST_COMMANDS),
    [""],
  );

function intentsOf(rule: PrefixRule, file: string): Intent[] {
  return (rule.answer === "deny" ? commandsOf(rule) : []).flatMap((command) => {
    const pattern = commandIntent(command);
    return pattern ? { pattern, written: `\`${command}\``, at: { file, line: rule.line } } : [];
  });
}

/** What the team's own `forbidden` prefix rules are there for. */
export const intendedRules = (session: Session): Rule[] =>
  rulesFromIntents(
    rulesFiles(session)
      .filter(({ path }) => !basename(path).startsWith("cerrojo-"))
      .flatMap((file) => rulesIn(file).flatMap((rule) => intentsOf(rule, file.path))),
  );
