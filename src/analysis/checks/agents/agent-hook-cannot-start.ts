import { readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { FileHandler } from "../../../knowledge/agents/shared/handlers.ts";
import { textOf } from "../../../knowledge/agents/shared/payload.ts";
import { guardCommand } from "../../../knowledge/policy/registration.ts";
import { about, type Claim, defineCheck, type ExampleFiles, sharedCause } from "../check.ts";
import { hooksIn } from "../examples.ts";
import { commandsOf, GIT_TOP, scriptAmong } from "../hook-scripts.ts";
import { missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { runningHooks } from "./running-hooks.ts";

const PROJECT_FOLDER = new RegExp(String.raw`^(?:\$\{?[A-Z]+_PROJECT_DIR\}?|${GIT_TOP})/`);
/** With any of these, the command moves to another folder or copes with a missing script. */
const LOOKS_AFTER_ITSELF = /\b(?:cd|test|chmod) |\[ |\|\||\w=/;

function* claimsFor(project: Project, agent: Agent, { fields, at, file }: FileHandler): Generator<Claim> {
  const { host, root, show } = project;
  const command = textOf(fields.bash ?? fields.command) ?? "";
  if (LOOKS_AFTER_ITSELF.test(command) || (fields.cwd ?? ".") !== "." || guardCommand(command)) return;
  const fails = `so ${agent.title} cannot start this hook`;
  for (const { script, interpreter } of [...commandsOf(command)].flatMap((words) => scriptAmong(words) ?? [])) {
    const variable = /^\$\{?(\w+_PROJECT_DIR)\}?\//.exec(script.value)?.[1];
    if (variable && file.format.hooks?.setsNoVariable) {
      const fix = 'start the path with `"$(git rev-parse --show-toplevel)"`.';
      yield { at, message: `$${variable} is not set here, ${fails}.`, fix };
      continue;
    }
    const name = script.value.replace(PROJECT_FOLDER, "");
    if (!/^[\w.][\w./-]*$/.test(name)) continue;
    const path = join(root, name);
    // Clients have differed on whether a path starts from the project or from the file of hooks.
    if (host.stat(join(at.file, "..", name))) continue;
    const info = host.stat(path);
    if (missingAmong(project, [path]).has(path)) {
      const fix = "correct the path, or remove the hook.";
      yield { at, message: `${show(path)} does not exist, ${fails}.`, fix, cause: at.file };
    } else if (info?.kind === "file" && !info.executable && !interpreter && readText(host, path)?.startsWith("#!")) {
      yield {
        at,
        message: `${show(path)} is not executable, ${fails}.`,
        fix: `run \`chmod +x ${show(path)}\`, and commit the mode.`,
        ...sharedCause("not executable"),
        repairs: [{ file: path, executable: true }],
      };
    }
  }
}

const cursor = (command: string): ExampleFiles => hooksIn(".cursor/hooks.json", { stop: [{ command }] });
const grouped = (file: string, command: string): ExampleFiles => ({
  ...hooksIn(file, { SessionStart: [{ hooks: [{ type: "command", command }] }] }),
  "gate.sh": { executable: "#!/bin/sh\n" },
});

export const agentHookCannotStart = defineCheck({
  code: "agent-hook-cannot-start",
  severity: "warning",
  what: "A hook of Codex, Gemini CLI, Copilot or Cursor starts a script that is missing or not executable, or finds it through a variable that the client does not set.",
  why: "The hook fails each time, and the work that it was meant to do is not done.",
  fix: "Correct the path, or run `chmod +x` on the script and commit the mode.",
  *find(project) {
    for (const agent of project.agentsInUse()) {
      for (const handler of runningHooks(project, agent)) yield* about(agent, claimsFor(project, agent, handler));
    }
  },
  fires: {
    missing: grouped(".gemini/settings.json", "bash $GEMINI_PROJECT_DIR/.gemini/gate.sh"),
    "not executable": { ...cursor(".cursor/gate.sh"), ".cursor/gate.sh": "#!/bin/sh\n" },
    "Claude Code's variable for Codex": grouped(".codex/hooks.json", '"$CLAUDE_PROJECT_DIR"/gate.sh'),
  },
  quiet: {
    "from git's top folder": grouped(".codex/hooks.json", '"$(git rev-parse --show-toplevel)/gate.sh"'),
    "Claude Code's variable for Gemini CLI": grouped(".gemini/settings.json", "$CLAUDE_PROJECT_DIR/gate.sh"),
    "it looks first": cursor("[ -x local.sh ] && ./local.sh"),
    "a program that is installed": cursor("node_modules/.bin/prettier --write ."),
  },
});
