import { expect, test } from "vitest";
import { hooksFolder } from "../../src/analysis/install/locks/hook-manager.ts";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { worktrees } from "../../src/host/git-facts.ts";
import { onKnownDrives } from "../../src/host/known-drives.ts";
import { windowsEnvironment } from "../../src/host/machine/environment.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { installedClient } from "../../src/knowledge/agents/installed.ts";
import { folderKey } from "../../src/knowledge/agents/shared/folder-names.ts";
import { namedAfter } from "../../src/knowledge/agents/shared/transcripts.ts";
import { systems } from "../support/systems.ts";

const holding = (files) => memoryHost(new Map(Object.entries(files)));

test("the paths that Git for Windows writes and prints come in as inner paths", () => {
  const host = holding({
    "/C:/app/.git/worktrees/a/gitdir": "D:/trees/a/.git\n",
    "/C:/app/.git/worktrees/b/gitdir": "//nas/team/b/.git\r\n",
  });
  const git = ([command]) => (command === "config" ? "local\0core.hookspath\nC:\\tools\\hooks\0" : undefined);
  const repository = { root: "/C:/app", gitDir: "/C:/app/.git", commonDir: "/C:/app/.git", git, files: () => [] };
  expect(worktrees(host, repository)).toEqual(["/C:/app", "/D:/trees/a", "/UNC:/nas/team/b"]);
  const configured = holding({ "/C:/app/.git/config": "[core]\n\thooksPath = C:/tools/hooks\n" });
  expect(hooksFolder(configured, repository)).toBe("/C:/tools/hooks");
});

test("a share that the user did not name is never looked at", () => {
  const files = holding({ "/UNC:/nas/team/a": "a", "/UNC:/other/team/a": "a", "/C:/a": "a" });
  const host = onKnownDrives(files, ["\\\\NAS\\team\\app"]);
  expect(["/UNC:/nas/team/a", "/UNC:/other/team/a", "/C:/a"].map((path) => host.read(path))).toEqual([
    { text: "a" },
    { problem: "missing" },
    { text: "a" },
  ]);
});

test("Windows's variables come in with inner paths, also under names in capitals", () => {
  expect(windowsEnvironment({ UserProfile: "C:\\Users\\ana", Path: "C:\\bin", List: "C:\\a;D:\\b" })).toMatchObject({
    HOME: "/C:/Users/ana",
    PATH: "C:\\bin",
    List: "C:\\a;D:\\b",
  });
});

test("a client's own records name a folder in Windows's ways", () => {
  expect(folderKey("/C:/Work/App", { "c:\\work\\other": 1, "c:\\work\\app": 2 })).toBe("c:\\work\\app");
  const host = {
    ...holding({ "/C:/store/c--Work-App/1.jsonl": "", "/C:/store/C--Work/1.jsonl": "" }),
    system: "windows",
  };
  expect(namedAfter(host, "/C:/store", ["/C:/Work/App"])).toEqual(["/C:/store/c--Work-App"]);
});

test.each([
  [
    "npm's shim",
    {
      "/C:/my tools/codex": "#!/bin/sh",
      "/C:/my tools/codex.cmd": '"%_prog%"  "%dp0%\\node_modules\\@openai\\codex\\bin\\codex.js" %*\r\n',
    },
    { path: "/C:/my tools/node_modules/@openai/codex/bin/codex.js", version: "0.169.0" },
  ],
  [
    "pnpm's shim",
    { "/D:/bin/codex.cmd": 'node  "%~dp0\\..\\global\\node_modules\\codex\\cli.js" %*\r\n' },
    { path: "/D:/global/node_modules/codex/cli.js" },
  ],
  ["a program before a shim", { "/D:/bin/codex.cmd": "", "/D:/bin/codex.exe": "" }, { path: "/D:/bin/codex.exe" }],
  ["nothing in a relative folder", { "/C:/app/bin/codex.exe": "", "/bin/codex.exe": "" }, undefined],
])("on Windows's PATH, a client is found: %s", (_, files, found) => {
  const packages = {
    "/C:/my tools/node_modules/@openai/codex/bin/codex.js": "",
    "/C:/my tools/node_modules/@openai/codex/package.json": '{"version": "0.169.0"}',
    "/D:/global/node_modules/codex/cli.js": "",
  };
  const host = {
    ...holding({ ...packages, ...files }),
    system: "windows",
    env: { PATH: 'bin;"C:\\my tools\\";;d:\\bin' },
  };
  expect(installedClient(host, { name: "codex" })).toEqual(found);
});

test.each(["windows", "macos"])("on %s, a file is the same in any letter case and Unicode form", (name) => {
  const { host, inner } = systems[name];
  const disk = host(holding({ "/app/.env": "A=1", "/app/Caf\u00e9/a.md": "a" }));
  const touched = (command) =>
    effectsOf(disk, inner("/app"), [{ kind: "shell", command }]).flatMap(({ kind, path }) =>
      path ? `${kind} ${path.slice(inner("/app").length + 1)}` : [],
    );
  expect(touched("CAT .ENV")).toEqual(["read .env"]);
  expect(touched("rm cafe\u0301/A.MD")).toEqual(["delete Caf\u00e9/a.md"]);
  expect(touched("echo 'rm .env' > Run.sh; sh RUN.SH")).toContain("delete .env");
});
