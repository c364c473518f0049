// zsh's own syntax, rewritten as the bash that has the same effects. Lines stay where they are.

/** Here-documents, quoted text, escapes and comments. */
const NOT_CODE = /(<<-?[ \t]*['"\\]?(\w+)[\s\S]*?\n\t*\2$|'[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\[\s\S]|(?<!\S)#.*)/gm;
/** Stands for one of those while the code around it is rewritten. */
const SET_ASIDE = /\uedff(\d+)\uedff/g;
const COMMAND_START = String.raw`(?<=(?:^|[;&|({]|\b(?:do|then|else))[ \t]{0,40})`;
/** `{ … }`, or one command. */
const BODY = String.raw`(\{[^{}]*\}|[^;\n]+)`;

/** `(js|ts)` in a pattern. After `=~` it is part of a regular expression. */
const CHOICES = String.raw`(?=\()(?<!=~[^\n]{0,200})\([\w.*-]*(?:\|[\w.*-]*)+\)`;

const MODIFIERS: Readonly<Record<string, (word: string) => string>> = {
  h: (word) => `$(dirname "${word}")`,
  t: (word) => `$(basename "${word}")`,
  r: (word) => `$(sed 's/[.][^./]*$//' <<< "${word}")`,
  e: (word) => `$(sed 's/.*[.]//' <<< "${word}")`,
  l: (word) => `$(tr A-Z a-z <<< "${word}")`,
  A: (word) => `$(realpath "${word}")`,
  a: (word) => `$(realpath "${word}")`,
};

const modified = (name: string, letters: string): string =>
  letters.split(":").reduce((word, letter) => MODIFIERS[letter]?.(word) ?? word, `$${name}`);

/** `${(FLAGS)name}`, by its flags. What a command prints is split into words, which a variable in zsh is not. */
function flagged(flags: string, name: string): string | undefined {
  const separator = /^@?s([^\w\s])([,:;|/ ])\1$/.exec(flags)?.[2];
  if (separator) return `$(tr '${separator}' '\\n' <<< "$${name}")`;
  if (/^[@o]+$/.test(flags)) return `\${${name}[@]}`;
  if (/^[@ofz]+$/.test(flags)) return `$(echo "\${${name}[@]}")`;
  return { L: `\${${name},,}`, U: `\${${name}^^}`, P: `\${!${name}}` }[flags];
}

function withParameters(text: string): string {
  return text
    .replace(/\$\{\$\{(\w+(?::[a-z])*)\}((?::[a-z])+)\}/g, (_, inner, outer) => `\${${inner}${outer}}`)
    .replace(/\$\{(\w+)((?::[htrelAa])+)\}|\$(\w+)((?::[htrelAa])+)\b/g, (_, one, first, other, second) =>
      modified(one ?? other, first ?? second),
    )
    .replace(/\$\{(\w+):s(\/[^/}]+\/[^/}]*)\/?\}/g, (_, name, change) => `\${${name}${change}}`)
    .replace(/\$(\w+\[(?:-?\d+(?:,-?\d+)?|\$\w+|@)\])/g, (_, element) => `\${${element}}`)
    .replace(/\$\{([=~^])(\w+)\}|\$([=~^])(\w+)/g, (_, sign, one, otherSign, other) =>
      String(flagged((sign ?? otherSign) === "^" ? "@" : "z", one ?? other)),
    )
    .replace(/\$\{\(([^()]{1,8})\)(\w+)\}/g, (found, flags, name) => flagged(flags, name) ?? found)
    .replace(/^"\$\{\([@f]+\)(\$\([^()"]*\))\}"$/, "$1");
}

/** Qualifiers on the kind of file, on hidden files and on empty ones are kept. With any other, every match counts. */
function qualified(pattern: string, qualifiers: string): string {
  const plain = qualifiers.replace(/[ND]/g, "");
  const tests = `${plain.startsWith(".") ? " -type f" : ""}${/^\.?L0$/.test(plain) ? " -empty" : ""}`;
  const matches = plain === "/" ? `${pattern}/` : pattern;
  const hidden = qualifiers.includes("D") ? "shopt -s dotglob; " : "";
  return tests || hidden ? `$(${hidden}find ${matches} -maxdepth 0${tests})` : matches;
}

const inEitherCase = (pattern: string): string =>
  pattern.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);

/** `*.js~a.js~b.js` */
const withExclusions = (pattern: string, excluded: string): string =>
  `$(find ${pattern} -maxdepth 0${excluded.replace(/~([^~]+)/g, " ! -path '$1'")})`;

type Rewrite = readonly [pattern: string, replacement: (found: string, ...groups: string[]) => string];

const REWRITES: readonly Rewrite[] = [
  [String.raw`\$\{\([@f]+\)(\uedff\d+\uedff)\}`, (_, text) => `$(echo ${text})`],
  [String.raw`(?<!\S)=\(`, () => "<("],
  [`${COMMAND_START}=(?=[a-z])`, () => ""],
  ["(>>?)!(?= )", (_, arrows) => (arrows === ">" ? ">|" : ">>")],
  [String.raw`&[!|](?=\s|$)`, () => "&"],
  [String.raw`<\d*-\d*>`, () => "[0-9]*"],
  [String.raw`(?<=[\w.*/-])${CHOICES}|(?<=\w )${CHOICES}(?=[\w.*/])`, (choices) => `@${choices}`],
  [String.raw`\(#i\)([\w.*/-]+)`, (_, pattern = "") => inEitherCase(pattern)],
  [
    String.raw`(?<= )([\w./-]*\*[\w.*/-]*)((?:~[\w.*/-]+)+)`,
    (_, all = "", excluded = "") => withExclusions(all, excluded),
  ],
  [
    String.raw`(?<![^\s(])([^\s(;&|]{0,200}[*?\]][^\s(;&|]{0,200}(?:(?<=@)\([^\s()]*\))?)\((?:#q)?([./@*^NDFLUGTamcokMwhdsnOY\d,+\[\]-]+)\)(?=[\s;&|)]|$)`,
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
  // With several names, the first is given every word.
  [String.raw`${COMMAND_START}for (\w+)(?: (?!in )\w+)+ in `, (_, name) => `for ${name} in `],
  [String.raw`${COMMAND_START}setopt (?:\w+ )*(?:glob_?dots|GLOB_?DOTS)\b`, () => "shopt -s dotglob"],
  [
    String.raw`${COMMAND_START}zargs (?:-\S+ )*?-- ([^;\n]*?) -- ([^;&|\n]+)`,
    (_, words, command) => `${command} ${words}`,
  ],
  [`${COMMAND_START}zf_(?=[a-z])`, () => ""],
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
