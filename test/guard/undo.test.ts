import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { answerIn, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const KEEP = { keep: 'deny = [{ effect = "discard-work" }]' };
const COPIES = ".git/cerrojo/copies";
const project = (rules = KEEP, top = "") =>
  scratch({ "cerrojo.toml": policyWith(rules, top), ".gitignore": ".env\ndist/\n", "a.ts": "old\n", "b.ts": "b\n" });
const watching = () => project(KEEP, 'mode = "watch"');

function send(repo, call, session_id = "one") {
  const [tool_name, tool_input] = typeof call === "string" ? ["Bash", { command: call }] : call;
  const payload = { hook_event_name: "PreToolUse", session_id, cwd: repo.root, tool_name, tool_input };
  return answerIn(respondIn(repo, JSON.stringify(payload)));
}
const answer = (repo, call, session) => send(repo, call, session).answer;
const copiesOf = (repo) => JSON.parse(repo.cerrojo(["undo", "--json"]).stdout).copies;
const stored = (repo) =>
  fs.existsSync(repo.at(COPIES)) ? fs.readdirSync(repo.at(COPIES)).filter((name) => /^\d/.test(name)) : [];

describe("copies", () => {
  test("are made on a pass, an ask, an exception and in watch mode, and not on a refusal", () => {
    const excepted = project();
    excepted.write({ ".git/cerrojo/exceptions.json": '{"version":1,"until":{"keep":"2999-01-01T00:00:00Z"}}' });
    const asking = project({ keep: 'ask = [{ effect = "discard-work" }]' });
    const passing = project({ other: 'deny = [{ effect = "push" }]' });
    const seen = [passing, asking, excepted, watching(), project()].map((repo) => {
      repo.write({ "a.ts": "work\n" });
      return [answer(repo, "git reset --hard"), stored(repo).length];
    });
    expect(seen.join(" ")).toBe("pass,1 ask,1 pass,1 pass,1 deny,0");
  });

  test("are not made for edits, renames, logs, build output or the temporary folder", () => {
    const repo = watching();
    repo.write({ "a.ts": "work\n", "dist/a.js": "a", "x.log": "a", "../loose.txt": "a", "~/.cache/pip/a": "a" });
    const edit = ["Write", { file_path: repo.at("a.ts"), content: "other" }];
    for (const call of [edit, "sed -i s/w/W/ a.ts", "mv a.ts c.ts", "ls > x.log", "rm -r dist ../loose.txt ~/.cache"])
      expect([call, answer(repo, call), stored(repo)]).toEqual([call, "pass", []]);
  });

  test("are private, and closed to agents", () => {
    const repo = watching();
    repo.write({ ".env": "NAME=findable\n" });
    send(repo, "rm .env");
    const paths = ["", ...fs.readdirSync(repo.at(COPIES), { recursive: true })].filter((name) => name !== ".gitignore");
    expect(paths.map((name) => fs.statSync(repo.at(`${COPIES}/${name}`)).mode & 0o77)).toEqual([0, 0, 0, 0]);
    const file = `${COPIES}/${stored(repo)[0]}/0.gz`;
    expect(repo.read(file)).not.toContain("findable");
    repo.write({ "cerrojo.toml": policyWith(KEEP) });
    const refused = [
      `zcat ${file}`,
      `cp -r .git/cerrojo /tmp/x`,
      `rm -r ${COPIES}`,
      "cerrojo undo last",
      "npx cerrojo undo .env",
    ];
    for (const call of [...refused, ["Read", { file_path: repo.at(file) }]])
      expect([call, answer(repo, call)]).toEqual([call, "deny"]);
    for (const call of ["grep -r findable .", "cerrojo undo", "cat .git/cerrojo/log.jsonl"])
      expect([call, answer(repo, call)]).toEqual([call, "pass"]);
    expect(repo.cerrojo(["undo", "last"], { env: { CLAUDECODE: "1" } }).stderr).toContain("Only a person");
  });

  test("too much to copy is an ask, or a line in the log, unless git holds it", () => {
    const [passing, watched] = [project({ other: 'deny = [{ effect = "push" }]' }), watching()];
    for (const repo of [passing, watched]) {
      repo.write({ "work/big.csv": "a", "work/small.md": "a" });
      fs.truncateSync(repo.at("work/big.csv"), 101 * 2 ** 20);
    }
    expect(send(passing, "rm -r work")).toMatchObject({
      answer: "ask",
      reason: expect.stringContaining("work/big.csv"),
    });
    expect(copiesOf(passing)[0].files).toEqual([passing.at("work/small.md")]);
    expect(answer(passing, "mv work other")).toBe("pass");
    expect(answer(watched, "rm -r work")).toBe("pass");
    expect(watched.read(".git/cerrojo/log.jsonl")).toContain('"would-ask","rule":"cerrojo/no-copy"');
    passing.commit();
    expect(answer(passing, "rm -r work")).toBe("pass");
    expect(send(passing, "rm -rf .git").reason).toContain("the folder that holds the copies");
  });

  test("old ones and abandoned drafts are cleared out", () => {
    const repo = watching();
    const old = Date.now() - 15 * 86_400_000;
    repo.write({ [`${COPIES}/${old}-aaaaaa-1/manifest.json`]: "{}", [`${COPIES}/${old}-bbbbbb.part/0.gz`]: "" });
    send(repo, "rm a.ts");
    expect(stored(repo)).toEqual([expect.not.stringContaining(String(old))]);
  });
});

describe("cerrojo undo", () => {
  test("restores part of a copy, keeps newer work, and can itself be undone", () => {
    const repo = watching();
    repo.write({ "notes/a.md": "first", "notes/b.md": "second" });
    send(repo, "rm -r notes");
    repo.write({ notes: "now a file" });
    expect(repo.cerrojo(["uninstall"]).status).toBe(0);
    expect(repo.cerrojo(["undo"]).stdout).toMatch(/claude {2}rm -r notes\n {2}notes\/a.md, notes\/b.md/);
    expect(repo.cerrojo(["undo", "notes/a.md"]).stdout).toMatch(/Restored 1 file:\n {2}notes\/a.md\nWhat was there/);
    expect(fs.readdirSync(repo.at("notes"))).toEqual(["a.md"]);
    repo.cerrojo(["undo", "last"]);
    expect(repo.read("notes")).toBe("now a file");
    expect(copiesOf(repo)[0].files).toEqual([repo.at("notes/a.md")]);
    expect(repo.cerrojo(["undo", "nothing"])).toMatchObject({ status: 2, stderr: expect.stringContaining("No copy") });
    repo.cerrojo(["undo", "last", "--forget"]);
    expect(stored(repo)).toHaveLength(2);
  });

  test("changes nothing when a copy is damaged", () => {
    const repo = watching();
    send(repo, "rm a.ts b.ts");
    repo.write({ "a.ts": null, "b.ts": null, [`${COPIES}/${stored(repo)[0]}/1.gz`]: "half" });
    expect(repo.cerrojo(["undo", "last"]).stderr).toContain("damaged");
    expect(fs.existsSync(repo.at("a.ts"))).toBe(false);
  });

  test("brings back a branch and a stash", () => {
    const repo = watching();
    repo.git("switch", "-qc", "spike");
    repo.commit({ "c.ts": "spike" });
    repo.git("switch", "-q", "main");
    repo.write({ "a.ts": "idea" });
    repo.git("stash");
    send(repo, "git branch -D spike; git stash clear");
    repo.git("branch", "-D", "spike");
    repo.git("stash", "clear");
    expect(repo.cerrojo(["undo", "last"]).stdout).toBe("Restored stash@{0}.\nRestored the branch spike.\n");
    expect([repo.git("show", "spike:c.ts"), repo.git("show", "stash@{0}:a.ts")]).toEqual(["spike", "idea"]);
  });
});

describe("a conversation's own files", () => {
  function agentWrites(repo, name, content) {
    expect(answer(repo, ["Write", { file_path: repo.at(name), content }])).toBe("pass");
    repo.write({ [name]: content });
  }

  test("may be removed or restored by name, by that conversation alone", () => {
    const repo = project();
    agentWrites(repo, "try/new.ts", "mine\n");
    agentWrites(repo, "a.ts", "changed\n");
    send(repo, ["Edit", { file_path: repo.at("a.ts"), old_string: "changed", new_string: "again" }]);
    repo.write({ "a.ts": "again\n" });
    const named = [
      "rm try/new.ts",
      "rm -r try",
      "git clean -f try",
      "git restore a.ts",
      "git checkout -- a.ts",
      "echo x > a.ts",
    ];
    expect(named.map((call) => answer(repo, call, "two"))).toEqual(named.map(() => "deny"));
    expect(named.map((call) => answer(repo, call))).toEqual(named.map(() => "pass"));
    expect(["git reset --hard", "git clean -fd", "git restore ."].map((call) => answer(repo, call))).toEqual([
      "deny",
      "deny",
      "deny",
    ]);
    expect(stored(repo)).toHaveLength(named.length);
  });

  test("are not those that a person changed before or after", () => {
    const repo = project();
    repo.write({ "a.ts": "theirs\n", "draft.md": "their draft\n" });
    for (const name of ["a.ts", "b.ts", "draft.md", "new.ts"]) agentWrites(repo, name, `my ${name}\n`);
    repo.write({ "b.ts": "mine\nand theirs\n", "new.ts": "mine\nand theirs\n" });
    agentWrites(repo, "new.ts", "mine\nand theirs\nand mine\n");
    const calls = ["git restore a.ts", "git restore b.ts", "rm draft.md", "rm new.ts"];
    expect(calls.map((call) => answer(repo, call))).toEqual(calls.map(() => "deny"));
  });

  test("stay whose they were when they are renamed", () => {
    const repo = project();
    repo.write({ "theirs.md": "theirs\n" });
    agentWrites(repo, "mine.md", "mine\n");
    for (const name of ["theirs", "mine"]) {
      send(repo, `mv ${name}.md ${name}.txt`);
      fs.renameSync(repo.at(`${name}.md`), repo.at(`${name}.txt`));
    }
    expect([answer(repo, "rm theirs.txt"), answer(repo, "rm mine.txt")]).toEqual(["deny", "pass"]);
  });

  test("include what a command wrote, until the next call", () => {
    const repo = project();
    const touch = (name, time) => fs.utimesSync(repo.at(name), time / 1000, time / 1000);
    send(repo, "report --to figure.png > result.csv");
    const ran = Date.now() + 1;
    repo.write({ "figure.png": "a", "result.csv": "b" });
    for (const name of ["figure.png", "result.csv"]) touch(name, ran);
    while (Date.now() <= ran + 1);
    send(repo, "ls");
    expect(answer(repo, "rm figure.png result.csv")).toBe("pass");
    repo.write({ "result.csv": "corrected by hand" });
    touch("result.csv", Date.now() + 1000);
    expect(answer(repo, "rm result.csv")).toBe("deny");
  });
});
