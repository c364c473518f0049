// A Mac whose sandbox does not start. Linux stands in for it: there is no sandbox-exec here, and bubblewrap is not asked.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, calls, hook, inJail, KEY, settings } from "../run/support.ts";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";

const AS_MACOS = { "macos.cjs": 'Object.defineProperty(process, "platform", { value: "darwin" });' };
const NO_SANDBOX = "This system has no sandbox that cerrojo can use.";

describe.runIf(hasProgram("bwrap"))("on macOS without its sandbox", () => {
  test("test runs no hook and no check, and --live refuses", () => {
    const repo = scratch(AS_MACOS);
    const touch = `touch ${repo.at("ran")}`;
    repo.commit({
      ...settings({ hooks: { PreToolUse: hook(touch) } }),
      "cerrojo.toml": `version = 1\n[[rule]]\nid = "green"\nsay = "Keep the tests green."\ncheck = "${touch}"\n`,
    });
    const env = { NODE_OPTIONS: `--require=${repo.at("macos.cjs")}` };
    expect(repo.cerrojo(["test"], { env }).stdout).toContain(`hooks and checks were not run: ${NO_SANDBOX}`);
    expect(repo.cerrojo(["test", "--live"], { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(NO_SANDBOX),
    });
    expect(fs.existsSync(repo.at("ran"))).toBe(false);
  });

  test("run starts no command that the settings confine", async () => {
    const repo = scratch({ ...AS_MACOS, ...settings({ sandbox: { enabled: true } }) });
    const args = ["--json", "--model", "claude-test", "--mode", "bypassPermissions", "Go"];
    const env = { ANTHROPIC_API_KEY: KEY, NODE_OPTIONS: "--require=/case/repo/macos.cjs" };
    const [seen] = await inJail(repo, [{ args, turns: { "": [calls(bash("touch ran"))] } }], env);
    expect(seen.results[0].text).toContain(`nothing ran. ${NO_SANDBOX}`);
    expect(fs.existsSync(repo.at("ran"))).toBe(false);
  });
});
