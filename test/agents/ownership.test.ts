import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { objection } from "../../scripts/check-layers.mjs";
import { AGENT_NAMES } from "../../src/knowledge/policy/known-agents.ts";

const SOURCE = `${import.meta.dirname}/../../src`;
const names = AGENT_NAMES.join("|");
const inCapitals = names.toUpperCase();
/** An agent's id, its folder, a file that is named after it, or one of its variables. */
const OF_AN_AGENT = new RegExp(
  String.raw`"(?:${names})"|(?<![\w)\]])\.(?:${names})|\b(?:${inCapitals})(?:_[A-Z]|\\?\.(?:local\\?\.)?md|[|)])`,
);

const EXEMPT = [
  // These two read or write Claude Code's formats on purpose.
  "apps/run/",
  "apps/cli/commands/split.ts",
  // Sample repositories.
  "analysis/checks/examples.ts",
  "apps/lab/example.ts",
];

/** Without comments, and without help, errors, and a check's page and examples, which are written for people. */
const codeOf = (text) =>
  text
    .replace(/^\s*(?:\/\/|\/?\*).*/gm, "")
    .replace(/^ +(?:what|why|fix|example): .*|new UserError\(".*|^ {2}fires: [\s\S]*/gm, "")
    .replace(/^const \w+(?: = \(.*\))?: ExampleFiles\b[\s\S]*?;$/gm, "");

test("only an agent's own folder names its files, folders and variables", () => {
  const naming = readdirSync(SOURCE, { recursive: true })
    .filter((file) => /\.tsx?$/.test(file) && !new RegExp(`^knowledge/agents/(?:${names})/`).test(file))
    .map((file) => [file, readFileSync(`${SOURCE}/${file}`, "utf8")])
    .filter(([file, text]) => !text.startsWith("// Generated") && !EXEMPT.some((start) => file.startsWith(start)))
    .flatMap(([file, text]) =>
      codeOf(text)
        .split("\n")
        .filter((line) => OF_AN_AGENT.test(line))
        .map((line) => `${file}: ${line.trim()}`),
    );
  expect(naming).toEqual([]);
});

test.each([
  ["effects/a.ts", "knowledge/policy/b.ts", true],
  ["knowledge/policy/a.ts", "effects/b.ts", false],
  ["analysis/a.ts", "host/machine/fs.ts", true],
  ["knowledge/agents/gemini/a.ts", "knowledge/agents/codex/b.ts", true],
  ["knowledge/agents/gemini/a.ts", "knowledge/agents/shared/b.ts", false],
  ["knowledge/agents/gemini/a.ts", "knowledge/agents/gemini/checks/b.ts", true],
  ["knowledge/agents/gemini/checks/a.ts", "analysis/checks/check.ts", false],
  ["apps/run/a.ts", "knowledge/agents/claude/runtime.ts", false],
  ["apps/lab/a.ts", "knowledge/agents/claude/runtime.ts", true],
])("an import from %s of %s is refused: %s", (file, target, isRefused) => {
  expect(objection(file, target) !== undefined).toBe(isRefused);
});
