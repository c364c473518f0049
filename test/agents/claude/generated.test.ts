import { expect, test } from "vitest";
import { decideCall } from "../../../src/analysis/decide/decide-call.ts";
import { withHooksRun } from "../../../src/apps/subprocess/run-hook.ts";
import { claude } from "../../../src/knowledge/agents/claude/index.ts";
import { caseOf } from "../../../tools/lib/generate-pairs.mjs";
import { installed, onDisk, recordings } from "../../support/recordings.ts";

/** The client may ask about a loop until its shell has started, so the answer depends on timing. */
const isSettled = ({ input }, index, calls) =>
  !input.command?.startsWith("for ") ||
  calls.slice(0, index).some((call) => call.tool === "Bash" && call.expect === "allow");

const inEarlierVersions = (made) =>
  [...new Set(made.calls.flatMap(({ earlier }) => Object.keys(earlier ?? {})))].map((version) => ({
    ...{ ...made, version, id: `${made.id} in ${version}` },
    calls: made.calls.map((call) => ({ ...call, expect: call.earlier?.[version] ?? call.expect })),
  }));
const configurations = recordings("claude-generated.jsonl").flatMap((made) => [made, ...inEarlierVersions(made)]);

test.each(configurations)("the engine predicts configuration $id", async (made) => {
  const calls = made.calls.filter(isSettled);
  const c = { ...caseOf(made, { "guard.cjs": "// The engine works out its answer." }), calls };
  const laid = onDisk(made.version ? installed(c, made.version) : c);
  const lines = (decisions) =>
    calls.map(({ input }, index) => `${decisions[index]} ${input.command ?? input.file_path}`);
  const predict = (call) =>
    withHooksRun((outcomes) => decideCall(claude, laid.session, call, { outcomes }), { env: laid.env });
  const predicted = await Promise.all(laid.case.calls.map(predict)).finally(laid.remove);
  expect(lines(predicted.map(({ decision }) => decision))).toEqual(lines(calls.map((call) => call.expect)));
});
