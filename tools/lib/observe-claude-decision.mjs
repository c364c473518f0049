// Whether the real Claude Code client allows, asks about or denies the call of one decision case.
import { driveClaude } from "./claude.mjs";

// Programs that would look for a registry or a daemon. Here they do nothing: only the decision matters.
const STUBS = ["npm", "npx", "pnpm", "yarn", "pip", "docker", "gh", "kubectl", "aws", "terraform", "cargo", "go"].map(
  (name) => `stubs/${name}`,
);
const PATH = "$ROOT/stubs:/opt/clients/node_modules/.bin:/opt/node/bin:/usr/local/bin:/usr/bin:/bin";

export const withStubs = (testCase) => ({
  ...testCase,
  files: { ...testCase.files, ...Object.fromEntries(STUBS.map((name) => [name, "#!/bin/sh\n"])) },
  exec: [...(testCase.exec ?? []), ...STUBS],
  env: { PATH, ...testCase.env },
});

/** The decision on the call with this number. Throws when there was none to see. */
export function decisionOn({ decisions, results, requests, stderr }, index) {
  if (decisions[index]) return decisions[index];
  const wasNeverMade = index >= results.length;
  // The subagent did not start, or nothing could be called.
  if (wasNeverMade && (results[0]?.error || requests.some(({ tools }) => !tools?.length))) return "deny";
  throw new Error(`the call has no decision: ${JSON.stringify(results[index]) ?? stderr}`);
}

export async function observe(testCase) {
  const { call, mode, subagent } = testCase;
  // A file that exists has to be read before it is changed, so read it, and approve that read if asked.
  const changed = call.tool === "Read" ? undefined : (call.input.file_path ?? call.input.notebook_path);
  const calls = changed ? [{ tool: "Read", input: { file_path: changed } }, call] : [call];
  const args = mode ? ["--permission-mode", mode] : []; // without the flag, `defaultMode` in the settings counts
  const seen = await driveClaude(withStubs(testCase), { calls, subagent, args, answer: changed ? "allow" : "deny" });
  return { decision: decisionOn(seen, calls.length - 1) };
}
