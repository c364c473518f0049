import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { mayHoldSecret } from "../secret-hint.ts";

/** Where a secret stands in a text. It never holds the value. */
export interface Secret {
  /** Such as "GitHub token". */
  readonly kind: string;
  readonly start: number;
  readonly end: number;
}

export type SecretFinder = (text: string, path?: string) => readonly Secret[];

interface Report {
  readonly message: { readonly label: string; readonly values: readonly unknown[] };
  readonly range: readonly [number, number];
}

/** The part of a secretlint rule that is driven here. Its own runner is asynchronous and obeys comments in the text. */
interface PresetRule {
  readonly meta: { readonly id: string };
  create(context: object, options: object): { file?(source: object): void };
}

type Messages = Readonly<Record<string, { en(values: object): string }>>;

/** Keys that are often leaked, and that the preset lacks. The first group, if any, is the secret. */
const MORE: readonly (readonly [string, RegExp])[] = [
  ["AWS access key ID", /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/g],
  ["AWS secret access key", /secret_?access_?key["']?[ \t]{0,20}[:=][ \t]{0,20}["']?([\w/+]{40})(?![\w/+])/gi],
  ["Stripe live key", /\b[sr]k_live_[A-Za-z0-9]{24,200}\b/g],
  ["Google OAuth client secret", /\bGOCSPX-[\w-]{28}(?![\w-])/g],
  ["OpenAI API key", /\bsk-(?:proj|svcacct|admin)-[\w-]{40,250}/g],
  ["Anthropic key", /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{80,200}/g],
  ["OpenRouter key", /\bsk-or-v1-[0-9a-f]{64}\b/g],
  ["PyPI token", /\bpypi-AgEIcHlwaS5vcmc[\w-]{50,1000}/g],
  ["DigitalOcean token", /\bdo[opr]_v1_[0-9a-f]{64}\b/g],
  ["Azure storage key", /\bAccountKey=(?!Eby8vdM02)([A-Za-z0-9+/]{86}==)/g],
  // Such a token names Supabase as its issuer, and then the role, at any of base64's three alignments.
  [
    "Supabase service role key",
    /\beyJ[\w-]{10,100}\.eyJpc3MiOiJzdXBhYmFzZSIs[\w-]{0,100}(?:c2VydmljZV9yb2xl|NlcnZpY2Vfcm9sZ|zZXJ2aWNlX3JvbG)[\w-]{0,200}\.[\w-]{43}/g,
  ],
  ["Supabase access token", /\bsbp_[0-9a-f]{40}\b/g],
  ["age secret key", /\bAGE-SECRET-KEY-1[A-Z0-9]{58}\b/g],
  [
    "private key",
    /-----BEGIN (?:PGP )?PRIVATE KEY(?: BLOCK)?-----\s{1,4}((?:MC4CAQ|lQ|xc)[A-Za-z0-9+/=\s]{56,20000})/g,
  ],
];

const PLACEHOLDER =
  /example|placeholder|your[-_ ]?[a-z]{3}|change[-_]?me|redacted|dummy|x{6}|\*{4}|0{8}|<\w|\.{3}|\u2026/i;
const LOCAL_HOST = /^(localhost|127\.|0\.0\.0\.0|\[::1\]|host\.docker\.internal|[\w-]+(:|$))/i;
const STOCK_PASSWORD = /^[[(<#]|^(postgres|mysql|mongo|test|(my|db|your)?[-_]?(pass(word)?|pwd|secret))[-_]?\d*$/i;

function isPlaceholder(value: string): boolean {
  // A key of thousands of random characters holds short words by chance.
  if (value.length > 300) return false;
  const [, password, host] = value.match(/^[\w+:]+:\/\/[^:/]*:([^@]*)@([^/?\s"'`]*)/) ?? [];
  if (password === undefined || host === undefined) return PLACEHOLDER.test(value) || /^["']?[${%]/.test(value);
  return LOCAL_HOST.test(host) || STOCK_PASSWORD.test(password) || PLACEHOLDER.test(`${password}@${host}`);
}

const translator = (messages: Messages) => (id: string, values: object) => ({
  label: (messages[id]?.en({}) ?? id).replace(/^found |\(undefined\)|:.*/gs, ""),
  values: Object.values(values),
});

function presetSecrets(text: string, path: string | undefined): Secret[] {
  const found: Secret[] = [];
  const report = ({ message, range: [from, to] }: Report): void => {
    // Some rules give the start of the whole match with the length of the secret alone.
    const value = message.values.find((candidate) => typeof candidate === "string" && candidate.length === to - from);
    const start = typeof value === "string" ? Math.max(from, text.indexOf(value, from)) : from;
    found.push({ kind: message.label, start, end: start + to - from });
  };
  // The GCP rule reads the disk; the key in such a file is found as a private key.
  for (const rule of rules as unknown as readonly PresetRule[]) {
    if (/-(gcp|filter-comments)$/.test(rule.meta.id)) continue;
    rule.create({ createTranslator: translator, report }, {}).file?.({ content: text, filePath: path });
  }
  return found;
}

/** The secrets in `text`, in order and without overlaps. `path` turns on the rules for files such as `.npmrc`. */
export const findSecrets: SecretFinder = (text, path) => {
  if (!mayHoldSecret(text)) return [];
  const found = presetSecrets(text, path);
  for (const [kind, pattern] of MORE) {
    for (const { 0: whole, 1: secret = whole, index } of text.matchAll(pattern))
      found.push({ kind, start: index + whole.length - secret.length, end: index + whole.length });
  }
  let covered = 0;
  return found
    .filter(({ start, end }) => !isPlaceholder(text.slice(start, end)))
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < covered) return false;
      covered = end;
      return true;
    });
};
