import { basename, dirname, join } from "../../host/paths.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { hole, isKnown } from "../unknown.ts";

export interface Recipe {
  readonly parameters: readonly string[];
  /** Each a name, or `(name arguments…)`. */
  readonly needs: readonly string[];
  readonly attributes: string;
  readonly file: string;
  readonly lines: { readonly text: string; readonly line: number }[];
}

export interface Justfile {
  readonly recipes: Map<string, Recipe>;
  readonly aliases: Map<string, string>;
  /** As written, not evaluated. Settings are among them, as `set NAME`. */
  readonly variables: Map<string, string>;
  readonly exported: Set<string>;
  /** By name, with the path if one is given. */
  readonly modules: Map<string, string | undefined>;
  readonly imports: string[];
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'[^']*'|\x60[^\x60]*\x60`;
const HEADER = new RegExp(String.raw`^@?([\w-]+)((?:[ \t](?:${QUOTED}|[^:"'\x60])*)?):(?!=)(.*)`);
const PARAMETER = new RegExp(String.raw`(?:${QUOTED}|\([^)]*\)|\S)+`, "g");
const TOKEN = new RegExp(String.raw`${QUOTED}|[\w-]+|[=!]=|\S`, "g");

export function parseJustfile(file: string, text: string): Justfile {
  const found: Justfile = {
    recipes: new Map(),
    aliases: new Map(),
    variables: new Map(),
    exported: new Set(),
    modules: new Map(),
    imports: [],
  };
  let [current, attributes] = [undefined as Recipe | undefined, ""];
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (/^\s+\S/.test(line)) current?.lines.push({ text: line, line: index + 1 });
    if (!/^[^\s#]/.test(line)) continue;
    const [, kind, variable, value = "true"] =
      line.match(/^(?:(alias|export|set)\s+)?([\w-]+)\s*(?::=\s*(.*)|$)/) ?? [];
    const [, loads, module, path] =
      line.match(/^(import|mod)\??\s+([\w-]+)?\s*(?:["']([^"']+)["'])?\s*(?:#.*)?$/) ?? [];
    const [, name, parameters = "", needs = ""] = line.slice(0, 2000).match(HEADER) ?? [];
    current = undefined;
    if (loads === "import" && path) found.imports.push(path);
    else if (module) found.modules.set(module, path);
    else if (variable && kind === "alias") found.aliases.set(variable, value.trim());
    else if (variable) found.variables.set(kind === "set" ? `set ${variable}` : variable, value);
    else if (name) {
      const needed = needs.replace(/\s#.*/, "").match(/\([^)]*\)|[\w:-]+/g) ?? [];
      current = { parameters: parameters.match(PARAMETER) ?? [], needs: needed, attributes, file, lines: [] };
      found.recipes.set(name, current);
    }
    if (variable && kind === "export") found.exported.add(variable);
    attributes = line.startsWith("[") ? attributes + line : "";
  }
  return found;
}

export interface Scope {
  value(name: string): string;
  environment(name: string): string | undefined;
  shell(command: string): string;
  /** Those of `justfile_directory()` and its like. */
  readonly folders: Readonly<Record<string, string | undefined>>;
}

function called(name: string, args: readonly string[], scope: Scope): string {
  const [first = "", second] = args;
  if (/^env(_var(_or_default)?)?$/.test(name)) return scope.environment(first) ?? second ?? hole(`$${first}`);
  if (name === "quote") return quoteWord(first);
  if (name === "join") return join(...args);
  if (name === "parent_directory") return dirname(first);
  if (name === "file_name") return basename(first);
  if (/^(trim|clean|absolute_path|canonicalize)$/.test(name)) return first.trim();
  return scope.folders[name.match(/^(\w+?)_dir(ectory)?(_native)?$/)?.[1] ?? ""] ?? hole(`${name}()`);
}

/** The values of the expressions that stand side by side in `text`. */
export function evaluateJust(text: string, scope: Scope): string[] {
  const tokens = (text.slice(0, 2000).match(TOKEN) ?? []).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const list = (closer: string): string[] => {
    const values: string[] = [];
    while (tokens.length > 0 && !take(closer)) if (!take(",")) values.push(expression());
    return values;
  };
  const condition = (): string => {
    const [left, operator, right] = [expression(), tokens.pop(), expression()];
    const yes = take("{") ? list("}").join("") : "";
    const no = take("else") && take("{") ? list("}").join("") : term();
    if (!isKnown(left + right) || !/^[=!]=$/.test(operator ?? "")) return yes || no;
    return (left === right) === (operator === "==") ? yes : no;
  };
  const term = (): string => {
    const token = tokens.pop() ?? "";
    if (/^["']/.test(token))
      return token.startsWith('"') ? token.slice(1, -1).replace(/\\(["\\])/g, "$1") : token.slice(1, -1);
    if (token.startsWith("`")) return scope.shell(token.slice(1, -1));
    if (token === "(") return list(")").join("");
    if (token === "if") return condition();
    if (token === "/") return `/${term()}`;
    return take("(") ? called(token, list(")"), scope) : scope.value(token);
  };
  const expression = (): string => {
    let value = term();
    while (/^[+/]$/.test(tokens.at(-1) ?? "")) value += (tokens.pop() === "/" ? "/" : "") + term();
    return value;
  };
  return list("#");
}
