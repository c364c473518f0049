import type { EffectPattern } from "../policy.ts";
import { pathFields } from "./path.ts";
import { COMPONENTS, JAVASCRIPT, TYPESCRIPT } from "./place.ts";

/** Documents and data may name what code may not use. */
const NOT_CODE = [
  "*.md",
  "*.mdx",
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

/** Words of a language, which mean something else as plain text. Each is matched against the whole code span. */
const CONSTRUCTS: readonly (readonly [RegExp, EffectPattern])[] = [
  [/^(?:: ?)?any$/, inCode(r`(?::|\bas|[<|=,]|=>)\s*any\b(?!\s*[\w(.:])`, TYPESCRIPT)],
  [/^as (?:any)$/, inCode(r`\bas any\b`, TYPESCRIPT)],
  [/^Any$/, inCode(r`(?::|->|[\[|,])\s*Any\b`, ["*.py"])],
  [/^var$/, inCode(r`\bvar\s+[\w$[{]`, JAVASCRIPT)],
  [/^enums?$/, inCode(r`\benum\s+\w+\s*\{`, TYPESCRIPT)],
  [/^namespaces?$/, inCode(r`\bnamespace\s+\w+\s*\{`, TYPESCRIPT)],
  [/^debugger;?$/, inCode(r`\bdebugger\b`, JAVASCRIPT)],
  [/^==$/, inCode(r`[^=!<>]==[^=]`, JAVASCRIPT)],
  [/^(?:export default|default exports?)$/, inCode(r`\bexport default\b`, JAVASCRIPT)],
  [/^require(?:\(\))?$/, inCode(r`(?<![\w.$])require\(`, JAVASCRIPT)],
  [/^console(?:\.\*(?:\(\))?)?$/, inCode(r`\bconsole\.\w+\(`, JAVASCRIPT)],
  [/^console\.logs$/, inCode(r`\bconsole\.log\b`)],
  [/^except ?:$/, inCode(r`^\s*except\s*:`, ["*.py"])],
  [/^except ?: pass$/, inCode(r`^\s*except\s*:\s*pass\b`, ["*.py"])],
  [/^except Exception:?$/, inCode(r`^\s*except Exception\b`, ["*.py"])],
  [/^(?:from \S+ )?import \*$/, inCode(r`\bimport \*`, ["*.py"])],
  [/^assert$/, inCode(r`^\s*assert\s`, ["*.py"])],
  [/^(?:typing\.Optional|Optional\[.*\])$/, inCode(r`\bOptional\[`, ["*.py"])],
  [/^(?:typing\.Union|Union\[.*\])$/, inCode(r`\bUnion\[`, ["*.py"])],
  [/^(?:typing\.List|List\[.*\])$/, inCode(r`\bList\[`, ["*.py"])],
  [/^(?:typing\.Dict|Dict\[.*\])$/, inCode(r`\bDict\[`, ["*.py"])],
  [/^global$/, inCode(r`^\s*global\s+\w`, ["*.py"])],
  [/^unsafe$/, inCode(r`\bunsafe\s+(?:\{|fn|impl)`, ["*.rs"])],
  [/^\.?unwrap(?:\(\))?$/, inCode(r`\.unwrap\(\)`, ["*.rs"])],
  [/^expect\(\)$|^\.expect(?:\(\))?$/, inCode(r`\.expect\(`, ["*.rs"])],
  [/^export \*(?: from.*)?$/, inCode(r`\bexport \* from\b`, JAVASCRIPT)],
  [/^async void$/, inCode(r`\basync void\b`, ["*.cs"])],
  [/^goto$/, inCode(r`\bgoto\s+\w`)],
  [/^!!$/, inCode(r`[\w)\]]!!`, ["*.kt"])],
  [/^interface\{\}$/, inCode(r`\binterface\{\}`, ["*.go"])],
  [/^!important$/, { effect: "add", text: ["!important"], comments: false, except: NOT_CODE }],
  [/^style=\{\{.*$/, inCode(r`\bstyle=\{\{`, COMPONENTS)],
  [/^select \*(?: from.*)?$/i, { effect: "add", regex: [r`(?i)\bselect\s+\*`], comments: false, except: NOT_CODE }],
  [/^\.(?:only)(?:\(\))?$/, inCode(r`\b(?:it|test|describe)\.only\b`, JAVASCRIPT)],
  [/^\.(?:skip)(?:\(\))?$/, inCode(r`\b(?:it|test|describe)\.skip\b`, JAVASCRIPT)],
];

/** Comments that a checker reads, and markers of work left undone. */
const COMMENT =
  /^(?:\/\/|#|\/\*)? ?(@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint|stylelint)-disable(?:-next-line|-line)?|(?:biome|prettier)-ignore|noqa|nosec|nolint|NOSONAR|(?:type|pyright): ?ignore|pylint: ?disable|(?:rubocop|swiftlint):disable|pragma: no cover|istanbul ignore|TODO|FIXME|XXX|HACK)(?: \*\/|:)?$/;
/** Functions that people name without their brackets. */
const FUNCTIONS =
  /^(?:print|println|printf|puts|eval|exec|alert|confirm|prompt|fetch|panic|sleep|dd|dump|breakpoint|open|input|exit|compile|system|fit|xit|xdescribe|fdescribe|setTimeout|setInterval|str[nl]?(?:cpy|cat)|v?sprintf|gets|scanf|malloc|alloca)$/;
/** These are functions of the browser, and of `window` too. */
const OF_WINDOW = /^(?:alert|confirm|prompt|eval|fetch|setTimeout|setInterval)$/;
/** A lower-case word may be anything, so without "import" or "package" beside it only these are taken for packages. */
const PACKAGES =
  /^(?:axios|moment(?:-timezone)?|lodash(?:-es)?|underscore|ramda|jquery|request|requests|node-fetch|superagent|got|dayjs|date-fns|luxon|redux|mobx|styled-components|enzyme|chalk|dotenv|express|bluebird|uuid|yup|joi|classnames|framer-motion|pandas|numpy|pickle|pytz|urllib3?|httpx|aiohttp|unittest|argparse|logrus|testify|anyhow|lazy_static|lombok|bootstrap|ioredis|pg|ws|better-sqlite3|mongoose|sequelize|typeorm|zustand|jotai|recoil|swr|formik|nuqs|react-(?:router(?:-dom)?|icons|redux|query|toastify)|@[\w-]+\/[\w./-]+|(?:github\.com|golang\.org|gopkg\.in)\/[\w./-]+|io\/ioutil)$/;
/** Modules that no manifest lists under this name. */
const BUILT_IN = /^(?:unittest|argparse|pickle|urllib|io\/ioutil|child_process|node:[\w/]+|next\/[a-z]+)$/;
const AGENT_TOOL =
  /^(?:mcp__[\w*-]+|Web(?:Fetch|Search)|TodoWrite|Task(?:Create|Update)|AskUserQuestion|(?:Enter|Exit)(?:PlanMode|Worktree)|NotebookEdit)$/;
const MODULE = /^(?:node:)?[@\w][\w./@-]*(?:::\w+)*(?<!\.)$/;

/** Words around a code span that only say what kind of thing it is. */
const OBJECT =
  /^(?:(?:an?|the|any|new|bare|raw|native|explicit|deprecated|legacy|global|built-in|typescript|directive|debug|stray|leftover|inline|all) )*(?:`([^`]+)`|([\w@#][\w.:/@-]*(?:\(\))?))(?: (types?|type (?:annotations|assertions?|casts?)|usage|imports?|patterns?|keywords?|calls?|statements?|comments?|directives?|annotations?|attributes?|decorators?|functions?|methods?|macros?|blocks?|clauses?|casts?|assertions?|operator|tags?|elements?|code|api|class|hook|prop|tools?|packages?|library|module|crate|gem|dependency))?$/i;
const IS_PACKAGE_NOUN = /^(?:packages?|library|module|crate|gem|dependency|imports?)$/i;

/** Names that teams ban for their own sake, wherever they stand. */
const OFTEN_BANNED =
  /console|eval|print|dump|alert|confirm|debugger|breakpoint|sleep|waitForTimeout|innerHTML|utcnow|React\W+(?:FC|memo)|useMemo|useCallback|forwardRef|todo!|\.only|\b(?:dd|panic|puts|dbg|fit|xit|[xf]describe)\b/i;

/** Whether people are known to ban it: a language's own word, a comment or a deed, and not a name or tool that a project may simply lack. */
export function isWellKnown(pattern: EffectPattern): boolean {
  if (pattern.effect === "run") return !!pattern.commands?.every((command) => /^(?:git|gh|sudo|rm)\b/.test(command));
  if (pattern.effect !== "add") return pattern.effect !== "import" && !("names" in pattern);
  const isOfLanguage =
    pattern.paths?.every((path) => path.includes("*.")) && !/^<|^\\bas (?!any)/.test(String(pattern.regex));
  return pattern.strings !== false || isOfLanguage || OFTEN_BANNED.test(String(pattern.regex).replaceAll("\\b", " "));
}

export const isKnownPackage = (pattern: EffectPattern): boolean =>
  pattern.effect === "import" && pattern.modules.every((name) => /^\w/.test(name) && PACKAGES.test(name));

function nameEffect(text: string): EffectPattern | undefined {
  const tag = /^<([A-Za-z][\w.]*) ?\/?>$/.exec(text)?.[1];
  if (tag) return inCode(`<${escaped(tag)}[\\s/>]`, COMPONENTS);
  if (/^\*ng[A-Z]\w+$/.test(text)) return inSource(escaped(text), ["*.html", "*.ts"]);
  const attribute = /^(#!?\[\w+\([\w:]*)(?:\.{3}|…|\*)?\)\]$/.exec(text)?.[1];
  if (attribute) return inCode(escaped(attribute), ["*.rs"]);
  // In `as T`, the type is a placeholder.
  if (/^as (?:[A-Z]|(?:Some|My)?Type|Foo)$/.test(text)) return undefined;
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
  const isCalled = brackets !== undefined || FUNCTIONS.test(name);
  // A plain word, such as `send` or `Plan`, turns up with other meanings.
  if (!isCalled && !/[a-z][A-Z]|[A-Z]{2}[a-z]|\w[._:]+\w|^@|!$/.test(name)) return undefined;
  // `model.eval()` is not `eval()`, but `list.reduce()` is what "`reduce()`" means.
  const isLone = FUNCTIONS.test(name) || /^(?:isNaN|isFinite|parseInt|parseFloat)$/.test(name);
  const start = OF_WINDOW.test(name)
    ? r`(?<![\w.$])(?:window\.)?`
    : isLone
      ? r`(?<![\w.$])`
      : /^\w/.test(name)
        ? r`\b`
        : "";
  // `new Date()` is not `new Date(text)`.
  const call = name.startsWith("new ") && brackets === "()" ? r`\(\)` : r`\(`;
  return inCode(`${start}${escaped(name)}${wild ? r`\w*` : ""}${isCalled ? call : name.endsWith("!") ? "" : r`\b`}`);
}

const usingPackage = (name: string): EffectPattern[] => [
  { effect: "import", modules: [name] },
  ...(BUILT_IN.test(name) || /^@[^/]+\/[^/]+\//.test(name) ? [] : [{ effect: "dependency", names: [name] } as const]),
];

/** What it means to forbid writing the thing that `object` names. */
export function codeEffects(object: string): EffectPattern[] {
  const [, quoted, bare, noun = ""] = OBJECT.exec(object) ?? [];
  // Without backticks, only what cannot be an ordinary word counts.
  const isCode =
    bare !== undefined &&
    (/\w\w\.\w|\(\)|^@|-disable|^(?:TODO|FIXME|var|noqa)$/.test(bare) ||
      /^any types?$/.test(object) ||
      AGENT_TOOL.test(bare));
  const text =
    quoted ??
    (isCode || /^(?:axios|dotenv|lodash|jquery|redux|moment\.js|styled-components|lombok)$/i.test(bare ?? "")
      ? bare
      : undefined);
  if (!text) return [];
  if (AGENT_TOOL.test(text)) return [{ effect: "tool", names: [text] }];
  const construct = CONSTRUCTS.find(([form]) => form.test(text))?.[1];
  if (construct) return [construct];
  const comment = COMMENT.exec(text)?.[1];
  if (comment) return [inSource(r`(?://|#|/\*)\s*${escaped(comment).replace(/: ?/, r`:\s*`)}\b`)];
  const known = text
    .toLowerCase()
    .replace(/\.js$/, "")
    .replace(/^ioutil$/, "io/ioutil");
  if ((PACKAGES.test(known) || BUILT_IN.test(known)) && (!/^[A-Z]\w*$/.test(text) || !quoted))
    return usingPackage(known);
  if (IS_PACKAGE_NOUN.test(noun)) return MODULE.test(text) ? [{ effect: "import", modules: [text] }] : [];
  if (pathFields(`\`${text}\``, "") && !text.startsWith(".")) return [];
  // `String.substr()` names a method of each string.
  const named = nameEffect(
    text.replace(
      /^[a-z](?=\.printStackTrace)|^Promise(?=\.then|\.catch)|^(?:String|Array)(?:\.prototype)?(?=\.(?!from|of|is|raw|format|valueOf))/,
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
  const [, quoted, bare = ""] = OBJECT.exec(named) ?? [];
  const name = (
    quoted ?? (PACKAGES.test(bare.toLowerCase()) || /^(?:react|vue)$/i.test(bare) ? bare.toLowerCase() : "")
  ).replace(/[./]\*+$/, "");
  if (paths && !PACKAGES.test(name) && !BUILT_IN.test(name) && !/\.\*`$/.test(named))
    return [{ effect: "import", modules: paths }];
  // A name in capitals is a class or a component, not a module.
  return MODULE.test(name) && !/^[A-Z]\w*$|^[a-z]+[A-Z]\w*$/.test(name) ? [{ effect: "import", modules: [name] }] : [];
}

/** What it means to forbid installing `object`. */
export function packageEffects(object: string): EffectPattern[] {
  const name = OBJECT.exec(object)?.[1];
  return name && /^[@a-z][\w./-]*$/.test(name) ? [{ effect: "dependency", names: [name] }] : [];
}
