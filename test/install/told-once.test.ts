// Syncs random layouts of instruction files for random teams, in memory, and counts what each agent then loads.
import fc from "fast-check";
import { expect, test } from "vitest";
import { withEdits } from "../../src/analysis/install/edits.ts";
import { instructionPlacements } from "../../src/analysis/install/locks/instructions.ts";
import { editsOf } from "../../src/analysis/install/plan.ts";
import { reconcile } from "../../src/analysis/install/reconcile.ts";
import { projectSite } from "../../src/analysis/install/site.ts";
import { withoutLocks } from "../../src/analysis/install/sync.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { agentNamed, agents as allAgents } from "../../src/knowledge/agents/all.ts";
import { parsePolicy } from "../../src/knowledge/policy/load.ts";

const ROOT = "/repo";
const [ADOPTED, STOCK] = ["Never run `make nuke`.", "Never force-push."];

/** Each file that has text of its own names itself in it, so that the team's text can be counted too. */
const own = (file, more = "") => [`Text of ${file} here.\n${more}`, `Text of ${file} here.\n\n${ADOPTED}\n${more}`];
const under = (header, texts) => texts.map((text) => `---\n${header}\n---\n${text}`);
const [link, copy] = [(link) => ({ link }), (copy) => ({ copy })];
const USUAL = {
  "AGENTS.md": [...own("AGENTS.md"), ...own("AGENTS.md"), link("CLAUDE.md")],
  "CLAUDE.md": [...own("CLAUDE.md"), ...own("CLAUDE.md", "\n@AGENTS.md\n"), link("AGENTS.md"), copy("AGENTS.md")],
};
const RARE = {
  "GEMINI.md": [...own("GEMINI.md"), "@./AGENTS.md\n", link("CLAUDE.md"), link("AGENTS.md"), copy("CLAUDE.md")],
  ".github/copilot-instructions.md": [...own("copilot-instructions.md"), copy("AGENTS.md")],
  ".claude/CLAUDE.md": own(".claude/CLAUDE.md"),
  ".claude/rules/a.md": own("a.md"),
  ".cursor/rules/a.mdc": under("alwaysApply: true", own("a.mdc")),
  "AGENTS.override.md": own("AGENTS.override.md"),
  "CONVENTIONS.md": own("CONVENTIONS.md"),
  ".aider.conf.yml": ["read: CONVENTIONS.md\n"],
  ".codex/config.toml": ['project_doc_fallback_filenames = ["CLAUDE.md"]\n'],
  ".gemini/settings.json": ['{ "context": { "fileName": ["AGENTS.md"] } }\n'],
};
const sometimes = (table, absences) =>
  Object.entries(table).map(([file, forms]) =>
    fc
      .oneof(fc.constantFrom(...forms), { arbitrary: fc.constant(undefined), weight: absences })
      .map((form) => [file, form]),
  );
const layouts = fc.tuple(...sometimes(USUAL, 1), ...sometimes(RARE, 4)).map((entries) => {
  const forms = Object.fromEntries(entries);
  const withText = ([file, form]) => {
    const text = typeof form === "object" ? forms[form.copy ?? form.link] : form;
    return typeof text === "string" ? [[file, form.copy ? text : form]] : [];
  };
  return Object.fromEntries(entries.flatMap(withText));
});
const teams = fc.subarray(
  allAgents.map(({ name }) => name),
  { minLength: 1 },
);

const loadedBy = (agent, host, touch) => agent.context({ host, cwd: ROOT }, { touch });
const copiesIn = (files, sentence) => files.reduce((sum, { text }) => sum + text.split(sentence).length - 1, 0);

function synced(files, agents, rules) {
  const { policy } = parsePolicy(`version = 1\n${rules}`, `${ROOT}/cerrojo.toml`);
  const entries = Object.entries({ ...files, "src/a.ts": "", ".git/HEAD": "" });
  const before = memoryHost(new Map(entries.map(([file, form]) => [`${ROOT}/${file}`, form])));
  const editsFor = (host) => {
    const placements = instructionPlacements(withoutLocks(host, ROOT), host, policy, agents);
    return editsOf(reconcile(host, projectSite(host, ROOT), placements));
  };
  const after = withEdits(before, editsFor(before));
  expect(editsFor(after)).toEqual([]);
  return { before, after };
}

/**
 * Codex reads one file, and imports nothing. Gemini CLI cannot be given an import where GEMINI.md is a copy of, or a link
 * to, another agent's file. When one of these two has to be told, whoever else reads its file is told with it.
 */
function unavoidableCopies(files, agents, { before, after }, reader, sentence) {
  const isTied = (text) =>
    typeof text === "object" || (text && Object.values(files).filter((other) => other === text).length > 1);
  const forced = agents
    .filter(({ name }) => name === "codex" || (name === "gemini" && isTied(files["GEMINI.md"])))
    .filter((agent) => copiesIn(loadedBy(agent, before).start, sentence) === 0)
    .flatMap((agent) => loadedBy(agent, after).start.map(({ path }) => after.read(path).text));
  const theirs = loadedBy(reader, after).start.filter(({ path }) => forced.includes(after.read(path).text));
  return copiesIn(
    theirs.map(({ text }) => ({ text: text.split("## Enforced rules")[1] ?? "" })),
    sentence,
  );
}

test("every agent is told each rule, twice only where another has no file of its own, and loads all that it did", () => {
  const property = fc.property(layouts, teams, (files, names) => {
    const agents = names.map(agentNamed);
    const from = Object.keys(files).find((file) => files[file].includes?.(ADOPTED) && file !== "CONVENTIONS.md");
    const adopted = `[[rule]]\nid = "adopted"\nsay = "${ADOPTED}"\n${from ? `from = "${from}"` : ""}\n`;
    const hosts = synced(files, agents, `${adopted}[[rule]]\nid = "stock"\nsay = "${STOCK}"\n`);
    for (const agent of agents) {
      const [before, after] = [hosts.before, hosts.after].map((host) => loadedBy(agent, host).start);
      for (const sentence of [ADOPTED, STOCK]) {
        const allowed = copiesIn(before, sentence) + unavoidableCopies(files, agents, hosts, agent, sentence);
        expect(copiesIn(after, sentence), `${agent.name}: ${sentence}`).toBeGreaterThan(0);
        expect(copiesIn(after, sentence), `${agent.name}: ${sentence}`).toBeLessThanOrEqual(Math.max(1, allowed));
      }
      for (const [line] of before.flatMap(({ text }) => [...text.matchAll(/Text of .*/g)]))
        expect(copiesIn(after, line), `${agent.name}: ${line}`).toBe(copiesIn(before, line));
    }
  });
  fc.assert(property, { numRuns: 120 });
});

test("a scoped rule arrives once, although Copilot reads Claude Code's rule files too", () => {
  const agents = allAgents.filter(({ locks }) => locks.scopedRule);
  const { after } = synced({}, agents, `[[rule]]\nid = "api"\nsay = "${STOCK}"\nscope = ["src/**"]\n`);
  const arrivals = agents.map((agent) => copiesIn(loadedBy(agent, after, [`${ROOT}/src/a.ts`]).onDemand, STOCK));
  expect(arrivals).toEqual([1, 1, 1]);
});

test.each([
  ["**Do not force push** — history is sacred.", 0],
  ["Never force push to main.", 1],
  ["Avoid force pushes where you can.", 1],
])("beside `%s`, an adopted ban on force pushes is told %i times", (sentence, times) => {
  const rule = `[[rule]]\nid = "a"\nsay = "${STOCK}"\nfrom = "AGENTS.md"\ndeny = [{ effect = "push", force = true }]\n`;
  const claude = agentNamed("claude");
  const { after } = synced({ "AGENTS.md": STOCK, "CLAUDE.md": sentence }, [claude], rule);
  expect(copiesIn(loadedBy(claude, after).start, STOCK)).toBe(times);
});
