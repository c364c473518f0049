import { expect, test } from "vitest";
import { denying } from "../../src/analysis/checks/examples.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { runChecks } from "../../src/analysis/checks/run.ts";
import { permissionNeverMatches } from "../../src/knowledge/agents/claude/checks/settings/permission-never-matches.ts";
import { writeRuleIgnored } from "../../src/knowledge/agents/claude/checks/settings/write-rule-ignored.ts";
import { claude } from "../../src/knowledge/agents/claude/index.ts";
import { SETTINGS_FILE as SETTINGS } from "../../src/knowledge/agents/claude/templates.ts";
import { applyTextEdits } from "../../src/syntax/formats/text-edit.ts";
import { scratch } from "../support/scratch.ts";

function open(files) {
  const repo = scratch(files);
  return openProject(repo.host(), repo.root);
}
const findings = (...deny) => runChecks(open(denying(...deny)), [permissionNeverMatches, writeRuleIgnored]).findings;

test("the repair of a star before `:*` keeps the word boundary and the layout", () => {
  const rule = "Bash(npm * publish:*)";
  const text = applyTextEdits(denying(rule)[SETTINGS], findings(rule)[0].repairs[0].edits);
  expect(text).toBe(denying("Bash(npm * publish)", "Bash(npm * publish *)")[SETTINGS]);
  const { session } = open({ [SETTINGS]: text });
  const isDenied = (command) => claude.decide(session, { tool: "Bash", input: { command } }).decision === "deny";
  const commands = ["npm -w a publish", "npm -w a publish --tag b", "npm run publisher"];
  expect(commands.map(isDenied)).toEqual([true, true, false]);
});

test.each(["*|zsh:*", "* | zsh:*", "curl * && make:*", "*sh:*", "*:*", "dd * of=/dev/:*"])(
  "Bash(%s) is left for a person to mend",
  (pattern) => expect(findings(`Bash(${pattern})`).map(({ repairs }) => repairs)).toEqual([undefined]),
);

test.each([
  ["Read(./keys.txt)", "Write(./keys.txt)", "info"],
  ["Read(keys/**)", "Write(keys/*.pem)", "info"],
  ["Edit(keys/**)", "Write(keys/a.pem)", "info"],
  ["Read(keys/a.pem)", "Write(keys/**)", "error"],
  ["Read(keys/*.pem)", "Write(*.pem)", "error"],
  ["Edit(keys/**)", "Grep(keys/**)", "error"],
])("beside %s, %s is of severity %s", (other, rule, severity) => {
  expect(findings(other, rule).map((finding) => finding.severity)).toEqual([severity]);
});
