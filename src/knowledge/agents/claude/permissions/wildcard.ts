import { fitsWildcard } from "../../../policy/wildcard.ts";

const oneSpace = (text: string): string => text.replace(/[ \t]+/g, " ");
/** Placeholder for a literal `*`. */
const STAR = "\0";

/** Whether a `Bash(…)` pattern matches the text of one simple command. */
export function commandMatches(pattern: string, command: string): boolean {
  const text = oneSpace(command);
  if (pattern.endsWith(":*")) {
    const prefix = oneSpace(pattern.slice(0, -2));
    return text === prefix || text.startsWith(`${prefix} `);
  }
  const [wild, plain] = [oneSpace(pattern.trim()).replaceAll("\\*", STAR), text.replaceAll("*", STAR)];
  // With no other star, a final ` *` is optional.
  return fitsWildcard(wild, plain) || wild === `${plain} *`;
}
