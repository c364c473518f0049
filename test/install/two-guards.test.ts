import { expect, test } from "vitest";
import { payloadOf, policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { policyOf, RULES, shell } from "./support.ts";

const hookIn = (text) => JSON.parse(text).hooks.PreToolUse.at(-1).hooks[0].command;

test("the user's guard steps aside only while the same client runs the project's, which holds personal rules", () => {
  const personal = policyWith({ mine: 'deny = [{ effect = "push" }]' });
  const repo = scratch({
    "app/a.txt": "a",
    "cerrojo.toml": policyOf(RULES),
    "~/.config/cerrojo/cerrojo.toml": personal,
  });
  for (const args of [["sync"], ["sync", "--user"]]) expect(repo.cerrojo(args)).toMatchObject({ status: 0 });
  const [USER, PROJECT] = ["~/", ""].map((folder) => hookIn(repo.read(`${folder}.claude/settings.json`)));
  const refuses = (hook) =>
    shell(repo, hook, { CLAUDE_PROJECT_DIR: repo.root }, payloadOf("git push origin x", repo.root)).stdout.includes(
      "Rule mine",
    );
  expect([USER, PROJECT, USER, USER, PROJECT].map(refuses)).toEqual([true, true, false, true, true]);
  shell(repo, "touch .claude/settings.json");
  expect(refuses(USER)).toBe(true);
});

test("the user's guard looks after calls where the project's does not run, and runs no check", () => {
  const check = '[[rule]]\nid = "lint"\nsay = "Lint."\ncheck = "touch ../ran"\nwhen = ["edit", "stop"]\n';
  const repo = scratch({ "api/contract/a.json": "{}", "cerrojo.toml": policyOf(RULES + check) });
  for (const args of [["sync"], ["sync", "--user"]]) expect(repo.cerrojo(args)).toMatchObject({ status: 0 });
  /** What each event's hooks say, in a conversation that starts in `folder` and loads the settings of `places`. */
  function conversation(folder, places) {
    const fields = { session_id: folder, cwd: repo.at(folder), tool_name: "Bash", tool_input: { command: "a-tool" } };
    const raise = (event) =>
      places.map((place) => {
        const { command } = JSON.parse(repo.read(`${place}.claude/settings.json`)).hooks[event].at(-1).hooks[0];
        const input = JSON.stringify({ ...fields, hook_event_name: event });
        const { status, output } = shell(repo, `cd ${folder}; ${command}`, { CLAUDE_PROJECT_DIR: fields.cwd }, input);
        expect(status, output).toBe(0);
        return output.includes("Rule frozen");
      });
    raise("PreToolUse");
    shell(repo, "echo 1 >> api/contract/a.json");
    return [raise("PostToolUse"), raise("Stop")].flat();
  }
  expect(conversation("api", ["~/"])).toEqual([true, true]);
  expect(shell(repo, "test -e ../ran").status).toBe(1);
  expect(conversation(".", ["~/", ""])).toEqual([false, true, false, true]);
  expect(shell(repo, "test -e ../ran").status).toBe(0);
});
