import { literalOf } from "./path-set.ts";
import type { EffectPattern } from "./policy.ts";

/** Whether `word` stands in `text` on its own: `.env` does not in `process.env` or `.envrc`. */
function hasWord(text: string, word: string): boolean {
  if (word.length < 2) return false;
  for (let at = text.indexOf(word); at !== -1; at = text.indexOf(word, at + 1)) {
    const isOpenEnded = /\W$/.test(word);
    if (!/\w/.test(text[at - 1] ?? "") && (isOpenEnded || !/\w/.test(text[at + word.length] ?? ""))) return true;
  }
  return false;
}

/** `loosely` also takes the last name alone, without its dots: `grep env` may well find `.env`. */
export function namesPath(text: string, pattern: string, { loosely = false } = {}): boolean {
  const literal = literalOf(pattern);
  if (/^\*\.\w+$/.test(pattern)) return text.includes(literal);
  if (hasWord(text, literal)) return true;
  const name = (literal.split("/").at(-1) ?? "").replace(/^\.|\.$/g, "");
  return loosely && hasWord(text.replace(/process\.env|(^|[\s(/])env\s+(?=[-\w])/g, " "), name);
}

/** Whether text that could not be parsed names something that the pattern guards. */
export function mentions(pattern: EffectPattern, text: string): boolean {
  const has = (word: string): boolean => hasWord(text, word);
  const hasName = (name: string): boolean => has(literalOf(name).replace(/^\./, ""));
  switch (pattern.effect) {
    case "run":
      if (pattern.downloaded) return has("curl") || has("wget");
      return pattern.commands?.some((command) => command.split(/\s+/).every(hasName)) ?? true;
    case "push":
      if (!has("git") || !has("push")) return false;
      return pattern.force ? /\s(-[a-z]*f|--force|--mirror|["']?\+)/.test(text) : true;
    case "commit":
      return has("git") && has("commit") && (pattern.paths?.some((path) => namesPath(text, path)) ?? true);
    case "discard-work":
      return has("git") && ["--hard", "clean", "checkout", "restore", "drop", "clear"].some(has);
    case "skip-hooks":
      return /--no-verify|hookspath|HUSKY=0|LEFTHOOK=0/i.test(text);
    case "fetch":
      return pattern.hosts?.some(hasName) ?? text.includes("://");
    case "tool":
      return false;
    default:
      if (pattern.paths) return pattern.paths.some((path) => namesPath(text, path));
      return pattern.effect === "read" || (has("rm") && /\s["']?(~|\$HOME|\$\{HOME|\/(?!tmp|dev)|\.\.)/.test(text));
  }
}
