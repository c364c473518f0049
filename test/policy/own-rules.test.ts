import { describe, expect, test } from "vitest";
import { ask } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const handler = { type: "command", command: 'sh "$CLAUDE_PROJECT_DIR/.cerrojo/guard.sh"', onFailure: "block" };
const settings = { permissions: { allow: ["Bash(ls)"] }, hooks: { PreToolUse: [{ matcher: "*", hooks: [handler] }] } };
const text = JSON.stringify(settings, null, 2);
const SETTINGS = ".claude/settings.json";
const OTHERS = [".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json", ".github/hooks/cerrojo.json"];

const repo = scratch({
  "cerrojo.toml": "version = 1\n",
  ".cerrojo/guard.cjs": "",
  ".github/workflows/cerrojo.yml": "",
  ".claude/settings.local.json": "{}",
  [`~/${SETTINGS}`]: text,
  ...Object.fromEntries([SETTINGS, ...OTHERS].map((file) => [file, text])),
});

const edit = (old_string, new_string, file_path = SETTINGS) => ["Edit", { file_path, old_string, new_string }];
const write = (file_path, value) => ["Write", { file_path, content: JSON.stringify(value) }];

const CALLS = {
  deny: [
    "rm -rf .cerrojo",
    `echo {} > ${SETTINGS}`,
    `jq 'del(.hooks)' ${SETTINGS} > a && mv a ${SETTINGS}`,
    "echo > .cerrojo/guard.cjs",
    "mv .claude .claude.off",
    "mkdir -p ~/.cerrojo/cache && cp a ~/.cerrojo/cache/b",
    "echo {} > .git/cerrojo/exceptions.json",
    "cerrojo allow no-force-push",
    "npx cerrojo uninstall",
    `echo '{"disableAllHooks": true}' > .claude/settings.local.json`,
    `rm ~/${SETTINGS}`,
    edit('"*"', '"Read"'),
    edit('"block"', '"continue"'),
    edit("PreToolUse", "PostToolUse"),
    edit('"Bash(ls)"', '"Bash(ls)",'),
    write(SETTINGS, { ...settings, permissions: { allow: "Bash" } }),
    write(".claude/settings.local.json", { disableAllHooks: true }),
    ["Write", { file_path: ".codex/config.toml", content: "[features]\nhooks = false\n" }],
    write(".gemini/settings.json", { ...settings, hooksConfig: { enabled: false } }),
    ...OTHERS.map((file) => write(file, {})),
  ],
  ask: [
    edit("1", "2", "cerrojo.toml"),
    "rm cerrojo.toml",
    "rm .github/workflows/cerrojo.yml",
    write(".github/workflows/cerrojo-checks.yml", {}),
    "sed -i s/a/b/ cerrojo.toml",
    `frobnicate > ${SETTINGS}`,
  ],
  pass: [
    edit('"Bash(ls)"', '"Bash(ls)", "Bash(pwd)"'),
    write(SETTINGS, { hooks: { Stop: [], PreToolUse: [{ hooks: [{ command: "a" }, handler], matcher: "*" }] } }),
    write(".claude/settings.local.json", { permissions: { allow: ["Bash(cerrojo guard)"] } }),
    "rm .claude/settings.local.json",
    `sed -i 's/(ls)/(pwd)/' ${SETTINGS}`,
    "cat cerrojo.toml .cerrojo/guard.cjs",
    "git add .cerrojo cerrojo.toml && git commit -m 'Run cerrojo allow less often'",
    "npx prettier --write .",
    write(".github/workflows/test.yml", {}),
    "cerrojo explain 'cerrojo allow x; rm -rf .cerrojo'",
    "cerrojo sync && cerrojo allow --help && cerrojo uninstall --dry-run",
  ],
};

describe.each(Object.entries(CALLS))("the guard protects itself: %s", (answer, calls) => {
  test.each(calls.map((call) => [call]))("%j", (call) => expect(ask(repo, call).answer).toBe(answer));
});
