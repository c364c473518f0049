import type { EffectPattern } from "../policy.ts";
import { SUCH_AS, showCode } from "./clauses.ts";
import { pathFields } from "./path.ts";
import { isAmong } from "./words.ts";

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
export const COMPONENTS = ["*.tsx", "*.jsx", "*.vue", "*.svelte", "*.component.ts", "*.component.html"];

/** The files of a language, or the tests, by the words that name them. */
const KINDS: readonly (readonly [string, readonly string[]])[] = [
  ["test tests testing pruebas testes 测试 テスト 테스트", TESTS],
  ["typescript ts", TYPESCRIPT],
  ["javascript js", JAVASCRIPT],
  ["python", ["*.py"]],
  ["go", ["*.go"]],
  ["rust", ["*.rs"]],
  ["java", ["*.java"]],
  ["kotlin", ["*.kt"]],
  ["ruby", ["*.rb"]],
  ["php", ["*.php"]],
  ["css css/scss stylesheets", ["*.css", "*.scss"]],
];
const NOT_SHIPPED = [...TESTS, "scripts/", "examples/", "docs/", "*.ipynb"];
/** These name files after "in", but not in a title. */
const PLACES: readonly (readonly [string, Where])[] = [
  ["spec specs", { paths: TESTS }],
  ["production prod application app non-test shipped runtime", { except: NOT_SHIPPED }],
  ["library", { except: [...NOT_SHIPPED, "cmd/", "bin/", "main.go", "main.rs", "__main__.py"] }],
  ["component components jsx", { paths: COMPONENTS }],
  ["scripts", { paths: ["scripts/"] }],
  ["migration migrations", { paths: ["migrations/", "migrate/"] }],
  ["code codebase new committed source repo repository project", {}],
];

export const kindOfFiles = (word: string): readonly string[] | undefined =>
  KINDS.find(([words]) => isAmong(word, words))?.[1];

function placeNamed(name: string): Where | undefined {
  const word = name
    .toLowerCase()
    .replace(/^(?:unit|integration|e2e) (?=test|spec)|^(?:react|ui|vue) (?=comp)|(?<=^code) /, "");
  const paths = kindOfFiles(word);
  return paths ? { paths } : PLACES.find(([words]) => isAmong(word, words))?.[1];
}

/** The files that `words` name, as they follow "in". Code is hidden in all the text that this file is given. */
export function whereOf(words: string, folder: string): Where | undefined {
  // "The UI (`src/ui/`)" is that folder.
  const name = (words.split(SUCH_AS)[1]?.replaceAll("``", "`, `") ?? words).replace(
    /^(?:(?:the|an?|any|all|our|this) )+/i,
    "",
  );
  const each = name.split(/,? (?:or|and) |, /).map((one) => {
    // "Application code" is all but the tests, while "the application layer" is one part of it.
    const bare = one.replace(/ (?:code|files?|folder|directory|(?<!application )(?:modules?|layer|package))$/i, "");
    const paths = (pathFields(showCode(bare), folder) ?? pathFields(showCode(one), folder))?.paths;
    return placeNamed(bare) ?? (paths && { paths });
  });
  if (each.length === 1) return each[0];
  return each.every((where) => where?.paths) ? { paths: each.flatMap((where) => where?.paths ?? []) } : undefined;
}

export const combined = (a: Where, b: Where): Where => {
  const [paths, except] = [b.paths ?? a.paths, [...(a.except ?? []), ...(b.except ?? [])]];
  return { ...(paths && { paths }), ...(except.length > 0 && { except: [...new Set(except)] }) };
};

const OUTSIDE = "(?:anywhere )?(?:except|outside|other than)(?: (?:in|inside|for|of))?";
const FINE = "(?:fine|ok|okay|allowed|acceptable|permitted|exempt)";
const EXCEPTED = new RegExp(
  `^(?:${OUTSIDE}|(?:(?:it|this|that|they)(?: is| are|'s) )?(?:only )?${FINE} (?:only )?in) (.+?)\\.?$|^(.+?) (?:(?:is |are )?${FINE}(?: to use .*)?|(?:may|can) use .*)\\.?$`,
  "i",
);

/** The files that an exception such as "except in tests" or "`scripts/` is exempt" spares. */
export function exceptedIn(clause: string, folder: string): Where | undefined {
  const [, after, before] = EXCEPTED.exec(clause) ?? [];
  const except = whereOf(after ?? before ?? "", folder)?.paths;
  return except && { except };
}

const ENDINGS = [
  new RegExp(`^(.+?) ${OUTSIDE} (.+)$`, "i"),
  /^(.+) (?:(?:anywhere )?(?:in|inside(?: of)?|within|under)|from within) (.+)$/i,
] as const;

/** Takes "in tests" and "outside `scripts/`" off the end of a clause. */
export function withoutEndingPlace(clause: string, folder: string): { rest: string; where: Where } | undefined {
  const [, main = clause, outside] = ENDINGS[0].exec(clause) ?? [];
  const except = outside === undefined ? [] : whereOf(outside, folder)?.paths;
  const [, rest, inside] = ENDINGS[1].exec(main) ?? [];
  const where = inside === undefined ? undefined : whereOf(inside, folder);
  if (!except || (!where && outside === undefined)) return undefined;
  // In "`a` or files under `b/`" and "no `a`, typed client in `b/`", the place belongs to the last object alone.
  if (where && / (?:or|and) (?:(?:any|the|other) ?)*(?:files?|thing)$|, (?!or |and )[^`,]+$/i.test(rest ?? ""))
    return undefined;
  return { rest: (where && rest) ?? main, where: combined(where ?? {}, { except }) };
}

const isExtension = (pattern: string): boolean => /^\*\.\w+$/.test(pattern);

const floats = (pattern: string): boolean => !pattern.slice(0, -1).includes("/");

/** The files that are both in `places` and in `own`. Gitignore patterns have no "and", so two become one. */
function within(places: readonly string[], own: readonly string[] | undefined): readonly string[] {
  if (!own) return places;
  if (places === TESTS) return own === TESTS || own.every(isExtension) ? TESTS : within(own, TESTS);
  if (own === TESTS && places.every((place) => /test|spec|e2e/i.test(place))) return places;
  const both = places.flatMap((place) => {
    const folder = /^(.*?[^*/])\/(?:\*\*(?:\/\*)?)?$|^([^*.]+)$/.exec(place)?.slice(1).join("");
    const kind = `*${/\.\w+$/.exec(place)?.[0] ?? ""}`;
    if (folder === undefined)
      return own.every((one) => one.startsWith("*.")) ? (kind === "*" || own.includes(kind) ? place : []) : own;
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
    case "import":
    case "silence-checker":
    case "weaken-tests": {
      const { except: _, ...rest } = pattern;
      const where = tidy(combined(pattern, { paths: paths && within(paths, pattern.paths), except }));
      return where.paths?.length === 0 ? undefined : { ...rest, ...where };
    }
    case "write":
    case "create":
    case "change":
    case "delete":
    case "read":
    case "commit":
      if (!pattern.paths || (paths && !(pattern.paths.every(floats) && paths.every((one) => one.endsWith("/")))))
        return undefined;
      return { ...pattern, ...combined(pattern, { paths: paths && within(paths, pattern.paths), except }) };
    default:
      return undefined;
  }
}
