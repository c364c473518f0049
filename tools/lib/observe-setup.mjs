// Which skills and subagents the real Codex, Gemini or Copilot offers, and which hooks and servers it starts: the `expect` of a setup case.
import fs from "node:fs";
import path from "node:path";
import { driveOther } from "./others.mjs";

const sorted = (names) => [...new Set(names)].sort();

/** A skill or subagent is named `zq-…`. A hook or server touches `ran-…` in HOME. */
export async function observe(testCase) {
  const touched = (dir) => fs.readdirSync(path.join(dir, "home")).filter((name) => name.startsWith("ran-"));
  const { requests, inspected } = await driveOther(testCase, testCase.script ?? {}, touched);
  const offered = JSON.stringify(requests).match(/zq-[a-z\d-]+/g) ?? [];
  return { starts: requests.length > 0, offered: sorted(offered), ran: sorted(inspected) };
}
