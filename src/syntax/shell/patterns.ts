type Matcher = (text: string) => boolean;

const CLASSES: Readonly<Record<string, string>> = {
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  digit: "0-9",
  lower: "a-z",
  punct: "!-/:-@\\[-`{-~",
  space: "\\s",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
};

const withClasses = (text: string): string => text.replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? "\\s\\S");

function compiled(source: string, flags = ""): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

export const escapeWildcards = (text: string): string => text.replace(/[\\*?[(]/g, "\\$&");
export const hasWildcard = (pattern: string): boolean => /[*?[]|[@!+]\(/.test(pattern.replace(/\\./g, ""));

function plainWildcard(pattern: string): Matcher {
  const pieces = pattern.match(/\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\][]){0,99}\]|./gs) ?? [];
  const tests = pieces.map((piece): ((character: string) => boolean) | undefined => {
    if (piece === "*") return undefined;
    if (piece === "?") return () => true;
    const set = piece.length > 2 ? compiled(withClasses(piece.replace(/^\[!/, "[^"))) : undefined;
    return set ? (character) => set.test(character) : (character) => character === piece.at(-1);
  });
  // Backtracking only to the latest star keeps the time at pattern × text.
  return (text) => {
    let [at, piece, star, resume] = [0, 0, -1, 0];
    while (at < text.length) {
      if (pieces[piece] === "*") [star, resume] = [piece++, at];
      else if (tests[piece]?.(text.charAt(at))) [at, piece] = [at + 1, piece + 1];
      else if (star === -1) return false;
      else [piece, at] = [star + 1, ++resume];
    }
    while (pieces[piece] === "*") piece++;
    return piece === pieces.length;
  };
}

/** A shell pattern, in which `*` also matches `/`. One group such as `!(a|b)` is understood. */
export function wildcard(pattern: string): Matcher {
  const group = pattern.length < 500 ? pattern.match(/^([^(]*)([@!+?*])\(([^()]*)\)(.*)$/s) : null;
  if (!group) return plainWildcard(pattern);
  const [, before, operator, inner = "", after] = group;
  const choices = [...inner.split("|"), ...(operator === "?" || operator === "*" ? [""] : [])];
  const matchers = choices.map((choice) => plainWildcard(`${before}${choice}${after}`));
  const any: Matcher = (text) => matchers.some((matches) => matches(text));
  const frame = plainWildcard(`${before}*${after}`);
  return operator === "!" ? (text) => frame(text) && !any(text) : any;
}

/** Matches what any of the shell patterns does. */
export function anyWildcard(patterns: readonly string[]): Matcher {
  const matchers = patterns.map(wildcard);
  return (text) => matchers.some((matches) => matches(text));
}

export type RegexDialect = "basic" | "extended" | "fixed";

/** A pattern of grep or sed. Undefined where it cannot be translated, or could take long to match. */
export function posixRegex(pattern: string, dialect: RegexDialect, flags = ""): RegExp | undefined {
  if (pattern.length > 1000) return undefined;
  if (dialect === "fixed") return compiled(pattern.replace(/[^\w\s]/g, "\\$&"), flags);
  const swapped = (piece: string): string =>
    /^\\[(){}|+?]$/.test(piece) ? piece.slice(1) : piece.length === 1 ? `\\${piece}` : piece;
  const extended = dialect === "basic" ? pattern.replace(/\\.|[(){}|+?]/g, swapped) : pattern;
  const source = withClasses(extended).replace(/\\[<>]/g, "\\b");
  const bare = source.replace(/\\./g, "x");
  const slow = /\)[*+{]/.test(bare) || bare.split("|").some((choice) => (choice.match(/[*+{]/g)?.length ?? 0) > 3);
  if (slow || /\\[AzZKpPQh]/.test(source)) return undefined;
  return source.startsWith("(?i)") ? compiled(source.slice(4), `${flags.replace("i", "")}i`) : compiled(source, flags);
}
