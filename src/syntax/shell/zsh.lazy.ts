// zsh's own syntax, rewritten as the bash that has the same effects. Lines stay where they are.

/** Here-documents, quoted text, escapes and comments. */
const NOT_CODE = /(<<-?[ \t]*['"\\]?(\w+)[\s\S]*?\n\t*\2$|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|(?<!\S)#.*)/gm;
/** Stands for one of those while the code around it is rewritten. */
const SET_ASIDE = /\uedff(\d+)\uedff/g;
const COMMAND_START = String.raw`(?<=(?:^|[;&|({]|\b(?:do|then|else))[ \t]{0,40})`;
/** `{ … }`, or one command. */
const BODY = String.raw`(\{[^{}]*\}|[^;\n]+)`;

const MODIFIERS: Readonly<Record<string, (word: string) => string>> = {
  h: (word) => `$(dirname "${word}")`,
  t: (word) => `$(basename "${word}")`,
  r: (word) => `$(sed 's/[.][^./]*$//' <<< "${word}")`,
  A: (word) => `$(realpath "${word}")`,
  a: (word) => `$(realpath "${word}")`,
};

const modified = (name: string, letters: string): string =>
  letters.split(":").reduce((word, letter) => MODIFIERS[letter]?.(word) ?? word, `$${name}`);

function withParameters(text: string): string {
  return (
    text
      .replace(/\$\{(\w+)((?::[htrAa])+)\}|\$(\w+)((?::[htrAa])+)\b/g, (_, one, first, other, second) =>
        modified(one ?? other, first ?? second),
      )
      // Arrays count from 1.
      .replace(
        /\$\{(\w+)\[([1-9]\d*)\]\}|\$(\w+)\[([1-9]\d*)\]/g,
        (_, one, first, other, second) => `\${${one ?? other}[${(first ?? second) - 1}]}`,
      )
      .replace(/\$\{(?:[=~^]|\([@fzo]+\))(\w+)\}|\$[=~^](\w+)/g, (_, one, other) => `\${${one ?? other}[@]}`)
  );
}

/** A qualifier that tests the kind of file is kept. With any other, such as an age, every match counts. */
function qualified(pattern: string, qualifiers: string): string {
  if (/^[ND]*\/[ND]*$/.test(qualifiers)) return `${pattern}/`;
  return /^[ND]*\./.test(qualifiers) ? `$(find ${pattern} -maxdepth 0 -type f)` : pattern;
}

type Rewrite = readonly [pattern: string, replacement: (found: string, ...groups: string[]) => string];

const REWRITES: readonly Rewrite[] = [
  [String.raw`\$\{\([@f]+\)(\uedff\d+\uedff)\}`, (_, text) => `$(echo ${text})`],
  [String.raw`(?<!\S)=\(`, () => "<("],
  [`${COMMAND_START}=(?=[a-z])`, () => ""],
  ["(>>?)!(?= )", (_, arrows) => (arrows === ">" ? ">|" : ">>")],
  [String.raw`&[!|](?=\s|$)`, () => "&"],
  [String.raw`<\d*-\d*>`, () => "[0-9]*"],
  [
    String.raw`(?<![^\s(])([^\s(;&|]{0,200}[*?\]][^\s(;&|]{0,200})\((?:#q)?([./@*^NDFLUGTamcokMwhdsnOY\d,+\[\]-]+)\)(?=[\s;&|)]|$)`,
    (_, pattern = "", qualifiers = "") => qualified(pattern, qualifiers),
  ],
  [String.raw`(?<=\b(?:rm|ls|mv|cp) [^;\n]{0,200}[ /])\^([^\s/;]+)`, (_, pattern) => `!(${pattern})`],
  [
    String.raw`${COMMAND_START}foreach (\w+) \((.*?)\)([\s\S]{0,2000}?)\bend\b`,
    (_, name, words, body) => `for ${name} in ${words}; do ${body?.replace(/^;/, "")}done`,
  ],
  [
    String.raw`${COMMAND_START}for (\w+) \((?!\()((?:[^()\n]|\([^()\n]*\))*)\);?`,
    (_, name, words) => `for ${name} in ${words};`,
  ],
  [String.raw`${COMMAND_START}repeat \S+?;? `, () => "for _ in 1; "],
  [
    String.raw`${COMMAND_START}(for \w+ in [^;\n]*;)(?!\s*do\b)[ \t]*${BODY}`,
    (_, head, body) => `${head} do ${body}; done`,
  ],
  [
    String.raw`${COMMAND_START}(if \[\[.*?\]\]) (\{[^{}]*\})(?: else (\{[^{}]*\}))?`,
    (_, head, yes, no = ":") => `${head}; then ${yes}; else ${no}; fi`,
  ],
  [String.raw`\} always \{`, () => "}; {"],
  [String.raw`${COMMAND_START}(?:function )?\(\) (\{[^{}]*\})`, (_, body) => `anonymous() ${body}; anonymous`],
  // A closing brace needs no `;` before it.
  [String.raw`(?<=[^\s;&{]) \}(?=[\s;&|]|$)`, () => "; }"],
  [String.raw`${COMMAND_START}<(?=[ \t]*[^\s<(]+[ \t]*(?:[;|]|$))`, () => "cat <"],
  [
    String.raw`${COMMAND_START}print(?: -[rnPu\d]+)*( -r?l)?(?: --)? `,
    (_, isList) => (isList ? "printf '%s\\n' " : "echo "),
  ],
];

export function zshAsBash(text: string): string {
  const aside: string[] = [];
  const code = text.replace(NOT_CODE, (found) => {
    aside.push(found.startsWith('"') ? withParameters(found) : found);
    return `\uedff${aside.length - 1}\uedff`;
  });
  return REWRITES.reduce(
    (rewritten, [pattern, replacement]) => rewritten.replace(new RegExp(pattern, "gm"), replacement),
    withParameters(code),
  ).replace(SET_ASIDE, (_, at) => aside[at] ?? "");
}
