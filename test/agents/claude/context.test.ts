import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeContext } from "../../../src/knowledge/agents/claude/context/index.ts";
import { claudeLoadLog } from "../../../src/knowledge/agents/claude/context/observed.ts";
import { driveClaude } from "../../../tools/lib/claude.mjs";
import { hasClient } from "../../support/needs.ts";
import { inMemory } from "../../support/recordings.ts";
import { scratch } from "../../support/scratch.ts";

const agent = (name, more = "") => `---\nname: ${name}\ndescription: Use it.\n${more}---\nYou are ${name}.\n`;
const FILES = {
  "managed/CLAUDE.md": "Managed.",
  "repo/CLAUDE.md": "Root. @docs/a.md",
  "repo/docs/a.md": "Imported.",
  "repo/api/CLAUDE.md": "Nested.",
  "repo/api/x.ts": "x",
  "repo/.claude/agents/helper.md": agent("helper", "skills: ship\nmemory: project\ntools: Read\n"),
  "repo/.claude/agents/bare.md": agent("bare", "omitClaudeMd: true\n"),
  "repo/.claude/agent-memory/helper/MEMORY.md": "Remembered.",
  "repo/.claude/skills/ship/SKILL.md": "---\ndescription: |\n  Ship\n  it.\n---\nSteps.",
  "repo/.claude/skills/mine/SKILL.md": "---\ndisable-model-invocation: true\n---\nSteps.",
  "repo/api/.claude/skills/route/SKILL.md": "# Add a route",
  "home/.claude/agents/helper.md": agent("helper"),
  "home/.claude/skills/bare/SKILL.md": "The user's.",
  "repo/.claude/skills/bare/SKILL.md": "The project's.",
};
const { session } = inMemory({ files: FILES });
const texts = (files) => files.map(({ text }) => text);
const START = ["Managed.", "Root. @docs/a.md", "Imported."];
const touch = ["/case/repo/api/x.ts"];

test.each([
  ["helper", ["You are helper.", "Remembered.", ...START, "Steps."]],
  ["bare", ["You are bare.", "Managed."]],
  ["Explore", []],
  ["general-purpose", START],
])("the subagent %s starts with its own share", (subagent, expected) => {
  const { start, onDemand } = claudeContext({ ...session, subagent }, { touch });
  expect([texts(start), texts(onDemand)]).toEqual([expected, ["Nested."]]);
});

test("a subagent that runs as the session gets every file, and an unknown one is named", () => {
  expect(texts(claudeContext(session, { asAgent: "bare" }).start)).toEqual(["You are bare.", ...START]);
  expect(() => claudeContext(session, { asAgent: "helpr" })).toThrow("Did you mean helper?");
});

test("descriptions follow the client's precedence, and a subfolder's skill waits for a read", () => {
  const subagents = ["- bare: Use it. (Tools: All tools)", "- helper: Use it. (Tools: Read)"];
  const atStart = [...subagents, "- bare: The user's.", "- ship: Ship it."];
  expect(texts(claudeContext(session).listed)).toEqual(atStart);
  expect(texts(claudeContext(session, { touch }).listed)).toEqual([...atStart, "- route: Add a route"]);
});

test("compaction keeps a nested file only if its read was among the last", () => {
  const later = ["a", "b", "c", "d", "e", "f"].map((name) => `/case/repo/${name}.ts`);
  expect(texts(claudeContext(session, { touch, afterCompaction: true }).onDemand)).toEqual(["Nested."]);
  const { onDemand, skipped } = claudeContext(session, { touch: [...touch, ...later], afterCompaction: true });
  expect(onDemand).toEqual([]);
  expect(skipped).toContainEqual(expect.objectContaining({ path: "/case/repo/api/CLAUDE.md", reason: "compacted" }));
});

describe("what the client reported", () => {
  const verdicts = (log) =>
    claudeLoadLog.compare(session, log).files.map(({ path, verdict }) => `${path.slice(6)} ${verdict}`);

  test("is set beside the prediction, for the last session in this folder", () => {
    const report = (session_id, file) =>
      JSON.stringify({
        hook_event_name: "InstructionsLoaded",
        session_id,
        cwd: "/case/repo",
        file_path: `/case/${file}`,
      });
    const log = [
      report("old", "repo/docs/a.md"),
      "noise",
      report("new", "repo/CLAUDE.md") + report("new", "repo/b.md"),
    ];
    expect(verdicts(log.join("\r\n"))).toEqual([
      "managed/CLAUDE.md not-reported",
      "repo/CLAUDE.md agrees",
      "repo/docs/a.md not-reported",
      "repo/b.md not-predicted",
    ]);
  });

  test.runIf(hasClient("claude"))(
    "is recorded by the hook that the command suggests",
    async () => {
      const files = { ...FILES, "repo/.claude/settings.local.json": claudeLoadLog.howToRecord.split("\n").at(-1) };
      const calls = ["api/x.ts", "docs/a.md"].map((file) => ({
        tool: "Read",
        input: { file_path: `$ROOT/repo/${file}` },
      }));
      const readLog = (folder) => readFileSync(`${folder}/repo/${claudeLoadLog.file}`, "utf8");
      const { inspected } = await driveClaude({ id: "observed", files }, { calls }, readLog);
      expect(verdicts(inspected.replaceAll("/etc/claude-code", "/case/managed"))).toEqual(
        ["managed/CLAUDE.md", "repo/CLAUDE.md", "repo/docs/a.md", "repo/api/CLAUDE.md"].map((file) => `${file} agrees`),
      );
    },
    60_000,
  );
});

test("the command prints for people and for programs, and keeps control characters and secrets out", () => {
  const secret = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  const repo = scratch({
    "CLAUDE.md": `Use \x1b[31mpnpm ${secret}`,
    "AGENTS.md": "Use npm.",
    "api/CLAUDE.md": "Nested.",
  });
  const context = (...args) => repo.cerrojo(["context", "--managed-dir", repo.managedDir, ...args]).stdout;
  expect(context()).toMatch(
    /about \d+ tokens\n +\d+ {2}CLAUDE\.md[\s\S]*api\/CLAUDE\.md[\s\S]*Skipped\n {2}AGENTS\.md/,
  );
  expect(context("--text")).toContain("Use \\u001b[31mpnpm");
  const json = context("--text", "--json", "--touch", "api/new.ts");
  expect(json).not.toContain(secret);
  expect(JSON.parse(json)).toMatchObject({
    start: [{ path: repo.at("CLAUDE.md") }],
    onDemand: [{ path: repo.at("api/CLAUDE.md"), text: "Nested." }],
    skipped: [{ path: repo.at("AGENTS.md"), reason: "shadowed" }],
  });
  expect(context("--agent", "all")).toMatch(/^claude .*file\n(?:.*\n)*skipped .*AGENTS\.md/);
}, 30_000);
