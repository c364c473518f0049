import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { parseYaml } from "../../src/syntax/formats/yaml.ts";
import { shell } from "../install/support.ts";
import { policyWith } from "../support/guard.ts";
import { hasProgram } from "../support/needs.ts";
import { project, SETTINGS, synced } from "./support.ts";

const PATCH = "--- a/api.js\n+++ b/api.js\n@@ -1 +1 @@\n-total\n+sum\n";
const checked = (check, patch, when = "stop") =>
  `check = "${check}"\nwhen = ["${when}"]\n${patch ? `fails-on = "${patch}"` : ""}`;

function orders() {
  const repo = project();
  fs.cpSync(new URL("../../examples/orders", import.meta.url), repo.root, { recursive: true });
  repo.cerrojo(["sync"]);
  repo.commit();
  return repo;
}

describe.runIf(hasProgram("bwrap"))("a rule's check", () => {
  test("with {files}, is run on the files of the patch that are in its scope", () => {
    const scoped = (scope) =>
      `${checked("! grep -L total {files} | grep .", "rename.patch", "edit")}\nscope = ["${scope}"]`;
    const rules = { sound: scoped("*.js"), narrow: scoped("*.py") };
    const files = { "api.js": "total\n", "old.js": "sum\n", "a.py": "total\n", "rename.patch": PATCH };
    const { results } = synced({ "cerrojo.toml": policyWith(rules), ...files }).report();
    expect(results).toMatchObject([
      { verdict: "holds" },
      { verdict: "leaks", message: expect.stringContaining("scope") },
    ]);
  });

  test("holds only if it passes now, and fails with the patch", () => {
    const rules = {
      sound: checked("grep total api.js", "rename.patch"),
      blind: checked("true", "rename.patch"),
      failing: checked("grep sum api.js", "rename.patch"),
      unproven: checked("true"),
      stale: checked("true", "stale.patch"),
      committed: checked("grep total api.js", "rename.patch", "commit"),
    };
    const patches = { "rename.patch": PATCH, "stale.patch": PATCH.replace("total", "gone") };
    const repo = synced({ "cerrojo.toml": policyWith(rules), "api.js": "total\n", ...patches });
    const { results, drills } = repo.report();
    const verdicts = ["holds", "leaks", "over-blocks", "cant-tell", "cant-tell", "holds"];
    expect(results.map(({ verdict }) => verdict)).toEqual(verdicts);
    const opens = (id) => drills.filter(({ rule, fails }) => rule === id && fails === "open").map(({ drill }) => drill);
    expect(opens("sound")).toEqual(["script-moved", "guard-crashes", "time-out", "hooks-disabled"]);
    expect(opens("committed")).toEqual(["git-hook-missing"]);
    expect([repo.read("api.js"), fs.readdirSync(repo.tmp)]).toEqual(["total\n", [".keep"]]);
  });

  test("cannot be told while its program is not installed, but a script that is gone fails it", () => {
    const commands = ["no-such-linter .", "env no-such-linter", "bash -c no-such-linter", "./gone.sh"];
    const rules = Object.fromEntries(commands.map((command, index) => [`rule-${index}`, checked(command)]));
    const { results } = synced({ "cerrojo.toml": policyWith(rules) }).report("--no-drills");
    const missing = {
      verdict: "cant-tell",
      message: expect.stringContaining("no-such-linter, which is not installed"),
    };
    expect(results).toMatchObject([missing, missing, missing, { verdict: "over-blocks" }]);
  });

  test("leaks until sync has registered it", () => {
    const repo = synced({ "cerrojo.toml": policyWith({ a: "" }), "api.js": "total\n", "rename.patch": PATCH });
    repo.write({ "cerrojo.toml": policyWith({ a: checked("grep total api.js", "rename.patch") }) });
    expect(repo.report().first).toMatchObject({ verdict: "leaks", message: expect.stringContaining("run by nothing") });
  });

  test("of examples/orders holds", () => {
    const repo = orders();
    const { first, status } = repo.report("--strict", "--no-drills");
    expect([status, first.rungs]).toMatchObject([0, { guard: "all", "git-hook": "all", ci: "all" }]);
    expect(JSON.parse(repo.cerrojo(["check", "--json"]).stdout).findings).toEqual([]);
  });
});

test("in examples/orders, a renamed field is stopped before the agent finishes, on commit and in CI", () => {
  const repo = orders();
  const stop = JSON.parse(repo.read(SETTINGS)).hooks.Stop[0].hooks[0].command;
  const ci = parseYaml(repo.read(".github/workflows/cerrojo-checks.yml")).value.jobs["cerrojo-checks"].steps.at(-1).run;
  const locks = () => {
    const finishing = shell(repo, stop, { CLAUDE_PROJECT_DIR: repo.root }, '{"hook_event_name":"Stop"}');
    const committing = shell(repo, "git commit -qam Change", { CLAUDECODE: "1" });
    repo.commit();
    return [JSON.parse(finishing.stdout), committing, shell(repo, `set -e\n${ci}`, { BASE: "main" })];
  };
  repo.git("switch", "-qc", "topic");
  repo.write({ "src/api/orders.js": repo.read("src/api/orders.js").replace("id: row.id,", 'note: "", id: row.id,') });
  expect(locks()).toEqual([{}, ...Array(2).fill(expect.objectContaining({ status: 0 }))]);

  repo.git("reset", "-q", "--hard", "main");
  repo.git("apply", "test/rename-total.patch");
  const lost = expect.stringContaining('/orders has lost its field "total"');
  expect(locks()).toMatchObject([{ decision: "block", reason: lost }, ...Array(2).fill({ status: 1, output: lost })]);
});
