import type * as ChildProcess from "node:child_process";
import process from "node:process";
import { environmentOutsideHook, forSystem, gitForWindowsShell } from "../../../host/machine/environment.ts";
import { ON_WINDOWS } from "../../../host/paths.ts";
import { checkFailures, type DueCheck, namesIn, withFiles } from "../../../knowledge/policy/rule-checks.ts";
import { lazyScanner } from "../scanner.ts";

/** Checks end this long before their hook's time is up, since the client would end the hook in silence. */
const MARGIN_SECONDS = 20;

/**
 * A check is written for `sh`, which on Windows comes with git. Without it, cmd runs the check. The names of files go
 * in variables, so they never become part of the command's text.
 */
function inCmd(command: string, names: readonly string[]) {
  const files = names.map((_, i) => `"%CERROJO_FILE_${i}%"`).join(" ");
  return {
    argv: ["cmd", "/d", "/s", "/c", `"(${withFiles(command, files)}) 2>&1"`],
    variables: Object.fromEntries(names.map((name, i) => [`CERROJO_FILE_${i}`, name])),
  };
}

function failuresOf(check: DueCheck, cwd: string, deadline: number | undefined): string[] {
  // Loaded only now: the guard starts before every call, and few calls run a check.
  const { spawnSync }: typeof ChildProcess = require("node:child_process");
  const env = environmentOutsideHook();
  const options = { cwd, input: "", encoding: "utf8", maxBuffer: 2 ** 28, killSignal: "SIGKILL" } as const;
  const lacksShell = ON_WINDOWS && gitForWindowsShell() === undefined;
  for (const inSh of check.processes) {
    const { argv, variables } = lacksShell ? inCmd(check.command, namesIn(inSh)) : { argv: inSh, variables: {} };
    const [program = "", ...args] = argv;
    const timeout = deadline && Math.max(1, deadline - Date.now());
    const how = { ...options, env: { ...env, ...variables }, timeout, windowsVerbatimArguments: lacksShell };
    const { status, signal, stdout, error } = spawnSync(...forSystem(program, args, how));
    if (status === 0 && !error) continue;
    const ending = error ? `did not finish (${error.message})` : `ended with ${signal ?? `status ${status}`}`;
    return checkFailures(check, ending, stdout ?? "", lazyScanner.maskSecrets);
  }
  return [];
}

/** Runs the checks in `cwd`, and describes the rules of those that fail. `hookSeconds` is the timeout of an agent's hook. */
export function failedChecks(cwd: string, checks: readonly DueCheck[], hookSeconds?: number): string[] {
  const deadline = hookSeconds && Date.now() + Math.round((hookSeconds - MARGIN_SECONDS - process.uptime()) * 1000);
  return checks.flatMap((check) => failuresOf(check, cwd, deadline));
}
