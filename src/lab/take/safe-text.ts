import { visit } from "jsonc-parser";
import { agents } from "../../agents/all.ts";
import { isDotenv } from "../../effects/disk.ts";
import { parseJson } from "../../formats/json.ts";
import { MASK, maskNamedValues } from "../../formats/secret-hint.ts";
import { findSecrets } from "../../formats/secrets.ts";
import { applyTextEdits, type TextEdit } from "../../formats/text-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { basename } from "../../host/paths.ts";
import { loadPolicy } from "../../policy/load.ts";
import { pathSet } from "../../policy/path-set.ts";
import { territoryOf } from "../../policy/territory.ts";

const SECRET_FILE =
  /\.(key|pem|p12|pfx|jks|keystore|tfvars|tfstate|envrc)$|\/\.(npmrc|netrc|pgpass|pypirc|git-credentials|ssh\/.*|aws\/.*)$|\/id_[a-z\d]+$|[/._-](secrets?|credentials?|creds|auth)(\.(json|ya?ml|toml|txt|ini))?$/i;
const SECRET_WORD = "(?:key|token|secret|passw(?:or)?d|pass|credentials?|auth(?:orization)?)";
const NAMES_A_SECRET = new RegExp(`${SECRET_WORD}["']?\\s*[:=]\\s*$|-${SECRET_WORD}["']\\s*,\\s*$`, "i");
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
    const isNamed = namesCount && NAMES_A_SECRET.test(text.slice(Math.max(0, at - 60), at));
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

function masked(whole: string, path: string): string {
  const text = withoutKnownSecrets(whole, path);
  // There `generate-key` names a script, and `jsonwebtoken` a package.
  if (basename(path) === "package.json") return withMaskedStrings(text, false);
  if (/\.json[c5]?$/.test(path)) return withMaskedStrings(withoutHandedValues(text), true);
  if (path.endsWith(".toml")) return withMaskedStrings(text, true);
  if (/\.ya?ml$/.test(path)) return withMaskedStrings(text, true).replace(BARE_VALUE, `$1"${MASK}"`);
  return maskNamedValues(text);
}

/** The files that the team forbids an agent to read, in its policy or its permission rules. */
function forbiddenFiles(host: Host, cwd: string): (path: string) => boolean {
  const policy = loadPolicy(host, cwd)?.policy;
  const intended = agents.flatMap(({ locks }) => locks.intendedRules?.({ host, cwd }) ?? []);
  const written = [
    ...(policy ? [{ rules: policy.rules, from: policy.root }] : []),
    { rules: intended, from: cwd },
  ].flatMap(({ rules, from }) =>
    rules
      .flatMap(({ deny, ask }) => [...deny, ...ask])
      .flatMap((pattern) =>
        pattern.effect === "read" && pattern.paths ? pathSet(pattern.paths, territoryOf(host, from)) : [],
      ),
  );
  return (path) => written.some((paths) => paths.has(path));
}

/** Gives the text of a file as it may leave the machine: nothing of a secret file, and secrets masked in the rest. */
export function safeReader(host: Host, cwd: string): (path: string) => string | undefined {
  const isForbidden = forbiddenFiles(host, cwd);
  const isSecret = (path: string): boolean =>
    (isDotenv(path) && !/\.(sh|md)$/.test(path)) || SECRET_FILE.test(path) || isForbidden(path);
  return (path) => {
    const real = host.realPath(path);
    const text = real === undefined || isSecret(path) || isSecret(real) ? undefined : readText(host, real);
    return text === undefined || text.includes("\0") ? undefined : masked(text, path);
  };
}
