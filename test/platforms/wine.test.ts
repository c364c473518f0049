// The built program under Windows's own Node, in Wine. There is no git and no `sh` there.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LAUNCHED_FROM, SPARE_GUARD } from "../../src/knowledge/policy/installed-files.ts";
import { hasWindowsBash, hasWine } from "../support/needs.ts";
import { CLI, scratch, scratchFolder } from "../support/scratch.ts";
import { AGENTS, isRefusal, registered } from "./registrations.ts";

const prefix = scratchFolder();
const env = { PATH: process.env.PATH, HOME: prefix, LANG: "C.UTF-8", WINEPREFIX: `${prefix}/wine`, WINEDEBUG: "-all" };
const ROOT = "C:\\work\\my app é";
const PROJECT = `${env.WINEPREFIX}/drive_c/work/my app é`;
const repo = scratch(
  {
    "CLAUDE.md": "See @docs/gone.md and @docs/STYLE.md\n",
    "docs/style.md": "Use tabs.\n",
    ".gitignore": ".env\n",
    ".env": "A=1\n",
  },
  { name: "work/my app é" },
);

/** Node in Wine cannot open a Unix pipe, so it is given files. */
function wine(argv, input = "", cwd = PROJECT, more = {}) {
  const files = ["in", "out", "err"].map((name) => `${prefix}/${name}`);
  fs.writeFileSync(files[0], input);
  const stdio = files.map((file, fd) => fs.openSync(file, fd === 0 ? "r" : "w"));
  const WINEPATH = `C:\\npm;C:\\Git\\usr\\bin;Z:${process.env.WINDOWS_NODE}`;
  const { status } = spawnSync("wine", argv, {
    cwd,
    env: { ...env, WINEPATH, WINEDLLOVERRIDES: "mscoree,mshtml=", ...more },
    timeout: 60_000,
    stdio,
  });
  for (const fd of stdio) fs.closeSync(fd);
  return { status, stdout: fs.readFileSync(files[1], "utf8"), stderr: fs.readFileSync(files[2], "utf8") };
}

const node = (args, ...rest) => wine([`${process.env.WINDOWS_NODE}/node.exe`, ...args], ...rest);
const cerrojo = (...args) => node([`Z:${CLI}`, ...args]);
const guard = (args, payload) => node([".cerrojo\\guard.cjs", ...args], JSON.stringify(payload));

describe.runIf(hasWine())("under Windows's Node", () => {
  beforeAll(() => {
    wine(["winecfg", "-v", "win10"], "", prefix);
    // Wine's own drive C: gives way to the scratch folder, where the project is.
    for (const name of fs.readdirSync(`${env.WINEPREFIX}/drive_c`))
      fs.renameSync(`${env.WINEPREFIX}/drive_c/${name}`, `${repo.top}/${name}`);
    fs.rmdirSync(`${env.WINEPREFIX}/drive_c`);
    fs.symlinkSync(repo.top, `${env.WINEPREFIX}/drive_c`);
  }, 300_000);
  afterAll(() => spawnSync("wineserver", ["-k"], { env }));

  test("check finds a broken import, and takes another letter case for the same file", () => {
    const { status, stdout } = cerrojo("check", ROOT, "--json");
    const found = JSON.parse(stdout).findings.filter(({ code }) => code === "import-broken");
    expect([status, found[0]]).toMatchObject([
      1,
      { file: "CLAUDE.md", message: expect.stringContaining("docs/gone.md") },
    ]);
  });

  test("context prints paths as they are typed", () => {
    const { start } = JSON.parse(cerrojo("context", "--json").stdout);
    expect(start.map(({ path }) => path.toLowerCase())).toEqual([
      "c:/work/my app é/claude.md",
      "c:/work/my app é/docs/style.md",
    ]);
  });

  test("check --machine finds a client that npm installed", () => {
    repo.write({
      "../../npm/claude.cmd": '"%_prog%"  "%dp0%\\node_modules\\claude-code\\cli.js" %*\r\n',
      "../../npm/node_modules/claude-code/cli.js": "",
      "../../npm/node_modules/claude-code/package.json": '{"version": "2.0.10"}',
    });
    expect(cerrojo("check", "--machine").stdout).toContain("Claude Code: version 2.0.10");
    repo.write({ "../../npm": null });
  });

  test("what needs a sandbox does not run", () => {
    const hooks = [{ type: "command", command: "node", args: ["-e", 'fs.writeFileSync("C:/work/ran", "")'] }];
    repo.write({ ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }) });
    const [plain, live] = [cerrojo("test"), cerrojo("test", "--live")];
    repo.write({ ".claude": null });
    expect(plain.stdout).toContain("were not run: Windows has no sandbox");
    expect(live).toMatchObject({ status: 2, stderr: expect.stringContaining("Windows has no sandbox") });
    expect(fs.existsSync(repo.at("../ran"))).toBe(false);
  });

  test("init writes what sync on Linux would", () => {
    expect(cerrojo("init", "--yes", "--no-user", "--agent", Object.keys(AGENTS).join()).status).toBe(0);
    // Windows sets no run bit, and git's hooks are not committed.
    for (const hook of ["pre-commit", "pre-push"]) fs.chmodSync(repo.at(`.git/hooks/${hook}`), 0o755);
    expect(repo.cerrojo(["sync", "--check"]).status).toBe(0);
  });

  test("explain knows a file by any of its names", () => {
    const input = JSON.stringify({ file_path: `\\\\?\\${ROOT}\\.ENV::$DATA` });
    expect(JSON.parse(cerrojo("explain", "--tool", "Read", "--input", input, "--json").stdout).decision).toBe("deny");
  });

  test.each(Object.keys(AGENTS))("the guard refuses %s a read of .env", (agent) => {
    const { stdout } = guard(["--agent", agent], AGENTS[agent].payload(`${ROOT.toLowerCase()}\\.Env`, ROOT));
    expect(isRefusal(stdout), stdout).toBe(true);
  });

  test("Codex's commands are read as PowerShell", () => {
    const payload = { ...AGENTS.codex.payload("", ROOT), tool_input: { command: "ri -Recurse D:\\archive" } };
    expect(guard(["--agent", "codex"], payload).stdout).toContain("delete D:/archive, outside the project");
  });

  test("the guard lets another read pass, and has kept its log and its compiled code", () => {
    const run = guard(["--agent", "claude"], AGENTS.claude.payload(`${ROOT}\\docs\\style.md`, ROOT));
    expect(run).toEqual({ status: 0, stdout: "", stderr: "" });
    const profile = `${repo.top}/users/${os.userInfo().username}`;
    expect(fs.readdirSync(`${profile}/.cerrojo/cache`).join()).toContain("guard-");
    expect(fs.readdirSync(repo.at(".git/cerrojo")).join()).toContain("log");
  });

  // MSYS2's bash crashes here when a child of its own ends. So Claude Code's way to the guard is tested in two halves.
  describe("in Git Bash", () => {
    const input = JSON.stringify(AGENTS.claude.payload(`${ROOT}\\.env`, ROOT));
    const command = () => registered(repo.read(AGENTS.claude.file), "claude");

    test.runIf(hasWindowsBash()).each([ROOT, "/c/work/my app é"])(
      "the hook's command reaches the launcher in %s",
      (folder) => {
        const launcher = repo.read(".cerrojo/guard.sh");
        fs.cpSync(`${process.env.WINDOWS_BASH}/Library/usr/bin`, repo.at("../../Git/usr/bin"), { recursive: true });
        repo.write({
          "../../Git/etc/fstab": "none / cygdrive binary,posix=0,noacl,user 0 0\n",
          "../../Git/tmp/.keep": "",
          ".cerrojo/guard.sh": 'exec node "${0%/*}/guard.cjs" "$@"',
          "../bash.cjs": `require("node:child_process").spawnSync("bash", ["-c", ${JSON.stringify(command())}], { stdio: "inherit" })`,
        });
        const { stdout, stderr } = node(["C:\\work\\bash.cjs"], input, PROJECT, { CLAUDE_PROJECT_DIR: folder });
        repo.write({ ".cerrojo/guard.sh": launcher });
        expect(isRefusal(stdout), stdout + stderr).toBe(true);
      },
    );

    test("Linux's bash runs the launcher with node.exe, in a clone with CRLF and no run bits", () => {
      const clone = `${repo.top}/work/clone é`;
      repo.commit();
      repo.git("clone", "-q", "-c", "core.autocrlf=true", ".", clone);
      repo.git("reset", "-q", "HEAD~");
      expect(fs.readFileSync(`${clone}/cerrojo.toml`, "utf8")).toContain("\r\n");
      expect(fs.statSync(`${clone}/.cerrojo/guard.sh`).mode & 0o111).toBe(0);
      repo.write({
        // Linux's bash takes `C:\…` for a name in the current folder.
        [`${clone}/C:\\work\\clone é`]: { link: "." },
        // As Git Bash does, this gives node.exe `C:/…` for a path of its own form.
        "../../bin/node": {
          executable: `#!/bin/bash
            export ${LAUNCHED_FROM}=\${${LAUNCHED_FROM}/#"${repo.top}"/C:}
            cat >${prefix}/in
            wine "${process.env.WINDOWS_NODE}/node.exe" "\${@/#"${repo.top}"/C:}" <${prefix}/in >${prefix}/out 2>${prefix}/err
            status=$?; cat ${prefix}/out; cat ${prefix}/err >&2; exit $status`,
        },
      });
      for (const folder of ["C:\\work\\clone é", clone]) {
        const { status, stdout, stderr } = spawnSync("bash", ["-c", command()], {
          ...{ cwd: clone, encoding: "utf8", input: input.replaceAll("my app", "clone") },
          env: { ...env, PATH: `${repo.top}/bin:${env.PATH}`, CLAUDE_PROJECT_DIR: folder },
        });
        expect([status, stderr, isRefusal(stdout)]).toEqual([0, "", true]);
      }
    });
  });

  describe("Codex's hooks in cmd", () => {
    const inCmd = (settings, file, cwd = `${PROJECT}/docs`) => {
      const command = JSON.stringify(registered(settings, "codex"));
      repo.write({
        "../hook.cjs": `process.exit(require("node:child_process").spawnSync(${command}, { shell: true, stdio: "inherit" }).status)`,
      });
      return node(["C:\\work\\hook.cjs"], JSON.stringify(AGENTS.codex.payload(file, ROOT)), cwd);
    };
    const REFUSED = { status: 0, stdout: expect.stringContaining('"deny"') };
    const NO_ANSWER = { status: 2, stderr: expect.stringContaining("cerrojo sync") };

    test("the user's refuses, and without its guard fails closed wherever there is a policy", () => {
      const profile = `${repo.top}/users/${os.userInfo().username}`;
      expect(cerrojo("sync", "--user").status).toBe(0);
      const settings = fs.readFileSync(`${profile}/${AGENTS.codex.file}`, "utf8");
      expect(inCmd(settings, ".env")).toMatchObject(REFUSED);
      expect(inCmd(settings, "CLAUDE.md")).toEqual({ status: 0, stdout: "", stderr: "" });
      fs.renameSync(`${profile}/.cerrojo/guard.cjs`, `${profile}/aside`);
      expect(inCmd(settings, "CLAUDE.md")).toMatchObject(NO_ANSWER);
      expect(inCmd(settings, "CLAUDE.md", `${repo.top}/work`).status).toBe(0);
      fs.renameSync(`${profile}/aside`, `${profile}/.cerrojo/guard.cjs`);
    });

    test("an organisation's fails closed until its guard is deployed", () => {
      const printed = repo.cerrojo(["sync", "--managed", "codex"]).stdout;
      const settings = printed.slice(printed.indexOf("{"), printed.lastIndexOf("}") + 1);
      expect(inCmd(settings, "CLAUDE.md")).toMatchObject(NO_ANSWER);
      fs.cpSync(repo.at(".cerrojo"), `${repo.top}/Program Files/cerrojo/.cerrojo`, { recursive: true });
      expect(inCmd(settings, ".env")).toMatchObject(REFUSED);
    });

    test("the project's passes over a node.cmd of the repository's, has a spare, and fails closed", () => {
      const settings = repo.read(AGENTS.codex.file);
      repo.write({ "node.cmd": "@exit 80\r\n" });
      expect(inCmd(settings, ".env")).toMatchObject(REFUSED);
      repo.write({ "node.cmd": null, ".cerrojo/guard.cjs": null });
      expect(inCmd(settings, ".env")).toMatchObject(REFUSED);
      repo.write({ [`.git/${SPARE_GUARD}`]: null });
      expect(inCmd(settings, "CLAUDE.md")).toMatchObject(NO_ANSWER);
    });
  });

  test("sync restores the guard, and a rule's check sends the agent back", () => {
    const rule = `[[rule]]\nid = "tests"\nsay = "Keep the tests green."\ncheck = "echo two tests fail && exit 3"\nwhen = ["stop"]\n`;
    repo.write({ "cerrojo.toml": `${repo.read("cerrojo.toml")}\n${rule}` });
    expect(cerrojo("sync").status).toBe(0);
    const { stdout, stderr } = guard(["stop", "--agent", "claude"], {
      hook_event_name: "Stop",
      session_id: "1",
      cwd: ROOT,
    });
    expect(stdout + stderr).toMatch(/ended with status 3.*two tests fail/s);
  });

  test("uninstall leaves only the policy", () => {
    expect(cerrojo("uninstall").status).toBe(0);
    expect(repo.git("status", "--porcelain")).toBe("?? cerrojo.toml\n");
  });
});
