import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { textAfter } from "../../../src/effects/action.ts";
import { patchActions } from "../../../src/effects/envelope.ts";
import { agentNamed, agents } from "../../../src/knowledge/agents/all.ts";
import { claudeProtocol } from "../../../src/knowledge/agents/claude/protocol.ts";
import { protocols } from "../../../src/knowledge/agents/protocols.ts";
import { policyWith, respondIn } from "../../support/guard.ts";
import { inMemory, recordings } from "../../support/recordings.ts";
import { scratch } from "../../support/scratch.ts";

const OTHERS = ["codex", "gemini", "copilot", "cursor"];
const brief = (actions) =>
  actions
    .filter(({ kind }) => kind !== "tool")
    .map((action) => [action.kind, action.path ?? action.url ?? action.cwd, action.glob].filter(Boolean).join(" "));

const PATCH = ["write n.txt", "read x.txt", "write y.txt", "delete x.txt", "delete old.txt"];
const ASKED_FOR = {
  "codex-Bash": ["shell"],
  "codex-apply_patch": PATCH,
  "codex-Bash-patch": ["shell"],
  "codex-view_image": ["read p.png"],
  "gemini-run_shell_command": ["shell a"],
  "gemini-read_file": ["read a/x.txt"],
  "gemini-write_file": ["write a/n.txt"],
  "gemini-replace": ["write a/x.txt"],
  "gemini-grep_search": ["search a *.txt"],
  "gemini-web_fetch": ["fetch http://127.0.0.1:1/x"],
  "copilot-bash": ["shell"],
  "copilot-view": ["read /case/repo/a/x.txt"],
  "copilot-create": ["write /case/repo/a/n.txt"],
  "copilot-edit": ["write /case/repo/a/x.txt"],
  "copilot-apply_patch": ["write n.txt"],
  "copilot-as-claude-Bash": ["shell"],
  "copilot-as-claude-Read": ["read /case/repo/a/x.txt"],
  "copilot-as-claude-Write": ["write /case/repo/a/n.txt"],
  "copilot-as-claude-Edit": ["write /case/repo/a/x.txt"],
  "copilot-as-claude-Edit-patch": ["write n.txt"],
};

test.each(recordings("other-payloads.jsonl"))("the recorded payload $id is understood", ({ id, agent, payload }) => {
  const senders = protocols.filter((protocol) => protocol !== claudeProtocol && protocol.sent(payload));
  expect(senders.map((sender) => sender.agent)).toEqual([agent]);
  const { call, cwd } = senders[0].request(payload);
  const actions = senders[0].actions(call);
  expect(cwd).toBe(payload.cwd);
  // The other calls are MCP tools, and searches that show only the names of files.
  expect(brief(actions)).toEqual(ASKED_FOR[id] ?? []);
  if (id.includes("drop_table"))
    expect(actions).toContainEqual(expect.objectContaining({ kind: "tool", name: "mcp__db__drop_table" }));
});

test("the built guard speaks to every agent with hooks", () => {
  const { stderr } = scratch().cerrojo(["guard", "--agent", "nobody"], { input: "{}" });
  for (const { name } of agents.filter((agent) => agent.protocol)) expect(stderr).toContain(name);
});

const HOOK = { type: "command", command: "guard" };
const REGISTERED = {
  "repo/.codex/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ hooks: [HOOK] }] } }),
  "repo/.gemini/settings.json": JSON.stringify({ hooks: { BeforeTool: [{ hooks: [HOOK] }] } }),
  "repo/.github/hooks/a.json": JSON.stringify({ hooks: { preToolUse: [HOOK] } }),
  "repo/.cursor/hooks.json": JSON.stringify({ hooks: { preToolUse: [HOOK] } }),
};
const { session } = inMemory({ files: REGISTERED });

/** What the agent would send to its hook to do `action`, and what it then makes of the hook's answer. */
function exchange(name, action, cwd = session.cwd) {
  const agent = agentNamed(name);
  const call = agent.callFor(action, cwd);
  const [hook] = agent.decide(session, call).hooks;
  const stdin = hook.launch.stdin.replaceAll(JSON.stringify(session.cwd), JSON.stringify(cwd));
  return { stdin, decided: (outcome) => agent.decide(session, call, new Map([[hook.id, outcome]])) };
}

describe.each(OTHERS)("%s", (name) => {
  const { protocol } = agentNamed(name);

  test("the guard's corpus asks for the same as it does in Claude Code", () => {
    const absolute = (action) => {
      const { kind, command, path, glob, pattern } = action;
      return {
        kind,
        command,
        glob,
        pattern,
        path: path && new URL(path, `file://${session.cwd}/`).pathname.replace(/\/$/, ""),
      };
    };
    for (const { id, call } of recordings("guard-node-shop/calls.jsonl")) {
      for (const action of claudeProtocol.actions(call).filter(({ kind }) => kind !== "tool")) {
        const sent = protocol.actions(protocol.request(JSON.parse(exchange(name, action).stdin)).call);
        const [arrived, ...more] = sent.filter(({ kind }) => kind !== "tool");
        const isByShell = name === "codex" && (action.kind === "read" || action.kind === "search");
        if (isByShell) expect(arrived.command, id).toContain(action.path);
        else expect(absolute(arrived), id).toEqual(absolute(action));
        if (action.edits) expect(arrived.edits[0].new.trim(), id).toBe(action.edits[0].new.trim());
        expect(more.length, id).toBe(0);
      }
    }
  });

  test("the guard's answers stop what the policy forbids, and nothing else", () => {
    const rules = {
      push: 'deny = [{ effect = "push", force = true }]',
      secrets: 'deny = [{ effect = "read", paths = [".env"] }]',
      generated: 'ask = [{ effect = "write", paths = ["gen/"] }]',
    };
    const repo = scratch({ "cerrojo.toml": policyWith(rules), ".env": "A=1\n", "gen/a.ts": "", "a.ts": "" });
    const byHook = (action) => {
      const { stdin, decided } = exchange(name, action, repo.root);
      return decided(respondIn(repo, stdin, { agent: name })).steps.find(({ rung }) => rung === "hook").answer;
    };
    expect(byHook({ kind: "shell", command: "git push origin +HEAD" })).toBe("deny");
    const patch = "cd gen && apply_patch <<'E'\n*** Begin Patch\n*** Delete File: a.ts\n*** End Patch\nE";
    expect(byHook({ kind: "shell", command: patch })).toBeDefined();
    expect(byHook({ kind: "read", path: ".env" })).toBe("deny");
    expect(byHook({ kind: "search", path: ".env" })).toBe("deny");
    // Only Copilot is sure to put a hook's question to a person.
    expect(byHook({ kind: "write", path: "gen/a.ts", content: "x" })).toBe(name === "copilot" ? "ask" : "deny");
    expect(byHook({ kind: "write", path: "a.ts", content: "x" })).toBeUndefined();
    expect(byHook({ kind: "shell", command: "git status" })).toBeUndefined();
  });

  test("no payload makes it throw", () => {
    const tools = fc.constantFrom(
      "Bash",
      "Edit",
      "apply_patch",
      "grep",
      "Shell",
      "replace",
      "web_fetch",
      "constructor",
    );
    const keys = fc.constantFrom("command", "input", "path", "paths", "file_path", "prompt", "output_mode");
    fc.assert(
      fc.property(tools, fc.oneof(fc.jsonValue(), fc.dictionary(keys, fc.jsonValue())), (tool_name, tool_input) => {
        const request = protocol.request({ tool_name, tool_input });
        if (request) expect(protocol.actions(request.call)[0]).toMatchObject({ kind: "tool", name: tool_name });
      }),
    );
  });
});

describe("patches", () => {
  test("hunks give the file's new text, with CRLF too", () => {
    const patch = "*** Begin Patch\n*** Update File: mi año.txt\n@@ a\n a\n-b\n+B\n@@\n-d\n+D\n*** End Patch\n";
    for (const text of [patch, patch.replaceAll("\n", "\r\n")]) {
      const [action] = patchActions(text);
      expect(action.path).toBe("mi año.txt");
      expect(textAfter("a\nb\nc\nd\n", action)).toBe("a\nB\nc\nD\n");
    }
  });

  test("a header among a hunk's lines is text, and an indented one elsewhere is a header", () => {
    const patch = "  *** Add File: a\n+*** Delete File: b\n*** Update File: c\n@@\n *** Delete File: d\n+x";
    expect(brief(patchActions(patch))).toEqual(["write a", "write c"]);
  });
});
