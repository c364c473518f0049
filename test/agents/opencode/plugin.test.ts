import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch } from "../../support/scratch.ts";

const POLICY = `version = 1
agents = ["opencode"]
[[rule]]
id = "no-frob"
say = "Never frob."
deny = [{ effect = "run", commands = ["frob"] }]
`;
const PLUGIN = ".opencode/plugins/cerrojo.js";
const CALLER = `
const [, file, directory, ...commands] = process.argv;
const hooks = await (await import(file)).default.server({ directory });
const ask = (command) => hooks["tool.execute.before"]({ tool: "bash" }, { args: { command } });
for (const command of commands) console.log(await ask(command).then(() => "runs", (error) => error.message.replaceAll("\\n", " ")));
`;

function synced() {
  const repo = scratch({ "cerrojo.toml": POLICY, "../package.json": '{"type": "module"}' }, { name: "mi año's" });
  expect(repo.cerrojo(["sync"]).status).toBe(0);
  return repo;
}

/** What the plugin makes of a harmless command, and of a forbidden one. */
const answers = (repo, { file = PLUGIN, cwd = repo.root, PATH = repo.env.PATH } = {}) =>
  execFileSync(process.execPath, ["--input-type=module", "-e", CALLER, repo.at(file), cwd, "ls", "frob"], {
    env: { ...repo.env, PATH },
    encoding: "utf8",
  })
    .trim()
    .split("\n");

const explained = (repo, command) =>
  JSON.parse(repo.cerrojo(["explain", command, "--agent", "opencode", "--json"]).stdout);
const [REFUSED, NO_ANSWER] = [expect.stringContaining("no-frob"), expect.stringContaining("gave no answer")];

test("the plugin asks the guard, then the spare, and refuses every call without them, as `explain` says", () => {
  const repo = synced();
  expect(answers(repo)).toEqual(["runs", REFUSED]);
  expect(answers(repo, { PATH: "/nowhere" })).toEqual([NO_ANSWER, NO_ANSWER]);
  repo.write({ ".cerrojo/guard.cjs": "" });
  expect(answers(repo)).toEqual(["runs", REFUSED]);
  expect(explained(repo, "ls").decision).toBe("allow");
  repo.write({ ".git/cerrojo/guard": null });
  expect(answers(repo)).toEqual([NO_ANSWER, NO_ANSWER]);
  expect(explained(repo, "ls").decision).toBe("deny");
});

test("a plugin that was edited or switched off does not count as the guard, and one with CRLF does", () => {
  const repo = synced();
  const text = repo.read(PLUGIN);
  repo.write({ [PLUGIN]: text.replaceAll("\n", "\r\n") });
  expect(explained(repo, "frob").decision).toBe("deny");
  repo.write({ [PLUGIN]: text.replace("throw new Error(reason)", "return") });
  expect(explained(repo, "frob")).toMatchObject({ decision: "allow", certain: false });
  repo.write({ [PLUGIN]: text, "opencode.json": '{"plugins": ["-cerrojo"]}' });
  expect(explained(repo, "frob").decision).toBe("allow");
});

test("the user's plugin stays registered, and without its guard refuses only where there is a policy", () => {
  const [repo, file] = [synced(), "~/.config/opencode/plugins/cerrojo.js"];
  expect(repo.cerrojo(["sync", "--user"]).status).toBe(0);
  repo.write({ "cerrojo.toml": POLICY.replace("opencode", "codex") });
  expect(repo.cerrojo(["sync", "--user"]).status).toBe(0);
  expect(answers(repo, { file })).toEqual(["runs", REFUSED]);
  repo.write({ "~/.cerrojo": null });
  expect(answers(repo, { file })).toEqual([NO_ANSWER, NO_ANSWER]);
  expect(answers(repo, { file, cwd: repo.managedDir })).toEqual(["runs", "runs"]);
});
