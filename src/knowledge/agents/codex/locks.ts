import { GUARD_FOLDER } from "../../policy/installed-files.ts";
import type { Rule } from "../../policy/policy.ts";
import type { Locks, Placement } from "../locks.ts";
import { nativeForms } from "../native-rules.ts";
import { inGroup, registering } from "../shared/registering.ts";
import { MANAGED } from "./config.ts";
import { intendedRules } from "./intended-rules.ts";

/** A string that Starlark reads back as it is: it lacks some of JSON's escapes. */
const starlark = (text: string): string => JSON.stringify(text.replace(/[\p{Cc}\p{Cs}]+/gu, " "));

/** No two ids share a name, even on a disk that ignores letter case. */
const nameFor = (id: string): string =>
  id.replace(/[^a-z0-9-]/gu, (other) => `_${other.codePointAt(0)?.toString(16)}_`);

function nativeRules(rule: Rule): Placement[] {
  const lines = (patterns: Rule["deny"], decision: string): string[] =>
    nativeForms(patterns, "prefixes").map((command) => {
      const words = command.split(/ +/).map(starlark).join(", ");
      return `prefix_rule(pattern = [${words}], decision = "${decision}", justification = ${starlark(rule.say)})\n`;
    });
  const text = [...lines(rule.deny, "forbidden"), ...lines(rule.ask, "prompt")].join("");
  const header = "# Written by `cerrojo sync` from cerrojo.toml.\n";
  return text ? [{ kind: "file", file: `.codex/rules/cerrojo-${nameFor(rule.id)}.rules`, text: header + text }] : [];
}

export const codexLocks: Locks = {
  // Codex reads one file in a folder, which may be AGENTS.override.md. It has no imports, and a project's
  // `developer_instructions` would replace the user's own.
  instructionFile: (loaded) => loaded.findLast((file) => !file.includes("/")),
  nativeRules,
  intendedRules,
  hooks: {
    // A hook runs in the start folder, and no variable names the project.
    projectFolder: {
      unix: "$(git rev-parse --show-toplevel 2>/dev/null || pwd)",
      // The way up has no accents, which PowerShell 5.1 would garble in git's output.
      powerShell: "./$(try { git rev-parse --show-cdup 2>$null } catch {})",
      cmd: { enter: `for /l %i in (1,1,40) do @if not exist .git if not exist ${GUARD_FOLDER} cd ..`, folder: "." },
    },
    startsAtTop: true,
    file: ".codex/hooks.json",
    userFile: ".codex/hooks.json",
    managed: { folder: MANAGED, file: "hooks.json" },
    switchedOffBy: /^[ \t]*(features\.)?(codex_)?hooks[ \t]*=[ \t]*false/m,
    register: registering(
      { tool: ["PreToolUse"], after: ["PostToolUse"], stop: ["Stop"] },
      ({ unix, windows }, timeout) => inGroup({ command: unix, commandWindows: windows, timeout }),
    ),
  },
  mcp: ({ command, args }) => ({
    kind: "block",
    file: ".codex/config.toml",
    text: `[mcp_servers.cerrojo]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
  }),
  step: "Trust this folder, then trust cerrojo's hooks in /hooks. Until then they are skipped without a word.",
};
