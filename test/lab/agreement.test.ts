// The page's words and totals, against those of `explain` and `context`. All in this process, and no call is run.
import { describe, expect, test } from "vitest";
import { decideCall } from "../../src/analysis/decide/decide-call.ts";
import { callFrom } from "../../src/apps/cli/commands/explain.ts";
import { captureSnapshot } from "../../src/apps/lab/capture/capture.ts";
import { answerFrom, traceTyped } from "../../src/apps/lab/model/answer.ts";
import { contextSession, loadedBy } from "../../src/apps/lab/model/loaded.ts";
import { setUp } from "../../src/apps/lab/model/setup.ts";
import { answersFor } from "../../src/apps/lab/served/answers.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { contextJson } from "../../src/apps/report/context/json.ts";
import { explanationJson } from "../../src/apps/report/explanation.ts";
import { agents } from "../../src/knowledge/agents/all.ts";
import { GITHUB_TOKEN } from "../support/made-up-secrets.ts";
import { recordings } from "../support/recordings.ts";
import { scratch } from "../support/scratch.ts";

const POLICY = `version = 1
use = ["git", "secrets", "machine", "infrastructure"]
[[rule]]
id = "no-production"
say = "Never change production."
deny = [{ effect = "operate", does = ["change", "destroy"], targets = ["*prod*"] }]
[[rule]]
id = "no-debugger"
say = "Never add a debugger statement."
deny = [{ effect = "add", text = ["debugger"] }]
`;
const COMMANDS = [
  ...["ls", "make", "rm -rf ~", "git reset --hard", "git push -f", "npm publish", "cat .env", "node src/a.js"],
  ...["kubectl --context prod delete pod a", "kubectl --context dev get pods", "echo debugger >> src/a.js"],
  ...recordings("guard-node-shop/calls.jsonl")
    .flatMap(({ call }) => call.input.command ?? [])
    .filter((command, index) => index % 80 === 0 && !command.includes("/case")),
];
/** Each call as it is typed into the page, and as the arguments and options of `explain`. */
const CALLS = [
  ...COMMANDS.map((text) => [{ kind: "shell", text }, [text], {}]),
  ...["README.md", ".env", "~", "~/notes.txt", "../a"].map((text) => [{ kind: "read", text }, [], { read: text }]),
  ...["README.md", "new.md", ".git/config", ".claude/settings.json", "~/a"].map((text) => [
    { kind: "write", text },
    [],
    { write: text },
  ]),
  ...[
    ["mcp__github__merge_pull_request", undefined],
    ["mcp__postgres__query", '{"sql": "DROP TABLE a"}'],
  ].map(([text, content]) => [{ kind: "tool", text, content }, [], { tool: text, input: content }]),
];
const HEADLINES = { deny: ["Refused"], ask: ["Asks first"], allow: ["Runs", "Gets through"] };
const DOES = { deny: "refuses it", ask: "asks before running it", allow: "runs it without asking" };

async function opened(repo) {
  const host = repo.host();
  const { snapshot } = await captureSnapshot(host, host.repository(repo.root), repo.root, {
    managedDir: repo.managedDir,
  });
  return { host, snapshot, world: openSnapshot(snapshot) };
}

function expectSameWords(shown, decision, session, label) {
  const { by, certain } = explanationJson(decision, session);
  const isByDefault = decision.decision === "ask" && decision.cause.kind === "not-allowed";
  const headlines = !certain ? ["Can't tell"] : isByDefault ? ["Asks by default"] : HEADLINES[decision.decision];
  expect.soft(shown.reason, label).toContain(DOES[decision.decision]);
  // `explain` ends with the client. Git's hooks come after that.
  if (shown.headline === "Stopped by git" && decision.decision === "allow") return;
  expect.soft(headlines, label).toContain(shown.headline);
  expect.soft(shown.reason, label).toContain(`Decided by: ${by}.`);
  expect.soft(shown.reason.includes("no lock"), label).toBe(certain && isByDefault);
}

describe.each(["with", "without"])("%s the guard, for every mode", (guard) => {
  const repo = scratch({
    ...{ "README.md": "# A\n", "src/a.js": "console.log(1);\n", ".gitignore": ".env\n" },
    ".claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash(git *)"], ask: ["Bash(npm publish*)"] } }),
    ...(guard === "with" && { "cerrojo.toml": POLICY }),
  });
  if (guard === "with") {
    expect(repo.cerrojo(["sync", "--agent", agents.map(({ name }) => name).join()]).status).toBe(0);
    repo.commit();
  }
  repo.write({ ".env": "A=1\n", "README.md": "# B\n" });
  const opening = opened(repo);

  test.each(agents.map((agent) => [agent.name, agent]))(
    "%s gets the headline and reason of explain",
    async (_, agent) => {
      const { host, snapshot, world } = await opening;
      const server = answersFor(host, snapshot);
      let fromSnapshot = 0;
      for (const mode of agent.modes) {
        const session = { host, cwd: repo.root, managedDir: repo.managedDir, mode };
        const choices = { mode, locks: "now", drills: [] };
        const setup = setUp(world, { ...choices, agent });
        for (const [call, words, options] of CALLS) {
          const trace = traceTyped(setup, call);
          const explained = () => decideCall(agent, session, callFrom(agent, session, words, options));
          if (trace === "no-tool") {
            expect(explained).toThrow("has no tool");
            continue;
          }
          const [decision, label] = [explained(), `${mode}: ${call.kind} ${call.text}`];
          expectSameWords(
            server.call({ ...choices, agent: agent.name, draft: "", call }),
            decision,
            session,
            `served, ${label}`,
          );
          if (trace.gaps.length > 0) continue;
          expectSameWords(answerFrom(trace, setup), decision, session, label);
          fromSnapshot++;
        }
      }
      expect(fromSnapshot / agent.modes.length).toBeGreaterThan(CALLS.length / 2);
    },
    120_000,
  );
});

test("what asks whatever allows it is not called a default prompt, and HOME is outside the working folders", async () => {
  const { world } = await opened(scratch({ "README.md": "" }));
  const wordsFor = (mode, kind, text) => {
    const setup = setUp(world, { agent: agents.find(({ name }) => name === "claude"), mode, locks: "now", drills: [] });
    const { headline, reason } = answerFrom(traceTyped(setup, { kind, text }), setup);
    return `${headline}: ${reason}`;
  };
  expect([
    wordsFor("plan", "write", "README.md"),
    wordsFor("acceptEdits", "write", ".git/config"),
    wordsFor("bypassPermissions", "shell", "rm -rf ~"),
  ]).toEqual(Array(3).fill(expect.stringMatching(/^Asks first: .*whatever allows it/)));
  expect(wordsFor("default", "read", "~")).toMatch(/^Asks/);
});

test("the served page leaves out the user's own settings, as its snapshot does", async () => {
  const repo = scratch({ "~/.claude/settings.json": JSON.stringify({ permissions: { deny: ["Bash(ls)"] } }) });
  const { host, snapshot } = await opened(repo);
  const question = { agent: "claude", locks: "now", drills: [], draft: "", call: { kind: "shell", text: "ls" } };
  const headlines = [false, true].map((machine) => answersFor(host, { ...snapshot, machine }).call(question).headline);
  expect(headlines).toEqual(["Runs", "Refused"]);
});

test("each agent's context has the files and tokens of `context`, also where text is withheld or masked", async () => {
  const text = (name, times) => `private-${name} is a sentence of some length.\n`.repeat(times);
  const repo = scratch({
    ".gitignore": "local.txt\nsrc/own/CLAUDE.md\n",
    ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(vault/**)", "Read(.claude/rules/hid*)"] } }),
    "CLAUDE.md": `Read @local.txt and @vault/plan.md and use ${GITHUB_TOKEN}\n`,
    ...{ "GEMINI.md": "@vault/plan.md\n", "AGENTS.md": "Be brief.\n", "docs/more.md": "More of it.\n" },
    "vault/plan.md": `${text("plan", 200)}\n@../docs/more.md\n`,
    ...{ "vault/CLAUDE.md": text("nested", 50), "vault/AGENTS.md": text("agents", 30), "vault/a.js": "" },
    ".claude/rules/hidden.md": `---\npaths:\n  - "src/**"\n---\n${text("rule", 20)}`,
    ".claude/agents/a.md": "---\nname: a\ndescription: Helps.\n---\nHelp.\n",
    "src/own/a.js": "",
  });
  repo.write({ "local.txt": text("local", 100), "src/own/CLAUDE.md": "My own notes on this folder.\n" });
  const { host, snapshot, world } = await opened(repo);
  expect(JSON.stringify(snapshot)).not.toContain("private-");
  const touch = ["vault/a.js", "src/own/a.js"].map(repo.at);
  for (const agent of agents) {
    const further = agent.subagents ? [[{ touch, afterCompaction: true }], [{ touch }, "a"]] : [];
    for (const [request, subagent] of [[{}], [{ touch }], ...further]) {
      const session = { host, cwd: repo.root, managedDir: repo.managedDir, subagent };
      const { start, listed, onDemand, skipped } = contextJson(agent.context(session, request), false);
      const real = [...start, ...listed, ...onDemand];
      const shown = loadedBy(world, agent, { ...contextSession(world), subagent }, request);
      const brief = (files) =>
        files.filter(({ arrival }) => arrival !== "gone").map(({ path, tokens, why }) => [path, tokens, why]);
      expect.soft(brief(shown.files), agent.name).toEqual(brief(real));
      expect.soft(shown.tokens, agent.name).toBe(real.reduce((sum, { tokens }) => sum + tokens, 0));
      if (!request.afterCompaction) expect.soft(brief(shown.skipped), agent.name).toEqual(brief(skipped));
    }
  }
});
