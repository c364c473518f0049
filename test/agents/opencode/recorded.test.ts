import { describe, expect, test } from "vitest";
import { agentNamed } from "../../../src/knowledge/agents/all.ts";
import { opencodeProgram } from "../../../tools/lib/opencode.mjs";
import { inMemory, recordings } from "../../support/recordings.ts";

const opencode = agentNamed("opencode");
const marks = (files) => files.flatMap(({ text }) => Array.from(text.matchAll(/mark:([^;]+);/g), (match) => match[1]));

/** With the recorded generation on the PATH, as npm installs it. */
function installed(c) {
  const program = opencodeProgram(c.generation, "npm");
  const links = { ...c.links, "bin/opencode": `../${program}` };
  const exec = [...(c.exec ?? []), program];
  return inMemory({ ...c, links, exec, files: { ...c.files, [program]: "" }, env: { PATH: "/case/bin" } });
}

describe("OpenCode decides as the real client did", () => {
  for (const recorded of recordings("opencode-decisions.jsonl"))
    test(recorded.id, () => {
      const { session, case: c } = installed(recorded);
      expect(opencode.decide(session, c.call).decision).toBe(c.expect.decision);
    });

  test("where the generation is not known, no stop is predicted for a call that ran, and what is certain is right", () => {
    const wrong = recordings("opencode-decisions.jsonl").filter((recorded) => {
      const { session, case: c } = inMemory(recorded);
      const { decision, certain } = opencode.decide(session, c.call);
      return decision !== c.expect.decision && (certain || c.expect.decision === "allow");
    });
    expect(wrong.map(({ id }) => id)).toEqual([]);
  });
});

describe("OpenCode loads what the real client did", () => {
  for (const recorded of recordings("opencode-context.jsonl"))
    test(recorded.id, () => {
      const { session, case: c } = installed(recorded);
      const { start, onDemand } = opencode.context(session, { touch: c.touch?.map((file) => `/case/${file}`) });
      expect({ start: marks(start), onDemand: marks(onDemand) }).toEqual(c.expect);
    });
});
