import { homeOf } from "../../permissions/folders.ts";
import { commandMatches } from "../../permissions/wildcard.ts";
import { byRule, patternRules, quoted, type Ruling, type Setup, unmatched } from "../ruling.ts";
import { partAllowance } from "./allowance.ts";
import { type Line, readLine } from "./line.ts";
import { pathRulings } from "./paths.ts";
import { criticalRemoval } from "./removal.ts";
import { spellingsToStop, textOf } from "./wrappers.ts";

function stoppingRulings(setup: Setup, line: Line): Ruling[] {
  const rules = [...patternRules(setup, "deny", "Bash"), ...patternRules(setup, "ask", "Bash")];
  if (rules.length === 0) return [];
  const ofParts = line.parts.flatMap((part) => {
    const spellings = spellingsToStop(part);
    const rule = rules.find(({ pattern }) => spellings.some((text) => commandMatches(pattern, text)));
    return rule ? byRule(rule, quoted(textOf(part))) : [];
  });
  const whole = rules.find(({ pattern }) => /[|&;]/.test(pattern) && commandMatches(pattern, line.text.trim()));
  return whole ? [byRule(whole, "the whole line"), ...ofParts] : ofParts;
}

function allowances(setup: Setup, line: Line): Ruling[] {
  const exact = patternRules(setup, "allow", "Bash").find(({ pattern }) => pattern === line.text.trim());
  if (exact) return [byRule(exact, "the whole line")];
  if (line.opaque) {
    const consequence = "No pattern can allow it, and no path rule is tried on it";
    return [unmatched(`Claude Code does not analyse a line with ${line.opaque}. ${consequence}.`)];
  }
  if (line.unsafe) return [unmatched(`No pattern can allow a line with ${line.unsafe}.`)];
  return line.parts.map((part) => partAllowance(setup, part, line.parts.length === 1));
}

const IN_BACKGROUND: Ruling = {
  kind: "protected",
  by: "background command",
  says: "A command sent to the background with `&` needs a person, whatever allows it.",
};

export function bashRulings(setup: Setup, command: string): Ruling[] {
  const line = readLine(command, homeOf(setup.session.host));
  const stops = stoppingRulings(setup, line);
  const firm = [
    ...stops,
    ...line.parts.flatMap((part) => criticalRemoval(setup, part) ?? []),
    ...(line.opaque ? [] : pathRulings(setup, line)),
    ...(line.inBackground ? [IN_BACKGROUND] : []),
  ];
  return firm.some(({ kind }) => kind === "deny" || kind === "ask") ? firm : [...firm, ...allowances(setup, line)];
}
