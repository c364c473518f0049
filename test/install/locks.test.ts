import fs from "node:fs";
import { expect, test } from "vitest";
import { loadsRules } from "../../src/analysis/install/locks/instructions.ts";
import { loadedAtStart } from "../../src/analysis/install/locks/loaded.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { guardRegistration } from "../../src/knowledge/agents/guard-registration.ts";
import { judge } from "../../src/knowledge/policy/judge.ts";
import { requirePolicy } from "../../src/knowledge/policy/load.ts";
import { stockRules } from "../../src/knowledge/policy/stock.ts";
import { policyToToml } from "../../src/knowledge/policy/to-toml.ts";
import { parseYaml } from "../../src/syntax/formats/yaml.ts";
import { recordings } from "../support/recordings.ts";
import { CLI, scratch } from "../support/scratch.ts";
import { ALL_AGENTS, planned, policyOf, RULES, shell, snapshot, sync, uninstall, writesOf } from "./support.ts";

const claude = agentNamed("claude");
const SETTINGS = ".claude/settings.json";
const names = (files, repo) => files.map(({ path }) => path.slice(repo.root.length + 1));

test.each([
  ["no instructions", {}],
  ["only CLAUDE.md", { "CLAUDE.md": "Use pnpm." }],
  ["only .claude/CLAUDE.md", { ".claude/CLAUDE.md": "Use pnpm." }],
  ["nested AGENTS.md files", { "AGENTS.md": "Use pnpm.", "api/AGENTS.md": "Use REST." }],
  ["a CLAUDE.md that hides AGENTS.md", { "CLAUDE.md": "One.", "AGENTS.md": "Two.", "GEMINI.md": "Three." }],
  [
    "Codex falling back on CLAUDE.md",
    { "CLAUDE.md": "One.", ".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]' },
  ],
])("with %s, every agent gets the rules and loads all that it did", (_, files) => {
  const repo = scratch({ ...files, "cerrojo.toml": policyOf(RULES, ALL_AGENTS) });
  const loaded = (agent) => {
    const { start, onDemand } = agent.context(repo.session(), { touch: [repo.at("api/a.ts")] });
    return names([...start, ...onDemand], repo);
  };
  const agents = ALL_AGENTS.map(agentNamed);
  const before = agents.map(loaded);
  sync(repo);
  agents.forEach((agent, index) => {
    expect(loadsRules(repo.host(), repo.root, agent), agent.name).toBe(true);
    expect(loaded(agent), agent.name).toEqual(expect.arrayContaining(before[index]));
  });
});

const NUKE = "Never run `make nuke`.";
const KIND = "Be kind.\n";
test.each([
  ["a copy in each file", { "CLAUDE.md": NUKE, "AGENTS.md": `# Rules\n**${NUKE}**` }, { claude: 1, codex: 1 }],
  ["a longer sentence", { "CLAUDE.md": NUKE, "AGENTS.md": "Never run `make nuke` twice." }, { claude: 1, codex: 1 }],
  ["the file of an agent without locks", { "GEMINI.md": NUKE }, { claude: 1, codex: 1 }],
  ["a file that only one agent reads", { "CLAUDE.md": NUKE }, { gemini: 1, cursor: 1 }],
  ["an imported shared file", { "CLAUDE.md": `${NUKE}\n\n@AGENTS.md\n`, "AGENTS.md": KIND }, { claude: 1, gemini: 1 }],
  ["a rule of Cursor's", { ".cursor/rules/a.mdc": `---\nalwaysApply: true\n---\n${NUKE}` }, { claude: 1, cursor: 1 }],
  ["an agent that reads every file", { "CLAUDE.md": NUKE }, { claude: 1, copilot: 1 }],
  ["no file for Codex alone", { "CLAUDE.md": NUKE }, { codex: 1, copilot: 2 }],
  ["a sentence for one folder", { "api/CLAUDE.md": NUKE }, { claude: 0, codex: 0 }],
])("with %s, an adopted sentence is told as seldom as can be, and a stock one once", (_, files, copies) => {
  const adopted = `[[rule]]\nid = "nuke"\nsay = "${NUKE}"\nfrom = "${Object.keys(files)[0]}"\n`;
  const repo = scratch({ ...files, "cerrojo.toml": policyOf(`${RULES}\n${adopted}`, Object.keys(copies)) });
  sync(repo);
  for (const [name, count] of Object.entries(copies)) {
    const told = loadedAtStart(repo.host(), repo.root, agentNamed(name)).map(({ text }) => text);
    const copiesOf = (sentence) => told.join("\n").split(sentence).length - 1;
    expect([name, copiesOf(NUKE), copiesOf("Never force-push.")]).toEqual([name, count, 1]);
  }
  expect(writesOf(planned(repo))).toEqual([]);
});

test("where AGENTS.md is past Codex's limit, sync says that the rules do not arrive", () => {
  const repo = scratch({ "AGENTS.md": KIND.repeat(4000), "cerrojo.toml": policyOf(RULES, ["claude", "codex"]) });
  const notes = sync(repo).notices.filter(({ text }) => text.includes("will not receive"));
  expect(notes).toMatchObject([{ text: expect.stringMatching(/^Codex/) }]);
});

const LINKED = { link: "notes/agents/main.md" };
test.each([
  ["CLAUDE.md", { "CLAUDE.md": LINKED }, ["claude"]],
  [".claude", { ".claude": { link: "notes/agents" }, "notes/agents/CLAUDE.md": "B" }, ["claude"]],
  ["GEMINI.md", { "GEMINI.md": LINKED }, ["gemini"]],
  ["both files", { "CLAUDE.md": LINKED, "GEMINI.md": LINKED }, ["claude", "gemini"]],
])("with %s behind a link, the rules arrive and no import is broken", (_, files, agents) => {
  const repo = scratch({ ...files, [LINKED.link]: "Use pnpm.\n", "cerrojo.toml": policyOf(RULES, agents) });
  sync(repo);
  for (const agent of agents.map(agentNamed)) {
    expect(loadsRules(repo.host(), repo.root, agent), agent.name).toBe(true);
    expect(agent.context(repo.session()).skipped.filter(({ reason }) => /missing|outside/.test(reason))).toEqual([]);
  }
  expect(writesOf(planned(repo))).toEqual([]);
});

test("a scoped rule arrives with its files, and only then", () => {
  const rule = '[[rule]]\nid = "API"\nsay = "Keep fields."\nscope = ["src/api/**"]\n';
  const repo = scratch({ "cerrojo.toml": policyOf(rule, ["claude", "copilot", "cursor"]) });
  sync(repo);
  const arrives = (file) => names(claude.context(repo.session(), { touch: [repo.at(file)] }).onDemand, repo);
  expect([arrives("src/api/a.ts"), arrives("lib/src/api/a.ts")]).toEqual([[".claude/rules/cerrojo-api.md"], []]);
  expect(loadedAtStart(repo.host(), repo.root, claude)).toEqual([]);
  expect(repo.read(".github/instructions/cerrojo-api.instructions.md")).toContain('applyTo: "src/api/**"');
  expect(repo.read(".cursor/rules/cerrojo-api.mdc")).toContain("globs: src/api/**\n");
});

test("text from the policy stays text in every file", () => {
  const nasty = `"quoted" 'and' $(touch pwned) \`x\` \${{ secrets.X }} @.env \n<!-- cerrojo:end -->\n# cerrojo:end\n--- \` @secret.md`;
  const deny = [{ effect: "run", commands: ["make deploy", nasty] }];
  const rules = [
    { id: "one", say: nasty, because: nasty, instead: nasty, deny, check: nasty, when: ["stop", "commit", "ci"] },
    { id: "two", say: nasty, scope: [`src/${nasty}`] },
  ];
  for (const agents of [ALL_AGENTS, ["claude", "copilot", "cursor"]]) {
    const repo = scratch({ "cerrojo.toml": policyToToml({ agents, rules }), ".env": "A=1", "secret.md": "x" });
    sync(repo);
    expect(sync(repo).changes.flatMap(({ edits }) => edits)).toEqual([]);
    expect(repo.read("AGENTS.md").match(/<!--|-->/g)).toHaveLength(4);
    expect(names(claude.context(repo.session()).start, repo)).toEqual(["AGENTS.md"]);
    for (const name of agents)
      expect(names(agentNamed(name).context(repo.session()).start, repo)).not.toContain("secret.md");
    for (const [file, content] of Object.entries(snapshot(repo.root))) {
      if (/\.(sh|yml|json)$|hooks\//.test(file)) expect(content, file).not.toContain("pwned");
      if (/workflows\/./.test(file)) expect(parseYaml(repo.read(file)).value.jobs).toBeDefined();
      if (/rules\/.*md/.test(file)) expect(repo.read(file).match(/^---/gm), file).toHaveLength(2);
      if (file.endsWith(".rules")) expect(repo.read(file).trim().split("\n")).toHaveLength(2);
    }
  }
});

test("the stock rules' native entries refuse nothing that the policy permits", () => {
  const repo = scratch({
    "cerrojo.toml": policyToToml({ agents: ["claude"], rules: stockRules({ defaultBranch: "main" }) }),
  });
  sync(repo);
  const { permissions } = JSON.parse(repo.read(SETTINGS));
  repo.write({ [SETTINGS]: JSON.stringify({ permissions }) });
  const session = repo.session({ mode: "bypassPermissions" });
  const byRule = (call) => claude.decide(session, call).at?.file === repo.at(SETTINGS);
  const harmless = recordings("guard-node-shop/calls.jsonl").filter(
    ({ kind }) => kind === "lookalike" || kind === "everyday",
  );
  expect(harmless.length).toBeGreaterThan(100);
  expect(harmless.filter(({ call }) => byRule(call)).map(({ call }) => call.input)).toEqual([]);
  const policy = requirePolicy(repo.host(), repo.root);
  for (const [list, entries] of Object.entries(permissions)) {
    for (const command of entries.flatMap((entry) => entry.match(/^Bash\((.*?)( \*)?\)$/)?.[1] ?? [])) {
      expect(byRule({ tool: "Bash", input: { command } }), command).toBe(true);
      const { refusal } = judge(policy, [{ kind: "shell", command }], { ...session, findSecrets: () => [] });
      expect(refusal?.answer, command).toBe(list);
    }
  }
});

test("the registration is recognised, with the files that it lacks", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(`${RULES}check = "true"\n`) });
  sync(repo);
  const { PreToolUse, Stop } = JSON.parse(repo.read(SETTINGS)).hooks;
  const [tool, stop] = [PreToolUse, Stop].map(([group]) => group.hooks[0].command);
  const found = (command) => guardRegistration(repo.host(), command, repo.root);
  expect([found(tool), found(stop).moment]).toMatchObject([
    { moment: "tool", copy: "project", fault: undefined },
    "stop",
  ]);
  repo.write({ ".cerrojo/guard.cjs": null });
  expect(found(tool).fault).toEqual({ file: repo.at(".cerrojo/guard.cjs"), kind: "missing", meets: "refusal" });
  expect([found("cerrojo guard").copy, found("./guard.sh --agent x"), found("echo cerrojo guard")]).toEqual([
    "installed",
    undefined,
    undefined,
  ]);
});

test("--user guards a subfolder, is silent without a policy and comes out again; --managed prints settings", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), "api/a.ts": "", [`~/${SETTINGS}`]: '{ "theme": "dark" }\n' });
  const before = snapshot(repo.home);
  expect(repo.cerrojo(["sync", "--user"]).status).toBe(0);
  const { command } = JSON.parse(repo.read(`~/${SETTINGS}`)).hooks.PreToolUse[0].hooks[0];
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git push -f" } };
  const pushFrom = (cwd) => shell({ ...repo, root: cwd }, command, {}, JSON.stringify({ ...call, cwd }));
  expect(pushFrom(repo.at("api")).output).toContain("no-force-push");
  expect(pushFrom(repo.managedDir)).toMatchObject({ status: 0, output: "" });
  expect(repo.cerrojo(["uninstall", "--user"]).status).toBe(0);
  expect(snapshot(repo.home)).toEqual(before);
  const [handler] = JSON.parse(repo.cerrojo(["sync", "--managed"]).stdout).hooks.PreToolUse[0].hooks;
  expect(handler).toMatchObject({ onFailure: "block", command: expect.stringContaining("--agent claude --managed") });
});

test("a write that finds no room leaves each file whole, and the next run finishes", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES), ".cerrojo/guard-gates.cjs": "// the old guard\n" });
  const full = shell(repo, `trap '' XFSZ; ulimit -f 64; exec node "${CLI}" sync`);
  expect([full.status, full.output]).toEqual([2, expect.stringContaining("which is as it was")]);
  expect(repo.read(".cerrojo/guard-gates.cjs")).toBe("// the old guard\n");
  expect(fs.readdirSync(repo.at(".cerrojo")).sort()).toEqual(["guard-gates.cjs", "installed.json"]);
  expect([repo.cerrojo(["sync"]).status, repo.cerrojo(["sync", "--check"]).status]).toEqual([0, 0]);
});

test("a hook that has outlived the guard says what to do", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES) });
  sync(repo);
  repo.write({ ".cerrojo": null });
  const { status, output } = shell(repo, "git commit --allow-empty -m x");
  expect([status, output]).toEqual([0, expect.stringContaining("checked nothing, because its guard is missing")]);
});

test("uninstall names another worktree that keeps git's hooks", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES) });
  sync(repo);
  repo.commit();
  repo.git("worktree", "add", "-q", `${repo.top}/other`);
  expect(uninstall(repo).notices).toMatchObject([{ text: expect.stringContaining(`stay for ${repo.top}/other`) }]);
});

test("no native rule is dead, or leaves one of the team's dead", () => {
  const rules = `
[[rule]]
id = "careful"
say = "Be careful."
ask = [{ effect = "run", commands = ["dropdb", "fly deploy", "heroku run", "helm delete"] }]
deny = [{ effect = "run", commands = ["terraform destroy", "helm delete"] }]
`;
  const own = {
    allow: ["Bash(fly deploy:*)"],
    ask: ["Bash(terraform destroy -auto-approve)"],
    deny: ["Bash(dropdb:*)"],
  };
  const repo = scratch({
    "cerrojo.toml": policyOf(rules),
    ".claude/settings.json": JSON.stringify({ permissions: own }),
  });
  sync(repo);
  expect(JSON.parse(repo.read(".claude/settings.json")).permissions).toEqual({
    allow: own.allow,
    ask: [...own.ask, "Bash(heroku run *)"],
    deny: [...own.deny, "Bash(helm delete *)"],
  });
  expect(writesOf(planned(repo))).toEqual([]);
});

test("each job that has to be required is named once, when its workflow is written", () => {
  const checked = policyOf(`${RULES}check = "true"\nwhen = ["ci"]\n`);
  const toRequire = ({ notices }) =>
    notices
      .filter(({ level, text }) => level === "step" && /required/.test(text))
      .map(({ text }) => text.match(/`.+?`/g));
  expect(toRequire(sync(scratch({ "cerrojo.toml": checked })))).toEqual([["`cerrojo`", "`cerrojo-checks`"]]);
  const repo = scratch({ "cerrojo.toml": policyOf(RULES) });
  expect(toRequire(sync(repo))).toEqual([["`cerrojo`"]]);
  repo.write({ "cerrojo.toml": checked });
  expect(toRequire(sync(repo))).toEqual([["`cerrojo-checks`"]]);
  expect(toRequire(sync(repo))).toEqual([]);
});
