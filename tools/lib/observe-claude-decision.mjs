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

/** The decision on the call with this id. Throws when there was none to see. */
export function decisionOn(seen, id) {
  const isThis = (entry) => entry.tool_use_id === id;
  if (seen.asked.some(isThis)) return "ask";
  const result = seen.results[id];
  const outcome = result ?? seen.results.toolu_delegate;
  const failure = outcome?.error ? JSON.stringify(outcome.content) : "";
  if (/auto mode/i.test(failure)) throw new Error("the decision is left to a classifier, which cannot run here");
  if (seen.denials.some(isThis)) return "deny";
  if (!result) {
    const hadNoTools = seen.requests.some((request) => !request.tools?.length);
    if (failure || hadNoTools) return "deny"; // the subagent did not start, or nothing could be called
    throw new Error(`the call was never made: ${seen.stderr}`);
  }
  if (/no such tool|denied by|deny rule/i.test(failure)) return "deny"; // refusals that `denials` leaves out
  if (failure.includes("<tool_use_error>")) throw new Error(`the input is invalid: ${failure}`);
  return "allow";
}

export async function observe(testCase) {
  const { call, mode, subagent } = testCase;
  // A file that exists has to be read before it is changed, so read it, and approve that read if asked.
  const changed = call.tool === "Read" ? undefined : (call.input.file_path ?? call.input.notebook_path);
  const calls = changed ? [{ tool: "Read", input: { file_path: changed } }, call] : [call];
  const args = mode ? ["--permission-mode", mode] : []; // without the flag, `defaultMode` in the settings counts
  const seen = await driveClaude(withStubs(testCase), { calls, subagent, args, answer: changed ? "allow" : "deny" });
  return { decision: decisionOn(seen, `toolu_${calls.length - 1}`) };
}
