import { GUARD_FOLDER } from "../../policy/installed-files.ts";
import type { Rule } from "../../policy/policy.ts";
import { hookGroup } from "../hook-groups.ts";
import { AFTER_HOOK_SECONDS, type Locks, type Placement, STOP_HOOK_SECONDS, TOOL_HOOK_SECONDS } from "../locks.ts";
import { commandPrefixes } from "../native-rules.ts";
import { MANAGED } from "./config.ts";
import { intendedRules } from "./intended-rules.ts";

/** A string that Starlark reads back as it is: it lacks some of JSON's escapes. */
const starlark = (text: string): string => JSON.stringify(text.replace(/[\p{Cc}\p{Cs}]+/gu, " "));

/** No two ids share a name, even on a disk that ignores letter case. */
const nameFor = (id: string): string =>
  id.replace(/[^a-z0-9-]/gu, (other) => `_${other.codePointAt(0)?.toString(16)}_`);

function nativeRules(rule: Rule): Placement[] {
  const lines = (patterns: Rule["deny"], decision: string): string[] =>
    patterns.flatMap(commandPrefixes).map((command) => {
      const words = command.split(/ +/).map(starlark).join(", ");
      return `prefix_rule(pattern = [${words}], decision = "${decision}", justification = ${starlark(rule.say)})\n`;
    });
  const text = [...lines(rule.deny, "forbidden"), ...lines(rule.ask, "prompt")].join("");
  const header = "# Written by `cerrojo sync` from cerrojo.toml.\n";
  return text ? [{ kind: "file", file: `.codex/rules/cerrojo-${nameFor(rule.id)}.rules`, text: header + text }] : [];
}

export const codexLocks: Locks = {
  nativeRules,
  intendedRules,
  hooks: {
    // A hook runs in the start folder, and no variable names the project.
    projectFolder: {
      unix: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
      // The way up has no accents, which PowerShell 5.1 would garble in git's output.
      powerShell: "./$(try { git rev-parse --show-cdup 2>$null } catch {})",
      enteredInCmd: `for /l %i in (1,1,40) do @if not exist .git if not exist ${GUARD_FOLDER} cd ..`,
    },
    startsAtTop: true,
    file: ".codex/hooks.json",
    userFile: ".codex/hooks.json",
    managed: { folder: MANAGED, file: "hooks.json" },
    register: (file, { tool, after, stop }) => [
      ...hookGroup(file, "PreToolUse", tool, { timeout: TOOL_HOOK_SECONDS }, "commandWindows"),
      ...hookGroup(file, "PostToolUse", after, { timeout: AFTER_HOOK_SECONDS }, "commandWindows"),
      ...hookGroup(file, "Stop", stop, { timeout: STOP_HOOK_SECONDS }, "commandWindows"),
    ],
  },
  mcp: ({ command, args }) => ({
    kind: "block",
    file: ".codex/config.toml",
    text: `[mcp_servers.cerrojo]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
  }),
  step: "Trust this folder, then trust cerrojo's hooks in /hooks. Until then they are skipped without a word.",
};
