import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";
import { bash, call, calls, playIn, read } from "./support.ts";

const FILES = {
  "CLAUDE.md": "ROOT-RULE",
  "api/CLAUDE.md": "NESTED-RULE",
  "api/orders.ts": "export {};\n",
  ".claude/rules/typed.md": '---\npaths: ["**/*.ts"]\n---\nSCOPED-RULE',
  ".claude/skills/ship/SKILL.md": "---\ndescription: Ships it.\n---\nSKILL-BODY for $ARGUMENTS.",
  ".claude/skills/wipe/SKILL.md": "---\ndescription: Wipes.\ndisable-model-invocation: true\n---\nWIPE-BODY",
};
const held = ({ text }) => text.match(/[A-Z]+-(RULE|BODY)/g);
const ALL = ["ROOT-RULE", "NESTED-RULE", "SCOPED-RULE"];

test.each([read("api/orders.ts"), bash("cat api/orders.ts"), call("Write", { file_path: "api/new.ts", content: "" })])(
  "nested and scoped rules arrive once, after $tool",
  async (touch) => {
    const { requests } = await playIn(FILES, { main: [calls(touch), calls(touch)] }, { ask: async () => true });
    expect(requests.map(held)).toEqual([["ROOT-RULE"], ALL, ALL]);
  },
);

test("a skill is listed at the start, and its text arrives on use", async () => {
  const main = [calls(call("Skill", { skill: "ship", args: "v2" }), call("Skill", { skill: "wipe" }))];
  const { requests, results } = await playIn(FILES, { main });
  expect(requests[0].system).toContain("Ships it.");
  expect(requests.map(held)).toEqual([["ROOT-RULE"], ["ROOT-RULE", "SKILL-BODY"]]);
  expect(requests[1].text).toContain("SKILL-BODY for v2.");
  expect(results[1].text).toBe("Only a person can start the skill wipe.");
});

test("a prompt may start a skill and name a file", async () => {
  const { requests } = await playIn(FILES, {}, { prompt: "/wipe @api/orders.ts, please" });
  expect(held(requests[0])).toEqual(["ROOT-RULE", "WIPE-BODY", "NESTED-RULE", "SCOPED-RULE"]);
  expect(requests[0].text).toContain("1\texport {};");
});

test("compaction reads the root instructions again, and scoped rules return on the next touch", async () => {
  const repo = scratch(FILES);
  const fill = () => {
    repo.write({ "CLAUDE.md": "NEWER-RULE" });
    return { ...calls(bash("ls")), tokens: 170_000 };
  };
  const touch = calls(read("api/orders.ts"));
  const { requests, events } = await playIn(repo, { main: [touch, fill, touch] }, { prompt: "Rename the total" });
  const turns = requests.filter(({ purpose }) => purpose === "turn");
  expect(turns.map(held)).toEqual([["ROOT-RULE"], ALL, ["NEWER-RULE"], ["NEWER-RULE", "NESTED-RULE", "SCOPED-RULE"]]);
  expect(turns[2].messages).toEqual([
    { role: "summary", text: expect.stringMatching(/the summary.*Rename the total/s) },
  ]);
  expect(events.filter(({ type }) => type === "compacted")).toHaveLength(1);
});

test("a resumed run keeps its first prompt through compaction", async () => {
  const transcript = { id: "run-1", history: [], firstPrompt: "Rename the total", append() {} };
  const main = [{ ...calls(bash("ls")), tokens: 170_000 }];
  const { requests } = await playIn(scratch({}, { git: false }), { main }, { transcript, prompt: "Go on" });
  expect(requests.at(-1).messages[0].text).toMatch(/Rename the total\s+And later: Go on$/);
});

test("instructions that fill the window do not cause a summary at every turn", async () => {
  const repo = scratch({ "CLAUDE.md": "A rule. ".repeat(3600) }, { git: false });
  const { requests } = await playIn(repo, { main: [calls(bash("ls")), calls(bash("ls"))] }, { window: 10_000 });
  expect(requests.map(({ purpose }) => purpose)).toEqual(["turn", "turn", "turn"]);
});

test("files that define nothing are named at the start", async () => {
  const files = { ".claude/settings.json": "{,}", ".claude/agents/a.md": "---\nname: a\n---\nHi" };
  const { events } = await playIn(files, {});
  expect(events.filter(({ type }) => type === "notice").map(({ text }) => text)).toEqual([
    expect.stringContaining(".claude/settings.json:1 is ignored, with its rules and hooks"),
    ".claude/agents/a.md:1 defines no subagent, because it has no `description`.",
  ]);
});
