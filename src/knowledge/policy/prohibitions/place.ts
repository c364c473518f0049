import type { EffectPattern } from "../policy.ts";
import { pathFields } from "./path.ts";

/** The files that a sentence is about: "in tests", "outside `src/config/`". */
export interface Where {
  readonly paths?: readonly string[];
  readonly except?: readonly string[];
}

export const TESTS = [
  ...["test/", "tests/", "__tests__/", "spec/", "e2e/", "*.test.*", "*.spec.*", "*_test.*", "test_*.py"],
  ...["*Test.java", "*Test.kt", "*Tests.cs"],
];
export const TYPESCRIPT = ["*.ts", "*.tsx", "*.mts", "*.cts", "*.vue", "*.svelte"];
export const JAVASCRIPT = [...TYPESCRIPT, "*.js", "*.jsx", "*.mjs", "*.cjs"];
export const COMPONENTS = ["*.tsx", "*.jsx", "*.vue", "*.svelte"];

const NAMED_PLACES: readonly (readonly [RegExp, Where])[] = [
  [/^(?:(?:unit|integration|e2e) )?(?:tests?|specs?|pruebas)$/i, { paths: TESTS }],
  [
    /^(?:production|prod|library|application|app|non-test|shipped|runtime|(?:código de )?producción)$/i,
    { except: [...TESTS, "scripts/", "examples/"] },
  ],
  [/^(?:(?:react|ui|vue) )?(?:componente?s?|jsx)$/i, { paths: COMPONENTS }],
  [/^(?:typescript|ts)$/i, { paths: TYPESCRIPT }],
  [/^(?:javascript|js)$/i, { paths: JAVASCRIPT }],
  [/^python$/i, { paths: ["*.py"] }],
  [/^go$/i, { paths: ["*.go"] }],
  [/^rust$/i, { paths: ["*.rs"] }],
  [/^java$/i, { paths: ["*.java"] }],
  [/^kotlin$/i, { paths: ["*.kt"] }],
  [/^ruby$/i, { paths: ["*.rb"] }],
  [/^php$/i, { paths: ["*.php"] }],
  [/^(?:css|stylesheets)$/i, { paths: ["*.css", "*.scss"] }],
  [/^scripts$/i, { paths: ["scripts/"] }],
  [/^migrations?$/i, { paths: ["migrations/", "migrate/"] }],
  [/^(?:code|codebase|code base|new|committed|source|código|repo|repository|project)$/i, {}],
];

/** The files that `words` name, as they follow "in". */
function whereOf(words: string, folder: string): Where | undefined {
  const name = words.replace(/^(?:(?:the|any|all|our|this|los|las|el|la) )+/i, "");
  const bare = name.replace(/ (?:code|files?|modules?|layer|package|folder|directory)$/i, "");
  const named = NAMED_PLACES.find(([form]) => form.test(bare))?.[1];
  if (named) return named;
  const each = bare
    .split(/,? (?:or|and|y|o) |, /)
    .map((one) => (pathFields(one, folder) ?? pathFields(name, folder))?.paths);
  return each.every((paths) => paths !== undefined) ? { paths: each.flat() } : undefined;
}

const IN = "(?:anywhere )?(?:in|inside(?: of)?|within|under|from within|en|dentro de)";
const ENDING = new RegExp(`^(.+) ${IN} ((?:\`[^\`]*\`|[^\`])+)$`, "i");
const OPENING = new RegExp(`^${IN} ([^,:]+)[,:] (.+)$`, "i");
const EXCEPTED =
  /[,;]? \(?(?:except|outside|other than|excepto|salvo|fuera)(?: (?:in|inside|for|of|en|de))? ((?:`[^`]*`|[^`,;.()—])+)\)?/i;
const ALLOWED_IN_TESTS =
  /\b(?:fine|ok|okay|allowed|acceptable|permitted) in (?:unit )?tests?\b|\btests? (?:code |files )?(?:may|can|(?:is|are) exempt)\b/i;

const combined = (a: Where, b: Where): Where => {
  const [paths, except] = [b.paths ?? a.paths, [...(a.except ?? []), ...(b.except ?? [])]];
  return { ...(paths && { paths }), ...(except.length > 0 && { except: [...new Set(except)] }) };
};

interface Placed {
  readonly rest: string;
  readonly where: Where;
}

/** Takes "in tests" off the end of a clause. */
export function withoutEndingPlace(clause: string, folder: string): Placed | undefined {
  const [, rest, words] = ENDING.exec(clause) ?? [];
  const where = words === undefined ? undefined : whereOf(words, folder);
  return rest && where ? { rest, where } : undefined;
}

/** Takes "In tests," and "except in `scripts/`" out of a sentence. */
export function withoutPlaces(sentence: string, folder: string): Placed | undefined {
  const [, opening, after = sentence] = OPENING.exec(sentence) ?? [];
  const [exception = "", excepted] = EXCEPTED.exec(after) ?? [];
  const inside = opening === undefined ? {} : whereOf(opening, folder);
  const except = excepted === undefined ? [] : whereOf(excepted.trim(), folder)?.paths;
  if (!inside || !except || (opening === undefined && excepted === undefined)) return undefined;
  return { rest: after.replace(exception, ""), where: combined(inside, { except }) };
}

/** What the heading and the rest of the paragraph say about where a rule on code holds. */
export function whereFromContext(paragraph: string, heading: string): Where {
  if (ALLOWED_IN_TESTS.test(paragraph)) return { except: TESTS };
  const isAboutTests = /\b(?:tests?|testing|pruebas)\b/i.test(heading) && !/&|,|\/| and | y /.test(heading);
  return isAboutTests ? { paths: TESTS } : {};
}

const isExtension = (pattern: string): boolean => /^\*\.\w+$/.test(pattern);

const floats = (pattern: string): boolean => !pattern.slice(0, -1).includes("/");

/** The files that are both in `places` and in `own`. Gitignore patterns have no "and", so two become one. */
function within(places: readonly string[], own: readonly string[] | undefined): readonly string[] {
  if (!own || places === TESTS) return places;
  const both = places.flatMap((place) => {
    const folder = /^(.*?[^*/])\/(?:\*\*(?:\/\*)?)?$|^([^*.]+)$/.exec(place)?.slice(1).join("");
    if (folder === undefined) return own.every(isExtension) ? place : own;
    return own.map((pattern) => (floats(pattern) ? `${floats(place) ? "**/" : ""}${folder}/**/${pattern}` : pattern));
  });
  return [...new Set(both)];
}

/** Where `paths` name the kinds of file, no other kind needs carving out. */
function tidy({ paths, except }: Where): Where {
  const kinds = paths?.map((path) => `*${/\.\w+$/.exec(path)?.[0] ?? ""}`);
  const needed = kinds && !kinds.includes("*") ? except?.filter((one) => !isExtension(one)) : except;
  return combined({ paths }, { except: needed });
}

/** The pattern, for those files alone. Undefined for one that cannot be limited so, such as a command. */
export function limitedTo(pattern: EffectPattern, { paths, except }: Where): EffectPattern | undefined {
  if (!paths && !except) return pattern;
  switch (pattern.effect) {
    case "add":
    case "remove":
    case "import":
    case "silence-checker":
    case "weaken-tests": {
      const { except: _, ...rest } = pattern;
      return { ...rest, ...tidy(combined(pattern, { paths: paths && within(paths, pattern.paths), except })) };
    }
    case "write":
    case "create":
    case "change":
    case "delete":
    case "read":
      return paths ? undefined : { ...pattern, ...combined(pattern, { except }) };
    default:
      return undefined;
  }
}
