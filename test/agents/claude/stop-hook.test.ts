import { expect, test } from "vitest";
import { readOutcome } from "../../../src/knowledge/agents/claude/hooks/outcome.ts";
import { driveClaude } from "../../../tools/lib/claude.mjs";
import { hasClient } from "../../support/needs.ts";

const ANSWERS = [
  { status: 2, stdout: "", stderr: "answer-0" },
  { status: 0, stdout: '{"decision":"block","reason":"answer-1"}', stderr: "" },
  { status: 1, stdout: "", stderr: "answer-2" },
];

test.skipIf(!hasClient("claude"))(
  "the real client goes on working after the answers of a Stop hook that the engine reads as a refusal",
  async () => {
    const cases = ANSWERS.map(
      ({ status, stdout, stderr }, index) => `${index}) printf '${stdout}'; printf '${stderr}' >&2; exit ${status};;`,
    );
    const hook = { type: "command", command: "sh stop.sh", onFailure: "block" };
    const files = {
      "repo/stop.sh": `n=$(cat count); echo $((n + 1)) > count; case $n in ${cases.join(" ")} esac`,
      "repo/count": "0",
      "repo/.claude/settings.json": JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }),
    };
    const { requests } = await driveClaude({ id: "stop", files }, {});
    const sent = JSON.stringify(requests.at(-1).messages);
    const refuses = (outcome) => readOutcome({ event: "Stop", blocksOnFailure: true }, outcome).answer === "deny";
    expect(ANSWERS.map((_, index) => sent.includes(`answer-${index}`))).toEqual(ANSWERS.map(refuses));
    expect(requests).toHaveLength(3);
  },
  60_000,
);
