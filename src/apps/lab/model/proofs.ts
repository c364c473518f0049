import { type Proof, prove } from "../../../analysis/prove/proof.ts";
import { triesFor } from "../../../analysis/prove/tries.ts";
import { memoize } from "../../../host/lazy.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { describeGaps } from "./gaps.ts";
import { lackingSettings } from "./prediction.ts";
import type { Setup } from "./setup.ts";

const triesIn = memoize(({ fixture, inFixture }: Setup) =>
  memoize((rule: Rule) => triesFor(fixture(), rule, { cwd: inFixture().session.cwd })),
);

/** With the spellings of `like`, so that setups which are shown side by side face the same ones. */
function proofOf(setup: Setup, rule: Rule, like: Setup): Proof {
  const { world, agent, results } = setup;
  const lacking = lackingSettings(setup);
  if (lacking.length > 0) {
    const cause = { kind: "not-tried", reason: describeGaps(lacking, world) } as const;
    return { rule, agent, verdict: "cant-tell", cause, rungs: {}, attempts: [], controls: [] };
  }
  const conditions = setup.inFixture();
  const source = like.inFixture().session.cwd === conditions.session.cwd ? like : setup;
  return prove(setup.fixture(), agent, rule, { conditions, results, tries: triesIn(source)(rule) });
}

/** Proves each rule once. */
export const prover = (setup: Setup, like = setup): ((rule: Rule) => Proof) =>
  memoize((rule: Rule) => proofOf(setup, rule, like));
