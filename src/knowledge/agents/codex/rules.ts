import { lazy, memoize } from "../../../host/lazy.ts";
import { basename, join } from "../../../host/paths.ts";
import { lineFinder, type Place } from "../../../syntax/formats/place.ts";
import { NOT_UTF8 } from "../../../syntax/formats/wording.ts";
import type { Answer } from "../decision.ts";
import type { Session } from "../session.ts";
import { type ConfigFile, type ConfigFormat, readConfigsIn } from "../shared/config-file.ts";
import { textOf, textsOf } from "../shared/payload.ts";
import { codexSetup } from "./config.ts";

export interface PrefixRule {
  /** For each leading word, what it may be. */
  readonly pattern: readonly (readonly string[])[];
  readonly answer: Answer;
  readonly justification?: string;
  readonly line: number;
}

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const TOKEN = new RegExp(String.raw`#.*|${STRING}|\w+|\S`, "g");
const PARAMETERS = ["pattern", "decision", "match", "not_match", "justification"];
const ANSWERS = new Map<unknown, Answer>([
  ["allow", "allow"],
  ["prompt", "ask"],
  ["forbidden", "deny"],
]);
const MAX_NESTING = 8;

/** The file uses more Starlark than calls and named lists, or ends too soon. */
class Unread extends Error {}

function ruleFrom(given: ReadonlyMap<string, unknown>, line: number): PrefixRule | string {
  const [pattern, decision] = [given.get("pattern"), given.get("decision") ?? "allow"];
  const [answer, stray] = [ANSWERS.get(decision), [...given.keys()].find((name) => !PARAMETERS.includes(name))];
  if (stray !== undefined) return `\`${stray}\`, which prefix_rule does not take`;
  if (!Array.isArray(pattern) || pattern.length === 0) return "a pattern that is not a list of words";
  if (!answer) return `the decision "${decision}", which is not allow, prompt or forbidden`;
  return { pattern: pattern.map(textsOf), answer, justification: textOf(given.get("justification")), line };
}

/** Rules files are Starlark programs. Nearly all hold only calls with literal arguments, and that much is read. */
const parseRules: ConfigFormat["parse"] = (text) => {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("#"));
  const [lineAt, names, rules] = [lazy(() => lineFinder(text)), new Map<string, unknown>(), [] as PrefixRule[]];
  let next = 0;
  const peek = (ahead = 0): string | undefined => tokens[next + ahead]?.[0];
  const take = (token: string): boolean => peek() === token && ++next > 0;
  const items = (close: string, item: () => void): void => {
    while (!take(close)) {
      item();
      if (!take(",") && peek() !== close) throw new Unread();
    }
  };
  const value = (depth = 0): unknown => {
    const token = tokens[next++]?.[0] ?? "";
    if (/^["']./s.test(token)) return token.replace(/^("""|'''|["'])(.*)\1$/s, "$2").replace(/\\(["'\\])/g, "$1");
    if (names.has(token)) return names.get(token);
    if (token !== "[" || depth > MAX_NESTING) throw new Unread();
    const list: unknown[] = [];
    items("]", () => list.push(value(depth + 1)));
    return list;
  };
  const parsed = (rest: object, error?: ConfigFile["error"]) => ({ value: { rules, ...rest }, error, lineOf: () => 1 });

  if (text.startsWith("\uFEFF")) return parsed({}, { line: 1, cause: "a byte order mark" });
  if (text.includes("\uFFFD")) return parsed({}, { line: lineAt()(text.indexOf("\uFFFD")), cause: NOT_UTF8 });
  while (next < tokens.length) {
    const [name, line] = [peek() ?? "", lineAt()(tokens[next++]?.index ?? 0)];
    try {
      if (take("=")) {
        names.set(name, value());
        continue;
      }
      if (!take("(")) return parsed({ isPartial: true });
      const given = new Map<string, unknown>();
      items(")", () => {
        const keyword = peek(1) === "=" ? peek() : undefined;
        if (keyword) next += 2;
        given.set(keyword ?? PARAMETERS[given.size] ?? "", value());
      });
      const rule = name === "prefix_rule" ? ruleFrom(given, line) : undefined;
      if (typeof rule === "string") return parsed({}, { line, cause: rule });
      if (rule) rules.push(rule);
    } catch (error) {
      if (!(error instanceof Unread)) throw error;
      return next < tokens.length
        ? parsed({ isPartial: true })
        : parsed({}, { line, cause: "a bracket that is never closed" });
    }
  }
  return parsed({});
};

const RULES: ConfigFormat = { parse: parseRules, ifBroken: "drops every rule, those of its other rules files too" };

export const rulesFiles = memoize((session: Session): readonly ConfigFile[] =>
  codexSetup(session).layers.flatMap(([folder, scope]) =>
    readConfigsIn(session.host, join(folder, "rules"), ".rules", scope, RULES),
  ),
);

/** None for a file that does not parse. */
export const rulesIn = ({ value }: ConfigFile): readonly PrefixRule[] => (value.rules ?? []) as PrefixRule[];

/** The rules whose pattern is how `words` start. A program's folder does not count. */
export function rulesMatching(session: Session, words: readonly string[]): (PrefixRule & { at: Place })[] {
  const files = rulesFiles(session);
  const fits = (choices: readonly string[], index: number): boolean =>
    choices.includes(words[index] ?? "\0") ||
    (index === 0 && !!words[0]?.startsWith("/") && choices.includes(basename(words[0])));
  if (files.some(({ error }) => error)) return [];
  return files.flatMap((file) =>
    rulesIn(file)
      .filter(({ pattern }) => pattern.every(fits))
      .map((rule) => ({ ...rule, at: { file: file.path, line: rule.line } })),
  );
}
