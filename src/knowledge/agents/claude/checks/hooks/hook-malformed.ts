import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith, withHook, withSettings } from "../../../../../analysis/checks/examples.ts";
import { readText } from "../../../../../host/host.ts";
import { join } from "../../../../../host/paths.ts";
import { isRecord, parseJson } from "../../../../../syntax/formats/json.ts";
import { eventMeant } from "../../../shared/event-names.ts";
import type { RegisteredHooks } from "../../hooks/handlers.ts";
import { HANDLER_TYPES, HOOK_EVENTS } from "../../names.ts";
import { isCommentKey, mayBeNewer } from "../names.ts";
import { configuredHooks, pluginRoots } from "./configured.ts";

const PLUGIN_FILES = [".claude-plugin/plugin.json", "hooks/hooks.json"];
const SHAPE = 'write it as `"Event": [{ "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }]`.';
/** The real event for names that people make up. */
const MEANT: readonly (readonly [RegExp, string])[] = [
  [/^(pre|before).?(commit|push|bash|shell|command|edit|write|file|tool)/i, "PreToolUse"],
  [/^(post|after|on).?(commit|push|bash|shell|command|edit|write|file|save|tool)/i, "PostToolUse"],
  [/^(post|after).?(turn|response|agent|task)/i, "Stop"],
];

function claimFor({ kind, event = "", why, at, source, path }: RegisteredHooks["problems"][number]): Claim {
  if (kind === "unknown-event") {
    // Newer clients add events by lengthening a name, as with `PostToolUseFailure`.
    const isLonger = HOOK_EVENTS.some((known) => event.startsWith(known));
    const meant = eventMeant(event, HOOK_EVENTS) ?? MEANT.find(([pattern]) => !isLonger && pattern.test(event))?.[1];
    // Orchestrators keep steps of their own, in lower case, under `hooks` in a subagent's frontmatter.
    const isAnotherTools = !/[A-Z]/.test(event) && (source.kind === "subagent" || source.kind === "skill");
    const isNewer = mayBeNewer(event, HOOK_EVENTS);
    return {
      at,
      severity: isAnotherTools || (isNewer && !meant) ? "info" : meant && !isNewer ? "error" : "warning",
      message: `Claude Code has no event \`${event}\`, so these hooks never run${isNewer ? ", unless a newer client has added it" : ""}.`,
      fix: meant
        ? `register them under ${meant}.`
        : "use one of its events, such as PreToolUse, PostToolUse, Stop or SessionStart.",
      cause: `unknown in ${source.kind}`,
      change: "rename the events",
    };
  }
  const written = source.file?.document.nodeAt(["hooks", ...path, "command"])?.value;
  const script =
    typeof written === "string" ? /[\w.-]+\.(?:sh|py|[cm]?[jt]s)\b/.exec(written.slice(0, 500))?.[0] : undefined;
  const type = path.at(-1) === "type" ? source.file?.document.nodeAt(["hooks", ...path])?.value : undefined;
  const severity = mayBeNewer(type, HANDLER_TYPES) ? "warning" : undefined;
  const message = `${script ?? "This hook"} never runs, because ${why}${typeof type === "string" ? `, not "${type}"` : ""}.`;
  return { at, severity, message, fix: typeof type === "string" ? 'write `"type": "command"`.' : SHAPE, cause: kind };
}

export const hookMalformed = defineCheck({
  code: "hook-malformed",
  severity: "error",
  what: "A hook is registered under an event that does not exist, or not in the shape that Claude Code reads.",
  why: "The client skips it. An event or a type that a newer client may have is never an error.",
  fix: "Nest it as event, then a list of entries, each with a `hooks` list of handlers.",
  *find(project) {
    for (const problem of configuredHooks(project).problems) {
      // Faults that void the whole file are reported by `settings-ignored`.
      const voidsFile = problem.voidsFile && problem.source.kind === "settings";
      if (!voidsFile && !isCommentKey(problem.event ?? "") && problem.event !== "description") yield claimFor(problem);
    }
    for (const file of pluginRoots(project).flatMap((root) => PLUGIN_FILES.map((name) => join(root, name)))) {
      const document = parseJson(readText(project.host, file) ?? "{}");
      const { error, value } = document;
      const loose = isRecord(value) && !value.hooks ? HOOK_EVENTS.find((event) => event in value) : undefined;
      if (error) {
        yield {
          at: { file, line: error.line },
          message: `Claude Code cannot load this plugin file, because it has ${error.cause}.`,
          fix: "make it strict JSON.",
        };
      } else if (loose) {
        const message = `These hooks never run: ${loose} is outside \`hooks\`.`;
        yield { at: { file, line: document.lineOf([loose]) }, message, fix: "put the events in a `hooks` object." };
      }
    }
  },
  fires: {
    "misspelt event": withHook("true", { event: "preToolUse" }),
    "perhaps a newer client's event, as info": withHook("true", { event: "PostToolUseSummary" }),
    "perhaps a newer client's type": withHook("true", { event: "Stop", handler: { type: "webhook" } }),
    "Copilot's name for an event": withHook("true", { event: "UserPromptSubmitted" }),
    "invented event": withHook("true", { event: "PostTurn" }),
    "another tool's steps, as info": subagentWith("hooks:\n  pre: echo start\n  post_edit: echo done"),
    "handler outside a list": withSettings({ hooks: { Stop: [{ type: "command", command: "./notify.sh" }] } }),
    "a plugin's broken file": { ".claude-plugin/plugin.json": "{}", "hooks/hooks.json": '{ "hooks": {}, }' },
  },
  quiet: {
    "well formed": withHook("true", { event: "Stop" }),
    "a key used as a comment": withSettings({ hooks: { _comment: "Ours." } }),
  },
});
