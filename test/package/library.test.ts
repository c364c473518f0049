import { expect, test, vi } from "vitest";
import { check, context, explain } from "../../src/library.ts";
import { scratch } from "../support/scratch.ts";

const repo = scratch({
  "CLAUDE.md": "Hello.\n",
  "AGENTS.md": "Use pnpm.\n",
  "api/CLAUDE.md": "Keep fields.\n",
  ".claude/settings.json": '{"permissions": {"deny": ["Bash(git push *)"]}}',
});
const where = { cwd: repo.root, managedDir: repo.managedDir };
vi.stubEnv("HOME", repo.home);
vi.stubEnv("CLAUDE_CONFIG_DIR", undefined);

test("check gives the findings of the command", () => {
  const { findings } = check(repo.root);
  expect(findings.map(({ code }) => code)).toContain("agents-md-ignored");
  expect(JSON.parse(repo.cerrojo(["check", "--json"]).stdout).findings).toMatchObject(findings);
});

test("context", () => {
  expect(context({ ...where, touch: ["api/a.ts"] })).toMatchObject({
    start: [{ path: repo.at("CLAUDE.md"), cut: false }],
    onDemand: [{ text: expect.stringContaining("Keep fields.") }],
  });
});

test("explain", () => {
  expect(explain("git push", where)).toMatchObject({ decision: "deny", certain: true });
  expect(explain({ tool: "Read", input: { file_path: repo.at("AGENTS.md") } }, where).decision).toBe("allow");
  expect(() => explain("ls", { ...where, agent: "clade" })).toThrow("Did you mean claude?");
});
