import { describe, expect, onTestFinished, test } from "vitest";
import { withHooksRun } from "../../../src/apps/subprocess/run-hook.ts";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { inEveryVersion, inMemory, onDisk, recordings } from "../../support/recordings.ts";

for (const name of ["codex", "gemini", "copilot"]) {
  describe(`${name} decides as the real client did`, () => {
    const agent = agentNamed(name);
    for (const recorded of inEveryVersion(recordings(`${name}-decisions.jsonl`))) {
      test(recorded.id, async () => {
        const { session, case: c } = inMemory(recorded);
        let decision = agent.decide(session, c.call);
        if (decision.hooks.length > 0) {
          const laid = onDisk(recorded);
          onTestFinished(laid.remove);
          // The one hook that sleeps need not take its whole timeout.
          const maxMs = JSON.stringify(c.call).includes("K_slow") ? 100 : undefined;
          const decide = (outcomes) => agent.decide(laid.session, laid.case.call, outcomes);
          decision = await withHooksRun(decide, { env: laid.env, maxMs });
        }
        expect(decision.decision, decision.cause.kind).toBe(c.expect.decision);
      });
    }
  });
}
