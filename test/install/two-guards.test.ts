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
