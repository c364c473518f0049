import { defineCheck, type Repair } from "../../../../../analysis/checks/check.ts";
import { SCRIPT, withHook, withScript, withSettings } from "../../../../../analysis/checks/examples.ts";
import { replaceValue } from "../../../../../analysis/checks/json-repairs.ts";
import { relative } from "../../../../../host/paths.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { setting } from "../../settings/files.ts";
import { blocksWhenNotFound, type ScriptRun, scriptRuns } from "./scripts.ts";

/** These events fire before the agent can have changed folder. */
const AT_THE_START = ["SessionStart", "Setup"];

function anchored({ handler: { command, source, path }, offset, written }: ScriptRun): Repair[] | undefined {
  if (offset === undefined || !source.file || !command.startsWith(written, offset)) return undefined;
  const mended = `${command.slice(0, offset)}"$CLAUDE_PROJECT_DIR"/${command.slice(offset).replace(/^\.\//, "")}`;
  return replaceValue(source.file, ["hooks", ...path, "command"], mended);
}

function consequence(run: ScriptRun): string {
  if (!BEFORE_CALL_EVENTS.includes(run.handler.event)) return "the hook stops running";
  return blocksWhenNotFound(run)
    ? "it is not found, and that blocks every call that the hook matches"
    : "it is not found, and calls go ahead unchecked";
}

const files = { [SCRIPT]: { executable: "" } };

export const hookRelativePath = defineCheck({
  code: "hook-relative-path",
  severity: "warning",
  what: "A hook names its script by a path from the current folder.",
  why: "Hooks run in whichever folder the agent is in, so after one `cd` the script is not found.",
  fix: 'Start the path with `"$CLAUDE_PROJECT_DIR"/`. `--fix` does so.',
  *find(project) {
    if (setting(project.session, ["env", "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR"])) return;
    for (const run of scriptRuns(project)) {
      const { handler, path, written } = run;
      if (!run.isRelative || !path || !project.host.stat(path) || AT_THE_START.includes(handler.event)) continue;
      if (handler.command.includes("CLAUDE_PROJECT_DIR") && handler.command.includes("||")) continue;
      const start = handler.source.pluginRoot
        ? "${CLAUDE_PLUGIN_ROOT}"
        : handler.args
          ? "${CLAUDE_PROJECT_DIR}"
          : '"$CLAUDE_PROJECT_DIR"';
      // A plugin runs in other projects, which lack this one's files.
      const script = relative(handler.source.pluginRoot ?? project.root, path);
      yield {
        at: handler.at,
        message: `${written} is a relative path: after the agent runs \`cd\`, ${consequence(run)}.`,
        fix: `write \`${start}/${script}\`.`,
        cause: "relative",
        change: start,
        repairs: anchored(run),
      };
    }
  },
  fires: { direct: withHook(`./${SCRIPT}`, { files }), "through bash": withHook(`bash ${SCRIPT} --strict`, { files }) },
  quiet: {
    anchored: withScript("exit 0"),
    "after cd": withHook(`cd "$CLAUDE_PROJECT_DIR" && ${SCRIPT}`, { files }),
    "at the start": withHook(SCRIPT, { event: "SessionStart", files }),
    "the folder is kept": withSettings(
      {
        env: { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" },
        hooks: { Stop: [{ hooks: [{ type: "command", command: SCRIPT }] }] },
      },
      files,
    ),
  },
});
