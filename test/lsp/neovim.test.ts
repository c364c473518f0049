import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { hasProgram } from "../support/needs.ts";
import { CLI, scratch } from "../support/scratch.ts";

const settings = JSON.stringify(
  {
    permissions: { deny: ["Edit(src/api/**)"] },
    hooks: { Stop: [{ hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/done.sh' }] }] },
  },
  null,
  2,
);

test.runIf(hasProgram("nvim"))("Neovim gets findings on unsaved text, quick fixes and hovers", () => {
  const repo = scratch(
    {
      ".claude/settings.json": settings,
      ".claude/rules/api.md": '---\npaths:\n  - "src/**/*.ts"\n---\nUse zod.\n',
      "done.sh": "#!/bin/sh\n",
      "src/api/orders.ts": "",
      "src/main.ts": "",
    },
    { name: "mi tienda ñ" },
  );
  const script = path.join(import.meta.dirname, "editor.lua");
  const { stdout, stderr } = spawnSync("nvim", ["--headless", "--clean", "-n", "-S", script], {
    cwd: repo.root,
    env: { ...repo.env, NODE: process.execPath, CLI },
    encoding: "utf8",
    timeout: 100_000,
  });
  expect(JSON.parse(stdout || JSON.stringify(stderr))).toEqual({
    opened: ["13 hook-not-executable"],
    typed: ["14 hook-not-executable", "4 write-rule-ignored"],
    ruleHover: "Denies editing 1 file:\n  src/api/orders.ts",
    fixedLine: '      "Edit(señas/**)",',
    pathsHover: "src/**/*.ts matches 2 files:\n  src/api/orders.ts\n  src/main.ts",
  });
  expect(repo.read(".claude/settings.json")).toBe(settings);
  expect(fs.statSync(repo.at("done.sh")).mode & 0o100).toBeTruthy();
});
