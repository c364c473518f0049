import { memoize } from "../../host/lazy.ts";
import { LANGUAGES } from "../../syntax/source/languages.ts";
import { languageOf } from "../../syntax/source/lex.ts";
import { AGENT_NAMES } from "../policy/known-agents.ts";

// What counts as code, and as a definition in it, in any language.

/** Prose, records and generated files, which go on naming what the code has dropped. In each, `*` also matches `/`. */
export const NOT_CODE = [
  ..."md mdc mdx rst lock sum snap svg map min.js csv jsonl log patch diff cast ipynb po cursorrules"
    .split(" ")
    .map((extension) => `*.${extension}`),
  "*-lock.*",
  // Text files, except CMakeLists.txt and requirements.txt. Git cannot take a file back out of an exclusion.
  "*[!s].txt",
  "*[!t]s.txt",
  // Recorded data can be a hundred times the size of the code.
  ..."*cassettes/* *fixtures/*.html *fixtures/*.xml data/*.html data/*.xml".split(" "),
  // Generated references and coverage reports are seldom made again after a change.
  ..."*/api/*.html *apidocs/*.html *javadoc/*.html *coverage/*.html".split(" "),
];
const asPattern = (glob: string): string =>
  `^${glob.replaceAll(".", "\\.").replaceAll("*", ".*").replace("[!", "[^")}$`.replace("^.*", "");
export const NOT_CODE_FILE = new RegExp(
  `${NOT_CODE.map(asPattern).join("|")}|\\.(?:png|jpe?g|gif|webp|ico|pdf|woff2?)$`,
);
/** In bytes. A larger file is data, or generated. */
export const LARGEST_FILE = 400_000;

export const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|specs?|e2e|benches)\/|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test_/i;

/** The title of a test, where it is a phrase. It may go on naming a function that has been renamed. */
export const TEST_TITLE = /\b(?:test|it|describe|Run)\((?:"[^" ]* [^"]*"|'[^' ]* [^']*')/g;

export const isSettings = (path: string): boolean => /\.(?:json\w?|ya?ml|toml|ini)$|(?:^|\/)\.env/.test(path);

/** Written in a programming language, unlike settings, data and markup. Tests do not count. */
export const isSource = (path: string): boolean =>
  !TEST_FILE.test(path) && !isSettings(path) && !/^(?:ini|markup|css|)$/.test(languageOf(path)?.name ?? "");

export const wordPattern = memoize((name: string) => new RegExp(`(?<!\\w)${name.replaceAll(".", "\\.")}(?!\\w)`));

const IMPORT = /^\s*(?:import|use|from|using|require)\b|= (?:await import|require)\(/;
/** The text before and after a name, in each way that common languages define one. */
const DEFINITIONS: readonly (readonly [before: RegExp, after: RegExp])[] = [
  [
    /\b(?:fn|func|fun|def[np]?|define|function\*?|class|struct|enum|trait|interface|protocol|type|record|object|actor|(?:def)?module|mod|macro_rules!|const|static|case|TABLE|VIEW|EXISTS|^(?:var|let|val))\s+(?:\([^)]*\) |[\w<>]+[.:])?$/,
    /^/,
  ],
  // A method or field after its modifiers and type.
  [
    /^\s*(?:public|private|protected|internal|pub|export|async|override|static|abstract)\b(?:[^=(:]|::)*\s\$?$/,
    /^\s*[(:=;{<]/,
  ],
  // An attribute that is set.
  [/^\s*(?:self\.|this\.|(?:module\.)?exports\.|@)$/, /^(?:: [^=]+)? = /],
  // A function or method after its type.
  [/^\w[\w ]* [*&]*(?:\w+::)*$/, /^\([^;]*[){,]\s*$/],
  [/^\s+(?:void|int|bool\w*|[A-Z][\w<>[\]?]*) $/, /^\([^;]*\{\s*$/],
  // A shell's function, a top-level variable of Dart, and an option of CMake.
  [/^$/, /^ ?\(\) *\{/],
  [/^(?:late )?final (?:\S+ )?$|^\s*option\($/, /^ /],
  // A type of a schema, another name for a type, and another name for what is imported or exported.
  [/^\s*(?:model|message|rpc|service|union|typealias) $|^(?:typedef .*|\}) \*?$/, /^ ?[{(=;]/],
  [/^\s*\w+ as $|^export \{.* as $/, /^(?:,| \}|$)/],
  // A field or an interface's method: of Go, of TypeScript, of Swift or Kotlin, and of a table.
  [/^\t$/, /^(?:\(.*\))? +\(?[*[\]]*\w[\w.*, ]*\)?\s*(?:\/\/|$)/],
  [/^\s+$/, /^\??\(.*\): .*;$/],
  [/^\s+va[rl] $/, /^: /],
  [/^\s+"?$/, /^"? +(?:TEXT|(?:BIG)?INT|VARCHAR|BOOL|TIMESTAMP|UUID|JSON)/],
  // A test with a title, and a constant in a block of Go.
  [/^\s*(?:test|it|describe|bench\w*)\(["'`]$|^\t$/, /^(?:["'`],|\s*$)/],
  // A key, variable, method or Go field that opens its line.
  [/^\s*(?:- |--|["']|# ?)?$/, /^["']?\??(?:\s*\??[:=](?![:=])|(?:<.*>)?\(.*\)(?::.*)? \{\s*$|\s+[\w*[].*`)/],
];

/** In other languages, a name alone on its line is as often one of several imports. */
const [LISTS_MEMBERS, ENUM_MEMBER] = [/\.(?:rs|java|kt|cs)$/, /^\s+[A-Z]\w+(?:\([^()]*\)| = \d+)?,$/];

/** Whether a line of code gives `name` its meaning rather than using it. */
export function defines(line: string, name: string, path = ""): boolean {
  const at = line.length > 400 ? -1 : line.search(wordPattern(name));
  if (at === -1 || IMPORT.test(line) || line.slice(0, at) === "export default ") return false;
  if (LISTS_MEMBERS.test(path) && at === line.search(/\S/) && ENUM_MEMBER.test(line)) return true;
  return DEFINITIONS.some(
    ([before, after]) => before.test(line.slice(0, at)) && after.test(line.slice(at + name.length)),
  );
}

/** Objects that a program has without importing them. */
const GLOBALS = /^(?:window|document|navigator|location|console|process|crypto|performance|globalThis)$/;

/** Whether `word` is a module or a global object in the code that has these lines, rather than a piece of data. */
export const isImportedIn = (lines: readonly string[], word: string): boolean =>
  GLOBALS.test(word) ||
  lines.some((line) => (IMPORT.test(line) || /^\t"[\w./-]+"$/.test(line)) && wordPattern(word).test(line));

export const VARIABLE = /^[A-Z][A-Z\d_]+$/;
const TOOL_PREFIXES =
  `aws azure google gcp otel sentry anthropic openai langchain langsmith langfuse hf cuda git gh github
  docker compose node npm bun nextauth auth clerk vercel cloudflare rust cargo uv pip cgo java spring dotnet aspnetcore
  rails django playwright xdg ssl ld no force`.split(/\s+/);
/** Variables that agents, common tools and libraries read, so that no code of the project has to. */
export const OTHERS_VARIABLE = new RegExp(
  `^(?:${[...AGENT_NAMES, ...TOOL_PREFIXES].join("|").toUpperCase()})_|_PROXY$|^DATABASE_URL$`,
);
/** Just before a string that the project answers to, rather than passes on to some other program. */
const RECEIVES =
  /(?:\bcase |===? ?|^\s*[A-Z]\w+[ \w]* = |\b(?:name|id|key|long|use)["']? ?[:=] ?|(?:option|argument|flag|command|tool|config|include|\.get|\.set)\w*\((?:[^()]*, ?)?)["'`](?:--|:|@[\w-]+\/|[\w.]+\.)?$|(?:conf|cfg|settings|env|opt)\w*\[["']$|(?:\bimage:|^FROM) \S*$|^\s*(?:require )?[\w.-]+\.[a-z]+\/\S*$/i;

/** Whether a line of code reads `name` as a variable of the environment, a key, a flag or an image. */
export function receives(line: string, name: string): boolean {
  const before = line.slice(0, Math.max(0, line.indexOf(name))).slice(-100);
  return RECEIVES.test(before) || (VARIABLE.test(name) && /(?:["'$]|env\.|\$\{)$/.test(before));
}

export function isDefinedIn(text: string, name: string): boolean {
  for (let at = text.indexOf(name), end = 0; at !== -1 && end !== -1; at = text.indexOf(name, end)) {
    end = text.indexOf("\n", at);
    if (defines(text.slice(text.lastIndexOf("\n", at) + 1, end === -1 ? undefined : end), name)) return true;
  }
  return false;
}

/** The module from which a piece of JavaScript or Python imports the name at `offset`. */
export function moduleImportedFrom(code: string, offset: number): string | undefined {
  const [before, after] = [code.slice(Math.max(0, offset - 400), offset), code.slice(offset, offset + 400)];
  if (/\bimport (?:type )?\{[\w\s,]*$/.test(before)) return /^[\w\s,]*\} from ["']([^"']+)/.exec(after)?.[1];
  return /\bfrom (\w[\w.]*) import (?:\([\w\s,]*|[\w ,]*)$/.exec(before)?.[1];
}

/** A module that has this may export names that no code of the project spells out. */
export const REEXPORTS_UNSEEN =
  /^export (?:type )?\* from ["'](?:[^.]|.*gen)|^from [^.]\S* import \*|^def __getattr__/m;

/** What follows a module's name in the path of its file. */
const MODULE_ENDING = /(?:\/(?:__init__|index|mod|main|build\.gradle))?(?:\.\w+)?$/;

export const lastPartOf = (name: string): string => name.replace(/.*[.:]/, "");

/** `jobs/seed.py` is the module `seed` or `jobs.seed`, and `core/api/build.gradle` is `core:api`. */
export const isModuleOf = (name: string, path: string): boolean =>
  `/${path.replace(MODULE_ENDING, "")}`.endsWith(`/${name.replace(/[.:]+/g, "/")}`);

/** Above a sample, these name no programming language. */
export const NOT_A_PROGRAM = /^(?:\w*sh|shell|te?xt|plain\w*|mermaid|json\w*|ya?ml|toml|ini|xml|html|css|sql|)$/;

export function languageOfSample(label = ""): string | undefined {
  const named = LANGUAGES.find(({ name }) => name === label.replace("typescript", "javascript").replace("erb", "ruby"));
  return NOT_A_PROGRAM.test(label) ? undefined : (named ?? languageOf(`a.${label}`))?.name;
}
