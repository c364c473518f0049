import { visit } from "jsonc-parser";
import { basename } from "../../../host/paths.ts";
import { parseJson } from "../../../syntax/formats/json.ts";
import { MASK, maskNamedValues } from "../../../syntax/formats/secret-hint.ts";
import { findSecrets } from "../../../syntax/formats/secrets.ts";
import { applyTextEdits, type TextEdit } from "../../../syntax/formats/text-edit.ts";

const SECRET_WORD = "(?:key|token|secret|passw(?:or)?d|pass|credentials?|auth(?:orization)?)";
const NAMES_A_SECRET = new RegExp(`${SECRET_WORD}["']?\\s*[:=]\\s*$|["'][\\w-]*-${SECRET_WORD}["']\\s*,\\s*$`, "i");
const BARE_VALUE = new RegExp(`(${SECRET_WORD}[ \\t]*[:=][ \\t]*)(?!true|false|[$\\s"'[{])\\S+`, "gi");
const QUOTED = /"(?:\\.|[^"\\\n])*"|'[^'\n]*'|((?:^|\s)(?:#|\/\/).*)/g;
const HARMLESS_VALUE = /^(\d{0,8}|true|false|(Bearer )?\$\{?[\w:]+\}?)$/;

/** Keeps every line where it was, so that places still point at it. */
const withoutKnownSecrets = (text: string, path: string): string =>
  applyTextEdits(
    text,
    findSecrets(text, path).map(({ start, end }) => ({
      start,
      end,
      text: MASK + text.slice(start, end).replace(/[^\n]/g, ""),
    })),
  );

/** Masks each string by itself, so that the file still parses. */
function withMaskedStrings(text: string, namesCount: boolean): string {
  return text.replace(QUOTED, (literal: string, comment: string | undefined, at: number) => {
    if (comment) return maskNamedValues(comment).replace(BARE_VALUE, `$1${MASK}`);
    const decoded = parseJson(literal).value;
    const value = typeof decoded === "string" ? decoded : literal.slice(1, -1);
    const isKey = /^[ \t]*:/.test(text.slice(at + literal.length, at + literal.length + 8));
    const isNamed = namesCount && !isKey && NAMES_A_SECRET.test(text.slice(Math.max(0, at - 60), at));
    const masked = isNamed && !HARMLESS_VALUE.test(value) ? MASK : maskNamedValues(value);
    return masked === value ? literal : JSON.stringify(masked);
  });
}

/** Whatever their names, the variables and headers that settings hand to a program are where its keys go. */
function withoutHandedValues(json: string): string {
  const edits: TextEdit[] = [];
  visit(json, {
    onLiteralValue(value, start, length, _line, _column, pathOf) {
      if (/^(env|headers)$/.test(String(pathOf().at(-2))) && !HARMLESS_VALUE.test(String(value)))
        edits.push({ start, end: start + length, text: JSON.stringify(MASK) });
    },
  });
  return applyTextEdits(json, edits);
}

const HANDED_IN_TOML =
  /(?<=\b(?:env|(?<!env_)http_headers|set)[ \t]*=[ \t]*)\{[^\n]*|(?<=^[ \t]*\[[^\n]*\.(?:env|http_headers|set)\]).*(?:\r?\n(?![ \t]*\[).*)*|(?<=\benv\.\w+[ \t]*)=.*/gm;

const withoutHandedToml = (toml: string): string =>
  toml.replace(HANDED_IN_TOML, (table) =>
    table.replace(/(=[ \t]*)("(?:\\.|[^"\\\n])*"|'[^'\n]*')/g, (pair, sign: string, literal: string) =>
      HARMLESS_VALUE.test(literal.slice(1, -1)) ? pair : `${sign}"${MASK}"`,
    ),
  );

const HANDED_IN_YAML = new RegExp(
  `^([ \\t]*)(?:- )?[\\w-]*(?:env|headers|${SECRET_WORD}):[ \\t]*((?:\\r?\\n\\1(?:[ \\t]|- ).*)+)`,
  "gim",
);

const COMPUTED_IN_YAML = /^(?:[a-z]+\/)?\$\{/;

/** The values below a key such as `env` or `api-key`. */
const withoutHandedYaml = (yaml: string): string =>
  yaml.replace(HANDED_IN_YAML, (block, _indent, below: string) => {
    const kept = below.replace(/^([ \t]*(?:[\w-]+:|-)[ \t]+)(.+)/gm, (line, start: string, value: string) =>
      HARMLESS_VALUE.test(value) || COMPUTED_IN_YAML.test(value) ? line : `${start}"${MASK}"`,
    );
    return block.slice(0, -below.length) + kept;
  });

/** A file's text with what looks like a secret masked, so that it still parses and its lines stay where they were. */
export function masked(whole: string, path: string): string {
  const text = withoutKnownSecrets(whole, path);
  // There `generate-key` names a script, and `jsonwebtoken` a package.
  if (basename(path) === "package.json") return withMaskedStrings(text, false);
  if (/\.json[c5]?$/.test(path)) return withMaskedStrings(withoutHandedValues(text), true);
  if (path.endsWith(".toml")) return withMaskedStrings(withoutHandedToml(text), true);
  if (/\.ya?ml$/.test(path)) return withMaskedStrings(withoutHandedYaml(text), true).replace(BARE_VALUE, `$1"${MASK}"`);
  // A subagent's front matter can start an MCP server.
  return maskNamedValues(text.replace(/^\uFEFF?---\r?\n.*?\n---/s, withoutHandedYaml));
}
