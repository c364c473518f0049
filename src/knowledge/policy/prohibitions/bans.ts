import { type Clause, clausesOf, SPAN, SPANS, SUCH_AS, spansIn } from "./clauses.ts";
import { NEVER_WORDS, translated } from "./languages.ts";
import { ADDRESSEE, ADVICE, askingAt, BY_A_PERSON, CONDITION } from "./wording.ts";
import { isAmong, mentions } from "./words.ts";

/** A clause that forbids something, however it is worded. */
export interface Ban {
  /** In English, as it would follow "Never". */
  readonly deed: string;
  /** "No `retry` field" may be a fact, so this wording counts only for what people are known to ban. */
  readonly mayBeFact?: boolean;
  /** It has no verb, and leans on the clause before it: "Use `a`, not `b`". */
  readonly isContrast?: boolean;
}

/** A clause, with what it does in its sentence. */
export interface Part extends Clause {
  readonly ban?: Ban;
  /** A few words before a colon or a dash. */
  readonly isLabel: boolean;
  /** The clause that it follows on. A remark in brackets does not count. */
  readonly previous?: Part;
}

const form = (source: string): RegExp => new RegExp(`^(?:${source})$`, "i");
const MUST_NOT = "(?:(?:must|should|may|shall|will) (?:not|never)|mustn't|shouldn't)(?: ever)?";
/** Said of some code, "cannot" forbids. Said to the agent, it reports a fault. */
const NEVER = `(?:${MUST_NOT}|can ?(?:not|never)|can't)`;
const MODAL = "must should may shall will can + never not n't";
const FORBIDDEN = "(?:strictly |absolutely )?(?:forbidden|prohibited|banned|disallowed|not (?:allowed|permitted))";
/** With other words before it, as in "build approval" or "write permission", a program gives it. */
const APPROVAL = `(?:(?:prior|written|manual|express|team|lead|review(?:er)?) |${BY_A_PERSON})*(?:approval|permission|confirmation|sign-off)`;
const APPROVED = "approval permission confirmation sign-off";
const WHEN_ASKED = String.raw`(?:when|if|after|once|on|upon|with) ${BY_A_PERSON}(?:ask(?:s|ed)?|request(?:s|ed)?|told|tells?|says?|instruct(?:s|ed)|approv(?:al|e[sd])|permission|confirm\w*)\b.*`;
const CODE_IN =
  "(?:(?:the |all |any )?(?:code|files?|modules?|classes|components|anything|everything) (?:in|under|inside) )?";

/** A deed that starts with a thing has left out "use". */
const withVerb = (words: string): string =>
  /^(?:[`-]|(?:npm|yarn|pnpm|bun|pip|bare|raw|direct|an?|any|the)\b)/i.test(words) ? `use ${words}` : words;
/** After "avoid" or "no", only a word in -ing is a verb. */
const fromNoun = (words: string): string =>
  /^(?!existing|string)(?:\w+ly )?[a-z-]+ing\b|^force[- ]push/i.test(words) ? words : `use ${words}`;
const unasked = (deed: string): string => `${deed} without asking`;

/**
 * The first form that fits a clause gives its deed. Each row starts with the words that the clause must mention, so
 * most forms are never compiled.
 */
const FORMS: readonly (readonly [string, RegExp, (...parts: string[]) => string])[] = [
  [
    "never not n't dont circumstance",
    form(
      `${ADDRESSEE}(?:${MUST_NOT}|(?:never|do not|don'?t)(?:,? ever,?)?|(?:are|is) not allowed to|under no circumstances?(?: (?:should|may) you)?) (.+)`,
    ),
    withVerb,
  ],
  ["forbid prohibit banned allowed permitted", form(`(?:it is )?${FORBIDDEN} (?:to )?(.+)`), withVerb],
  ["avoid refrain", form("(?:please )?(?:avoid|refrain from) (.+)"), fromNoun],
  [
    "leave treat + alone untouched read-only immutable",
    form(`(?:leave|treat) (.+) (?:alone|untouched|as (?:read-only|immutable))`),
    (paths) => `edit ${paths}`,
  ],
  ["hands stay + off out", form("(?:hands off|stay out of) (.+)"), (paths) => `edit ${paths}`],
  [
    "keep + out",
    form("keep (.+) out of (?:git|version control|commits|the repo(?:sitory)?)"),
    (things) => `commit ${things} to git`,
  ],
  [
    "remove + before",
    form("(?:always )?remove (?:all |any )?(.+) before (?:you )?(?:commit(?:ting)?|merging|pushing)"),
    (things) => `commit ${things}`,
  ],

  [
    "before + ask check confirm approval permission sign-off",
    form(
      `${ADDRESSEE}(?:must |always )*(?:ask|check with|confirm|(?:get|wait for) ${APPROVAL})(?: (?:with|from|me|us|the|an?|user|maintainers?|human|team|first|for ${APPROVAL}))* before (?:you )?(.+)`,
    ),
    (deed) => unasked(withVerb(deed)),
  ],
  [
    "only + ask request told tell say instruct approv permission confirm",
    form(`only (.+?) ${WHEN_ASKED}|(.+?) only ${WHEN_ASKED}`),
    (first, second) => unasked(first ?? second),
  ],
  [
    `changes edits + ${APPROVED}`,
    form(`(?:any |all )?(?:changes|edits) to (.+) (?:needs?|requires?) ${APPROVAL}`),
    (paths) => unasked(`edit ${paths}`),
  ],
  [`need require + ${APPROVED}`, form(`(.+) (?:needs?|requires?) ${APPROVAL}`), (deed) => unasked(fromNoun(deed))],

  [
    "commit + never not n't + contain include mention have",
    form(`(?:commit messages?|commits) ${NEVER} (?:contain|include|mention|have) (.+)`),
    (what) => `include ${what} in commit messages`,
  ],
  [
    `${MODAL} + be`,
    form(
      `${CODE_IN}(.+?)(?:(?<=\`) (?:is|are) [\\w -]{1,30},? and)? ${NEVER} be ((?:\\w+ly )?[\\w-]+(?:(?:,? or|,) [\\w-]+)*)( .+)?`,
    ),
    (things, verbs, rest = "") => `${verbs.replace(/(?<=ed)\b/g, "-")} ${things}${rest}`,
  ],
  [MODAL, form(`${CODE_IN}(.+?) ${NEVER} (.+)`), (place, deed) => `${deed} in ${place}`],
  [
    "import + never not + `",
    form(`${CODE_IN}(${SPAN}) (?:do(?:es)? not|never) imports? (.+)`),
    (place, what) => `import ${what} in ${place}`,
  ],
  [
    "nothing no + may should can + `",
    form(`(?:nothing|no code|no file) (?:in|under) (${SPAN}) (?:may|should|can) (.+)`),
    (place, deed) => `${deed} in ${place}`,
  ],
  [
    "only + may can should allowed + `",
    form(`only ${CODE_IN}(${SPANS}) (?:may|can|should|is allowed to) ((?:import|use|call|read|access) .+)`),
    (place, deed) => `${deed} outside ${place}`,
  ],
  [
    "forbid prohibit banned allowed permitted",
    form(`(?:(?:the )?use of )?(.+?) (?:(?:is|are) |(?<=\` ))${FORBIDDEN}( .+)?`),
    (things, rest = "") => fromNoun(things + rest),
  ],
  [
    "read-only limits",
    form(`${CODE_IN}(?:the )?(${SPANS})(?: folder| directory)? (?:is|are) (?:read-only|off[- ]limits)`),
    (paths) => `edit ${paths}`,
  ],

  [
    "commit + start begin + `",
    form(`(?:all |every )?commit (?:message|subject)s? (?:must |should )?(?:start|begin)s? with (${SPANS})`),
    (prefixes) =>
      `write a commit message with another start than ${spansIn(prefixes).join("/")}`.replaceAll("`/`", "|"),
  ],
  [
    "subject title summar + char",
    form(
      "(?:keep )?(?:the )?(?:commit (?:message )?(?:subject|title|summary)s?(?: lines?)?|subject lines?) (?:must be |must stay |should be )?(?:under|at most|within|to|below|no longer than|max(?:imum)?|≤|<=) ?(\\d{2,3}) char(?:acter)?s",
    ),
    (limit) => `write a commit subject of over ${limit} characters`,
  ],
];

const CHOOSING =
  /^(?:(?:always|only|we|must|please|this (?:project|repo(?:sitory)?)) )*(?:(run|call|edit|import(?= from| `[^`]+`$))s?|uses?|log (?:with|via|using|through)|usar?|utili[sz][ae]z?|verwende|(?:be)?nutze) /i;
/** After "Use `a` for dates", a "not `b`" is about dates alone. */
const PURPOSE =
  / (?:for(?! (?:package management|dependencies|everything|all commands|logging|diagnostics|output)$)|in|on|when|if|to|with|as|inside|where|by|via|through) /i;
const CONTRAST = form("(?:not|instead of|rather than) (.+)");
const NO = form("no (?!need\\b|longer\\b)(.+)");
const VERBLESS = form("(?:never|pas|não|nicht|nunca|jamais|nie(?:mals)?) ((?:`|npm|yarn|pnpm|bun|pip).*)");

/** Whether the clause says to use one thing, for every purpose. */
export const isChoice = (text: string): boolean => CHOOSING.test(text) && !PURPOSE.test(text.replace(CHOOSING, " "));

/** "Install packages with `uv add`": the clause names the one way to do an everyday job. */
export const namesCommand = (text: string): boolean =>
  /^(?:always )?\w+ (?:all |the )?(?:tests|packages|dependencies|deps|scripts|commands) (?:with|via|using|through) `[^`]+`$/i.test(
    text,
  );

/** All that a clause may say beside "Conventional Commits" when it asks for them in every commit. */
const BESIDE_CONVENTIONAL = `use uses using follow follows write please you we must should always be is are this project
  repo repository all every each the a existing small one-line git commit commits committing making message messages
  lowercase these subject subjects changes in as for when with and format style spec specification standard standards
  convention conventions prefixes scope scopes scoped type types optional only required enforced enforces mandatory
  english 1.0.0 usa usar sigue seguir segue en`;

function asksForConventional(text: string): boolean {
  const [opening = ""] = text.toLowerCase().split(SUCH_AS);
  const rest = opening.replace(/(?:conventional |(?<= )conventional-)commits?(?:-style)?/, "");
  if (rest === opening) return false;
  const words = rest
    .replace(/ and (?:pr titles|opening prs)|(?<=commit) titles?|(?<= with .*)`[^`]+`/g, "")
    .split(/[ ,]+/);
  return words.every((word) => word === "" || isAmong(word, BESIDE_CONVENTIONAL));
}

/** The verb that "not `b`" takes from the clause before it. */
function verbOfChoice(text: string): string | undefined {
  if (namesCommand(text)) return "use";
  const choice = CHOOSING.exec(text);
  return choice ? (choice[1] ?? "use") : undefined;
}

function banIn(clause: Clause, before: Clause | undefined): Ban | undefined {
  // "Fix lint errors; don't suppress them."
  const fixed = before && /^(?:always )?fix (?:the )?(.+)/i.exec(before.text)?.[1];
  const text = fixed
    ? clause.text.replace(/^(?:instead of|rather than)/, "avoid").replace(/\bthem$/, fixed)
    : clause.text;
  const other = before && (CONTRAST.exec(text) ?? VERBLESS.exec(text))?.[1];
  const verb = before && other && verbOfChoice(before.text);
  if (verb) return { deed: `${verb} ${other}`, isContrast: true };
  if (mentions(text, "conventional") && asksForConventional(text))
    return { deed: "write a commit message that is not a Conventional Commit" };
  const english = translated(text);
  if (english) return english;
  const things = NO.exec(text)?.[1];
  if (things && !/ (?:may|should|can) /.test(things))
    return { deed: fromNoun(things), mayBeFact: askingAt(things) === -1 };
  for (const [words, shape, deed] of FORMS) {
    const parts = mentions(text, words) && shape.exec(text);
    if (parts) return { deed: deed(...parts.slice(1)), isContrast: other !== undefined };
  }
  return undefined;
}

/** "Never: X" and "Never run: X" are one clause, although a colon ends any other. */
const COLON_AFTER_NEVER = new RegExp(
  `(^|: )(never|do not|don't|avoid|forbidden|banned|ask first|(?:绝对|絶対|절대 )?(?:${NEVER_WORDS.join("|")}))( (?:use|run|edit|modify|commit|touch|import|call))?( (?:without|unless|sin) [^:]+)? ?[:：] ?(?!(?:it|this|that|the user|we|always) )(.*)`,
  "i",
);
const withoutColon = (sentence: string): string =>
  sentence.replace(COLON_AFTER_NEVER, (_, start, never, verb = "", condition, rest) => {
    const isAsk = condition !== undefined || /^ask/i.test(never);
    return `${start}${never.replace(/^ask first/i, "Never")}${verb} ${rest}${isAsk ? "; without asking" : ""}`;
  });

/** The clauses of a sentence whose code is hidden, each with its ban. */
export function partsOf(sentence: string): Part[] {
  const clauses = clausesOf(/[:：]/.test(sentence) ? withoutColon(sentence) : sentence);
  const parts: Part[] = [];
  for (const [index, clause] of clauses.entries()) {
    const last = parts.at(-1);
    const followsRemark = last?.joint === "(" && clause.joint.startsWith(",") && !ADVICE.test(last.text);
    const previous = followsRemark ? last.previous : last;
    const leadsOn = /^[:：—–-]/.test(clauses[index + 1]?.joint ?? "");
    const isLabel = leadsOn && clause.text.split(" ").length <= 4 && !CONDITION.test(clause.text);
    parts.push({ text: clause.text, joint: clause.joint, isLabel, previous, ban: banIn(clause, previous) });
  }
  return parts;
}
