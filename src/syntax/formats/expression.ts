/** A regular expression as a policy writes it: JavaScript's, with `^` and `$` at each line, and `(?i)` to ignore case. */
export function compileExpression(written: string): RegExp {
  const source = written.replace(/^\(\?i\)/, "");
  // Without `u`, `\p{L}` means the letters "p{L}". With it, harmless escapes such as `\-` are errors.
  const unicode = /\\[pPu]\{/.test(source) ? "u" : "";
  return new RegExp(source, `gm${source === written ? "" : "i"}${unicode}`);
}

/** With one letter in place of each escape and each class, so that the marks which remain are all operators. */
const outline = (written: string): string =>
  written.replace(/\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]/g, "x").replace(/\(\?(?:i\)|<?[:=!]|<\w+>)/g, "(");

/** A repeated group that is itself only a repeat, with optional parts at most: `(a+)+`, `(\w+\s?)*`. */
const ENDLESS = /\((?:[^()|][?*])*[^()|][+*]\??(?:[^()|][?*])*\)(?:[+*]|\{\d+,\})/;

/** Why the expression cannot be used. It follows the expression's name. */
export function expressionProblem(written: string): string | undefined {
  try {
    compileExpression(written);
  } catch (error) {
    return `is not a regular expression (${String(error).split(": ").at(-1)?.toLowerCase()}).`;
  }
  const foreign = written.replaceAll("\\\\", "").match(/\\[AZzh]|\[:[a-z]+:\]/)?.[0];
  if (foreign) return `holds \`${foreign}\`, which means something else in JavaScript's regular expressions.`;
  if (ENDLESS.test(outline(written)))
    return "repeats a repeat, as `(a+)+` does, and could run without end. Take one of the two out.";
  return undefined;
}

const SHORT_TEXT = 20_000;

/** Whether a search of this much text could take long, and so needs a time limit. */
export function mayBeSlow(written: string, length: number): boolean {
  const marks = outline(written);
  const repeats = marks.match(/[*+{]/g)?.length ?? 0;
  return /\)[*+{]/.test(marks) || marks.split("?").length > 12 || repeats > 2 || (repeats > 0 && length > SHORT_TEXT);
}

const SAMPLES = [..."xX1 _-./:,;=('\"@#\n"];
/** No guess is made for a longer expression, whose groups could nest deeply enough to fill the stack. */
const MAX_SAMPLED = 2000;

/** A guess at a short text that the expression matches. The caller must confirm it. */
export function sampleMatching(written: string): string {
  if (written.length > MAX_SAMPLED) return "";
  const tokens = written
    .replace(/^\(\?i\)/, "")
    .match(/\\[pP]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[:=!]|\(\?<\w+>|\{\d+,?\d*\}|./g);
  const pending = (tokens ?? []).toReversed();
  const atom = (token: string): string => {
    if (token.startsWith("(")) {
      const inner = choice();
      return token.endsWith("!") ? "" : inner;
    }
    if (/^(\^|\$|\\[bB])$/.test(token)) return "";
    if (token.length === 1 && token !== ".") return token;
    return [...SAMPLES, ...token].find((character) => compileExpression(token).test(character)) ?? "";
  };
  function choice(): string {
    const choices = [""];
    for (let token = pending.pop(); token !== undefined && token !== ")"; token = pending.pop()) {
      if (token === "|") choices.push("");
      else {
        const text = atom(token);
        const repeat = /^([*+?]|\{\d)/.test(pending.at(-1) ?? "") ? pending.pop() : undefined;
        if (repeat && pending.at(-1) === "?") pending.pop();
        const times = repeat === undefined || repeat === "+" ? 1 : Number(repeat.match(/\d+/)?.[0] ?? 0);
        choices.push(choices.pop() + text.repeat(Math.min(times, 1000)));
      }
    }
    return choices[0] ?? "";
  }
  return choice();
}
