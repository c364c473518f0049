// Which instruction files the real Codex, Gemini or Copilot client gives the model: the `expect` of a context case.
import { observe as observeSetup } from "./observe-setup.mjs";
import { driveOther } from "./others.mjs";

const READ = {
  codex: (file) => ({ tool: "exec_command", input: { cmd: `cat '${file}'` } }),
  gemini: (file) => ({ tool: "read_file", input: { file_path: file } }),
  copilot: (file) => ({ tool: "view", input: { path: file } }),
  opencode: (file) => ({ tool: "read", input: { filePath: file } }),
};
const marks = (value, kind = "mark") =>
  Array.from(JSON.stringify(value).matchAll(new RegExp(`${kind}:([\\w./-]+);`, "g")), (match) => match[1]);

/**
 * Starts the client, has it read each `touch` file, and lists the marks in the order sent.
 * Gemini adds instructions to the result of the read, so a `touch` file must hold no mark of its own.
 * `cut` is there only when a file that ends in `end:<its path>;` arrived without that ending.
 */
export async function observe(testCase) {
  if (testCase.setup) return observeSetup(testCase);
  const calls = (testCase.touch ?? []).map((file) => READ[testCase.agent](`$ROOT/${file}`));
  const args = testCase.agent === "copilot" ? ["--allow-all-paths"] : [];
  // `gemini -p` refuses an untrusted folder outright, so an editor's session stands in for it there.
  const answer = testCase.agent === "gemini" && testCase.trusted === false ? "allow" : undefined;
  const { requests, stderr } = await driveOther(testCase, { calls, args, answer });
  if (requests.length !== calls.length + 1)
    throw new Error(`${testCase.id}: ${requests.length} requests for ${calls.length} reads: ${stderr}`);
  const [first, last] = [requests[0], requests.at(-1)];
  const history = (request) => request.input ?? request.contents ?? request.messages;
  const start = marks([first.instructions, first.systemInstruction, history(first)]);
  const onDemand = marks(history(last).slice(history(first).length));
  const cut = marks(testCase.files, "end").filter(
    (file) => marks(last).includes(file) && !marks(last, "end").includes(file),
  );
  return { start, onDemand, ...(cut.length > 0 && { cut }) };
}
