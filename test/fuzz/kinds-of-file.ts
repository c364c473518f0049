// One clean sample of each kind of file that we read.

const rule = (deny) => `version = 1\n\n[[rule]]\nid = "no"\nsay = "No, señor."\npeople = true\ndeny = [${deny}]\n`;
const PUSH = "git push --force origin año";
const NO_PUSH = rule('{ effect = "push", force = true }');
const NO_DROP = rule('{ effect = "operate", does = ["destroy"] }');
const NO_DELETE = rule('{ effect = "delete", paths = ["año/**"] }');
const NO_TEXT = rule('{ effect = "add", text = ["mañana("], comments = false }');
const NO_IMPORT = rule('{ effect = "import", paths = ["src/**"], modules = ["infra/**"] }');
const NO_PACKAGE = rule('{ effect = "dependency" }');
const SQL = "-- año\nSELECT 1;\nDROP TABLE a;\n";
const PATCH = "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,3 @@\n x = 1\n+mañana()\n y = 2\n";

/** The call runs the file. */
const run = (policy, file, text, command, files) => ({ policy, file, text, command, files });
/** The call copies the file over `path`. Copying `harmless`, saved in the same way, must pass. */
const put = (policy, path, before, text, files) => ({
  ...{ policy, file: `new/${path}`, text, command: `cp new/${path} ${path}`, harmless: before },
  files: { [path]: before, ...files },
});
const importing = (name) => `echo 'import "${name}"' >> src/a.ts`;

/** A file that the guard reads, with a call that must stop because of what the file says. */
export const KINDS = {
  policy: run(undefined, "cerrojo.toml", NO_PUSH, PUSH),
  "subfolder's policy": run("version = 1\n", "src/cerrojo.toml", NO_PUSH, `cd src; ${PUSH}`),
  "personal policy": run("version = 1\n", "~/.config/cerrojo/cerrojo.toml", NO_PUSH, PUSH),
  "organisation's policy": run("version = 1\n", "../managed/cerrojo.toml", NO_PUSH, PUSH),
  "shell script": run(NO_DELETE, "a.sh", "set -e\nif true; then\n  rm año/a\nfi\n", "bash a.sh"),
  "script by its first line": run(
    NO_DELETE,
    "tidy",
    "#!/usr/bin/env python3\nimport os\nos.remove('año/a')\n",
    "./tidy",
  ),
  "Node script": run(NO_DELETE, "a.js", "// x\nrequire('fs').rmSync('año/a')\n", "node a.js"),
  "PowerShell script": run(NO_DELETE, "a.ps1", "# x\nRemove-Item `\n  año/a\n", "pwsh -File a.ps1"),
  "batch file": run(NO_DELETE, "a.cmd", "@echo off\ngoto go\n:go\ndel año\\a\n", "cmd.exe /c a.cmd"),
  "SQL for psql": run(NO_DROP, "a.sql", SQL, "psql -f a.sql"),
  "SQL on standard input": run(NO_DROP, "a.sql", "DROP TABLE a;\n", "mysql shop < a.sql"),
  "SQL for sqlcmd": run(NO_DROP, "a.sql", "SELECT 1\nGO\nDROP TABLE a\nGO\n", "sqlcmd -S db -i a.sql"),
  "SQL after a dump's rows": run(NO_DROP, "a.sql", `COPY a FROM stdin;\nit's\n\\.\n${SQL}`, "cat a.sql | psql"),
  "list of files": run(NO_DELETE, "a.txt", "año/a\n", "pwsh -c 'Get-Content a.txt | Remove-Item'"),
  Makefile: run(NO_PUSH, "Makefile", "HOW = --force\nship:\n\tgit push \\\n\t  $(HOW)\n", "make ship"),
  justfile: run(NO_PUSH, "justfile", 'how := "--force"\nship:\n  git push {{how}}\n', "just ship"),
  Taskfile: run(NO_PUSH, "Taskfile.yml", `tasks:\n  ship:\n    cmds:\n      - ${PUSH}\n`, "task ship"),
  Rakefile: run(NO_PUSH, "Rakefile", `task :ship do\n  sh "${PUSH}"\nend\n`, "rake ship"),
  "package scripts": run(NO_PUSH, "package.json", `{\n  "scripts": { "ship": "${PUSH}" }\n}\n`, "npm run ship"),
  patch: run(NO_TEXT, "a.patch", PATCH, "git apply a.patch", { "a.py": "x = 1\ny = 2\n" }),
  "commit message": {
    ...run(rule(`{ effect = "commit", message-not = '^fix: \\S+$' }`), "a.txt", "año\n", "git commit -F a.txt"),
    harmless: "fix: año\n",
  },
  source: put(NO_TEXT, "a.py", "# mañana()\nx = 1\n", "# a\nx = 1\nmañana()\n"),
  imports: put(NO_IMPORT, "src/a.py", "import os\n", "import infra.db\nimport os\n", { "infra/db.py": "" }),
  "tsconfig.json": run(
    ...[NO_IMPORT, "tsconfig.json", '{\n  "compilerOptions": { "paths": { "@db": ["./infra/db.ts"] } }\n}\n'],
    ...[importing("@db"), { "infra/db.ts": "" }],
  ),
  "go.mod": run(
    ...[NO_IMPORT, "go.mod", "module a.invalid/shop\n\ngo 1.22\n"],
    ...[`echo 'import "a.invalid/shop/infra"' >> src/a.go`, { "infra/db.go": "" }],
  ),
  "requirements.txt": put(NO_PACKAGE, "requirements.txt", "flask==3\nrich\n", "left-pad==1\nflask==3\nrich\n"),
  "Requirements.txt": put(NO_PACKAGE, "Requirements.txt", "rich\n", "left-pad\n"),
  "package.json": put(NO_PACKAGE, "package.json", '{"dependencies": {"a": "1"}}\n', '{"dependencies": {"b": "1"}}\n'),
  "Cargo.toml": put(NO_PACKAGE, "Cargo.toml", '[dependencies]\na = "1"\n', '[dependencies]\na = "1"\nb = "1"\n'),
  csproj: put(NO_PACKAGE, "a.csproj", '<PackageReference Include="A" />\n', '<PackageReference Include="B" />\n'),
  tests: put(
    ...[rule('{ effect = "weaken-tests" }'), "test_a.py", "def test_año():\n    assert f()\n"],
    "@pytest.mark.skip\ndef test_año():\n    assert f()\n",
  ),
  suppressions: put(rule('{ effect = "silence-checker" }'), "a.py", "x = 1\n", "x = 1  # noqa\n"),
  "checker's settings": put(
    rule('{ effect = "silence-checker" }'),
    "mypy.ini",
    "[mypy]\nstrict = True\n",
    "[mypy]\nstrict = False\n",
  ),
};

const saying = (text) => ({ "CLAUDE.md": `${text}\n` });
const page = (header) => `---\n${header}\n---\n\n# Guía\n`;
const HOOK = { type: "command", command: 'bash "$CLAUDE_PROJECT_DIR"/a.sh' };
const HOOKED = {
  ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [HOOK] }] } }),
};
const [WIDE, MARK] = ["UTF-16", "byte order mark"];

/** A file that `check` reads, its one finding, the other files, and the forms that its client cannot read. */
export const CHECKED = [
  ["CLAUDE.md", "# Guía\n\nRun `make test` and `make tset`.\n", "missing-task", { Makefile: "test:\n\ta\n" }, [WIDE]],
  [".claude/rules/a.md", page('paths:\n  - "gone/**"'), "rule-paths-dead", {}, [WIDE]],
  [".cursor/rules/a.mdc", page("globs: gone/**"), "agent-rule-matches-nothing", {}, [WIDE]],
  [".gemini/agents/a.md", page("name: a"), "agent-file-ignored", {}, [WIDE, MARK]],
  [".github/agents/a.agent.md", page("name: a"), "agent-file-ignored", {}, [WIDE]],
  [".claude/settings.json", '{\n"permissions": {"allow": ["Write(a/**)"]}}\n', "write-rule-ignored", {}, [WIDE]],
  [".mcp.json", '{\n"mcpServers": {"a": {"command": "./gone.sh"}}}\n', "mcp-server-broken", saying("A."), [WIDE]],
  [".codex/rules/a.rules", 'prefix_rule(\npattern = "rm")\n', "agent-config-broken", {}, [WIDE, MARK]],
  ["a.sh", 'grep -q force && { echo "blocked" >&2; exit 1; }\n', "hook-exit-1", HOOKED, [WIDE]],
  ["Makefile", "test:\n\ta\n", "missing-task", saying("Run `make test` and `make tset`."), []],
  ["justfile", "test:\n  a\n", "missing-task", saying("Run `just test` and `just tset`."), []],
  [".nvmrc", "22\n", "stale-version", saying("Requires Node 18."), []],
  ["go.mod", "module a\n\ngo 1.24\n", "stale-version", saying("Requires Go 1.19."), []],
];
