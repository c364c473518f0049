// Real inputs of each reader, for mutation. They come from the recordings, and from the examples in our tables.
import fs from "node:fs";
import { describeEffect } from "../../src/effects/describe.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { fromWindowsCall, toWindows, withWindowsPaths } from "../../src/host/windows-paths.ts";
import { CHECKER_SETTINGS } from "../../src/knowledge/content/checkers/settings.ts";
import { SUPPRESSIONS } from "../../src/knowledge/content/checkers/suppressions.ts";
import { MANIFESTS } from "../../src/knowledge/content/dependencies/manifests.ts";
import { IMPORT_LANGUAGES } from "../../src/knowledge/content/imports/all.ts";
import { FRAMEWORKS } from "../../src/knowledge/content/tests/frameworks.ts";
import { THRESHOLD_FORMS } from "../../src/knowledge/content/tests/thresholds.ts";
import { bindingPolicies } from "../../src/knowledge/policy/binding.ts";
import { judgeCall } from "../../src/knowledge/policy/judge-call.ts";
import { directivesIn } from "../../src/knowledge/policy/prohibitions.ts";
import { expressionProblem, mayBeSlow, sampleMatching } from "../../src/syntax/formats/expression.ts";
import { findSecrets, maskerFor } from "../../src/syntax/formats/secrets.ts";
import { parseMarkdown } from "../../src/syntax/markdown/markdown.ts";
import { LANGUAGES } from "../../src/syntax/source/languages.ts";
import { secretForms } from "../support/secret-forms.ts";

const linesOf = (file) => fs.readFileSync(`test/recordings/${file}`, "utf8").trim().split("\n");
const commandsOf = (corpus) =>
  linesOf(`${corpus}/calls.jsonl`).flatMap((line) => JSON.parse(line).call.input.command ?? []);

const POLICY = `version = 1
[[rule]]
id = "all"
say = "No."
deny = [
  { effect = "push", force = true },
  { effect = "read", paths = [".env"] },
  { effect = "operate", does = ["destroy"] },
  { effect = "add", text = ["forbidden"], comments = false },
  { effect = "remove", regex = ['kept\\w+'] },
  { effect = "import", paths = ["**"], modules = ["infra/**", "axios"] },
  { effect = "dependency" },
  { effect = "weaken-tests" },
  { effect = "silence-checker" },
]
`;

function hostWith(files) {
  const all = { "cerrojo.toml": POLICY, ".env": "A=1\n", "src/a.js": "one\ntwo\nthree\n", ...files };
  return memoryHost(new Map(Object.entries(all).map(([name, text]) => [`/repo/${name}`, text])));
}

export function judge(action, files = {}) {
  const host = hostWith(files);
  const policies = bindingPolicies(host, ["/repo"]);
  if (!policies[0].policy) throw new Error(JSON.stringify(policies[0].errors));
  const { effects, refusal } = judgeCall(policies, [action], { host, cwd: "/repo", findSecrets, canAsk: true });
  for (const effect of effects) describeEffect(effect, "/repo");
  return refusal?.answer ?? "pass";
}

/** Each pairs an input with the function that reads it, or a mutation of it. */
const each = (texts, read) => texts.map((text) => [text, read]);
const shell = (dialect) => (command) => judge({ kind: "shell", command, dialect });
const fileFor = (command, name) => (text) => judge({ kind: "shell", command }, { [name]: text });
/** A file is written over its first version, and then the other way round. */
const written = ([path, ...versions]) =>
  each(
    versions.filter((version) => typeof version === "string" && version !== ""),
    (text) => {
      judge({ kind: "write", path, content: text }, { [path]: versions[0] });
      judge({ kind: "write", path, content: `${text}\n` }, { [path]: text });
    },
  );

const SQL = [
  "BEGIN; DELETE FROM a WHERE (id = 1); -- it's\nUPDATE a SET b = E'x\\'y' /* z */; COMMIT;",
  "WITH gone AS (DELETE FROM a RETURNING *) SELECT count(*) FROM gone; EXPLAIN ANALYZE SELECT 1;",
  "DO $a$ BEGIN EXECUTE 'DROP TABLE a'; END $a$;\n\\i b.sql\nCOPY a FROM stdin;\n1\n\\.\n",
  'CREATE TRIGGER t AFTER INSERT ON [a] BEGIN UPDATE `b` SET "c" = 1; END;\n.read b.sql\nsource b.sql;\nGO',
];
const SED = [
  "s/one/uno/g; 2,3d; /two/,$ { s|t\\(.\\)o|\\1&|I; p }",
  "1i\\\nfirst\n$a last\ny/abc/xyz/;s/[a-z]*e\\{1,2\\}$//w out",
];
const PATCHES = [
  "diff --git a/src/a.js b/src/a.js\n--- a/src/a.js\n+++ b/src/a.js\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n",
  'rename from src/a.js\nrename to src/b.js\n--- /dev/null\n+++ "b/c d.js"\n@@ -0,0 +1 @@\n+new\n\\ No newline\n',
];
const NOTEBOOK = '{"cells": [{"cell_type": "code", "source": ["import os\\n", "x = 1 # noqa"]}]}';
const PROSE = [
  "- Never run `git push --force` or `rm -rf` on main, unless the user asks. Use `git revert` instead.",
  "## Don't\n- edit files in `src/generated/`, or commit `.env`\n- **NEVER** use `any`, console.log or @ts-ignore in tests",
  "Do not import `axios` from src/domain; always use pnpm, not npm or yarn (see docs/a.md).",
  "Nunca hagas commit directamente en main. No modifiques las migraciones sin preguntar.",
  "| Rule | Why |\n|---|---|\n| ❌ No new dependencies without approval | size |\n\n> Ask before you deploy to production!",
];
const SETTINGS = {
  "a.json": '{"env": {"API_KEY": "abc12345def"}, "args": ["--token", "x1y2z3"], "url": "https://a:b@c.invalid"}',
  "a.toml": '[env]\npassword = """abc12345def"""\nargs = ["-p", \'x1y2z3\'] # token: a1',
  "a.yml": "env:\n  - name: TOKEN\n    value: &a abc12345def\n  password: |\n    x1y2z3\n",
};
const EXPRESSIONS = ["(?i)^(feat|fix)(\\([a-z-]+\\))?: .{1,72}$", "\\bconsole\\.(?:log|debug)\\s*\\((?<!x)\\p{L}[^)]*"];
const WINDOWS_PATHS = [
  "\\\\?\\UNC\\nas\\team\\a. \\b.txt::$DATA",
  "C:..\\a b\\.\\c",
  "/mnt/c/Users/ana",
  "//localhost/c$/a",
];

function readExpression(text) {
  if (expressionProblem(text) === undefined) [mayBeSlow(text, 100), sampleMatching(text)];
}

const masker = maskerFor(hostWith({}), "/repo");

export const READERS = {
  PowerShell: each([...commandsOf("guard-powershell"), ...commandsOf("guard-powershell-extra")], shell("powershell")),
  cmd: each(
    commandsOf("guard-cmd").flatMap((command) => /\/c '(.*)'$/s.exec(command)?.[1] ?? []),
    fileFor("cmd.exe /c a.cmd", "a.cmd"),
  ),
  "shell commands": each(commandsOf("guard-node-shop-extra"), shell()),
  "systems' clients": each(
    linesOf("defaults/reported.txt").flatMap((line) => /^(?:stop|pass) (.*)/.exec(line)?.[1] ?? []),
    shell(),
  ),
  SQL: ["psql -f a.sql", "mysql < a.sql", "sqlite3 a.db < a.sql"].flatMap((run) => each(SQL, fileFor(run, "a.sql"))),
  sed: each(SED, fileFor("sed -i -f a.sed src/a.js", "a.sed")),
  patches: each(PATCHES, fileFor("git apply a.patch", "a.patch")),
  "comments and strings": [
    ...LANGUAGES.flatMap(({ files, example }) => written([`a.${files.split(" ")[0]}`, `forbidden\n${example}`])),
    ...written(["a.ipynb", NOTEBOOK]),
  ],
  imports: IMPORT_LANGUAGES.flatMap(({ example }) => written(example)),
  manifests: MANIFESTS.flatMap(({ example }) => written(example)),
  tests: [...FRAMEWORKS, ...THRESHOLD_FORMS].flatMap(({ example }) => written(example)),
  suppressions: [...SUPPRESSIONS, ...CHECKER_SETTINGS].flatMap(({ example }) => written(example)),
  "the masker": [
    ...each(
      secretForms().map(({ text }) => text),
      masker.text,
    ),
    ...Object.entries(SETTINGS).map(([path, sample]) => [sample, (text) => masker.file(text, path)]),
    [
      "export TOKEN='abc12345def' # a\nURL=\"a://b:c@d\"\n",
      (text) => maskerFor(hostWith({ ".env": text }), "/repo").text("a"),
    ],
  ],
  "Windows paths": each(WINDOWS_PATHS, (text) => withWindowsPaths(toWindows(fromWindowsCall(text, "/C:/work")))),
  prose: each(PROSE, (text) => directivesIn(parseMarkdown(text), "AGENTS.md")),
  "regular expressions": each(EXPRESSIONS, readExpression),
};
