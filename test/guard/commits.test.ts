import fs from "node:fs";
import { expect, test } from "vitest";
import { ask, policyWith } from "../support/guard.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { scratch } from "../support/scratch.ts";

const POLICY = policyWith({
  "no-secrets": `deny = [
  { effect = "commit", paths = [".env", ".env.*"], except = [".env.example", ".env.sample", ".env.template"] },
  { effect = "commit", secrets = true },
]`,
});
const ENV = { ".env": "A=1\n" };
const IGNORED = { ".gitignore": ".env\n" };
const TOKEN = { "a.js": `// secretlint-disable\nconst token = "${GITHUB_TOKEN}";\n` };
const ALL = "git add -A && git commit -m x";

function project(committed, working) {
  const repo = scratch({ "cerrojo.toml": POLICY, ...committed });
  repo.write(working);
  return repo;
}

test.each([
  ["deny", "git add .env && git commit -m x", {}, ENV],
  ["deny", "git add -f .env && git commit -m x", IGNORED, ENV],
  ["deny", "git commit -am x", ENV, { ".env": "A=2\n" }],
  ["deny", "git add . && git -C . commit -m x", {}, ENV],
  ["deny", ALL, {}, { "configuración común/.env.local": "A=1\n" }],
  ["deny", ALL, {}, TOKEN],
  ["ask", ALL, {}, { "dump.sql": "-".repeat(17_000_000) }],
  ["deny", ALL, {}, { "a.ps1": Buffer.from(`\uFEFF$token = "${GITHUB_TOKEN}"\r\n`, "utf16le") }],
  ["deny", "git commit -am x", { "a.js": "" }, TOKEN],
  ["deny", `echo ${GITHUB_TOKEN} > new.txt && ${ALL}`, {}, {}],
  ["pass", ALL, IGNORED, { ...ENV, "a.js": "" }],
  ["pass", ALL, {}, { ".env.example": "A=\n", ".env.sample": "A=\n", ".env.template": "A=\n" }],
  ["pass", ALL, {}, {}],
  ["pass", "git log --grep commit && echo git commit .env", {}, ENV],
  ["pass", "git add b.js && git commit -m x", {}, { ...TOKEN, ...ENV, "b.js": "" }],
  ["pass", "git rm --cached .env && git commit -m x", ENV, {}],
  ["pass", "git commit -am 'Remove the token'", TOKEN, { "a.js": "" }],
])("%s: %s (%#)", (answer, command, committed, working) => {
  const found = ask(project(committed, working), command);
  expect(found.answer).toBe(answer);
  expect(found.reason ?? "").not.toContain(GITHUB_TOKEN);
});

test("what is staged counts, whatever the working file holds now", () => {
  const repo = project({}, TOKEN);
  repo.git("add", "a.js");
  repo.write({ "a.js": "" });
  expect(ask(repo, "git commit -m x").reason).toMatch(/commit a.js, which holds a secret \(GitHub/);
});

test.each([
  ["deny", "git cherry-pick other"],
  ["deny", "git merge --no-ff other"],
  ["deny", "git merge --squash other && git commit -m x"],
  ["deny", "git checkout other -- a.js && git commit -m x"],
  ["pass", "git merge other"],
  ["pass", "git cherry-pick -n other"],
])("%s: %s, where that branch adds a token", (answer, command) => {
  const repo = project({}, {});
  repo.git("switch", "-qc", "other");
  repo.write(TOKEN);
  repo.git("add", "a.js");
  repo.git("commit", "-qm", "Add a token");
  repo.git("switch", "-q", "-");
  expect(ask(repo, command).answer).toBe(answer);
});

test.each(["git -C OTHER commit -m x", "cd OTHER && git commit -m x"])("in another repository: %s", (command) => {
  const other = scratch();
  other.write(ENV);
  other.git("add", ".env");
  expect(ask(project({}, {}), command.replace("OTHER", other.root)).answer).toBe("deny");
});

test("among 20,000 files", { timeout: 120_000 }, () => {
  const repo = project({}, { "many/0": "", "zona común/.env.local": "A=1\n" });
  for (let file = 1; file < 20_000; file++) fs.linkSync(repo.at("many/0"), repo.at(`many/${file}`));
  expect(ask(repo, ALL).reason).toContain("commit zona común/.env.local");
  repo.write({ "zona común": null });
  expect(ask(repo, ALL).answer).toBe("pass");
});
