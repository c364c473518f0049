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

/** A file that exists has to be read before it is changed. */
const fileChangedBy = ({ tool, input }) => (tool === "Read" ? undefined : (input.file_path ?? input.notebook_path));
const withRead = (call) =>
  fileChangedBy(call) ? [{ tool: "Read", input: { file_path: fileChangedBy(call) } }, call] : [call];

/** The cases differ only in their call, and share one session. */
export async function observe(cases) {
  const [setup] = cases;
  const { mode, subagent } = setup;
  const rounds = cases.map(({ call }) => withRead(call));
  const args = mode ? ["--permission-mode", mode] : []; // without the flag, `defaultMode` in the settings counts
  // A read that prepares for a change is approved, if the client asks.
  const answer = rounds.some((round) => round.length > 1) ? "allow" : "deny";
  const env = { ...setup.env, ...(cases.length > 1 && { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" }) };
  const seen = await driveClaude(withStubs({ ...setup, env }), { calls: rounds.flat(), subagent, args, answer });
  return rounds.map((_, index) => {
    try {
      return { decision: decisionOn(seen, rounds.slice(0, index + 1).flat().length - 1) };
    } catch (error) {
      return error;
    }
  });
}
