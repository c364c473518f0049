import { isRecord, jsonIn } from "../record.ts";
import { MASK } from "../secret-hint.ts";
import { applyTextEdits, type TextEdit } from "../text-edit.ts";
import { bracketedScalars, type Scalar, yamlScalars } from "./scalars.ts";
import { isHarmless, mayBeRandom, signOfName } from "./signs.ts";
import { secretSpans, withMasks } from "./text.ts";

/** Whatever their names, the variables and headers that settings hand to a program are where its keys go. */
const HANDED = /^(?:env|environment|set|set-env|(?:http_|request)?headers|auth|credentials|secrets)$/i;
/** There `generate-key` names a script, and `jsonwebtoken` a package. */
const NAMES_OTHER_THINGS = /^(?:scripts|tasks|bin|overrides|resolutions|env_http_headers|\w*dependencies)$/i;
const EVERYDAY_VALUE = /^(?:[a-z]{1,11}|[A-Z]{1,8}|\d{1,9}|(?:application|text)\/[\w.+-]+|--.*|[a-z]+:\/\/.*)$/;
const MAX_COMMAND = 300;

function isSecretByPlace(keys: readonly string[], value: string, isItem: boolean): boolean {
  const [parent = "", name = ""] = [keys.at(-2), keys.at(-1)];
  if (keys.length === 0 || NAMES_OTHER_THINGS.test(parent) || isHarmless(value)) return false;
  const sign = signOfName(name);
  if (isItem && HANDED.test(name)) return /^[\w-]+(?:=|: )/.test(value);
  if (sign === "secret") return !/^[a-z]+:\/\//.test(value);
  if (sign === "ordinary") return false;
  return HANDED.test(parent)
    ? !EVERYDAY_VALUE.test(value)
    : sign === "maybe" && !/[\s/]/.test(value) && mayBeRandom(value);
}

/** Masks the values of one document, given in their order. An item of a list is read after those before it, as a command. */
function valueMasker(known: readonly string[]): (value: string, keys: readonly string[], isItem?: boolean) => string {
  let command = "";
  return (value, keys, isItem = false) => {
    const isArgument = isItem && /args|argv|command|cmd|notify|entrypoint/i.test(keys.at(-1) ?? "");
    const before = isArgument ? `${command} ` : "";
    if (isArgument || keys.at(-1) === "command") command = (before + value).slice(-MAX_COMMAND);
    if (isSecretByPlace(keys, value, isItem)) {
      const [, name = "", given = value] = (isItem && /^([\w-]{1,60}(?:=|: ))([^=].*)/s.exec(value)) || [];
      if (
        name === "" ||
        !HANDED.test(keys.at(-1) ?? "") ||
        isSecretByPlace(["env", name.replace(/\W+$/, "")], given, false)
      )
        return withMasks(value, [{ start: name.length, end: value.length }]);
    }
    const spans = secretSpans(before + value, known).map(({ start, end }) => ({
      start: Math.max(0, start - before.length),
      // A value that an option takes is the whole item, even one with spaces or quotes in it.
      end: isArgument && start === before.length ? value.length : end - before.length,
    }));
    return withMasks(value, spans);
  };
}

function maskedScalars(text: string, scalars: Iterable<Scalar>, known: readonly string[]): string {
  const mask = valueMasker(known);
  const edits: TextEdit[] = [];
  for (const { start, end, keys, form, isItem } of scalars) {
    const literal = text.slice(start, end);
    const quote = form === "quoted" ? (/^("""|''')(?=.{3})|^./s.exec(literal)?.[0] ?? "") : "";
    const decoded = quote === '"' && literal.includes("\\") ? jsonIn(literal) : undefined;
    const value = typeof decoded === "string" ? decoded : literal.slice(quote.length, literal.length - quote.length);
    const masked = mask(value, keys, isItem);
    if (masked === value) continue;
    const needsQuotes = decoded !== undefined || form === "word" || (form === "plain" && masked.startsWith(MASK));
    edits.push({ start, end, text: needsQuotes ? JSON.stringify(masked) : quote + masked + quote });
  }
  return applyTextEdits(text, edits);
}

/** A file's text with its secrets masked, so that it still parses and its lines stay where they were. */
export function maskedFile(text: string, path: string, known: readonly string[]): string {
  const asText = (part: string): string => withMasks(part, secretSpans(part, known));
  if (/\.(?:json[c5l]?|toml)$/i.test(path)) {
    const masked = maskedScalars(text, bracketedScalars(text, /toml$/i.test(path)), known);
    // Words in a row outside quotes are no JSON or TOML, so the keys around them may have been misread.
    const outside = masked.replace(/"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(?:#|\/\/).*/g, "_");
    return /\w[ \t]+[\w-]|["']/.test(outside) ? asText(masked) : masked;
  }
  // A subagent's front matter can start an MCP server.
  const yaml = /\.ya?ml$/i.test(path) ? text : (/^\uFEFF?---\r?\n.*?\n---/s.exec(text)?.[0] ?? "");
  return maskedScalars(yaml, yamlScalars(yaml), known) + asText(text.slice(yaml.length));
}

/** A copy of plain data with the secrets in its strings masked. `keys` lead to it, if it is part of a document. */
export function maskedData<Data>(data: Data, keys: readonly string[], known: readonly string[]): Data {
  const mask = valueMasker(known);
  function copy(value: unknown, above: readonly string[], isItem: boolean): unknown {
    if (typeof value === "string") return mask(value, above, isItem);
    if (Array.isArray(value)) return value.map((item) => copy(item, above, true));
    if (!isRecord(value) || "toJSON" in value) return value;
    const parent = above.slice(-1);
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, copy(inner, [...parent, key], false)]));
  }
  return copy(data, keys, false) as Data;
}
