import type { EffectPattern } from "../policy.ts";
import { pathFields } from "./path.ts";
import { COMPONENTS, JAVASCRIPT, TYPESCRIPT } from "./place.ts";
import { hasWord, isAmong } from "./words.ts";

/** Documents and data may name what code may not use. */
const NOT_CODE = [
  "*.md",
  "*.mdx",
  "*.mdc",
  "*.txt",
  "*.rst",
  "*.json",
  "*.jsonl",
  "*.yml",
  "*.yaml",
  "*.toml",
  "*.lock",
  "*.snap",
];

const files = (paths?: readonly string[]) => (paths ? { paths } : { except: NOT_CODE });
/** In code that runs: not in a comment or a string. */
export const inCode = (regex: string, paths?: readonly string[]): EffectPattern => ({
  effect: "add",
  regex: [regex],
  strings: false,
  ...files(paths),
});
export const inSource = (regex: string, paths?: readonly string[]): EffectPattern => ({
  effect: "add",
  regex: [regex],
  ...files(paths),
});

export const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const r = String.raw;

/** Tools and frameworks demand a default export of these files. */
export const DEFAULT_EXPORT: EffectPattern = {
  effect: "add",
  regex: [r`\bexport default\b`],
  strings: false,
  paths: JAVASCRIPT.filter((path) => !["*.vue", "*.svelte"].includes(path)),
  except: ["*.config.*", "*.stories.*", "*.d.ts", "page.*", "layout.*"],
};
export const BARE_EXCEPT = inCode(r`^\s*except\s*:`, ["*.py"]);
export const ENUM = inCode(r`\benum\s+\w+\s*\{`, TYPESCRIPT);
export const NAMESPACE = inCode(r`\bnamespace\s+\w+\s*\{`, TYPESCRIPT);
export const AS_ANY = inCode(r`\bas any\b`, TYPESCRIPT);
export const FOCUSED_TEST = inCode(r`\b(?:it|test|describe)\.only\b`, JAVASCRIPT);

/** Words of a language, which mean something else as plain text. Each row starts with the code spans that name one. */
const CONSTRUCTS: readonly (readonly [string, EffectPattern])[] = [
  ["any|:any|: any", inCode(r`(?::|\bas|[<|=,]|=>)\s*any\b(?!\s*[\w(.:])`, TYPESCRIPT)],
  ["as any", AS_ANY],
  ["Any", inCode(r`(?::|->|[\[|,])\s*Any\b`, ["*.py"])],
  ["var", inCode(r`\bvar\s+[\w$[{]`, JAVASCRIPT)],
  ["enum|enums", ENUM],
  ["namespace|namespaces", NAMESPACE],
  ["debugger|debugger;", inCode(r`\bdebugger\b`, JAVASCRIPT)],
  ["==", inCode(r`[^=!<>]==[^=]`, JAVASCRIPT)],
  ["export default|default export|default exports", DEFAULT_EXPORT],
  ["require|require()", inCode(r`(?<![\w.$])require\(`, JAVASCRIPT)],
  ["console|console.*|console.*()", inCode(r`\bconsole\.\w+\(`, JAVASCRIPT)],
  ["console.logs", inCode(r`\bconsole\.log\b`)],
  ["except:|except :", BARE_EXCEPT],
  ["except: pass|except : pass", inCode(r`^\s*except\s*:\s*pass\b`, ["*.py"])],
  ["except Exception|except Exception:", inCode(r`^\s*except Exception\b`, ["*.py"])],
  ["import *", inCode(r`\bimport \*`, ["*.py"])],
  ["assert", inCode(r`^\s*assert\s`, ["*.py"])],
  ["typing.Optional|Optional[]", inCode(r`\bOptional\[`, ["*.py"])],
  ["typing.Union|Union[]", inCode(r`\bUnion\[`, ["*.py"])],
  ["typing.List|List[]", inCode(r`\bList\[`, ["*.py"])],
  ["typing.Dict|Dict[]", inCode(r`\bDict\[`, ["*.py"])],
  ["global", inCode(r`^\s*global\s+\w`, ["*.py"])],
  ["unsafe", inCode(r`\bunsafe\s+(?:\{|fn|impl)`, ["*.rs"])],
  ["unwrap|unwrap()|.unwrap|.unwrap()", inCode(r`\.unwrap\(\)`, ["*.rs"])],
  ["expect()|.expect|.expect()", inCode(r`\.expect\(`, ["*.rs"])],
  // A build script has no other way to talk to Cargo.
  [
    "println!|println!()",
    { effect: "add", regex: [r`\bprintln!`], strings: false, paths: ["*.rs"], except: ["build.rs"] },
  ],
  ["export *", inCode(r`\bexport \* from\b`, JAVASCRIPT)],
  ["async void", inCode(r`\basync void\b`, ["*.cs"])],
  ["goto", inCode(r`\bgoto\s+\w`)],
  ["!!", inCode(r`[\w)\]]!!`, ["*.kt"])],
  ["interface{}", inCode(r`\binterface\{\}`, ["*.go"])],
  ["!important", { effect: "add", text: ["!important"], comments: false, except: NOT_CODE }],
  ["style={{", inCode(r`\bstyle=\{\{`, COMPONENTS)],
  ["select *|SELECT *", { effect: "add", regex: [r`(?i)\bselect\s+\*`], comments: false, except: NOT_CODE }],
  [".only|.only()", FOCUSED_TEST],
  [".skip|.skip()", inCode(r`\b(?:it|test|describe)\.skip\b`, JAVASCRIPT)],
];
/** What a code span fills in only as a sample: `Optional[str]`, `from x import *`, `SELECT * FROM t`. */
const SAMPLE = /(?<=\[).*(?=\]$)|^from \S+ (?=import \*)|(?<=\*) from.*|(?<=^style=\{\{).*/i;

function constructOf(span: string): EffectPattern | undefined {
  const word = span.replace(SAMPLE, "");
  return CONSTRUCTS.find(([spans]) => spans.split("|").includes(word))?.[1];
}

/** Comments that a checker reads, and markers of work left undone. */
const COMMENT =
  /^(?:\/\/|#|\/\*)? ?(@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint|stylelint)-disable(?:-next-line|-line)?|(?:biome|prettier)-ignore|noqa|nosec|nolint|NOSONAR|(?:type|pyright): ?ignore|pylint: ?disable|(?:rubocop|swiftlint):disable|pragma: no cover|istanbul ignore|TODO|FIXME|XXX|HACK)(?: \*\/|:)?$/;
/** Functions that people name without their brackets. */
const FUNCTIONS = `print println printf puts eval exec alert confirm prompt fetch panic sleep dd dump breakpoint open input
  exit compile system fit xit xdescribe fdescribe setTimeout setInterval strcpy strncpy strlcpy strcat strncat strlcat
  sprintf vsprintf gets scanf malloc alloca`;
/** These are functions of the browser, and of `window` too. */
const OF_WINDOW = "alert confirm prompt eval fetch setTimeout setInterval";
/** A lower-case word may be anything, so without "import" or "package" beside it only these are taken for packages. */
const PACKAGES = `axios moment moment-timezone lodash lodash-es underscore ramda jquery request requests node-fetch superagent
  got dayjs date-fns luxon redux mobx styled-components enzyme chalk dotenv express bluebird uuid yup joi classnames
  framer-motion pandas numpy pickle pytz urllib urllib3 httpx aiohttp unittest argparse logrus testify anyhow lazy_static
  lombok bootstrap ioredis pg ws better-sqlite3 mongoose sequelize typeorm zustand jotai recoil swr formik nuqs
  react-router react-router-dom react-icons react-redux react-query react-toastify io/ioutil`;
const isPackage = (name: string): boolean =>
  isAmong(name, PACKAGES) || /^(?:@[\w-]+|github\.com|golang\.org|gopkg\.in)(?:\/\.?[\w-][\w.-]*)+$/.test(name);
/** Modules that no manifest lists under this name. */
const BUILT_IN = /^(?:unittest|argparse|pickle|urllib|io\/ioutil|child_process|node:[\w/]+|next\/[a-z]+)$/;
const AGENT_TOOL =
  /^(?:mcp__[\w*-]+|Web(?:Fetch|Search)|TodoWrite|Task(?:Create|Update)|AskUserQuestion|(?:Enter|Exit)(?:PlanMode|Worktree)|NotebookEdit)$/;
const MODULE = /^(?:node:)?[@\w][\w./@-]*(?:::\w+)*(?<!\.)$/;

/** Words before and after a code span that only say what kind of thing it is. */
const ADJECTIVES = `a an the any new bare raw native browser explicit deprecated legacy global built-in typescript directive
  debug stray leftover all`;
const PACKAGE_NOUNS = "package packages library module crate gem dependency import imports";
const NOUNS = `${PACKAGE_NOUNS} type types usage pattern patterns keyword keywords call calls statement statements comment
  comments directive directives annotation annotations attribute attributes decorator decorators function functions
  method methods macro macros block blocks clause clauses cast casts assertion assertions operator tag tags element
  elements code api class hook prop tool tools`;

/** The one name in "the `lodash` package" or "bare eval() calls". */
function nameIn(object: string): { readonly quoted?: string; readonly bare?: string; readonly noun?: string } {
  const words = object.replace(/^inline (?=`(?:#|\/|@ts|eslint))/i, "").match(/`[^`]+`(?= |$)|\S+/g) ?? [];
  const isNoun = (word = ""): boolean => isAmong(word.toLowerCase(), NOUNS);
  const noun = words.length > 1 && isNoun(words.at(-1)) ? words.pop()?.toLowerCase() : undefined;
  if (noun && words.length > 1 && words.at(-1) === "type") words.pop();
  const name = words.pop() ?? "";
  if (!words.every((word) => isAmong(word.toLowerCase(), ADJECTIVES))) return {};
  const [, quoted, bare] = /^(?:`([^`]+)`|([\w@#][\w.:/@-]*(?:\(\))?))$/.exec(name) ?? [];
  return { quoted, bare, noun };
}

/** Names that teams ban for their own sake, wherever they stand. */
const OFTEN_BANNED = `console eval print println eprintln printf printstacktrace print_r dump var_dump alert confirm debugger
  breakpoint sleep waitfortimeout innerhtml dangerouslysetinnerhtml utcnow fc memo usememo usecallback forwardref todo
  localstorage only dd panic puts dbg fit xit xdescribe fdescribe debugprint`;

/** Whether people are known to ban it: a language's own word, a comment or a deed, and not a name or tool that a project may simply lack. */
export function isWellKnown(pattern: EffectPattern): boolean {
  if (pattern.effect === "run") return !!pattern.commands?.every((command) => /^(?:git|gh|sudo|rm)\b/.test(command));
  if (pattern.effect !== "add") return pattern.effect !== "import" && !("names" in pattern);
  const isOfLanguage =
    pattern.paths?.every((path) => path.includes("*.")) && !/^<|^\\bas (?!any)/.test(String(pattern.regex));
  return (
    pattern.strings !== false || isOfLanguage || hasWord(String(pattern.regex).replace(/\\\w|\W/g, " "), OFTEN_BANNED)
  );
}

export const isKnownPackage = (pattern: EffectPattern): boolean =>
  pattern.effect === "import" && pattern.modules.every((name) => /^\w/.test(name) && isPackage(name));

function nameEffect(text: string): EffectPattern | undefined {
  const tag = /^<([A-Za-z][\w.]*) ?\/?>$/.exec(text)?.[1];
  if (tag) return inCode(`<${escaped(tag)}[\\s/>]`, COMPONENTS);
  if (/^\*ng[A-Z]\w+$/.test(text)) return inSource(escaped(text), ["*.html", "*.ts"]);
  const attribute = /^(#!?\[\w+\([\w:]*)(?:\.{3}|…|\*)?\)\]$/.exec(text)?.[1];
  if (attribute) return inCode(escaped(attribute), ["*.rs"]);
  // `assert_eq!` needs no `std::`, so the text does not show whose it is.
  if (/^std::\w+!/.test(text)) return undefined;
  // Code that uses a language or a format does not spell its name.
  if (/^(?:CommonJS|[A-Z]\w+(?:Script|QL|Lint))$/.test(text)) return undefined;
  // In `as T`, the type is a placeholder.
  if (/\bas (?:[A-Z]|\w*Type|Foo)$/.test(text)) return undefined;
  if (/^as [\w ]+$/.test(text)) return inCode(`\\b${text}\\b`, TYPESCRIPT);
  const [, key, sign, value] = /^([A-Za-z]\w+) ?([:=]) ?(true|false|True|False)$/.exec(text) ?? [];
  if (key) return inCode(r`\b${key}\s*${sign}\s*${value}\b`);
  const [, name, wild, brackets] =
    /^((?:new |[.@$])?[A-Za-z_]\w*(?:(?:\.|::|->)[A-Za-z_]\w*)*!?)(\*)?(\((?:\.{3}|…)?\)?)?;?$/.exec(text) ?? [];
  if (
    name === undefined ||
    /^(?:snake_case|camelCase|PascalCase|UPPER_\w+|@[a-z]\w*(?<!method|property|apply))$/.test(name)
  )
    return undefined;
  const isCalled = brackets !== undefined || isAmong(name, FUNCTIONS);
  // A plain word, such as `send` or `Plan`, turns up with other meanings.
  if (!isCalled && !/[a-z][A-Z]|[A-Z]{2}[a-z]|\w[._:]+\w|^@|!$/.test(name)) return undefined;
  // `model.eval()` is not `eval()`, but `list.reduce()` is what "`reduce()`" means.
  const isLone = isAmong(name, `${FUNCTIONS} isNaN isFinite parseInt parseFloat`);
  const start = isAmong(name, OF_WINDOW)
    ? r`(?<![\w.$])(?:window\.)?`
    : isLone
      ? r`(?<![\w.$])`
      : /^\w/.test(name)
        ? r`\b`
        : "";
  // `new Date()` is not `new Date(text)`.
  const opening = name.startsWith("new ") && brackets === "()" ? r`\(\)` : r`\(`;
  // Rust writes these as macros.
  const macro = isAmong(name, "panic println") ? "!?" : "";
  // Ruby and the shell need no brackets.
  const call = name === "sleep" ? r`(?:\(| \d)` : macro + opening;
  return inCode(`${start}${escaped(name)}${wild ? r`\w*` : ""}${isCalled ? call : name.endsWith("!") ? "" : r`\b`}`);
}

const usingPackage = (name: string): EffectPattern[] => [
  { effect: "import", modules: [name] },
  ...(BUILT_IN.test(name) || /^@[^/]+\/[^/]+\//.test(name) ? [] : [{ effect: "dependency", names: [name] } as const]),
];

/** What it means to forbid writing the thing that `object` names. */
export function codeEffects(object: string): EffectPattern[] {
  const { quoted, bare, noun = "" } = nameIn(object);
  // Without backticks, only what cannot be an ordinary word counts.
  const isCode =
    bare !== undefined &&
    (/\w\w\.\w|\(\)|^@|-disable|^(?:TODO|FIXME|var|noqa)$/.test(bare) ||
      /^any types?$/.test(object) ||
      AGENT_TOOL.test(bare));
  const text =
    quoted ??
    (isCode || hasWord(bare ?? "", "axios dotenv lodash jquery redux moment.js styled-components lombok")
      ? bare
      : undefined);
  if (!text) return [];
  if (AGENT_TOOL.test(text)) return [{ effect: "tool", names: [text] }];
  const construct = constructOf(text);
  if (construct) return [construct];
  const comment = COMMENT.exec(text)?.[1];
  if (comment) return [inSource(r`(?://|#|/\*)\s*${escaped(comment).replace(/: ?/, r`:\s*`)}\b`)];
  const known = text
    .toLowerCase()
    .replace(/\.js$/, "")
    .replace(/^ioutil$/, "io/ioutil");
  if ((isPackage(known) || BUILT_IN.test(known)) && (!/^[A-Z]\w*$/.test(text) || !quoted)) return usingPackage(known);
  if (isAmong(noun, PACKAGE_NOUNS)) return MODULE.test(text) ? [{ effect: "import", modules: [text] }] : [];
  if (pathFields(`\`${text}\``, "") && !/^\.(?!env)/.test(text)) return [];
  // `String.substr()` names a method of each string, and `React.forwardRef` may be imported by itself.
  const named = nameEffect(
    text.replace(
      /^[a-z](?=\.printStackTrace)|^React\.(?=forwardRef|use)|^Promise(?=\.then|\.catch)|^(?:String|Array)(?:\.prototype)?(?=\.(?!from|of|is|raw|format|valueOf))/,
      "",
    ),
  );
  return named ? [named] : [];
}

/** To forbid setting a field leaves it free to be read. */
export function assignmentEffects(object: string): EffectPattern[] {
  if (/^`\.?innerHTML`$/.test(object)) return [inCode(r`\.innerHTML\s*\+?=(?!=)`)];
  return /^`\w+ ?[:=]/.test(object) ? codeEffects(object) : [];
}

/** What it means to forbid importing `object`: a package, or files of the project. */
export function importEffects(object: string, folder: string): EffectPattern[] {
  const named = object.replace(/^(?:anything )?from /i, "");
  const paths = pathFields(named.replace(/ (?:layer|package|module)$/, ""), folder)?.paths;
  const { quoted, bare = "" } = nameIn(named);
  const name = (
    quoted ?? (isPackage(bare.toLowerCase()) || hasWord(bare, "react vue") ? bare.toLowerCase() : "")
  ).replace(/[./]\*+$/, "");
  if (paths && !isPackage(name) && !BUILT_IN.test(name) && !/\.\*`$/.test(named))
    return [{ effect: "import", modules: paths }];
  // A name in capitals is a class or a component, not a module.
  return MODULE.test(name) && !/^[A-Z]\w*$|^[a-z]+[A-Z]\w*$/.test(name) ? [{ effect: "import", modules: [name] }] : [];
}

/** What it means to forbid installing `object`. */
export function packageEffects(object: string): EffectPattern[] {
  const name = nameIn(object).quoted;
  return name && /^[@a-z][\w./-]*$/.test(name) ? [{ effect: "dependency", names: [name] }] : [];
}
