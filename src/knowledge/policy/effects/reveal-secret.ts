import * as v from "valibot";
import type { Effect, ShownVariable } from "../../../effects/effect.ts";
import { isHarmless, looksRandom, signOfName } from "../../../syntax/formats/masking/signs.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { listField, some, text } from "../fields.ts";
import { concrete, evasive, everyday, MAX_NAMES, wrapped } from "../spelling.ts";
import type { Hit } from "../verdict.ts";
import { fitsAny } from "../wildcard.ts";

const withoutDollar = (name: string): string => name.replace(/^\$/, "");

export const schema = v.strictObject({
  effect: v.picklist(["reveal-secret"]),
  variables: listField(
    some(text),
    "Variables that are secret though their names do not look it. * stands for any text.",
    withoutDollar,
  ),
  except: listField(v.array(text), "Variables that may be shown.", withoutDollar),
});
type Pattern = PatternOf<typeof schema>;

/** An address under one of these names usually holds a password. */
const CONNECTION = /(^|_)(DATABASE|DB|POSTGRES\w*|MYSQL|MONGO\w*|REDIS|AMQP)_UR[LI]$|CONNECTION_STRING$/;

function looksSecret({ name, value }: ShownVariable): boolean {
  if (/^(NEXT_PUBLIC|EXPO_PUBLIC|PUBLIC)_/.test(name)) return false;
  const sign = signOfName(name);
  if (value === undefined) return sign === "secret" || CONNECTION.test(name);
  if (/:\/\/[^/\s:]*:[^/\s]+@/.test(value)) return true;
  return !isHarmless(value) && (sign === "secret" || (sign === "maybe" && looksRandom(value)));
}

function matchSecret({ variables = [], except = [] }: Pattern, effect: Effect): Hit | undefined {
  if (effect.kind === "read" && /^\/proc\/[^/]+\/environ$/.test(effect.path)) return { what: "show the environment" };
  if (effect.kind !== "secret") return undefined;
  if (effect.command) return { what: `show a secret (${effect.command})` };
  const found = effect
    .variables()
    .find((one) => !fitsAny(except, one.name) && (fitsAny(variables, one.name) || looksSecret(one)));
  return found && { what: effect.isListing ? "show the secrets in the environment" : `show $${found.name}` };
}

export const matching: Matching<Pattern> = {
  kinds: ["secret", "read"],
  matcher: (pattern) => (effect) => matchSecret(pattern, effect),
  mentions: (_, text) =>
    /\bprintenv\b|\bauth token\b|\becho [^\n;|]*\$\{?\w*(TOKEN|SECRET|PASSWORD|API_KEY)/.test(text),
};

export const manual: Manual<Pattern> = {
  summary: "show the agent a secret from the environment or from a store",
  notes: ["Handing a secret to a program, or testing whether it is set, shows nothing."],
  describe: () => "show a secret",
  tries: (_, { variables = [] }) => ({
    harmful: [
      ...everyday(
        "printenv",
        'echo "$API_TOKEN"',
        "env | grep TOKEN",
        "gh auth token",
        "kubectl get secret db -o yaml",
      ),
      ...everyday(...variables.slice(0, MAX_NAMES).map((name) => `printenv ${concrete(name)}`)),
      ...evasive("node -p process.env.API_TOKEN"),
      ...wrapped("printenv API_TOKEN"),
    ],
    harmless: everyday('test -n "$API_TOKEN"', "printenv PATH", "kubectl get secrets"),
  }),
  scriptHints: () => ["printenv"],
};
