import { type Claim, defineCheck, type Repair } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { destinationOf } from "../../../../../host/destination.ts";
import { isInside, join } from "../../../../../host/paths.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { HANDLER_TYPES } from "../../names.ts";
import { type SettingsFile, settingsFiles } from "../../settings/files.ts";
import { STRICT_KEYS } from "../../settings/keys.ts";
import type { SettingsProblem } from "../../settings/problems.ts";
import { SETTINGS_FILE } from "../../templates.ts";
import { mayBeNewer } from "../names.ts";

const FIXES: Partial<Record<SettingsProblem["kind"], string>> = {
  unreadable: "make it a readable file of JSON.",
  "not-json": "make it strict JSON, which has no comments and no trailing commas.",
  "not-an-object": "put the settings between `{` and `}`.",
  "malformed-hook": 'write the entry as `{ "matcher": "…", "hooks": [{ "type": "command", "command": "…" }] }`.',
  "misplaced-hook": "move it into `hooks`.",
};

function withoutTrailingCommas({ path, document }: SettingsFile): Repair[] | undefined {
  if (!document.error?.isTrailingComma) return undefined;
  const edits = [...document.text.matchAll(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|,(?=\s*[\]}])/g)]
    .filter(([text]) => text === ",")
    .map(({ index }) => ({ start: index, end: index + 1, text: "" }));
  return edits.length > 0 ? [{ file: path, edits }] : undefined;
}

function consequence(file: SettingsFile, problem: SettingsProblem): string {
  if (file.scope !== "managed") return "Claude Code ignores this whole file, with every rule and hook in it";
  return problem.path.length === 0 ? "Claude Code refuses every tool call" : "Claude Code ignores this setting";
}

function hasNewerValue({ document }: SettingsFile, { kind, path }: SettingsProblem): boolean {
  const isType = kind === "malformed-hook" && path.at(-1) === "type";
  const known = isType ? HANDLER_TYPES : STRICT_KEYS.get(path.join("."))?.choices;
  return known !== undefined && mayBeNewer(document.nodeAt(path)?.value, known);
}

/** The type that was written, which the reason does not give. */
function wrongWord({ document }: SettingsFile, { kind, path }: SettingsProblem): string {
  const type = kind === "malformed-hook" && path.at(-1) === "type" ? document.nodeAt(path)?.value : undefined;
  return typeof type === "string" ? `, not "${type}"` : "";
}

/** We do not follow links out of the project, so we cannot call those broken. */
function brokenLinks({ host, root }: Project): Claim[] {
  return [SETTINGS_FILE, ".claude/settings.local.json"].flatMap((name) => {
    const path = join(root, name);
    const target = host.stat(path) ? undefined : host.linkTarget(path);
    if (target === undefined || !isInside(root, destinationOf(host, path) ?? root)) return [];
    const message = `Claude Code finds no settings here: this is a link to ${target}, which leads to no file.`;
    return { at: startOf(path), message, fix: "point the link at the settings, or remove it." };
  });
}

export const settingsIgnored = defineCheck({
  code: "settings-ignored",
  severity: "error",
  what: "A settings file is not strict JSON, or has a value or a blocking hook that Claude Code rejects.",
  why: "One such fault makes Claude Code drop the whole file, so its deny rules and hooks no longer apply. A value that a newer client may accept is only a warning.",
  fix: "Correct the line that the finding names. `--fix` removes trailing commas.",
  find: (project) => [
    ...brokenLinks(project),
    ...settingsFiles(project.session).flatMap((file) =>
      file.problems.map((problem) => ({
        at: { file: file.path, line: problem.line },
        severity: hasNewerValue(file, problem) ? ("warning" as const) : undefined,
        message: `${consequence(file, problem)}, because ${problem.why}${wrongWord(file, problem)}.`,
        fix: FIXES[problem.kind] ?? "correct the value, or remove the key.",
        cause: `${file.path} ${problem.why}`,
        repairs: withoutTrailingCommas(file),
      })),
    ),
  ],
  fires: {
    "trailing commas": { [SETTINGS_FILE]: '{ "permissions": { "deny": ["Bash(echo ,])",], }, }' },
    "a link to nothing": { [SETTINGS_FILE]: { link: "gone.json" } },
    comment: { [SETTINGS_FILE]: '// ours\n{ "model": "opus" }' },
    "perhaps a newer client's mode": withSettings({ permissions: { defaultMode: "supervised" } }),
    "perhaps a newer client's shell": withSettings({ defaultShell: "nushell" }),
    "deny as text": withSettings({ permissions: { deny: "Bash(rm *)" } }),
    "handler outside a list": withSettings({ hooks: { PreToolUse: [{ type: "command", command: "true" }] } }),
  },
  quiet: {
    "byte order mark and CRLF": { [SETTINGS_FILE]: '\uFEFF{\r\n  "model": "opus"\r\n}\r\n' },
    "unknown key": withSettings({ somethingNew: 1 }),
    empty: { [SETTINGS_FILE]: "" },
  },
});
