import { expect, test } from "vitest";
import { decideCall } from "../../../src/analysis/decide/decide-call.ts";
import { withHooksRun } from "../../../src/apps/subprocess/run-hook.ts";
import { claude } from "../../../src/knowledge/agents/claude/index.ts";
import { caseOf } from "../../../tools/lib/generate-pairs.mjs";
import { onDisk, recordings } from "../../support/recordings.ts";

/** The client may ask about a loop until its shell has started, so the answer depends on timing. */
const isSettled = ({ input }, index, calls) =>
  !input.command?.startsWith("for ") ||
  calls.slice(0, index).some((call) => call.tool === "Bash" && call.expect === "allow");

test.each(recordings("claude-generated.jsonl"))("the engine predicts configuration $id", async (made) => {
  const calls = made.calls.filter(isSettled);
  const laid = onDisk({ ...caseOf(made, { "guard.cjs": "// The engine works out its answer." }), calls });
  const lines = (decisions) =>
    calls.map(({ input }, index) => `${decisions[index]} ${input.command ?? input.file_path}`);
  const predict = (call) =>
    withHooksRun((outcomes) => decideCall(claude, laid.session, call, { outcomes }), { env: laid.env });
  const predicted = await Promise.all(laid.case.calls.map(predict)).finally(laid.remove);
  expect(lines(predicted.map(({ decision }) => decision))).toEqual(lines(calls.map((call) => call.expect)));
});
