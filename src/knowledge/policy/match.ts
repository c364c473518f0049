import type { Effect } from "../../effects/effect.ts";
import { memoize } from "../../host/lazy.ts";
import type { EffectModule, Manual, Matcher } from "./effect-module.ts";
import * as effects from "./effects/all.ts";
import type { EffectPattern } from "./policy.ts";
import type { RuleFolders } from "./rule-folders.ts";
import type { JudgeContext } from "./verdict.ts";

const byName: Readonly<Record<EffectPattern["effect"], EffectModule<never>>> = effects;
const moduleNamed = (name: EffectPattern["effect"]) => byName[name] as EffectModule<EffectPattern>;

/** Some modules serve several effects, and stand here once. */
export const effectModules = [...new Set(Object.values(effects))];

/** Not available in the guard. */
export const manualOf = ({ effect }: EffectPattern): Manual<EffectPattern> => moduleNamed(effect).manual;

/** For each effect that a pattern can name, those of `all` that could match it. */
export const candidatesAmong = (all: readonly Effect[]) =>
  memoize((name: EffectPattern["effect"]) => {
    const { kinds } = moduleNamed(name).matching;
    return all.filter(({ kind }) => kind === "unparsed" || kinds.includes(kind));
  });

export function matcherOf(pattern: EffectPattern, ruleFolders: RuleFolders, context: JudgeContext): Matcher {
  const { matching } = moduleNamed(pattern.effect);
  const matcher = matching.matcher(pattern, context, ruleFolders);
  return (effect) => {
    if (effect.kind !== "unparsed") return matcher(effect);
    if (effect.pastLimit || !matching.mentions(pattern, effect.text)) return undefined;
    return { what: "run text that names what the rule guards", doubt: `it was not followed (${effect.reason})` };
  };
}
