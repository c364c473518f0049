import * as v from "valibot";
import { sandboxProblem } from "../../subprocess/sandbox.ts";
import { runCommand } from "./command.ts";
import { sandboxFor } from "./sandbox.ts";
import { count, defineTool, described } from "./tool.ts";

const [DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS] = [120_000, 600_000];

export const bash = defineTool({
  name: "Bash",
  description:
    "Runs a command in a new bash, in the working folder, with no input. Nothing outlasts the call: no `cd`, variable or background process.",
  input: {
    command: v.string(),
    description: v.optional(described(v.string(), "What it is for, in a few words")),
    timeout: count(`In milliseconds: ${DEFAULT_TIMEOUT_MS} by default, ${MAX_TIMEOUT_MS} at most`),
    dangerouslyDisableSandbox: v.optional(described(v.boolean(), "Ask a person to run it outside the sandbox")),
  },
  async run({ command, timeout }, { worker, confinement }) {
    const problem = confinement && sandboxProblem();
    if (problem) throw new Error(`The settings ask for a sandbox, so nothing ran. ${problem}`);
    const sandbox = confinement && sandboxFor(worker.session, confinement);
    const shell = ["bash", "-c", `exec 2>&1; ${command}`];
    const { output, trouble } = await runCommand(
      worker,
      shell,
      Math.min(timeout || DEFAULT_TIMEOUT_MS, MAX_TIMEOUT_MS),
      { sandbox },
    );
    if (trouble) throw new Error(`${output}\nThe command ${trouble}.`.trimStart());
    return output;
  },
});
