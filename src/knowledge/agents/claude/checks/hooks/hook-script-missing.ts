import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { RUN_SCRIPT, SCRIPT, withHook, withScript, withSettings } from "../../../../../analysis/checks/examples.ts";
import { isOnOneMachine, missingAmong } from "../../../../../analysis/checks/missing-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { basename, dirname, isInside, join } from "../../../../../host/paths.ts";
import { describeGuardFault, guardRegistration } from "../../../guard-registration.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { configuredHooks, statusLineHandlers } from "./configured.ts";
import { blocksWhenNotFound, type ScriptRun, scriptRuns, scriptsOf } from "./scripts.ts";

const LOOKS_FIRST = /(?:\[|\btest) +(?:! +)?-[efrsxd] |\bcommand -v /;

function consequence(run: ScriptRun): string {
  const { event } = run.handler;
  if (event === "statusLine") return "the status line stays empty";
  if (event === "UserPromptSubmit" && blocksWhenNotFound(run)) return "this hook fails and blocks every prompt";
  if (!BEFORE_CALL_EVENTS.includes(event)) return `this ${event} hook fails each time`;
  return blocksWhenNotFound(run)
    ? "this hook fails and blocks every call that it matches"
    : "this hook fails and every call goes ahead";
}

function fixFor(project: Project, path: string): string {
  const [only, another] = project.files().filter((file) => file.endsWith(`/${basename(path)}`));
  return only && !another ? `point it at ${only}.` : "restore the script, or remove the hook.";
}

/** The path of a script that is in the project, but is looked for outside it. */
function misplaced({ host, root }: Project, { path, written }: ScriptRun): string | undefined {
  return path &&
    written.startsWith("/") &&
    !isInside(root, path) &&
    host.stat(join(root, written))?.kind === "file" &&
    !/^\/(bin|usr|opt)\//.test(written)
    ? written
    : undefined;
}

function claimFor(project: Project, run: ScriptRun, missing: ReadonlySet<string>): Claim | undefined {
  const { handler, written, path } = run;
  const { at } = handler;
  if (misplaced(project, run)) {
    const message = `${written} is an absolute path, outside the project, so ${consequence(run)}.`;
    return { at, message, fix: 'start the path with `"$CLAUDE_PROJECT_DIR"`.', cause: "filesystem root" };
  }
  if (isOnOneMachine(project, at.file, written)) {
    const message = `${written} is a path on one person's machine. For everyone else, ${consequence(run)}.`;
    const fix = 'keep the script in the project, and start the path with `"$CLAUDE_PROJECT_DIR"`.';
    return { at, severity: "warning", message, fix, cause: "one machine" };
  }
  if (!path || !missing.has(path)) return undefined;
  // We have no recording of whether the client searches a skill's own folder.
  if (handler.source.kind === "skill" && project.host.stat(join(dirname(at.file), written))) return undefined;
  const message = `${project.show(path)} does not exist, so ${consequence(run)}.`;
  return { at, message, fix: fixFor(project, path), cause: project.host.stat(dirname(path)) ? path : dirname(path) };
}

export const hookScriptMissing = defineCheck({
  code: "hook-script-missing",
  severity: "error",
  what: "A hook or the status line starts a script that is not there, or that is on one person's machine only.",
  why: "A guard that cannot start lets every call through. Python is the exception: it exits with 2, and blocks them all.",
  fix: 'Restore the script, or correct the path, starting it with `"$CLAUDE_PROJECT_DIR"`.',
  *find(project) {
    const runs = [
      ...scriptRuns(project),
      ...statusLineHandlers(project).flatMap((each) => [...scriptsOf(project, each)]),
    ].filter(({ handler }) => !LOOKS_FIRST.test(handler.command));
    const missing = missingAmong(
      project,
      runs.flatMap(({ path }) => path ?? []),
    );
    for (const run of runs) {
      const claim = claimFor(project, run, missing);
      if (claim) yield claim;
    }
    for (const { command, at } of configuredHooks(project).handlers) {
      const fault = guardRegistration(project.host, command, project.root)?.fault;
      if (fault?.kind === "missing")
        yield {
          at,
          message: describeGuardFault({ ...fault, file: project.show(fault.file) }),
          fix: "run `cerrojo sync`.",
        };
    }
  },
  fires: {
    direct: withHook(RUN_SCRIPT),
    "through an interpreter, after cd": withHook('cd "$CLAUDE_PROJECT_DIR/tools" && uv run guard.py'),
    "Python, before each prompt": withHook("python3 tools/guard.py", { event: "UserPromptSubmit" }),
    "through env": withHook("/usr/bin/env python3 tools/guard.py"),
    "through npx": withHook("npx -y tsx tools/guard.ts"),
    "the variable was lost": withHook(`""/${SCRIPT}`, { files: { [SCRIPT]: { executable: "" } } }),
    "one person's path": withHook("bash /Users/ana/shop/guard.sh"),
    "one person's path in WSL": withHook("bash /mnt/c/Users/ana/shop/guard.sh"),
    "status line": withSettings({ statusLine: { type: "command", command: "bash .claude/status.sh" } }),
    "in a plugin": {
      "tools/lint/.claude-plugin/plugin.json": '{ "name": "lint" }',
      "tools/lint/hooks/hooks.json":
        '{ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/a.sh" }] }] } }',
    },
    "in a subagent": {
      ".claude/agents/db.md":
        "---\nname: db\ndescription: Queries.\nhooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: ./scripts/read-only.sh\n---\n",
    },
  },
  quiet: {
    present: withScript("exit 0"),
    "behind a linked folder": withHook('"$CLAUDE_PROJECT_DIR"/hooks/guard.sh', {
      files: { [SCRIPT]: { executable: "" }, hooks: { link: ".claude/hooks" } },
    }),
    "tested for first": withHook(`[ -x ${RUN_SCRIPT} ] && ${RUN_SCRIPT}`),
    built: withHook("node dist/guard.js", { files: { ".gitignore": "dist/" } }),
    "one person's dotfiles": withHook("bash /Users/ana/dotfiles/guard.sh", { files: { ".zshrc": "" } }),
    packages: withHook("npx -y @biomejs/biome check && bunx github:acme/hooks && npx acme/hooks"),
    "after pushd": withHook("pushd tools && ./guard.sh", { files: { "tools/guard.sh": { executable: "" } } }),
    "remote scripts": withHook("uv run https://example.com/a.py && deno run jsr:@acme/hooks/mod.ts"),
    "a system program": withHook("/usr/bin/afplay ~/done.aiff"),
  },
});
