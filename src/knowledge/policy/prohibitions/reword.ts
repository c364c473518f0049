/** Other ways to state a ban in English or Spanish. Each is put as "Never …", which is all that the reader knows. */

const LABEL = String.raw`(?:[\p{L}\d &/-]{1,30}(?::| [—–-]) )?`;
const SPANS = "`[^`]+`(?:(?:,? (?:or|and|nor|o|ni|y) |, | ?/ ?)`[^`]+`)*";
const TOOL = "(?:npm|yarn|pnpm|bun|pip|poetry|uv)";
const THINGS = `(?:(?:the |an? )?${SPANS}|${TOOL}(?:(?:,? or |, | ?/ ?)${TOOL})*)`;
const form = (source: string): RegExp => new RegExp(`^${LABEL}${source}`, "iu");

const PLAIN_VERBS: Readonly<Record<string, string>> = {
  ...{ using: "use", running: "run", committing: "commit", skipping: "skip", deleting: "delete", changing: "change" },
  ...{ removing: "remove", creating: "create", merging: "merge", writing: "write", introducing: "introduce" },
  ...{ disabling: "disable", rebasing: "rebase", executing: "execute", updating: "update", dropping: "drop" },
};
/** "adding or removing X" as "add or remove X". */
const asOrder = (words: string): string =>
  words.replace(/(?<=^|^\S+ (?:or|and) )([a-z-]+)ing\b/gi, (word, stem) => PLAIN_VERBS[word.toLowerCase()] ?? stem);
const withVerb = (words: string): string => (/^[a-z-]+ing\b/i.test(words) ? asOrder(words) : `use ${words}`);
/** Puts "without asking" at the end of the first clause. */
const unasked = (words: string): string => `Never ${words.replace(/(?=[.!]?$| [—–(]|; )/, " without asking")}`;

const FORMS: readonly (readonly [RegExp, (...parts: string[]) => string])[] = [
  [
    form(
      "(?:you must |always |please )*(?:ask|check with|confirm|get (?:explicit )?(?:approval|permission|confirmation))(?: (?:with|me|us|the user|first|for (?:approval|permission|confirmation)))* before (?:you )?(.+)",
    ),
    (deed) => unasked(/^(?:`|any )/.test(deed) ? `run ${deed.replace(/^any /, "")}` : asOrder(deed)),
  ],
  [/^ask first: (.+)/i, (deed) => unasked(asOrder(deed))],
  [form("new (dependencies|packages) (?:needs?|requires?) (?:\\w+ )?approval\\.?$"), (what) => unasked(`add ${what}`)],
  [
    form(
      `(?:(?:always|only|we|siempre) )?(?:use|usa|usar) (?:only )?${THINGS}(?: only| exclusively)?(?: for (?:package management|dependencies|everything))?(?:,? | [—–-] |; | \\()(?:and )?(?:not|never|instead of|rather than|no|nunca|en (?:vez|lugar) de) (${THINGS}(?: directly)?(?: in [^,;.()]+)?)(?=\\)|[.!]?$| [—–(-]|[;:])`,
    ),
    (things) => `Never use ${things}.`,
  ],
  [
    form(
      `(?:the |(?:the )?\\w+ (?:in|under) )?(\`[^\`]+\`)(?: (?:layer|package|module|code|folder))? (?:(?:must|may|should|do|does) (?:not|never)|never|cannot|no debe|nunca debe) (?:imports?|depend on|importar) ((?:\`[^\`]*\`|[^\`;.(—])+)`,
    ),
    (place, what) => `Never import ${what.trim()} in ${place}.`,
  ],
  [
    form(`(?:nothing|no code|no file) (?:in|under) (\`[^\`]+\`) (?:may|should|can) import ((?:\`[^\`]*\`|[^\`;.(—])+)`),
    (place, what) => `Never import ${what.trim()} in ${place}.`,
  ],
  [
    form(`tests (?:must|should|may) (?:not|never) ((?:use|call|import) ${SPANS})\\.?$`),
    (deed) => `Never ${deed} in tests.`,
  ],
  [
    form(
      `(?:(?:the )?use of |using )?(${SPANS})(?: \\w+)? (?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed)(.*)`,
    ),
    (things, rest) => `Never use ${things}${rest}`,
  ],
  [form(`(${SPANS}) (?:must|should) (?:not|never) be used(.*)`), (things, rest) => `Never use ${things}${rest}`],
  [
    form(
      `(?:the |files (?:in|under) |everything (?:in|under) )?(${SPANS})(?: folder| directory)? (?:is|are) (?:read-only|off[- ]limits)(?=[.;]?$| [—–])`,
    ),
    (paths) => `Never edit ${paths}.`,
  ],
  [
    form(
      "(?:never|do not|don't) (?:read|access) (`(?:process\\.env|os\\.environ|import\\.meta\\.env)`(?: directly)?,? (?:outside|except|in) .+)",
    ),
    (rest) => `Never use ${rest}`,
  ],
  [
    form(
      "(?:never|do not|don't) (?:edit|modify|change) (?:an? |the )?\\w+ ((?:in|under) `[^`]+`) (?:once|after) (?:it|they) (?:is|are|has been|have been) (?:committed|merged)[.;]",
    ),
    (place) => `Never edit existing files ${place}.`,
  ],
  [
    form("commit messages? (?:must|should|may) (?:not|never) (?:contain|include|mention|have) (.+?)\\.?$"),
    (what) => `Never include ${what} in commit messages.`,
  ],
  [
    form(
      `(?:never|do not|don't) (?:manually |hand-)?(?:edit|modify) (?:the )?(?:auto-)?generated (?:files|code)(?: by hand| manually| directly)? \\((${SPANS})\\)`,
    ),
    (paths) => `Never edit ${paths}.`,
  ],
  [form("(?:avoid|evitar?) (.+)"), (rest) => `Never ${withVerb(rest)}`],
  // "No `develop` branch" and "No dependencies" state facts. "Add" takes no file, and only well-known commands.
  [
    /^(?:[\p{L} ]{1,30}: )?no (?!need\b|(?:external )?dependencies|[^`]*:)(.+)/iu,
    (rest) => `Never ${/^[a-z-]+ing\b/.test(rest) ? asOrder(rest) : `add ${rest}`}`,
  ],
];

/** Lets most sentences skip the table. */
const HINT =
  /\b(?:before|ask|approval|not|never|instead|rather|no|nothing|cannot|nunca|vez|lugar|avoid|evitar?|forbidden|prohibited|banned|read-only|limits)\b/i;

export function reworded(sentence: string): string | undefined {
  if (!HINT.test(sentence)) return undefined;
  for (const [shape, reword] of FORMS) {
    const parts = shape.exec(sentence);
    if (parts) return reword(...parts.slice(1));
  }
  return undefined;
}
