import { MASK } from "../secret-hint.ts";

/** The characters of a text from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** What a name says of its value: that it is a secret, that it may be one, nothing, or that it is none. */
export type NameSign = "secret" | "maybe" | "neutral" | "ordinary";

const SECRET_WORD =
  /(?:pass(?:word|wd|phrase|code)|(?:^|_|store|key|ssh|db)pass|_pwd?|secret|token|credentials?|(?:^|_)(?:creds|auth|authorization|cookie|pat|bearer|jwt)|(?:api|app|access|account|admin|auth|private|secret|encryption|signing|master|license|subscription|service|role)_?key)(?=_|$)/;
const ENDS_IN_SECRET_WORD = new RegExp(`${SECRET_WORD.source}(?:_(?:\\d+|base|value|prod|production|live|staging))?$`);
const MAYBE_WORD =
  /(?:^|_)(?:keys?|pwd?|sig|signature|session|sid|salt|dsn|webhook|secrets|tokens|passwords|clave|contrase\u00f1a|senha|passwort)(?=_|$)/;
const ORDINARY_ENDING =
  /(?:^|_)(?:file|path|dir|folder|home|root|sock|name|id|ids|uuid|type|env|var|helper|command|cmd|count|limit|length|ttl|timeout|mode|method|provider|header|prefix|user|username|email|host|hostname|port|region|model|version|sha\d*|hash|digest|checksum|commit|rev|revision|ref|branch|tag|image|level|lang|options|bucket|project|actor|repository)$|(?:^|_)(?:public|publishable|primary|foreign|sort|cache|partition|idempotency)_key$/;

/** Takes a variable, an option, a header or a key, in any of the usual spellings. */
export function signOfName(name: string): NameSign {
  const words = name
    .replace(/([a-z])([A-Z])|([A-Za-z])(\d+$)/g, "$1$3_$2$4")
    .replace(/[-.\s]+/g, "_")
    .toLowerCase();
  if (ORDINARY_ENDING.test(words)) return "ordinary";
  if (ENDS_IN_SECRET_WORD.test(words) || /[A-Z\d]_KEY$|^[Xx]-.*-[Kk]ey$/.test(name)) return "secret";
  return SECRET_WORD.test(words) || MAYBE_WORD.test(words) ? "maybe" : "neutral";
}

const REFERENCE =
  /^(?:(?:Bearer|Basic|token) )?(?:\$(?:[{(]|[A-Z_\d@*]+(?![a-z\d])|[a-z_:]+$|env:)|%\w+%|\{\{|\{[\w.:]*\}|<[\w -]+>?$|(?:process\.env|os\.environ|import\.meta|secrets|env|var)[.[]|env\(|op:\/\/)|^[a-z]+\/\$\{|^(?:[A-Z]+_)+(?:TOKEN|KEY|PASSWORD|SECRET)$/;
const PLACEHOLDER = /^(?:[*.x…_-]*|(?:[a-z]+-)?your[-_ ][a-z_ -]+|YOUR_[A-Z_]+|[a-zA-Z_-]{0,12}(?:\.{3}|x{3,}|[-_]))$/;
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|required|optional|string|str|boolean|number|read|write|include|inherit|same-origin|enabled|disabled|bearer|basic|token|oauth2?|secret|password|\d{1,5}|\d{4}-\d\d-\d\d[\dT:.Z]*|[v^~]?\d+(?:\.\d+)+(?:-[\w.]+)?)$/i;
const PATH =
  /^(?:~|\.\.?)\/|^\/(?:[a-z.][\w.@-]*(?:\/|$)|Users\/)|^[A-Z]:\\|^[\w./-]+\.(?:json|ya?ml|toml|pem|key|txt|md|env|sh|py|[cm]?[jt]sx?)(?::\d+)*$/;

/** A value that is no secret under any name: a reference to one, a placeholder, a keyword, a version or a path. */
export const isHarmless = (value: string): boolean =>
  value.startsWith(MASK.slice(0, -1)) || [REFERENCE, PLACEHOLDER, KEYWORD, PATH].some((kind) => kind.test(value));

const piecesOf = (run: string): string[] => run.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
const isNoWord = (piece: string): boolean => /^[a-z]{1,2}$|^[^aeiouy\d]+$|[^aeiouy\d]{5}/i.test(piece);

function isScrambled(run: string): boolean {
  const pieces = piecesOf(run);
  const odd = pieces.filter(isNoWord).length;
  const digits = run.replace(/\D/g, "").length;
  if (digits === 0) return odd >= 4 && run.length >= 16;
  return (odd >= 2 && pieces.length >= 4) || (run.length >= 16 && digits >= 4 && run.length - digits >= 3);
}

/** Base64 for addresses has dashes and underscores, which split it into runs that are too short to judge. */
function isScrambledAcrossDashes(word: string): boolean {
  const pieces = piecesOf(word);
  return /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(word) && pieces.filter(isNoWord).length >= Math.max(3, pieces.length * 0.4);
}

/** Whether a part of the value was made by a generator. Names made of words, such as `Base64Encoder`, are not. */
export const looksRandom = (value: string, shortestRun = 8): boolean =>
  (value.match(/[A-Za-z\d]+/g) ?? []).some((run) => run.length >= shortestRun && isScrambled(run)) ||
  (value.match(/[\w-]{16,}/g) ?? []).some(isScrambledAcrossDashes);

/** A lower bar, for a value that stands where credentials often do. */
export const mayBeRandom = (value: string, shortestRun = 8): boolean =>
  looksRandom(value, shortestRun) ||
  (value.match(/[A-Za-z\d]+/g) ?? []).some(
    (run) => run.length >= shortestRun + 2 && /[a-z]/.test(run) && /.[A-Z]/.test(run) && /\d/.test(run),
  );

/** Whether one word is spelled as people spell passwords, and not as they spell prose or code. */
export const looksLikePassword = (value: string): boolean =>
  looksRandom(value) ||
  (value.length >= 6 && /^(?!\d+-?[a-z]+$|[a-z]+-\d+$)(?=.*[A-Za-z]).*(?:\d|[!@#$%^&*+]\w)|^\d+$/.test(value));

/** A commit, a checksum or a UUID. These look random, and are secret only where a name says so. */
export const isIdentifier = (value: string): boolean =>
  /^(?:sha\d+[-:].*|[\da-f]{7,12}|[\da-f]{40}|[\da-f]{64}|[\da-f]{8}-[\da-f-]{27})$/i.test(value);
