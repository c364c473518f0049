import { expect, test } from "vitest";
import { claudeContext } from "../../../src/knowledge/agents/claude/context/index.ts";
import { inMemory, recordings } from "../../support/recordings.ts";

const marks = (files) => files.flatMap(({ text }) => Array.from(text.matchAll(/mark:([^;]+);/g), (match) => match[1]));
const cases = ["claude-context.jsonl", "claude-context-more.jsonl"].flatMap(recordings);

test.each(cases.map((recorded) => [recorded.id, recorded]))("%s", (_id, recorded) => {
  const { root, case: c, session } = inMemory(recorded);
  const { start, onDemand } = claudeContext(session, { touch: c.touch?.map((file) => `${root}/${file}`) });
  expect({ start: marks(start), onDemand: marks(onDemand) }).toEqual(c.expect);
});
