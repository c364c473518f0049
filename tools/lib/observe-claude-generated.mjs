// What the real Claude Code client does with the calls of one generated configuration.
import fs from "node:fs";
import { driveClaude } from "./claude.mjs";
import { caseOf } from "./generate-pairs.mjs";
import { decisionOn, withStubs } from "./observe-claude-decision.mjs";

const DIST = new URL("../../dist/", import.meta.url);

export function play(made) {
  const bundles = fs.readdirSync(DIST).filter((name) => /^guard(-\w+)?\.cjs$/.test(name));
  const guardFiles = Object.fromEntries(
    bundles.map((name) => [name, { base64: fs.readFileSync(new URL(name, DIST), "base64") }]),
  );
  const args = made.mode ? ["--permission-mode", made.mode] : [];
  return driveClaude(withStubs(caseOf(made, guardFiles)), { calls: made.calls, args, answer: "deny" });
}

export async function observe(made) {
  const seen = await play(made);
  return made.calls.map((_, index) => decisionOn(seen, index));
}
