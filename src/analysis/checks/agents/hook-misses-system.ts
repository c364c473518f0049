import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { FileHandler } from "../../../knowledge/agents/shared/handlers.ts";
import {
  commandKeysOn,
  type HookSystem,
  lacksCommandOn,
  SYSTEM_TITLES,
  writtenCommand,
} from "../../../knowledge/agents/shared/hook-systems.ts";
import { guardCommand } from "../../../knowledge/policy/registration.ts";
import { about, type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { hooksIn } from "../examples.ts";
import { runningHooks } from "./running-hooks.ts";

/** The events at which a hook can refuse a call. */
const BEFORE_A_CALL = /^(PreToolUse|BeforeTool)$/i;
/** A Unix shell, a script for one, or a program in a Unix system's folders. */
const UNIX_PROGRAM = /^(ba|z)?sh$|\.(ba)?sh$|^\/(usr|bin|opt)\//;

const programIn = (command = ""): string => /^(?:"[^"]*"|[^\s"])*/.exec(command)?.[0].replaceAll('"', "") ?? "";

/** `sync` writes the guard's hook for every system, and another check reports one that is out of date. */
const isTheTeams = (handler: FileHandler): boolean => !guardCommand(writtenCommand(handler, "unix") ?? "")?.isCopy;

function gapOn({ title }: Agent, handler: FileHandler, system: HookSystem): Omit<Claim, "at"> | undefined {
  const [key] = commandKeysOn(handler, system);
  const where = `On ${SYSTEM_TITLES[system]}, ${title}`;
  if (lacksCommandOn(handler, system))
    return {
      message: `${where} skips this hook, because it has no \`${key}\`. It stops no call there.`,
      fix: `add \`${key}\`, or put a command that runs on every system in \`command\`.`,
    };
  const command = writtenCommand(handler, system);
  const isShared = system === "windows" && command === writtenCommand(handler, "unix");
  if (!isShared || !UNIX_PROGRAM.test(programIn(command))) return undefined;
  return {
    message: `${where} gives this Unix command to PowerShell, so the hook fails there and stops no call.`,
    fix: key === "command" ? "write the hook for Node or Python." : `add \`${key}\`, or write it for Node or Python.`,
  };
}

function* inHooks(agent: Agent, handlers: readonly FileHandler[]): Generator<Claim> {
  for (const system of ["windows", "unix"] as const) {
    // Many teams have nobody on the other system. A hook with a command for that system shows that someone uses it.
    const isInUse = handlers.some((handler) => {
      const [key = ""] = commandKeysOn(handler, system);
      return key !== "command" && key in handler.fields;
    });
    for (const handler of handlers.filter(({ path }) => BEFORE_A_CALL.test(String(path[0])))) {
      const gap = gapOn(agent, handler, system);
      if (gap) yield { ...gap, at: handler.at, severity: isInUse ? "warning" : undefined };
    }
  }
}

const copilot = (hooks: object): ExampleFiles => hooksIn(".github/hooks/a.json", hooks);
const codex = (fields: object): ExampleFiles =>
  hooksIn(".codex/hooks.json", { PreToolUse: [{ hooks: [{ type: "command", ...fields }] }] });
const BOTH = { bash: "./log.sh", powershell: "./log.ps1" };

export const hookMissesSystem = defineCheck({
  code: "hook-misses-system",
  severity: "info",
  what: "A hook of Codex, Gemini CLI or Copilot that can block calls runs only on Unix, or only on Windows. It is a warning where another hook has a command for that system.",
  why: "The settings are committed, so teammates on the other system think that they have the same protection.",
  fix: "Add the command for that system (`commandWindows`, `powershell`, `bash`), or write the hook for Node or Python.",
  *find(project) {
    for (const agent of project.agentsInUse()) {
      const running = runningHooks(project, agent).filter(
        (one) => one.file.format.hooks?.systemKeys && isTheTeams(one),
      );
      yield* about(agent, inHooks(agent, running));
    }
  },
  fires: {
    "only bash": copilot({ preToolUse: [{ bash: "./guard.sh" }] }),
    "only powershell": copilot({ preToolUse: [{ powershell: "./guard.ps1" }] }),
    "beside a hook for both, as a warning": copilot({ preToolUse: [{ bash: "./guard.sh" }], sessionStart: [BOTH] }),
    "a shell script for Codex": codex({ command: '"$(git rev-parse --show-toplevel)/.codex/guard.sh" --strict' }),
    "Linux's Python for Codex": codex({ command: "/usr/bin/python3 .codex/guard.py" }),
    "a shell for Gemini CLI": hooksIn(".gemini/settings.json", {
      BeforeTool: [{ hooks: [{ type: "command", command: "bash $GEMINI_PROJECT_DIR/guard" }] }],
    }),
  },
  quiet: {
    "a command for each": copilot({ preToolUse: [BOTH] }),
    "one command for all": copilot({ preToolUse: [{ command: "node guard.js" }] }),
    "a key of VS Code's": copilot({ preToolUse: [{ bash: "./guard.sh", windows: "./guard.ps1" }] }),
    "a hook that judges no call": copilot({ sessionStart: [{ bash: "./log.sh" }] }),
    "commandWindows for Codex": codex({ command: "./guard.sh", commandWindows: "pwsh -File guard.ps1" }),
    "a script's name as an argument": codex({ command: "node guard.js --protect deploy.sh" }),
  },
});
