import path from "node:path";
import { expect, test } from "vitest";
import { rooted } from "../../tools/lib/cases.mjs";
import { recordings } from "../support/recordings.ts";
import { verdictOn, workingRepo } from "./support.ts";

test.each(recordings("rules-written.jsonl"))("$id: $about", ({ files, setup, cwd = "repo", call, want }) => {
  const inRepo = Object.entries(files).map(([name, text]) => [name.slice("repo/".length), text]);
  const repo = workingRepo(Object.fromEntries(inRepo), setup);
  const { got, reason } = verdictOn(repo, call && [call.tool, rooted(call.input, repo.top)], {
    from: path.join(repo.top, cwd),
  });
  expect(got, reason).toBe(want);
});
