// A project that commits a short starter in place of the guard. Each test runs the real hook command.
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { guardSource } from "../../src/analysis/install/locks/starter.ts";
import { VERSION } from "../../src/host/version.ts";
import { answerIn, payloadOf } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { shell } from "./support.ts";

const FORBIDDEN = "git push origin +topic";
const manifest = (cerrojo) => JSON.stringify({ devDependencies: { cerrojo } });
const built = fs.readdirSync("dist").filter((name) => /^guard(-\w+)?\.cjs$/.test(name));

/** The guard's part of the package, with a script that must never run. */
const packageIn = (folder) => ({
  [`${folder}/package.json`]: JSON.stringify({ name: "cerrojo", version: VERSION, scripts: { install: "exit 1" } }),
  ...Object.fromEntries(built.map((name) => [`${folder}/dist/${name}`, fs.readFileSync(`dist/${name}`, "utf8")])),
});

/** As a fresh clone has it: without the state that `init` left. */
function cloned(agents = "claude") {
  const repo = scratch({ "package.json": manifest("file:vendor/cerrojo.tgz"), ".gitignore": "node_modules\n" });
  repo.write(packageIn("package"));
  shell(repo, "mkdir vendor && tar czf vendor/cerrojo.tgz package && rm -r package");
  repo.commit();
  expect(repo.cerrojo(["init", "--yes", "--no-user", "--agent", agents]).status).toBe(0);
  repo.commit();
  repo.write({ ".git/cerrojo": null });
  const hook = JSON.parse(repo.read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0].command;
  const call = (command) => shell(repo, hook, { CLAUDE_PROJECT_DIR: repo.root }, payloadOf(command, repo.root));
  function answer(command) {
    const run = call(command);
    return run.status === 0 ? answerIn(run).answer : `exit ${run.status}`;
  }
  return { ...repo, call, answer };
}

test.each([
  ["^0.1.0", VERSION],
  ["catalog:", VERSION],
  ["npm:@acme/cerrojo@^0.1", `npm:@acme/cerrojo@${VERSION}`],
  ["https://example.com/cerrojo-0.1.0.tgz", "https://example.com/cerrojo-0.1.0.tgz"],
  ["git+https://example.com/cerrojo.git", undefined],
  ["acme/cerrojo", undefined],
  ["workspace:*", undefined],
  [undefined, undefined],
])("the development dependency %s is installed from %s", (listed, source) => {
  const repo = scratch({ "package.json": manifest(listed) });
  expect(guardSource(repo.host(), repo.root, {})).toBe(source);
  expect(guardSource(repo.host(), repo.root, { guardPackage: false })).toBeUndefined();
});

test("init for five agents adds under 300 lines and no bundle, which --verify proves", () => {
  const repo = cloned("claude,codex,gemini,copilot,cursor");
  expect(Number(/(\d+) insertions/.exec(repo.git("show", "--shortstat"))[1])).toBeLessThan(300);
  expect(fs.readdirSync(repo.at(".cerrojo")).filter((name) => name.endsWith(".cjs"))).toEqual(["guard.cjs"]);
  expect(repo.cerrojo(["sync", "--verify"]).status).toBe(0);
  const copilot = shell(repo, "sh .cerrojo/guard.sh --agent copilot", {}, '{"toolName":"bash","toolArgs":"{}"}');
  expect(JSON.parse(copilot.stdout).permissionDecisionReason).toContain("npm install --ignore-scripts");

  repo.cerrojo(["sync", "--no-guard-package"]);
  expect(repo.cerrojo(["sync", "--verify"]).status).toBe(0);
  fs.appendFileSync(repo.at(".cerrojo/guard-gates.cjs"), ";");
  const { status, stdout } = repo.cerrojo(["sync", "--verify"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("guard-gates.cjs")]);
});

test("node_modules is needed once, and only with the pinned hash", () => {
  const repo = cloned();
  const forged = { "node_modules/cerrojo/dist/guard-hook.cjs": "process.exit(80)" };
  repo.write({ ...packageIn("node_modules/cerrojo"), ...forged });
  expect(repo.answer(FORBIDDEN)).toBe("exit 2");
  repo.write(packageIn("node_modules/cerrojo"));
  expect(repo.answer(FORBIDDEN)).toBe("deny");
  const [copy] = fs.readdirSync(repo.at(".git/cerrojo")).filter((name) => name.startsWith("release-"));
  fs.writeFileSync(path.join(repo.at(".git/cerrojo"), copy, "guard.cjs"), "process.exit(80)");
  expect(repo.answer(FORBIDDEN)).toBe("deny");
  repo.write(forged);
  expect(repo.answer(FORBIDDEN)).toBe("deny");
  repo.write({ node_modules: null, ".cerrojo": null });
  expect([repo.answer(FORBIDDEN), repo.answer("ls")]).toEqual(["deny", "pass"]);
});

test("without a guard, the agent may run the line that installs it, and nothing else", () => {
  const repo = cloned();
  const line = repo.call("ls").output.trim().split("\n").at(-1);
  expect([repo.answer("ls"), repo.answer(`${line}; ls`), repo.answer(line)]).toEqual(["exit 2", "exit 2", "pass"]);
  expect(repo.cerrojo(["guard", "--user"], { input: payloadOf(line, repo.root) }).stdout).toBe("");
  expect(shell(repo, "git commit -q --allow-empty -m x").status).toBe(0);
  expect(shell(repo, line, { npm_config_offline: "true" }).status).toBe(0);
  expect([repo.answer(FORBIDDEN), repo.answer("ls")]).toEqual(["deny", "pass"]);
  expect(repo.git("status", "--porcelain").trim()).toBe("");
});

test("CI installs the guard that the base pins", () => {
  const repo = cloned();
  shell(repo, "git switch -qc topic && echo A=1 >.env && git add -f .env && git commit -qm x --no-verify");
  const run = shell(repo, "sh .cerrojo/ci.sh main", { npm_config_offline: "true" });
  expect([run.status, run.output]).toEqual([1, expect.stringContaining(".env")]);
});
