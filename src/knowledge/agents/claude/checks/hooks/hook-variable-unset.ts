import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { BEFORE_CALL_EVENTS } from "../../names.ts";
import { setting } from "../../settings/files.ts";
import { canRefuse, type HookCode, hookCode } from "./code.ts";

const USE = /(?:\$\{?|\$env:|\benv\.|\benv(?:iron)?(?:\.get)?[[(]["']|\bgetenv\(["'])([A-Z][A-Z_]*[A-Za-z_]*)/g;
/** Names that people expect to hold the call. */
const CALL_VARIABLE =
  /^(?:CLAUDE_(?:CODE_)?(?:TOOL(?:_\w+)?|FILES?(?:_PATHS?)?|\w*_FILES?_PATHS?|(?:EDITED|CHANGED|MODIFIED)_FILES?|(?:JSON|HOOK)_(?:INPUT|EVENT\w*|TOOL\w*)|(?:USER_)?PROMPT|(?:BASH_)?COMMAND|NOTIFICATION\w*)|TOOL_(?:INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS|PARAMS|FILE)\w*)$/;
/** A script may get these from its caller, but a command in the settings has no caller. */
const INLINE_CALL_VARIABLE = /^(?:FILE|FILES|FILE_?PATHS?|FILENAME|COMMAND|USER_PROMPT|PROMPT|ARGUMENTS|EDITED_FILE)$/;
const PROJECT_VARIABLE =
  /^(?:CLAUDE_(?:PROJECT_(?:ROOT|PATH)|WORKSPACE\w*|WORKING_DIR\w*|CWD|ROOT)|PROJECT_(?:DIR|ROOT)|WORKSPACE_ROOT)$/;
const READS_STDIN =
  /stdin|STDIN|\$\((?:timeout \S+ )?cat(?: -)? *(?:\)|2>|\|)|readFileSync\(0|(?:^|[;&(`] *)(?:jq|read -r -d) |\binput\(\)/m;
/** A program whose stdin is a variable, not the hook's own. */
const READS_A_VARIABLE =
  /\$\{?\w+\}?"? *\| *(?:python3?|node) +-[ce] +(?:"(?:[^"\\]|\\.){0,4000}"|'[^']{0,4000}')|\bjq [^\n<]{0,200}<<</g;

const isSetIn = (text: string, name: string): boolean =>
  new RegExp(String.raw`(?:^|[^\w$.{])${name}=(?!"?\$\{?${name}\b)|\b(?:for|read)\b[^\n;|$]* ${name}\b`).test(text);

const TOOL_EVENT = /^(?:(?:Pre|Post)ToolUse|Permission)/;

/**
 * For each kind of variable name: what its author wanted, the field of stdin that holds it, the events that send
 * that field, and the event to suggest for a hook on any other. A row with no such event applies only to its own.
 */
const WANTED: readonly (readonly [name: RegExp, what: string, field: string, sentOn: RegExp, event: string])[] = [
  [/EVENT/, "event", ".hook_event_name", /./, ""],
  [/(?:JSON|HOOK)_INPUT/, "input", ".", /./, ""],
  [/NOTIFICATION_TYPE/, "notification", ".notification_type", /^Notification$/, "Notification"],
  [/NOTIFICATION/, "notification", ".message", /^Notification$/, "Notification"],
  [/PROMPT/, "prompt", ".prompt", /^UserPrompt/, "UserPromptSubmit"],
  [/FILE/i, "file", ".file_path", /^(?:FileChanged|ConfigChange|InstructionsLoaded)$/, ""],
  [/FILE/i, "call", ".tool_input.file_path", TOOL_EVENT, "PostToolUse"],
  [/OUTPUT|RESULT|RESPONSE/, "result", ".error", /^PostToolUseFailure$/, ""],
  [/OUTPUT|RESULT|RESPONSE/, "result", ".tool_response", /^PostToolUse$/, "PostToolUse"],
  [/NAME|TOOL$/, "call", ".tool_name", TOOL_EVENT, "PreToolUse"],
  [/COMMAND/i, "call", ".tool_input.command", TOOL_EVENT, "PreToolUse"],
  [/./, "call", ".tool_input", TOOL_EVENT, "PreToolUse"],
];

function unseenInput(part: HookCode, name: string): Omit<Claim, "at"> {
  const { event } = part.handler;
  const [, what, field, sentOn, sender] =
    WANTED.find(([names, , , events, other]) => names.test(name) && (other !== "" || events.test(event))) ?? [];
  const isGuard = BEFORE_CALL_EVENTS.includes(event) && what === "call" && canRefuse(part);
  const reading = `from the JSON on stdin, such as with \`jq -r ${field}\`.`;
  return {
    message: `${part.subject} reads ${name}, which Claude Code never sets, so it cannot see the ${what}${isGuard ? " that it should block" : ""}.`,
    fix: sentOn?.test(event)
      ? `take it ${reading}`
      : `move the hook to ${sender}, since ${event} does not get that field, and take it ${reading}`,
    // A blocking hook that cannot see the call is reported on its own, not grouped with other hooks.
    cause: isGuard ? undefined : what,
  };
}

function faultOf(
  part: HookCode,
  name: string,
  hasDefault: boolean,
  readsStdin: boolean,
): Omit<Claim, "at"> | undefined {
  const { isInline, handler } = part;
  if (!readsStdin && (CALL_VARIABLE.test(name) || (isInline && INLINE_CALL_VARIABLE.test(name)))) {
    return unseenInput(part, name);
  }
  if (!isInline || hasDefault) return undefined;
  const fix = 'use `"$CLAUDE_PROJECT_DIR"`.';
  if (name === "CLAUDE_PLUGIN_ROOT" && !handler.source.pluginRoot && handler.source.kind !== "skill") {
    return { message: "CLAUDE_PLUGIN_ROOT is set only for a plugin's hooks, so this one does not run.", fix };
  }
  return PROJECT_VARIABLE.test(name)
    ? { message: `Claude Code never sets ${name}, so this hook's path starts at the filesystem root.`, fix }
    : undefined;
}

function* unsetIn(project: Project, part: HookCode, parts: readonly HookCode[]): Generator<Claim> {
  const whole = parts.map(({ text }) => text).join("\n");
  const readsStdin = READS_STDIN.test(whole.replace(READS_A_VARIABLE, ""));
  const seen = new Set<string>();
  for (const [index, line] of part.code.entries()) {
    for (const { 0: use, 1: name = "", index: column } of line.matchAll(USE)) {
      if (seen.has(name) || line[column - 1] === "\\") continue;
      seen.add(name);
      const fault = faultOf(part, name, /^:?[-=]/.test(line.slice(column + use.length)), readsStdin);
      if (!fault || isSetIn(whole, name) || setting(project.session, ["env", name])) continue;
      if (!name.startsWith("CLAUDE_") && /^[ \t]*(?:source|\.|eval) /m.test(part.text)) continue;
      // `${A:-$1}`: the variable is only the first choice.
      if (/^:-"?\$\{?\d/.test(line.slice(column + use.length))) continue;
      yield { at: part.placeOf(index), ...fault };
      if (!part.isInline) return;
    }
  }
}

export const hookVariableUnset = defineCheck({
  code: "hook-variable-unset",
  severity: "error",
  what: "A hook reads a variable that Claude Code does not set, such as `CLAUDE_TOOL_INPUT` or `CLAUDE_FILE_PATH`, or `CLAUDE_PLUGIN_ROOT` outside a plugin.",
  why: "The variable is empty, so a formatter formats nothing and a guard finds nothing to stop.",
  fix: "Read the call from the JSON on stdin, and find the project with `CLAUDE_PROJECT_DIR`.",
  *find(project) {
    for (const [{ args, command, at }, parts] of hookCode(project)) {
      for (const part of parts) yield* unsetIn(project, part, parts);
      const isShell = /(^|\/)(ba|z)?sh$/.test(command) && args?.[0]?.endsWith("c");
      if (args && !isShell && [command, ...args].some((word) => word.includes("$CLAUDE_PROJECT_DIR"))) {
        const message =
          "With `args` there is no shell, so $CLAUDE_PROJECT_DIR is not expanded and the script is not found.";
        yield { at, message, fix: "write `${CLAUDE_PROJECT_DIR}`, with braces." };
      }
    }
  },
  fires: {
    "in the command": withHook('npx prettier --write "$CLAUDE_FILE_PATH"', { event: "PostToolUse" }),
    "a plain name": withHook('npx prettier --write "${FILE_PATH}"', { event: "PostToolUse" }),
    "piped to a program": withHook(`echo "$CLAUDE_TOOL_INPUT" | python3 -c "import sys; print(sys.stdin.read())"`),
    "in a script": withScript('INPUT="${CLAUDE_TOOL_INPUT:-}"\necho "$INPUT" | grep -q .env && exit 2'),
    "plugin root in settings": withHook("${CLAUDE_PLUGIN_ROOT}/guard.sh"),
    "no braces with args": withHook("node", { handler: { args: ["$CLAUDE_PROJECT_DIR/guard.js"] } }),
  },
  quiet: {
    "set from stdin": withHook('FILE_PATH=$(jq -r .tool_input.file_path); prettier --write "$FILE_PATH"'),
    "stdin as the fallback": withScript('INPUT="${CLAUDE_TOOL_INPUT:-$(cat)}"'),
    "in a comment": withScript("# $CLAUDE_TOOL_INPUT is not set.\nexit 0"),
    "a loop's variable": withHook('for FILE in *.md; do wc "$FILE"; done'),
  },
});
