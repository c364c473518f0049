import { expect, test } from "vitest";
import { instructionGap } from "../../src/analysis/install/one-source.ts";
import { editsOf } from "../../src/analysis/install/plan.ts";
import { reconcile } from "../../src/analysis/install/reconcile.ts";
import { projectSite } from "../../src/analysis/install/site.ts";
import { applyEdits } from "../../src/host/machine/write.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { scratch } from "../support/scratch.ts";
import { ALL_AGENTS, policyOf, RULES, sync } from "./support.ts";

const OWN = "# Shop\r\n\r\nUse pnpm, never npm.\r\n";
const loads = (repo, agent, words) =>
  agentNamed(agent)
    .context(repo.session())
    .start.some(({ text }) => text.includes(words));

test("agents that miss the project's instructions are reported, and one option gives all the same", () => {
  const repo = scratch({ "CLAUDE.md": OWN });
  const missing = () =>
    JSON.parse(repo.cerrojo(["check", "--json"]).stdout).findings.filter(({ code }) =>
      /instructions|agents-md/.test(code),
    );
  expect(repo.cerrojo(["init", "--yes", "--no-user", "--agent", ALL_AGENTS.join()]).stdout).toContain(
    "--share-instructions",
  );
  expect(
    missing()
      .map(({ message }) => message)
      .join(),
  ).toMatch(/Codex.*Gemini|Gemini.*Codex/);
  expect(repo.cerrojo(["init", "--yes", "--no-user", "--share-instructions"]).status).toBe(0);
  for (const agent of ALL_AGENTS)
    expect([loads(repo, agent, "Use pnpm"), loads(repo, agent, "Enforced rules")], agent).toEqual([true, true]);
  expect([missing(), repo.cerrojo(["sync", "--check"]).status]).toEqual([[], 0]);
  repo.cerrojo(["uninstall"]);
  expect([repo.read("AGENTS.md"), repo.read("CLAUDE.md")]).toEqual([OWN, "@./AGENTS.md\r\n"]);
});

test("init shares them at once", () => {
  const repo = scratch({ ".claude/CLAUDE.md": OWN });
  const { stdout } = repo.cerrojo(["init", "--yes", "--no-user", "--agent", "claude,codex", "--share-instructions"]);
  expect(stdout).not.toContain("none of the instructions");
  expect(["claude", "codex"].map((agent) => loads(repo, agent, "Use pnpm"))).toEqual([true, true]);
});

test.each([
  ["two sources", { "CLAUDE.md": OWN, "GEMINI.md": "Be brief." }, "by hand"],
  ["an import that depends on its folder", { ".claude/CLAUDE.md": `${OWN}@style.md` }, "by hand"],
  ["an import that Codex does not follow", { "CLAUDE.md": OWN, "AGENTS.md": "@CLAUDE.md\n" }, OWN],
  ["a link", { "CLAUDE.md": OWN, "AGENTS.md": { link: "CLAUDE.md" } }, "no gap"],
  ["a file for each", { "CLAUDE.md": OWN, "AGENTS.md": "Be brief." }, "no gap"],
  ["no instructions", {}, "no gap"],
])("%s", (_name, files, expected) => {
  const repo = scratch(files);
  const gap = instructionGap(repo.host(), repo.root, ["claude", "codex"].map(agentNamed));
  expect(gap ? (gap.edits?.[0].text ?? "by hand") : "no gap").toBe(expected);
});

test("an import that an earlier run wrote stays once people write in AGENTS.md", () => {
  const repo = scratch({ "cerrojo.toml": policyOf(RULES, ["claude", "gemini"]), "CLAUDE.md": OWN, "GEMINI.md": OWN });
  const imports = ["CLAUDE.md", "GEMINI.md"].map((file) => ({ kind: "block", file, text: "@./AGENTS.md" }));
  applyEdits(editsOf(reconcile(repo.host(), projectSite(repo.host(), repo.root), imports)), repo.root);
  repo.write({ "AGENTS.md": "Run the linter.\n" });
  sync(repo);
  expect(["claude", "gemini"].map((agent) => loads(repo, agent, "Run the linter"))).toEqual([true, true]);
  expect(sync(repo).changes.flatMap(({ edits }) => edits)).toEqual([]);
});
