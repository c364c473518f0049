/** An escaped character, text in single quotes, or text in double quotes with nothing to expand. */
const QUOTED = /\\[ -~]|'[^']*'|"(?:[^"\\$`]|\\.)*"/gs;

/** What makes a line more than plain words, joined by `;`, `&&`, `||` or `|`, with simple redirections. */
const FORMS: readonly (readonly [RegExp, string])[] = [
  [/<</, "a here-document"],
  [/[$`"]/, "an expansion"],
  [/\n/, "a line break"],
  [/(^|[\s;&|=<>])~/, "a `~`"],
  [/(^|[\s;&|])#/, "a comment"],
  [/(^|[;&|])\s*(if|for|while|until) /, "a condition or a loop"],
  [/(^|[;&|])\s*\w+=/, "an assignment"],
  [/[![\]{}]/, "a bracket, a brace or a `!` outside quotes"],
  [/[^\t -~]/, "a character outside quotes that is not ASCII"],
  [/&>|\|&|\d<|[a-z]>|(^|[;&|])\s*\d?[<>]/i, "an unusual redirection"],
  [/;\s*$/, "a final `;`"],
];

/** Why the line is not plain, if it is not. Only in a plain line does a command run with no rule that allows it. */
export function whyNotPlain(text: string): string | undefined {
  const unquoted = text.replace(QUOTED, "_");
  return FORMS.find(([pattern]) => pattern.test(unquoted))?.[1];
}
