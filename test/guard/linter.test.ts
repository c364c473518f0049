import { expect, test } from "vitest";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";
import { checkProcesses } from "../../src/knowledge/policy/rule-checks.ts";
import { shell } from "../install/support.ts";
import { policyWith } from "../support/guard.ts";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";

function synced(rule, files = {}) {
  const repo = scratch({ ...files, "cerrojo.toml": policyWith({ lint: rule }, 'agents = ["claude"]') });
  repo.cerrojo(["sync"]);
  repo.commit();
  const { hooks } = JSON.parse(repo.read(".claude/settings.json"));
  const hook = (event, fields) => {
    const payload = JSON.stringify({ session_id: "one", cwd: repo.root, hook_event_name: event, ...fields });
    return shell(repo, hooks[event][0].hooks[0].command, { CLAUDE_PROJECT_DIR: repo.root }, payload).output;
  };
  function write(file_path, content) {
    const call = { tool_name: "Write", tool_input: { file_path, content } };
    hook("PreToolUse", call);
    repo.write({ [file_path]: content });
    return hook("PostToolUse", call);
  }
  return { repo, hook, write };
}

test.skipIf(!hasProgram("ruff"))("Ruff tells the agent after its edit, and holds it until the file is clean", () => {
  const rule = 'check = "ruff check --select DTZ003 --no-cache {files}"\nscope = ["*.py"]\nwhen = ["edit", "stop"]';
  const code = (call) => `import datetime\n\nnow = datetime.datetime.${call}\n`;
  const { hook, write } = synced(rule, { "old.py": code("utcnow()") });
  expect(write("notes.md", "utcnow()")).toBe("");
  const told = write("new.py", code("utcnow()"));
  expect(told).toMatch(/Rule lint.*DTZ003.*new\.py:3/);
  expect(told).not.toContain("old.py");
  expect(JSON.parse(hook("Stop"))).toMatchObject({ decision: "block", reason: expect.stringContaining("DTZ003") });
  expect([write("new.py", code("now(datetime.UTC)")), hook("Stop", { stop_hook_active: true })]).toEqual(["", "{}\n"]);
});

test("at a commit, a push and in CI, a check runs only for its scope, and names are never shell text", () => {
  const rule = `check = '''printf '[%s]' "{files}" >> ../seen'''\nscope = ["*.py"]\nwhen = ["commit", "push", "ci"]\npeople = true`;
  const { repo } = synced(rule, { "old.py": "1", "gone.py": "2" });
  const moments = [
    "git add -A && git commit -qm Work",
    "git push -q origin HEAD",
    "sh .cerrojo/guard.sh ci --base base",
  ];
  const seenAt = (command) => {
    repo.write({ "../seen": "" });
    expect(shell(repo, command)).toMatchObject({ status: 0 });
    return repo.read("../seen");
  };
  shell(
    repo,
    "git init -q --bare ../origin; git remote add origin ../origin; git push -q --no-verify origin main; git branch base",
  );
  repo.write({ "notes.md": "1", "gone.py": null });
  expect(moments.map(seenAt)).toEqual(["", "", ""]);
  repo.write({ "$(touch ran) 'a'; b.py": "3", "--fix.py": "4", "año *.py": "5" });
  expect(moments.map(seenAt)).toEqual(Array(3).fill("[$(touch ran) 'a'; b.py][./--fix.py][año *.py]"));
});

test("a long list of files is shared among several processes", () => {
  const names = Array.from({ length: 20_000 }, (_, i) => `src/module/${i}.py`);
  const processes = checkProcesses("lint {files}", names);
  expect(processes.flatMap((argv) => argv.slice(4))).toEqual(names);
  expect(Math.max(...processes.map((argv) => argv.join(" ").length))).toBeLessThan(32_000);
});

test.each([`sh -c "lint {files}"`, `sh -c 'lint {files}' `])("`%s` is an error, with its line", (check) => {
  const { errors } = parsePolicy(policyWith({ lint: `check = '''${check}'''` }), "/p/cerrojo.toml");
  expect(errors).toMatchObject([{ at: { line: 6 }, message: expect.stringContaining("{files}") }]);
});
