import {
  isHarmless,
  isIdentifier,
  looksLikePassword,
  looksRandom,
  mayBeRandom,
  type Span,
  signOfName,
} from "./signs.ts";

export interface Value extends Span {
  /** As much of it as it takes to judge it. */
  readonly text: string;
  readonly isQuoted: boolean;
}

const MAX_JUDGED = 200;
/** The quotes may be escaped, as in a command inside JSON. */
const QUOTED = /\\"([^"\n]{0,4000}?)\\"|"((?:\\.|[^"\\\n]){0,4000})"|'([^'\n]{0,4000})'|`([^`\s]{0,4000})`/y;
const SHELL_WORD = /(?:\\?["'])?((?:[^\s"'`\\;&|<>\p{Cc}]|\\[^\s"'nu]){1,4000})/uy;
const PROSE_WORD = /(?:\\?["'])?([^\s"'`\\<\p{Cc}]{1,4000})/uy;
/** What ends the sentence, the list or the permission rule around a value. */
const CLOSING = /(?::\*)?[)\]},.;:*]{0,6}$/;

/** The value that starts at `at`, without its quotes. */
export function valueAt(text: string, at: number, word = SHELL_WORD): Value | undefined {
  QUOTED.lastIndex = word.lastIndex = at;
  const quoted = QUOTED.exec(text);
  const inner = quoted?.slice(1).find((group) => group !== undefined);
  // The quote that closes a prompt, as in `ask("Password: ") + "!"`, opens no value.
  if (inner !== undefined && /^[ ),;]/.test(inner)) return undefined;
  // A mask must never hide a command from the person who approves or reviews it.
  if (inner !== undefined && text[at] !== "'" && /\$\(|`/.test(inner)) return undefined;
  const match = quoted ?? word.exec(text);
  if (!match) return undefined;
  const value = inner ?? (match[1] ?? "").replace(CLOSING, "");
  const start = at + (match[0].match(/^\\?["'`]/)?.[0].length ?? 0);
  const head = value.slice(0, MAX_JUDGED);
  return isHarmless(head) ? undefined : { start, end: start + value.length, text: head, isQuoted: quoted !== null };
}

/** A name and what leads to its value. Quotes and Markdown's emphasis may stand around the name. */
const NAMED =
  /(?<![\w.ñ-])([\w.ñ-]{2,80})(?=((?:\\?["'`]|\*\*){0,2}\]?(?:[ \t]{0,20}(?::=|=>|\?=|:-|=(?!=)|:(?!:|\/\/)|\|(?!\|))(?:\*\*)?[ \t]{0,20}|>|[ \t]{1,20}(?:is:? |to )?)))/g;
const SCHEME = /(?:Bearer|Basic|Token|Bot|ApiKey|Key) +/iy;
/** A call, a member or a variable's name, as in `token = response.token`. */
const CODE =
  /^[a-z_$][\w$]*(?:\??\.[A-Za-z_$]+\d*)+!?$|^[\w.$]+[([]|^[[{(]|^[a-z]+(?:[A-Z][a-z]+)*(?:Token|Password|Key|Secret)$|^[A-Z]+(?:_[A-Z]+)+$/;

/** How firmly the text ties a value to its name. */
type Tie = "assigned" | "labelled" | "adjacent";

function tieOf(name: string, sign: string): Tie {
  if (sign.endsWith("=") || (name.startsWith("-") && /^\s+$/.test(sign) && name.length > 6)) return "assigned";
  return /[:=]\S*\s|["']:|:-/.test(sign) ? "labelled" : "adjacent";
}

function isSecretValue(name: string, tie: Tie, { text, isQuoted }: Value, endsLine: boolean): boolean {
  const sign = signOfName(name);
  if (sign === "ordinary" || text.includes("://") || (/^[-(]/.test(text) && !looksRandom(text))) return false;
  if (!isQuoted && tie !== "assigned" && CODE.test(text)) return false;
  const isRandom = !/\s/.test(text) && (sign === "neutral" ? looksRandom : mayBeRandom)(text);
  if (sign === "neutral") return tie !== "adjacent" && isRandom && !isIdentifier(text) && !text.includes("/");
  if (sign === "maybe") return isRandom && (tie !== "adjacent" || looksRandom(text, 16));
  const isPassword = /pass\w|_pass$/i.test(name);
  if (tie === "adjacent") return isRandom || (isPassword && !/\s/.test(text) && looksLikePassword(text));
  if (isQuoted) return isPassword || text.split(" ").length < 3;
  if (tie === "assigned") return !/^[\w.$]+\(/.test(text);
  return looksLikePassword(text) || (endsLine && text.length >= (isPassword ? 4 : 8));
}

/** A cheap first look, since every word of a text is a candidate. Names in capitals are variables. */
const MAY_BE_NAME = /pass|pw|secret|token|cred|auth|cookie|pat$|bearer|jwt|key|sig|session|sid|salt|dsn|clave|se[nñ]/i;

/** Values that follow a telling name: in a command, a header, an address, a settings file, code or prose. */
export function* namedValues(text: string): Generator<Span> {
  let covered = 0;
  for (const { 1: name = "", 2: sign = "", index } of text.matchAll(NAMED)) {
    if (index + name.length + sign.length < covered) continue;
    if (!MAY_BE_NAME.test(name) && !/^[A-Z][A-Z\d_]+$/.test(name)) continue;
    const at = index + name.length + sign.length;
    SCHEME.lastIndex = at;
    const scheme = /auth/i.test(name) ? SCHEME.exec(text)?.[0] : undefined;
    const tie = scheme && /[:=]/.test(sign) ? "assigned" : tieOf(name, sign);
    const value = valueAt(text, at + (scheme?.length ?? 0), tie === "labelled" ? PROSE_WORD : SHELL_WORD);
    if (!value) continue;
    const endsLine = /^(?:\\?["']|[ \t]*(?:\r?\n|$))/.test(text.slice(value.end, value.end + 20));
    if (!isSecretValue(name, tie, value, endsLine)) continue;
    covered = value.end;
    SCHEME.lastIndex = 0;
    yield { start: value.start + (SCHEME.exec(value.text)?.[0].length ?? 0), end: value.end };
  }
}
