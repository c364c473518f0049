import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook } from "../../../../../analysis/checks/examples.ts";
import { valueAt } from "../../../../../syntax/formats/json.ts";
import { nearestName } from "../../../../../syntax/formats/nearest.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { words } from "../../../shared/words.ts";
import { COMMAND_HANDLER_KEYS } from "../../names.ts";
import { configuredHooks, placeInEntry, placeInHandler } from "./configured.ts";

const NARROWS = words(
  "pattern patterns filePattern filePatterns file_pattern files paths glob condition conditions when filter",
);
const NAMES_TOOLS = words("matchers match tools tool toolName tool_name");
const SWITCHES = words("enabled disabled");

function fixFor(key: string, value: unknown, inEntry: boolean): string | undefined {
  if (inEntry ? key === "matcher" || key === "hooks" : COMMAND_HANDLER_KEYS.includes(key)) return undefined;
  if (COMMAND_HANDLER_KEYS.includes(key))
    return key === "type" ? undefined : "move it into the handler, beside `command`.";
  if (key === "matcher") return "move it up, beside `hooks`.";
  if (NARROWS.includes(key))
    return "narrow the handler with `if`, such as `Edit(*.ts)`, or test the input in the script.";
  if (NAMES_TOOLS.includes(key)) return "name the tools in the entry's `matcher`.";
  if (SWITCHES.includes(key)) return value === (key === "disabled") ? "remove the hook to turn it off." : undefined;
  if (/^timeout_?(ms|millis|seconds)$/i.test(key)) return "write `timeout`, in seconds.";
  if (/^(cwd|env|workingDirectory)$/.test(key)) return "do it in the command itself.";
  const nearest = nearestName(key, inEntry ? ["matcher"] : COMMAND_HANDLER_KEYS);
  return nearest && `name it \`${nearest}\`.`;
}

export const hookKeyIgnored = defineCheck({
  code: "hook-key-ignored",
  severity: "warning",
  what: "A hook has a key that Claude Code does not read there, such as `onFailure` beside `matcher`, or `pattern`.",
  why: "The hook runs, but without the limit or the safeguard that the key seems to give it.",
  fix: "Move or replace the key as the finding says.",
  *find(project) {
    for (const handler of configuredHooks(project).handlers.filter(({ type }) => type === "command")) {
      const entry = valueAt(handler.source.file?.value, ["hooks", ...handler.path.slice(0, 2)]);
      for (const inEntry of [true, false]) {
        for (const [key, value] of Object.entries(inEntry ? fieldsOf(entry) : handler.fields)) {
          const fix = fixFor(key, value, inEntry);
          if (!fix) continue;
          const at = (inEntry ? placeInEntry : placeInHandler)(handler, key);
          yield { at, message: `Claude Code ignores \`${key}\` here, so the hook runs as if it were absent.`, fix };
        }
      }
    }
  },
  fires: {
    "onFailure beside the matcher": withHook("true", { entry: { onFailure: "block" } }),
    "a file pattern": withHook("true", { handler: { pattern: "*.ts" } }),
    "switched off": withHook("true", { handler: { enabled: false } }),
  },
  quiet: {
    "real keys and remarks": withHook("true", {
      entry: { matcher: "Bash", description: "Ours." },
      handler: { timeout: 5, enabled: true },
    }),
  },
});
