import { expect, test } from "vitest";
import { agentKeyIgnored } from "../../src/analysis/checks/agents/agent-key-ignored.ts";
import { readings } from "../../src/analysis/checks/agents/definition-faults.ts";
import { unreadAgents } from "../../src/analysis/checks/agents/unread-agents.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { recordings } from "../support/recordings.ts";
import { scratch } from "../support/scratch.ts";

const cases = recordings("setups.jsonl");
const open = (repo, agent) => openProject(repo.host(), repo.root, { agent: agent && agentNamed(agent) });

/** Gemini CLI's subagents were recorded in HOME, where they need no consent. */
function projectOf({ files, agent }) {
  const inProject = Object.entries(files).map(([name, text]) => [name.replace(/^(?:repo|home)\//, ""), text]);
  return open(scratch(Object.fromEntries(inProject), { git: false }), agent);
}

test.each(cases.filter(({ id }) => /skill|subagents/.test(id)))("$id: what loads is what was offered", (recorded) => {
  const { agent, files, expect: seen } = recorded;
  const nameOf = (path) => /zq-[a-z-]+/.exec(path)?.[0];
  const isOffered = (name) =>
    seen.offered.some((one) => one === name || (name === "zq-spaces" && one === "zq-spaces-"));
  // The first is offered under the name that it declares. The second loads, and may be hidden from the model.
  const tried = Object.keys(files)
    .map(nameOf)
    .filter((name) => name && !["zq-other-name", "zq-hidden"].includes(name));
  const loading = readings(projectOf(recorded))
    .filter((one) => one.agent.name === agent && (!one.fault || one.fault.effect))
    .map(({ file }) => nameOf(file));
  expect(tried.filter((name) => loading.includes(name))).toEqual(tried.filter(isOffered));
});

test.each(cases.filter(({ id }) => /hook|names/.test(id)))("$id: the lines that do nothing", (recorded) => {
  const project = projectOf(recorded);
  const claims = Array.from(
    agentKeyIgnored.find(project),
    ({ at, message }) => `${project.show(at.file)}:${at.line} ${message}`,
  );
  const written = new Set(JSON.stringify(recorded.files).match(/ran-[\w-]+/g));
  expect(claims.length > 0).toBe(recorded.expect.ran.length < written.size && !recorded.id.endsWith("prompt"));
  expect(claims).toMatchSnapshot();
});

test.each(cases.filter(({ id }) => id.includes("-config-")))("$id: what the client lost is reported", (recorded) => {
  const project = projectOf(recorded);
  const lines = runChecks(project)
    .findings.filter(({ severity }) => severity !== "info")
    .map(({ at, message }) => `${project.show(at.file)}:${at.line} ${message}`);
  expect(lines).not.toEqual([]);
  expect({ client: recorded.expect, check: lines }).toMatchSnapshot();
});

test("says which agents' files were not read", () => {
  const repo = scratch({ ".windsurf/rules/a.md": "A", ".clinerules": "A" });
  const sentence = "Not checked: cerrojo does not read the files of Cline (.clinerules) and Windsurf (.windsurf).";
  expect(repo.cerrojo(["check"]).stdout.replace(/\s+/g, " ")).toContain(sentence);
  expect(unreadAgents(open(repo, "claude"))).toBeUndefined();
  expect(unreadAgents(open(scratch({ "AGENTS.md": "A" })))).toBeUndefined();
});
