import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { hasProgram } from "../support/needs.ts";
import { scratch } from "../support/scratch.ts";
import { bash, calls, delegate, hook, inJail, KEY, MCP_SERVER, read, settings, subagent } from "./support.ts";

const OPEN = ["--json", "--trust", "--mode", "bypassPermissions"];
const transcriptOf = (repo, { events }) => fs.readFileSync(events[0].transcript.replace("/case", repo.top), "utf8");
const sleepers = ({ processes }) => processes.filter((line) => line.startsWith("sleep "));

describe.skipIf(!hasProgram("bwrap"))("the built command, in the jail", () => {
  test("rehearses the example with no key", async () => {
    const repo = scratch();
    fs.cpSync(path.resolve(import.meta.dirname, "../../examples/review"), repo.root, { recursive: true });
    const args = ["--script", "rehearsal.json", "Review src/cart.js and run its tests"];
    const [trusted, untrusted, keyless] = await inJail(
      repo,
      [{ args: ["--trust", ...args] }, { args }, { args: ["Hi"] }],
      {},
    );
    expect(trusted).toMatchObject({ status: 0, stdout: expect.stringMatching(/^src\/cart.js:3 does not round.*\n$/) });
    expect(trusted.stderr).toMatch(/reviewer#1 +│ +refused: Edit is not among the `tools`/);
    expect(trusted.stderr).toMatch(/test-runner#2 │ +failed: The command ended with status 1/);
    expect(trusted.stderr).toMatch(/\nreviewer#1 +script +3( +[\d,]+){3}\n.*\nSubagents kept about \d+ tokens out/);
    expect(untrusted.stderr).toMatch(/This folder is not trusted.*there is no terminal to ask in/s);
    expect(keyless).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("ANTHROPIC_API_KEY is not set"),
      requests: [],
    });
  });

  test("loads each provider's package from the bundle, and resumes on the next provider", async () => {
    const toResponses = { status: 400, error: { message: "Please use /v1/responses instead." } };
    const runs = ["google/gemini-3-pro", "groq/any", "cerebras/any", "openai/gpt-5.6"].map((model, at) => ({
      args: [...OPEN, "--model", model, ...(at > 0 ? ["--resume", "last"] : []), "Go"],
      turns: { "": [...(model.startsWith("openai") ? [toResponses] : []), { think: "Hm", ...calls(read("a.txt")) }] },
    }));
    const keys = { GEMINI_API_KEY: KEY, GROQ_API_KEY: KEY, CEREBRAS_API_KEY: KEY };
    const seen = await inJail(scratch({ "a.txt": "apples" }), runs, keys);
    expect(seen.map(({ status, results, requests }) => [status, results[0].outcome, requests.at(-1).api])).toEqual(
      ["google", "openai", "openai", "openai-responses"].map((api) => [0, "ok", api]),
    );
    expect(seen[3].requests.at(-1).text.match(/apples/g)).toHaveLength(4);
  });

  test("a command that hangs, floods or lingers is stopped, and the model is told", async () => {
    const made = [
      bash("echo begun; sleep 600", { timeout: 1000 }),
      bash("yes"),
      bash("seq 100000"),
      bash("sleep 600 & cat; exit 3"),
    ];
    const [seen] = await inJail(scratch(), [
      { args: [...OPEN, "--model", "openai/any", "Go", "-"], input: "piped", turns: { "": [calls(...made)] } },
    ]);
    const told = seen.requests[1].body.messages.slice(-4).map(({ content }) => content);
    expect(told).toEqual([
      expect.stringContaining("The command was stopped after 1 s."),
      expect.stringMatching(/The command was stopped after 4 MB of output\.$/),
      expect.stringMatching(/^1\n2\n.*characters are left out here.*\n100000$/s),
      "The command ended with status 3.",
    ]);
    expect(Math.max(...told.map(({ length }) => length))).toBeLessThan(31_000);
    expect(seen.requests[0].body.messages[1].content).toBe("Go\n\npiped");
    expect([seen.status, seen.end.ending, sleepers(seen)]).toEqual([0, "done", []]);
  });

  test("keys reach no transcript, hook, check, MCP server or command", async () => {
    const repo = scratch({
      ...{ ...MCP_SERVER, ".mcp.json": '{"mcpServers": {"notes": {"command": "node", "args": ["server.cjs"]}}}' },
      ...settings({
        hooks: { UserPromptSubmit: hook("env > hook.env; cat >> hook.env"), PostToolUse: hook("cat >> hook.env") },
      }),
      "~/.claude/settings.json": JSON.stringify({ env: { ANTHROPIC_API_KEY: KEY, KEPT: "yes" } }),
      "cerrojo.toml": 'version = 1\n[[rule]]\nid = "a"\nsay = "A."\ncheck = "env > check.env"\nwhen = ["stop"]',
      "notes.txt": `key: ${KEY}`,
    });
    const turns = { "": [calls(bash("env > bash.env; cat notes.txt"), read("notes.txt"))] };
    const [seen] = await inJail(repo, [{ args: [...OPEN, `My key is ${KEY}`], turns }], {
      ANTHROPIC_API_KEY: KEY,
      COPY: `x${KEY}`,
    });
    const environments = ["hook", "check", "server", "bash"].map((name) => repo.read(`${name}.env`));
    for (const text of environments) expect(text).toContain("KEPT");
    for (const text of [...environments, transcriptOf(repo, seen), seen.stdout, seen.requests[1].text])
      expect(text).not.toContain(KEY);
    expect(seen.results.map(({ text }) => text)).toEqual(["key: [key removed]", "1\tkey: [key removed]"]);
    expect(seen.requests[0].headers["x-api-key"]).toBe(KEY);
  });

  test("Ctrl-C stops every child, keeps a changed worktree, and leaves a transcript that resumes", async () => {
    const repo = scratch({
      ...{ ...subagent("helper", "isolation: worktree"), ...MCP_SERVER },
      ".mcp.json": '{"mcpServers": {"notes": {"command": "node", "args": ["server.cjs"]}}}',
    });
    const turns = {
      "": [calls(delegate("helper"), bash("sleep 600 & touch /tmp/main; wait"), read("never"))],
      "You are helper": [calls(bash("trap '' INT TERM; touch work /tmp/helper; sleep 600"))],
    };
    const [stopped, resumed] = await inJail(repo, [
      { args: [...OPEN, "The first prompt"], turns, interruptOn: ["/tmp/main", "/tmp/helper"] },
      { args: ["--json", "--resume", "last"] },
    ]);
    expect([stopped.status, stopped.end.ending, sleepers(stopped)]).toEqual([130, "interrupted", []]);
    expect(stopped.processes.join()).not.toContain("server.cjs");
    expect(fs.readdirSync(repo.at(".claude/worktrees"), { recursive: true }).join()).toMatch(/helper-\w+\/work\b/);
    expect([resumed.status, resumed.events[0].id]).toEqual([0, stopped.events[0].id]);
    const [first, second, third] = resumed.requests[0].body.messages.map(({ content }) => content);
    expect(first[0].text).toBe("The first prompt");
    expect(third.flatMap(({ tool_use_id }) => tool_use_id ?? []).sort()).toEqual(second.map(({ id }) => id));
    expect(resumed.requests[0].text).toContain("is kept in the worktree");
  });

  test.skipIf(!hasProgram("script"))("in a terminal it asks for trust once, and for each call", async () => {
    const repo = scratch(settings({ hooks: { Stop: hook("touch hooked") } }));
    const turns = () => ({ "": [calls(bash("touch yes"), bash("touch no"))] });
    const [answered, stopped] = await inJail(repo, [
      {
        args: ["Go"],
        turns: turns(),
        typed: [
          ["from now on?", "y\n"],
          ["Allow it?", "y\n"],
          ["Allow it?", "\n"],
        ],
      },
      { args: ["Go"], turns: turns(), typed: [["Allow it?", "\x03"]] },
    ]);
    expect(answered.stdout).toMatch(/Stop hook: touch hooked.*wants to use Bash\s+touch yes.*refused by you.*Done\./s);
    expect(["hooked", "yes", "no"].filter((file) => fs.existsSync(repo.at(file)))).toEqual(["hooked", "yes"]);
    expect(stopped.stdout).not.toContain("Trust this folder");
    expect(stopped.stdout).toMatch(/It was interrupted\.\s+To go on, put `--resume \w{8}`/);
    expect([answered.status, stopped.status]).toEqual([0, 130]);
  });

  test("where the sandbox does not start, a command that needs it does not run", async () => {
    const repo = scratch({
      ...settings({ sandbox: { enabled: true } }),
      "bin/bwrap": { executable: "#!/bin/sh\necho no namespaces >&2; exit 1" },
    });
    const env = { ANTHROPIC_API_KEY: KEY, PATH: "/case/repo/bin:/opt/node/bin:/usr/bin" };
    const [seen] = await inJail(repo, [{ args: [...OPEN, "Go"], turns: { "": [calls(bash("touch ran"))] } }], env);
    expect(seen.results[0].text).toMatch(/ask for a sandbox, so nothing ran.*no namespaces/);
    expect(fs.existsSync(repo.at("ran"))).toBe(false);
  });
});
