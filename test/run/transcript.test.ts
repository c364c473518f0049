import fs from "node:fs";
import { expect, test } from "vitest";
import { newTranscript, resumedTranscript } from "../../src/apps/run/transcript.ts";
import { scratch } from "../support/scratch.ts";
import { bash, calls, playIn } from "./support.ts";

/** As version 1 wrote it, up to a crash. It must open in every later release. */
const VERSION_1 = `{"version":1,"id":"abc123","cwd":"CWD","asAgent":"helper","started":"2026-12-26T09:00:00.000Z"}
{"agent":"main","message":{"role":"user","text":"Forgotten"}}
{"agent":"main","message":{"role":"summary","text":"So far"}}
{"agent":"Explore#1","message":{"role":"user","text":"Another conversation"}}
{"agent":"main","message":{"role":"assistant","text":"","calls":[{"id":"1","tool":"Read","input":"{}"},{"id":"2","tool":"Bash","input":"{}"}],"reasoning":[{"text":"Hm","provider":{"anthropic":{"signature":"s"}}}]}}
{"agent":"main","message":{"role":"tool","id":"1","tool":"Read","text":"one","isError":false}}
{"agent":"main","message":{"role":"tool","id":"2","to`;

function stored(text) {
  const repo = scratch({}, { git: false });
  const path = newTranscript(repo.host(), repo.root).path.replace(/[^/]+$/, "abc123.jsonl");
  repo.write({ [path]: text.replace("CWD", repo.root) });
  return (id) => resumedTranscript(repo.host(), repo.root, id);
}

test("a transcript cut by a crash resumes from its last summary, with a result for every call", () => {
  const resume = stored(VERSION_1);
  const { history, asAgent, append } = resume("abc");
  expect(asAgent).toBe("helper");
  expect(history).toMatchObject([
    { role: "summary", text: "So far" },
    { role: "assistant", reasoning: [] },
    { id: "1", text: "one" },
    { id: "2", isError: true, text: expect.stringContaining("may or may not have taken effect") },
  ]);
  append("main", { role: "user", text: "Go on" });
  expect(resume("last").history).toEqual([...history, { role: "user", text: "Go on" }]);
});

test.each([
  [VERSION_1, "def", 'There is no run "def" to resume'],
  [VERSION_1.replace('"version":1', '"version":2'), "abc", "abc123.jsonl:1: this cerrojo cannot read that transcript"],
  [VERSION_1.replace('"text":"So far"', '"text":7'), "abc", "abc123.jsonl:3: the transcript is damaged"],
])("what cannot be resumed says why: %#", (text, id, message) => {
  expect(() => stored(text)(id)).toThrow(message);
});

test("only its owner can read it", async () => {
  const repo = scratch();
  const transcript = newTranscript(repo.host(), repo.root);
  await playIn(repo, {}, { transcript });
  expect(fs.statSync(transcript.path).mode & 0o777).toBe(0o600);
});

test("a run that cannot keep its transcript does nothing", async () => {
  const repo = scratch({ "~/.cerrojo": "a file in the way" });
  const { end, requests } = await playIn(
    repo,
    { main: [calls(bash("ls"))] },
    { transcript: newTranscript(repo.host(), repo.root) },
  );
  expect([end.ending, end.why, requests]).toEqual([
    "error",
    expect.stringContaining("The transcript cannot be written"),
    [],
  ]);
});
