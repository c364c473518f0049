import { type Host, readDecoded } from "../../../host/host.ts";
import { ancestors, isInside, join } from "../../../host/paths.ts";
import { credentialsInAddresses } from "./addresses.ts";
import { isHarmless, isIdentifier, looksRandom, signOfName } from "./signs.ts";

const SHORTEST_VALUE = 8;
const DOTENV = /^\.env(?:rc$|[.-]|$)|\.env$|^\.dev\.vars/;
const TEMPLATE = /example|sample|template|dist$|defaults$|\.(?:[cm]?[jt]s|md)$/i;
const NOT_THE_PROJECTS = /^(?:\.git|node_modules|vendor|\.?venv|dist|build|target)$/;
/** Deep enough for `apps/web/config/.env`, and few enough to list in some milliseconds. */
const [MAX_DEPTH, MAX_FOLDERS] = [3, 500];
const ASSIGNMENT =
  /^[ \t]*(?:#[ \t]*)?(?:export[ \t]+)?([\w.-]+)[ \t]*[=:][ \t]*(?:"((?:\\.|[^"\\]){0,10000})"|'([^']{0,10000})'|(.*))/gm;
/** What every tutorial has as its password. Masking it would also mask the database of that name. */
const STOCK_VALUE = /^(?:[a-z]{1,11}|[A-Z][a-z]{1,10}|development|change[-_]?me.*|.*placeholder.*)$/;

function dotenvFiles(host: Host, folder: string): string[] {
  const root = host.repository(folder)?.root;
  const above = root === undefined ? [folder] : ancestors(folder).filter((one) => isInside(root, one));
  const depths = new Map(above.map((one) => [one, 0]));
  const files: string[] = [];
  for (const [parent, depth] of depths) {
    for (const { name, kind } of host.list(parent)) {
      if (kind !== "folder") {
        if (DOTENV.test(name) && !TEMPLATE.test(name)) files.push(join(parent, name));
      } else if (root && depth < MAX_DEPTH && depths.size < MAX_FOLDERS && !NOT_THE_PROJECTS.test(name))
        depths.set(join(parent, name), depths.get(join(parent, name)) ?? depth + 1);
    }
  }
  return files;
}

function secretsOf(name: string, value: string, isFromFile: boolean): string[] {
  if (value.length < SHORTEST_VALUE) return [];
  if (value.includes("://"))
    return Array.from(credentialsInAddresses(value), ({ start, end }) => value.slice(start, end));
  const sign = signOfName(name);
  if (sign === "ordinary" || isHarmless(value)) return [];
  if (sign === "secret")
    return [
      value,
      value.replace(/^(?:Bearer|Basic) /, ""),
      ...value.split(/\\n|\n/).filter((line) => looksRandom(line)),
    ];
  if (/[\s:,;]/.test(value) || (sign === "neutral" && !isFromFile && isIdentifier(value))) return [];
  const isMixed = [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(value));
  return looksRandom(value) || (isFromFile && isMixed && !/[/.]/.test(value)) ? [value] : [];
}

interface KnownValue {
  readonly value: string;
  /** The variable. */
  readonly name: string;
  /** Absent for a variable of the environment. */
  readonly file?: string;
  /** Its name or its place in an address says that it is secret. Other values only look random. */
  readonly isSure: boolean;
}

function knownValues(host: Host, folder: string): KnownValue[] {
  const valuesOf = (name: string, text: string, file?: string): KnownValue[] => {
    const isSure = signOfName(name) === "secret" || text.includes("://");
    return secretsOf(name, text, file !== undefined).map((value) => ({ value, name, file, isSure }));
  };
  const inFiles = dotenvFiles(host, folder).flatMap((file) =>
    // PowerShell's `>>` adds UTF-16 to a file in UTF-8, with no mark. Without their NULs, those lines read like the rest.
    [...(readDecoded(host, file) ?? "").replaceAll("\0", "").matchAll(ASSIGNMENT)].flatMap(
      ([, name = "", double, single, bare = ""]) =>
        valuesOf(name, double ?? single ?? bare.split(/\s#/, 1)[0]?.trim() ?? "", file),
    ),
  );
  const inVariables = Object.entries(host.env).flatMap(([name, value = ""]) => valuesOf(name, value.trim()));
  return [...inFiles, ...inVariables].filter(({ value }) => value.length >= SHORTEST_VALUE && !STOCK_VALUE.test(value));
}

/** Those known values that are surely secret, with the variables that hold them. */
export const namedSecrets = (host: Host, folder: string): KnownValue[] =>
  knownValues(host, folder).filter(({ isSure }) => isSure);

/** The secret-looking values of the environment, and of the `.env` files of the project that holds `folder`. */
export function knownSecrets(host: Host, folder: string): string[] {
  const values = knownValues(host, folder).map(({ value }) => value);
  const inAddress = (value: string): string => value.replace(/[ -~]+/g, encodeURIComponent);
  return [...new Set(values.flatMap((value) => [value, inAddress(value), JSON.stringify(value).slice(1, -1)]))];
}
