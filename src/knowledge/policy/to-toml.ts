import type { RuleDraft } from "./draft.ts";
import { PIN_VERSION, type PinnedPolicy } from "./pin.ts";
import type { Policy } from "./policy.ts";

const WIDTH = 100;
const KEYS = [
  ...(["id", "say", "from", "quote", "because", "instead", "note", "scope", "deny", "ask", "require"] as const),
  ...(["unlessVia", "people", "check", "when", "failsOn", "stops", "passes"] as const),
];

/** JSON's strings are TOML's too, but for the delete character. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("\x7f", "\\u007f");

/** `smol-toml` would write each effect as a table of its own, which is three times as long to read. */
function inline(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return `{ ${fields.map(([key, field]) => `${key} = ${inline(field)}`).join(", ")} }`;
}

/** TOML lets only a list run over several lines. */
function folded(value: unknown, indent: string, used: number): string {
  const flat = inline(value);
  if (used + flat.length <= WIDTH || typeof value !== "object" || value === null) return flat;
  const inner = `${indent}  `;
  if (!Array.isArray(value)) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return `{ ${fields.map(([key, field]) => `${key} = ${folded(field, indent, WIDTH / 2)}`).join(", ")} }`;
  }
  const lines: string[] = [];
  for (const item of value) {
    const [text, last] = [`${folded(item, inner, inner.length)},`, lines.at(-1)];
    if (typeof item === "string" && last && last.length + text.length < WIDTH) lines[lines.length - 1] += ` ${text}`;
    else lines.push(inner + text);
  }
  return `[\n${lines.join("\n")}\n${indent}]`;
}

function fieldsToToml(rule: RuleDraft, keys: typeof KEYS): string {
  const lines = keys.flatMap((key) => {
    const value = rule[key];
    if (value === undefined || value === false || (Array.isArray(value) && value.length === 0)) return [];
    const name = key.replace(/[A-Z]/, (capital) => `-${capital.toLowerCase()}`);
    return `${name} = ${folded(value, "", name.length + 3)}\n`;
  });
  return lines.join("");
}

/** One `[[rule]]` table, which can be appended to a policy. */
export const ruleToToml = (rule: RuleDraft): string => `[[rule]]\n${fieldsToToml(rule, KEYS)}`;

/** The fields that decide what a rule stops, excuses and runs. A person must see them all to accept it. */
export const termsToToml = (rule: RuleDraft): string =>
  fieldsToToml(rule, ["scope", "deny", "ask", "require", "unlessVia", "people", "check", "when", "failsOn"]);

export const listToToml = (key: string, items: unknown): string => `${key} = ${folded(items, "", key.length + 3)}`;

/** `settings` are further top-level keys. Those without a value are left out. */
export function policyToToml(policy: {
  readonly agents: readonly string[];
  readonly mode?: Policy["mode"];
  readonly settings?: Readonly<Record<string, readonly unknown[] | undefined>>;
  readonly rules: readonly RuleDraft[];
}): string {
  const settings = Object.entries(policy.settings ?? {}).filter(([, value]) => value?.length);
  const head = [
    "# What coding agents may not do here. After a change, run `cerrojo sync`, then `cerrojo test`.",
    "version = 1",
    `agents = ${inline(policy.agents)}`,
    `mode = "${policy.mode ?? "enforce"}" # "watch" only logs what would have been stopped`,
    ...settings.flatMap(([key, value]) => [
      ...(key === "use"
        ? ["# Packs of stock rules. `cerrojo sync --show` prints them, and `off` switches one rule off."]
        : []),
      listToToml(key, value),
    ]),
  ];
  return [`${head.join("\n")}\n`, ...policy.rules.map(ruleToToml)].join("\n");
}

/** A pinned text stays as its author wrote it, so that a reviewer can read the difference. */
function block(text: string): string {
  if (!/'''|[^\P{Cc}\n\t]/u.test(text)) return `'''\n${text}'''`;
  return `"""\n${text
    .split("\n")
    .map((line) => quoted(line).slice(1, -1))
    .join("\n")}"""`;
}

export function pinToToml(policies: readonly PinnedPolicy[]): string {
  const head = "# Written by `cerrojo sync`: the policies that cerrojo.toml extends. Commit it.\n";
  const tables = policies.map(
    ({ source, pinned, text }) =>
      `[[policy]]\nsource = ${quoted(source)}\n${pinned ? `pinned = ${quoted(pinned)}\n` : ""}text = ${block(text)}\n`,
  );
  return [`${head}version = ${PIN_VERSION}\n`, ...tables].join("\n");
}

/** What a rule denies and asks about, on one line. */
export const effectsToToml = ({ deny = [], ask = [] }: RuleDraft): string =>
  [...deny.map((pattern) => `deny ${inline(pattern)}`), ...ask.map((pattern) => `ask ${inline(pattern)}`)].join(", ");
