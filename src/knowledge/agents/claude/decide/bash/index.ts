import { quoted } from "../../../shared/commands.ts";
import { alwaysAsks, notAllowed, type Ruling } from "../../../shared/decision.ts";
import { says } from "../../messages.ts";
import { commandMatches } from "../../permissions/wildcard.ts";
import { isOlderClient } from "../../versions.ts";
import { shellReadOutside } from "../outside.ts";
import { byRule, patternRules, type Setup } from "../ruling.ts";
import { partAllowance } from "./allowance.ts";
import { type Line, readLine } from "./line.ts";
import { pathRulings } from "./paths.ts";
import { criticalRemoval } from "./removal.ts";
import { afterXargs, spellingsToStop, textOf } from "./wrappers.ts";

function stoppingRulings(setup: Setup, line: Line): Ruling[] {
  const rules = [...patternRules(setup, "deny", "Bash"), ...patternRules(setup, "ask", "Bash")];
  if (rules.length === 0) return [];
  const ofParts = line.parts.flatMap((part) => {
    const spellings = spellingsToStop(part, isOlderClient(setup.session));
    // `xargs` adds arguments, so only a pattern that ends in a star matches the command behind it.
    const throughXargs = spellings.flatMap(afterXargs);
    // Exact rules are tried first, so an exact ask rule wins over a deny rule with a star.
    const spelledOut = rules.find(({ pattern }) => !line.opaque && spellings.includes(pattern.replace(/:\*$/, "")));
    const rule =
      spelledOut ??
      rules.find(({ pattern }) =>
        (pattern.endsWith("*") ? throughXargs : spellings).some((text) => commandMatches(pattern, text)),
      );
    return rule ? byRule(rule, quoted(textOf(part))) : [];
  });
  const texts = [line.text.trim(), ...(line.isPipeline ? [line.parts.map(textOf).join(" | ")] : [])];
  const whole = rules.find(
    ({ pattern }) => /[|&;]/.test(pattern) && texts.some((text) => commandMatches(pattern, text)),
  );
  return whole ? [byRule(whole, says.wholeLine), ...ofParts] : ofParts;
}

function allowances(setup: Setup, line: Line): Ruling[] {
  const exact = patternRules(setup, "allow", "Bash").find(({ pattern }) => pattern === line.text.trim());
  if (exact) return [byRule(exact, says.wholeLine)];
  if (line.opaque) return [notAllowed(says.opaqueLine(line.opaque))];
  if (line.unsafe) return [notAllowed(says.unsafeLine(line.unsafe))];
  // A test in `[[ ]]` has no simple command. Nor has a lone comment, which does run.
  if (line.notPlain && line.parts.length === 0 && line.text.includes("[["))
    return [notAllowed(says.lineNotAllowed(line.notPlain))];
  return line.parts.map((part) => partAllowance(setup, part, line));
}

export function bashRulings(setup: Setup, command: string): Ruling[] {
  const line = readLine(command, setup.session);
  const firm = [
    ...stoppingRulings(setup, line),
    ...line.parts.flatMap((part) => criticalRemoval(setup, part) ?? []),
    ...(line.opaque ? [] : pathRulings(setup, line)),
    ...[shellReadOutside(setup, line) ?? []].flat(),
  ];
  if (firm.some(({ answer, cause }) => answer !== "allow" && cause.kind === "rule")) return firm;
  const all = [...firm, ...allowances(setup, line)];
  if (!line.inBackground || all.some(({ answer }) => answer !== "allow")) return all;
  return [...all, alwaysAsks(says.background)];
}
