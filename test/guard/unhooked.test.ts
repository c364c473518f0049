// Two ways of running a command that a client's usual hook does not see.
import { describe, expect, test } from "vitest";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { codex } from "../../src/knowledge/agents/codex/index.ts";
import { answerIn, ask, policyWith, respondIn } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";

const FILES = {
  "cerrojo.toml": policyWith(
    {
      "keep-notes": 'deny = [{ effect = "delete", paths = ["notes/**"] }]',
      "ask-deploy": 'ask = [{ effect = "run", commands = ["make deploy"] }]',
    },
    'agents = ["claude", "codex"]',
  ),
  "notes/a.md": "a",
  "run.sh": "echo a\n",
};
const payload = (repo, hook_event_name, command) =>
  JSON.stringify({ hook_event_name, cwd: repo.root, tool_name: "Bash", tool_input: { command } });

describe("a skill's inline command, in Claude Code", () => {
  const EVENT = "PreSkillShellCommand";

  test("meets the guard, and `check` knows the event", () => {
    const repo = scratch(FILES);
    repo.cerrojo(["sync"]);
    const { hooks } = JSON.parse(repo.read(".claude/settings.json"));
    expect(hooks[EVENT]).toEqual(hooks.PreToolUse);
    const { findings } = JSON.parse(repo.cerrojo(["check", "--json"]).stdout);
    expect(findings.filter(({ file }) => file === ".claude/settings.json")).toEqual([]);
  });

  test.each(["rm -r notes", "make deploy"])(
    "is refused under that event's name, where nobody is asked: %s",
    (command) => {
      const repo = scratch(FILES);
      expect(JSON.parse(respondIn(repo, payload(repo, EVENT, command)).stdout).hookSpecificOutput).toMatchObject({
        hookEventName: EVENT,
        permissionDecision: "deny",
      });
    },
  );
});

describe("text that Codex types into a running process", () => {
  const inCodex = (repo, command) =>
    answerIn(respondIn(repo, payload(repo, "PreToolUse", command), { agent: "codex" }));

  test("has no shell to go to", () => {
    const repo = scratch(FILES);
    const bare = [
      "bash",
      "/bin/zsh -il",
      "bash --norc -s a",
      "cd notes && exec env A=1 sh",
      "bash -c bash",
      "sudo -i",
      "su",
      "python3",
      "python3 -q -",
      "node -i",
    ];
    for (const command of bare) expect(inCodex(repo, command).reason, command).toContain("cerrojo/interactive-shell");
    const given = [
      "bash -lc ls",
      "bash run.sh",
      "bash < run.sh",
      "echo ls | sh",
      "sh <<E\nls\nE",
      "bash --version",
      "bash -n",
      "which bash",
      "python3 -V",
      "node --version",
      "python3 - <<E\nprint(1)\nE",
      "cat notes/a.md | python3",
      "python3 -m pytest",
      "php -m",
      "ruby -v",
      "npm run dev",
    ];
    for (const command of given) expect(inCodex(repo, command).answer, command).toBe("pass");
    expect(ask(repo, "bash").answer).toBe("pass");
  });

  test("is explained as it happens", () => {
    const repo = scratch(FILES);
    repo.cerrojo(["sync"]);
    const session = { host: repo.host(), cwd: repo.root, hooksTrusted: true };
    for (const inBulk of [false, true]) {
      const decide = (tool, input) => decideCall(codex, session, { tool, input }, { inBulk });
      expect(decide("exec_command", { cmd: "bash", tty: true })).toMatchObject({ decision: "deny", rung: "guard" });
      const typed = decide("write_stdin", { session_id: 1, chars: "rm -r notes\n" });
      expect(typed).toMatchObject({ decision: "allow", certain: true, hooks: [] });
      expect(typed.steps.map(({ cause }) => cause.kind)).not.toContain("guard-absent");
    }
  });
});
