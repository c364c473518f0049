import { settingsEnvironment } from "../../../knowledge/agents/claude/runtime.ts";
import type { HookLaunch } from "../../../knowledge/agents/decision.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { runProcess } from "../../subprocess/run-process.ts";
import { type Sandbox, sandboxed } from "../../subprocess/sandbox.ts";
import { temporaryFolder } from "../../subprocess/temporary-folder.ts";
import type { Worker } from "../worker.ts";

interface Ran {
  readonly output: string;
  /** How it went wrong, as a clause: "ended with status 1". */
  readonly trouble?: string;
}

/** The variables go in through standard input: as arguments, every user of the machine could read them. */
function inSandbox(launch: HookLaunch, sandbox: Sandbox, scratch: string): HookLaunch {
  const exports = Object.entries({ ...launch.env, TMPDIR: scratch })
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => `export ${name}=${quoteWord(value)}\n`);
  const argv = ["/bin/sh", "-c", 'eval "$(cat)"; exec "$@"', "sh", ...launch.argv];
  return sandboxed(
    { ...launch, argv, env: {}, stdin: exports.join("") },
    { ...sandbox, writable: [...sandbox.writable, scratch] },
  );
}

/** Runs a process with no API key, input or terminal, and kills its children when it ends. */
export async function runCommand(
  { session, run, signal }: Worker,
  argv: readonly string[],
  timeoutMs: number,
  { cwd = session.cwd, sandbox }: { cwd?: string; sandbox?: Sandbox } = {},
): Promise<Ran> {
  // CLAUDECODE tells git hooks and `cerrojo allow` that an agent is calling, not a person.
  const env = {
    ...run.keys.env,
    ...run.keys.withoutKeys(settingsEnvironment(session)),
    CLAUDECODE: "1",
    GIT_TERMINAL_PROMPT: "0",
    GIT_EDITOR: "true",
  };
  const launch = { argv, cwd, env, stdin: "", timeoutMs };
  const scratch = sandbox && temporaryFolder();
  const confined = sandbox && scratch ? inSandbox(launch, sandbox, scratch.path) : launch;
  const { status, stdout, stderr, timedOut, flooded } = await runProcess(confined, { env: {}, signal });
  scratch?.remove();
  const output = run.keys.redact(stdout + stderr).trimEnd();
  if (timedOut) return { output, trouble: `was stopped after ${timeoutMs / 1000} s` };
  if (flooded) return { output, trouble: "was stopped after 4 MB of output" };
  if (status === null) return { output, trouble: "was killed, or could not start" };
  return { output, trouble: status === 0 ? undefined : `ended with status ${status}` };
}
