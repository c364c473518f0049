import { expect, test } from "vitest";
import { payloadOf, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, shell } from "./support.ts";

const hookIn = (text) => JSON.parse(text).hooks.PreToolUse.at(-1).hooks[0].command;

test("the user's guard steps aside only while the same client runs the project's, which holds personal rules", () => {
  const personal = policyWith({ mine: 'deny = [{ effect = "run", command = "make" }]' });
  const repo = scratch({
    "app/a.txt": "a",
    "cerrojo.toml": policyOf(RULES),
    "~/.config/cerrojo/cerrojo.toml": personal,
  });
  for (const args of [["sync"], ["sync", "--user"]]) expect(repo.cerrojo(args)).toMatchObject({ status: 0 });
  const [USER, PROJECT] = ["~/", ""].map((folder) => hookIn(repo.read(`${folder}.claude/settings.json`)));
  repo.write({ "~/call.json": payloadOf("make", repo.root) });
  /** One shell stands for one client. */
  function client(...steps) {
    const run = (hook) => `eval "$${hook}" <~/call.json >~/answer; grep -c "Rule mine" ~/answer`;
    const script = steps.map((step) => (/^[A-Z]+$/.test(step) ? run(step) : step)).join("; ");
    return shell(repo, script, { USER, PROJECT, CLAUDE_PROJECT_DIR: repo.root }).stdout.replaceAll("\n", "");
  }
  expect(client("USER", "PROJECT", "USER", "USER", "PROJECT")).toBe("11011");
  expect(client("USER", "PROJECT", "touch .claude/settings.json", "USER")).toBe("111");
});
