// Which instruction files the real Claude Code client gives the model: the `expect` of a context case.
import { driveClaude } from "./claude.mjs";

// Numbered lines are the output of a read: a mark there is a file that the agent opened, not one that the client loaded.
const withoutReads = (_key, value) => (typeof value === "string" ? value.replace(/^\d+\t.*$/gm, "") : value);
const marks = (messages) =>
  Array.from(JSON.stringify(messages, withoutReads).matchAll(/mark:([^;]+);/g), (match) => match[1]);

/** Starts the client, has it read each `touch` file (saying yes if it asks), and lists the marks in the order sent. */
export async function observe(testCase) {
  const calls = (testCase.touch ?? []).map((file) => ({ tool: "Read", input: { file_path: `$ROOT/${file}` } }));
  const args = testCase.settingSources ? ["--setting-sources", testCase.settingSources.join(",")] : [];
  const { requests, stderr } = await driveClaude(testCase, { calls, args, answer: "allow" });
  if (requests.length !== calls.length + 1)
    throw new Error(`${testCase.id}: ${requests.length} requests for ${calls.length} reads: ${stderr}`);
  const first = requests[0].messages;
  return { start: marks(first), onDemand: marks(requests.at(-1).messages.slice(first.length)) };
}
