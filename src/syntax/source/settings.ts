import { lazy, memoize } from "../../host/lazy.ts";
import { type KeyPath, lineStarts } from "../formats/place.ts";
import { parseToml } from "../formats/toml.ts";
import { parseYaml } from "../formats/yaml.ts";
import { languageOf, lex, type SourceFile } from "./lex.ts";

/** One value of a settings file. Each item of a list is a setting of its own, under the list's name. */
export interface Setting {
  /** The keys that lead to it, joined by `>`: `compilerOptions>strict`. */
  readonly name: string;
  readonly value: string;
  /** Its place in the list that holds it, if one does. */
  readonly index?: number;
  readonly offset: number;
}

const MAX_DEPTH = 30;
const MAX_SETTINGS = 50_000;
/** Every setting repeats the name of its section. */
const MAX_SECTION = 500;

const nameOf = (path: KeyPath): string => path.filter((key) => typeof key === "string").join(">");

function leaves(top: unknown, offsetOf: (path: KeyPath) => number): Setting[] {
  const found: Setting[] = [];
  const visit = (value: unknown, path: KeyPath): void => {
    if (path.length > MAX_DEPTH || found.length > MAX_SETTINGS) return;
    const entries = typeof value === "object" && value !== null ? Object.entries(value) : undefined;
    for (const [key, inner] of entries ?? []) visit(inner, [...path, Array.isArray(value) ? Number(key) : key]);
    const last = path.at(-1);
    if (entries) return;
    found.push({
      ...{ name: nameOf(path), value: String(value), index: typeof last === "number" ? last : undefined },
      // Finding a place takes a second pass over the text, which most settings never need.
      get offset() {
        return offsetOf(path);
      },
    });
  };
  visit(top, []);
  return found;
}

function inToml(text: string): Setting[] | undefined {
  const { value, error, lineOf } = parseToml(text);
  const starts = lazy(() => lineStarts(text));
  return error ? undefined : leaves(value, (path) => starts()[lineOf(path) - 1] ?? 0);
}

function inYaml(text: string): Setting[] | undefined {
  const yaml = parseYaml(text);
  return "error" in yaml ? undefined : leaves(yaml.value, yaml.offsetOf);
}

const LITERAL_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`]*`|-?[\w$.]+|[{}[\](),:=;]/g;

/** JSON, and the object literals of a settings file that is a program. */
function inLiterals(text: string): Setting[] {
  const found: Setting[] = [];
  const open: { readonly mark: string; key?: string; index: number }[] = [{ mark: "", index: 0 }];
  const tokens = [...text.matchAll(LITERAL_TOKEN)];
  for (const [at, { 0: token, index: offset }] of tokens.entries()) {
    const [inner = { mark: "", index: 0 }, next] = [open.at(-1), tokens[at + 1]?.[0]];
    const bare = token.replace(/^["'`]|["'`]$/g, "");
    if (/^[{[(]$/.test(token)) open.push({ mark: token, index: 0 });
    else if (/^[}\])]$/.test(token)) open.length = Math.max(1, open.length - 1);
    else if (token === "," || token === ";") Object.assign(inner, { key: undefined, index: inner.index + 1 });
    else if (inner.mark === "{" && inner.key === undefined && next === ":") inner.key = bare;
    else if (!/^[:=]$/.test(token) && open.length < MAX_DEPTH && /^[:,[]$/.test(tokens[at - 1]?.[0] ?? "")) {
      const name = open.flatMap(({ key }) => key ?? []).join(">");
      if (inner.key !== undefined || inner.mark === "[")
        found.push({ name, value: bare, index: inner.mark === "[" ? inner.index : undefined, offset });
    }
  }
  return found;
}

/** A value that goes on over indented lines, or has commas, is a list. */
function inIni(text: string): Setting[] {
  let [section, key] = ["", ""];
  return [...text.matchAll(/^([ \t]*)(\S.*)$/gm)].flatMap(({ 1: indent, 2: line = "", index: offset }) => {
    const header = line.match(/^\[(.*)\]\s*$/);
    if (header) [section, key] = [header[1]?.slice(0, MAX_SECTION) ?? "", ""];
    const pair = indent && key ? null : line.match(/^([^=:]+)[=:](.*)/);
    if (pair) key = pair[1]?.trim() ?? "";
    const values = header ? [] : (pair?.[2] ?? line).split(",").flatMap((value) => value.trim() || []);
    return values.map((value) => ({ name: `${section}>${key}`, value, offset }));
  });
}

/** Every value of a settings file in JSON, JavaScript, TOML, YAML or INI. Undefined where it does not parse. */
export const settingsIn = memoize((source: SourceFile): Setting[] | undefined => {
  const { path, text } = source;
  if (/(\.toml|\/Pipfile)$/.test(path)) return inToml(text);
  if (/\.(ya?ml|neon)(\.dist)?$/.test(path)) return inYaml(text.replaceAll("\t", "  "));
  return (languageOf(path)?.name === "javascript" ? inLiterals : inIni)(lex(source).uncommented);
});
