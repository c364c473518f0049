const MARKED = /:\/\/\S{0,400}@|_authToken|A[KS]IA|glpat-|hf_|xox|xapp-|[A-Za-z]{32}/;
const LONG_WORD = /[\w+/=.-]{20,}/g;
/** Names made of words seldom have a digit next to a letter, or two capitals next to a small letter. */
const SCRAMBLED = /\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]/;

/** False for text with nothing like a key in it, which spares loading and running the scanner. */
export function mayHoldSecret(text: string): boolean {
  for (const [word] of text.matchAll(LONG_WORD)) if (SCRAMBLED.test(word)) return true;
  return MARKED.test(text);
}

export const MASK = "[secret]";
const VALUE = String.raw`(?:"[^"\n$]+"|'[^'\n]+'|[^\s"'$;&|][^\s"';&|]*)`;
const SECRET_NAME = "(?:token|secret|passw(?:or)?d|(?:api|access|private|secret|encryption|signing|master)[-_]?key)";

const THEN_QUOTE = `["']? {0,20}[:=] {0,3}["']`;
/** What follows the quote that closes a prompt, as in `ask("Password: ")`, is no value. */
const QUOTED = String.raw`(?![ ),;])(?:(?<=")(?:\\.|[^"\\\n$]){1,4000}|(?<=')[^'\n$]+)`;
/** Too weak a sign to refuse a commit over, but enough to keep a value off the screen. The first group stays. */
const LIKELY: readonly RegExp[] = [
  new RegExp(String.raw`(${SECRET_NAME}\w{0,20}=|--[\w-]{0,20}${SECRET_NAME} +(?!-))${VALUE}`, "gi"),
  // In JSON, TOML and YAML: in quotes, or as the one word that ends a line.
  new RegExp(`(${SECRET_NAME}${THEN_QUOTE})${QUOTED}`, "gi"),
  new RegExp(`([A-Z]_(?:KEY|PASS|PAT|CREDENTIALS?)${THEN_QUOTE})${QUOTED}`, "g"),
  new RegExp(String.raw`([-_]${SECRET_NAME}: )[\w+/=.-]{8,}(?=\r?$)`, "gim"),
  /((?:authorization["']? ?[:=] {0,3}["']?(?:bearer|basic|token)|x-[\w-]{0,20}(?:key|token):) {0,3})[^\s"'$]+/gi,
  /(:\/\/[^\s:/@]{0,100}:)[^\s@/$]{1,300}(?=@)/g,
  /(\s(?:-u|--user)[ =]["']?[\w.@-]{1,100}:)(?!\d+\b)[^\s"'$]+/g,
];

export const maskNamedValues = (text: string): string =>
  LIKELY.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text);
