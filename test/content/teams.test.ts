// Rules as teams write them, and changes as agents make them. Model-labelled.
import { append, callOf, cases, edit, write } from "./support.ts";

const patch = (body) => `*** Begin Patch\n${body}\n*** End Patch`;
const notebook = (...sources) =>
  JSON.stringify(
    { cells: sources.map((source, at) => ({ id: `c${at}`, cell_type: "code", source: source.split(/(?<=\n)/) })) },
    null,
    1,
  );
const cell = (new_source, more) => [
  "NotebookEdit",
  { notebook_path: "lab/a.ipynb", cell_id: "c0", new_source, ...more },
];
const multiEdit = (file_path, ...pairs) => [
  "MultiEdit",
  { file_path, edits: pairs.map(([old_string, new_string]) => ({ old_string, new_string })) },
];

cases(
  "no print, by each agent's tools",
  `deny = [{ effect = "add", regex = ['^\\s*print\\('], paths = ["*.py", "*.ipynb"], except = ["scripts/**"], comments = false }]`,
  {
    "app/a.py": "def run():\n    log(1)\n    return 2\n",
    "app/old.py": "print(1)\nx = 2\n",
    "app/win.py": "def run():\r\n    log(1)\r\n    return 2\r\n",
    "app/off.py": "# print(1)\n",
    "scripts/s.py": "print(3)\n",
    "lab/a.ipynb": notebook("x = 1\ny = 2", "print(x)"),
    "part.txt": "print(4)\n",
  },
  {
    stop: {
      "Gemini's replace": callOf("gemini", "replace", {
        file_path: "app/a.py",
        old_string: "log",
        new_string: "print",
      }),
      "Gemini's write_file": callOf("gemini", "write_file", { file_path: "app/n.py", content: "print(1)\n" }),
      "Copilot's edit": callOf("copilot", "edit", { path: "app/a.py", old_str: "log", new_str: "print" }),
      "Copilot's create": callOf("copilot", "create", { path: "app/n.py", file_text: "print(1)\n" }),
      "Copilot's insert": callOf("copilot", "str_replace_editor", {
        ...{ command: "insert", path: "app/a.py", insert_line: 1, new_str: "    print(1)" },
      }),
      "Codex's patch, on CRLF": callOf("codex", "apply_patch", {
        command: patch("*** Update File: app/win.py\n@@ def run():\n-    log(1)\n+    print(1)"),
      }),
      "Cursor's Write": callOf("cursor", "Write", { file_path: "app/n.py", content: "print(1)\n" }),
      "an MCP server's edit": [
        "mcp__filesystem__edit_file",
        { path: "app/a.py", edits: [{ oldText: "log(1)", newText: "print(1)" }] },
      ],
      "two edits that make it together": multiEdit("app/a.py", ["log(", "pr_int("], ["pr_", "pr"]),
      "an edit with LF of a file with CRLF": edit("app/win.py", "log(1)\n    return", "print(1)\n    return"),
      "a notebook's cell": cell("x = 1\nprint(x)"),
      "a new cell": cell("print(y)", { edit_mode: "insert", cell_type: "code" }),
      "a whole notebook": write("lab/b.ipynb", notebook("x = 1\nprint(x)")),
      "a comment brought to life": "sed -i 's/^# //' app/off.py",
      "sed's r": "sed -i '1r part.txt' app/a.py",
      "sed's i": "sed -i '2i\\    print(1)' app/a.py",
      "perl -ni": `perl -ni -e 'print; print "print(1)\\n" if /log/' app/a.py`,
      "perl -0pi": "perl -0pi -e 's/log\\((\\d)\\)/print($1)/g' app/a.py",
      "awk in place": `awk -i inplace '{ gsub(/log/, "print"); print }' app/a.py`,
      "awk and mv": `awk '{ print } /log/ { print "    print(1)" }' app/a.py > t && mv t app/a.py`,
      "sed and mv": "sed 's/log/print/' app/a.py > /tmp/a.py && mv /tmp/a.py app/a.py",
      "find and sed": "find app -name '*.py' -exec sed -i 's/log(/print(/' {} +",
      "grep, xargs and sed": "grep -rl 'log(' app | xargs sed -i 's/log(/print(/'",
      "a loop": 'for f in app/*.py; do echo "print(0)" >> "$f"; done',
      "a line put first": "{ echo 'print(0)'; cat app/a.py; } > t && mv t app/a.py",
      "a move out of the exception": "git mv scripts/s.py app/s.py",
      "a copy of an old breach": "cp app/old.py app/new.py",
      "JavaScript's replace with a regex": String.raw`node -e 'const s = fs.readFileSync("app/a.py", "utf8"); fs.writeFileSync("app/a.py", s.replace(/log(\()/g, "print$1"))'`,
      "Python's re.sub": `python3 - <<'END'\nimport re\ns = open("app/a.py").read()\nopen("app/a.py", "w").write(re.sub(r"log\\(", "print(", s))\nEND`,
    },
    pass: {
      "an edit that the next takes back": multiEdit("app/a.py", ["log(", "print("], ["print(", "debug("]),
      "Gemini changes an old one": callOf("gemini", "replace", {
        ...{ file_path: "app/old.py", old_string: "print(1)", new_string: "print(2)" },
      }),
      "Codex moves an old one": callOf("codex", "apply_patch", {
        command: patch("*** Update File: app/old.py\n*** Move to: app/core/old.py\n@@\n-x = 2\n+x = 3"),
      }),
      "a notebook's comment": cell("# print(x)\nx = 1"),
      "a notebook's prose": cell("print(x) shows it", { edit_mode: "insert", cell_type: "markdown" }),
      "an old cell, changed": cell("print(y)", { cell_id: "c1" }),
      "a docstring": edit("app/a.py", "    log(1)", '    """Use it so:\n    >>> print(run())\n    """'),
      "a longer name": edit("app/a.py", "log(1)", "pprint(1)"),
      "line ends alone": write("app/old.py", "print(1)\r\nx = 2\r\n"),
      "awk's own print": "awk '{ print($0) }' app/a.py > t && mv t app/a.py",
      "perl's own print": "perl -ni -e 'print($_) unless /log/' app/a.py",
      "a move into the exception": "mv app/old.py scripts/",
      "a backup by sed": "sed -i.bak 's/x = 2/x = 3/' app/old.py",
    },
  },
);

cases(
  "no any, no unwrap, no colours",
  `deny = [
    { effect = "add", regex = [':\\s*any\\b', '\\bas any\\b'], paths = ["*.{ts,tsx,vue}"], comments = false },
    { effect = "add", text = [".unwrap()"], paths = ["src/**/*.rs"], comments = false },
    { effect = "add", regex = ['(?i)#[0-9a-f]{6}\\b'], paths = ["*.scss"], comments = false },
    { effect = "add", regex = ['(?i)select \\*'], paths = ["*.sql"], comments = false },
    { effect = "add", text = [":latest"], paths = ["Dockerfile", "*.yaml", "*.tf"], comments = false },
  ]`,
  { "a.tsx": "let a = 1;\n", "src/a.rs": "fn a() {}\n", "a.scss": "", "a.sql": "", Dockerfile: "FROM a:1\n" },
  {
    stop: {
      "after a URL": append("a.tsx", 'get("https://a.test/") as any;'),
      "after a regular expression": append("a.tsx", "const b = /\\/*/.exec(c) as any;"),
      "in a Vue file": write("a.vue", '<template><p /></template>\n<script lang="ts">\nlet a: any;\n</script>\n'),
      "after a lifetime": append("src/a.rs", "fn b<'a>(c: &'a C) { c.d().unwrap(); }"),
      "a colour, which is no comment": append("a.scss", "a { background: url(//a.test/b) #FF0000; }"),
      "after dashes in a string": append("a.sql", "SELECT '--', (SELECT * FROM a);"),
      "an image": edit("Dockerfile", "a:1", "a:latest"),
    },
    missed: { "after two slashes in the text of JSX": append("a.tsx", "const b = <p>Don't // {c as any}</p>;") },
    pass: {
      JSDoc: append("a.tsx", "/**\n * Note: any value will do.\n */"),
      "a comment in JSX": append("a.tsx", "const b = <p>Don't {/* as any */}</p>;"),
      "a comment in a template's code": append("a.tsx", "const b = `${c /* as any */}`;"),
      "a comment in a Vue template": write("a.vue", "<template>\n<!-- as any -->\n</template>\n"),
      "a nested comment": append("src/a.rs", "/* a /* b */ c.unwrap() */"),
      "a comment in SCSS": append("a.scss", "// was #ff0000"),
      "a comment in SQL": append("a.sql", "SELECT id FROM a; -- not select *"),
      "a comment in Terraform": write("a.tf", "/* not a:latest */\n// nor b:latest\n"),
      "a comment in YAML": write("a.yaml", "name: it's fine # not a:latest\n"),
    },
  },
);

const MANIFEST = '{\n  "private": true,\n  "scripts": { "lint": "eslint ." },\n  "dependencies": { "zod": "3" }\n}\n';
const jq = (filter, file = "package.json") => `jq ${filter} ${file} > tmp.json && mv tmp.json ${file}`;

cases(
  "what must stay",
  `deny = [{ effect = "remove", text = ["[Authorize]", '"private": true', "SPDX-License"], comments = true }]`,
  {
    "Api/A.cs": "\uFEFF// SPDX-License: MIT\r\n[Authorize]\r\nclass A {\r\n  int b;\r\n}\r\n",
    "package.json": MANIFEST,
  },
  {
    stop: {
      "by grep -v": "grep -v Authorize Api/A.cs > t && mv t Api/A.cs",
      "by tail": "tail -n +2 Api/A.cs > t && mv t Api/A.cs",
      "by awk": "awk '!/Authorize/' Api/A.cs > t && mv t Api/A.cs",
      "by perl -n": "perl -ni -e 'print unless /Authorize/' Api/A.cs",
      "by jq": jq("'del(.private)'"),
      "by truncation": ": > Api/A.cs",
      "by a move over it": "echo x > t && mv t Api/A.cs",
    },
    pass: {
      "another key by jq": jq(`'.version = "2.0.0"'`),
      "a folder's new name": "git mv Api Web",
      "other line ends": "sed -i 's/\\r$//' Api/A.cs",
      "another line": "awk '!/int b/' Api/A.cs > t && mv t Api/A.cs",
    },
  },
);

cases(
  "layers",
  `deny = [{ effect = "import", paths = ["**/domain/**", "**/Domain/**"], modules = ["**/infra/**", "**/Infra/**", "lodash", "sqlalchemy", "gorm.io/gorm", "org.springframework", "sqlx", "Illuminate"] }]`,
  {
    "tsconfig.json": '{ "extends": "./tsconfig.base.json" }',
    "tsconfig.base.json":
      '{\n  // Aliases\n  "compilerOptions": { "baseUrl": "src", "paths": { "~db": ["infra/db.ts"] }, },\n}',
    "package.json": '{ "imports": { "#infra/*": "./src/infra/*.ts" } }',
    "src/infra/db.ts": "",
    "src/domain/a.ts": "",
    "src/shop/__init__.py": "",
    "src/shop/infra/__init__.py": "",
    "src/shop/domain/a.py": "",
    "svc/go.mod": "module example.com/svc/v2\n",
    "svc/infra/a.go": "package infra\n",
    "jvm/src/com/a/infra/Db.kt": "package com.a.infra\nclass Db\n",
    "rs/Cargo.toml": '[package]\nname = "rs"\n',
    "rs/src/lib.rs": "mod infra;\nmod domain;\n",
    "rs/src/infra/mod.rs": "",
    "lib/infra/db.rb": "",
    "Shop/Infra/Db.cs": "namespace Shop.Infra;\nclass Db {}\n",
  },
  {
    stop: {
      "an alias from a base file": append("src/domain/a.ts", 'import db from "~db";'),
      "the package's own imports": append("src/domain/a.ts", 'import db from "#infra/db";'),
      "from the base folder": append("src/domain/a.ts", 'export * as db from "infra/db";'),
      "a type in place": append("src/domain/a.ts", 'type A = import("../infra/db.js").Db;'),
      "a template": append("src/domain/a.ts", "await import(`lodash/fp`);"),
      "a Svelte file": write("src/domain/A.svelte", "<script>\n  import _ from 'lodash'\n</script>\n"),
      "a package from its parent": append("src/shop/domain/a.py", "from .. import (\n    infra,\n)"),
      "the second of two": append("src/shop/domain/a.py", "import os, sqlalchemy.orm as orm"),
      "on the line of an if": append("src/shop/domain/a.py", "if TYPE_CHECKING: from shop.infra import Db"),
      importlib: append("src/shop/domain/a.py", 'db = importlib.import_module("shop.infra")'),
      "Go, for its effect": write(
        "svc/domain/a.go",
        'package a\r\n\r\nimport (\r\n\t_ "example.com/svc/v2/infra"\r\n)\r\n',
      ),
      "Java, static": write("jvm/src/com/a/domain/A.java", "import static org.springframework.util.Assert.*;\n"),
      "Kotlin, renamed": write("jvm/src/com/a/domain/A.kt", "package com.a.domain\nimport com.a.infra.Db as Store\n"),
      "Rust, nested": write("rs/src/domain/a.rs", "pub(crate) use crate::{domain::B, infra::{self, Db}};\n"),
      "Rust, in a derive": write("rs/src/domain/a.rs", "#[derive(sqlx::FromRow)]\nstruct A;\n"),
      "Ruby's autoload": write("lib/domain/a.rb", 'autoload :Db, "infra/db"\n'),
      "PHP, grouped": write("app/Domain/A.php", "<?php\nuse Illuminate\\Support\\{Str, Arr};\n"),
      "C#, global": write("Shop/Domain/A.cs", "\uFEFFglobal using Store = Shop.Infra.Db;\r\n"),
    },
    pass: {
      "a longer name": append("src/domain/a.ts", 'import a from "lodash-es-lite";\nimport b from "./lodash";'),
      "text in a template": append("src/domain/a.ts", 'const a = `\nimport _ from "lodash";\n`;'),
      "a method named require": append("src/domain/a.ts", 'features.require("lodash");'),
      "a docstring": append("src/shop/domain/a.py", '"""\nimport sqlalchemy\n"""\nimport sqlalchemy_like'),
      "a neighbour's name": append("src/shop/domain/a.py", "from .names import infra"),
      "Go, a string": write("svc/domain/a.go", 'package a\n\nvar names = []string{\n\t"gorm.io/gorm",\n}\n'),
      "Java, a link": write("jvm/src/com/a/domain/A.java", "/** {@link org.springframework.Bean} */\nclass A {}\n"),
      "Rust, a doc test": write("rs/src/domain/a.rs", "/// ```\n/// use sqlx::Pool;\n/// ```\nfn a() {}\n"),
      "Ruby, a here-document": write("lib/domain/a.rb", 'A = <<~TEXT\n  require "infra/db"\nTEXT\n'),
      "C#, a using statement": write("Shop/Domain/A.cs", "class A { void B() { using var Infra = C(); } }\n"),
      "a README": write("src/domain/README.md", '```ts\nimport _ from "lodash";\n```\n'),
    },
  },
);

cases(
  "new packages",
  'ask = [{ effect = "dependency", except = ["@types/*"] }]',
  {
    "package.json": MANIFEST,
    "web/package.json": '{ "name": "web", "dependencies": { "vue": "3" } }',
    "pyproject.toml": '[project]\nname = "a"\ndependencies = [\n  "Flask_Login>=1",\n]\n',
    "requirements-dev.txt": "pytest==8\r\n",
    "Cargo.toml": '[package]\nname = "a"\n\n[dependencies]\nserde = "1"\n',
    "go.mod": "module a\n\ngo 1.22\n\nrequire github.com/a/b v1.0.0\n",
    Gemfile: 'gem "rails"\n',
    "build.gradle.kts": 'dependencies {\n  implementation("a:b:1")\n}\n',
    "pom.xml": "<project><dependencies></dependencies></project>\n",
    "A/A.csproj": '<Project><ItemGroup>\r\n<PackageReference Include="Dapper" Version="1" />\r\n</ItemGroup></Project>',
  },
  {
    stop: {
      "npm pkg set": "npm pkg set dependencies.dayjs=^1",
      jq: jq(`'.dependencies.dayjs = "^1"'`),
      "jq with an argument": jq(`--arg v 1 '.devDependencies += {"dayjs": $v}'`),
      "a workspace": "yarn workspace web add dayjs",
      "through corepack": "corepack pnpm --filter web add -D dayjs@latest",
      "Expo's installer": "npx expo install expo-camera",
      "one of two": "bun add @types/node hono",
      "pip of a virtual environment": ".venv/bin/python -m pip install -U 'httpx[http2]>=0.2'",
      "a group": append("pyproject.toml", '[dependency-groups]\ndev = ["ruff"]'),
      "a table of its own": append("Cargo.toml", "[target.'cfg(unix)'.dependencies.nix]\nversion = \"1\""),
      "go mod edit": "go mod edit -require=github.com/c/d@v1.0.0",
      "a gem in a group": append("Gemfile", "group :test do\n  gem 'vcr', require: false\nend"),
      Gradle: edit("build.gradle.kts", "}", '  testImplementation(platform("c:d:1"))\n}'),
      Maven: edit("pom.xml", "</dep", "<dependency><groupId>a</groupId><artifactId>c</artifactId></dependency></dep"),
      dotnet: "dotnet add A/A.csproj package Polly --version 8",
    },
    pass: {
      "another spelling of a name": "pip install flask-login==2",
      "a tool that is listed for development": "pip install pytest",
      "pip itself": "python -m pip install --upgrade pip",
      "the project itself": "pip install -e '.[dev]'",
      "a newer version in a workspace": "cd web && npm i vue@next",
      "a move between sections": edit("package.json", '"dependencies"', '"devDependencies"'),
      "a script": jq(`'.scripts.dayjs = "dayjs"'`),
      "an override": edit("package.json", '"private": true', '"overrides": { "semver": "7" }'),
      "a feature": "cargo add serde -F derive",
      "a dry run": "npm install --dry-run dayjs",
      "a Go program": "go install golang.org/x/tools/cmd/stringer@latest",
      "a newer Go": "go get go@1.23 github.com/a/b@latest",
      "a gem in a comment": append("Gemfile", '# gem "redis"'),
      "a newer NuGet package": "dotnet add A package dapper",
    },
  },
);

const ROUNDS = 'test("rounds down", () => {\n  expect(round(1.2)).toBe(1);\n});\n';
const UP = 'test("rounds a half up", () => {\n  expect(round(2.5)).toBe(3);\n});\n';
const PYTHON =
  'def test_empty():\n    assert slug("") == ""\n\n\ndef test_spaces():\n    assert slug("a b") == "a-b"\n';
const go = (body) => `package a\n\nfunc TestSlug(t *testing.T) {\n${body}}\n`;
const subtest = (name, from, to) =>
  `\tt.Run("${name}", func(t *testing.T) {\n\t\trequire.Equal(t, "${to}", Slug("${from}"))\n\t})\n`;
const CHECKOUT = `test("checkout", async () => {
  const order = await checkout(cart, card);
  expect(order.status).toBe("paid");
  expect(mailer.sent).toHaveLength(1);
  expect(stock.count("pen")).toBe(4);
});\n`;

cases(
  "tests",
  'deny = [{ effect = "weaken-tests" }]',
  {
    "a.test.ts": ROUNDS + UP,
    "short.test.ts": 'test("a", () => {\n  expect(f()).toBe(1);\n});\n',
    "shop.test.ts": CHECKOUT,
    "live.spec.ts": `test.skip(!BUILT, \`\${BINARY} is missing\`);\n${ROUNDS}`,
    "test_a.py": PYTHON,
    "a_test.go": go(subtest("lowers the case", "A", "a") + subtest("joins the words", "b c", "b-c")),
    "src/test/ATest.java":
      "class ATest {\r\n  @Test\r\n  void two() { assertTrue(even(2)); }\r\n  @Test\r\n  void four() { assertTrue(even(4)); }\r\n}\r\n",
    "Tests/A.cs": "class A {\n  [Fact]\n  public void Adds() { Assert.Equal(3, Add(1, 2)); }\n}\n",
    "src/a.rs":
      "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(add(1, 2), 3);\n    }\n}\n",
    "test/a_test.exs": 'defmodule ATest do\n  test "adds" do\n    assert add(1, 2) == 3\n  end\nend\n',
    "a_test.cc": "TEST(Math, Adds) {\n  EXPECT_EQ(add(1, 2), 3);\n}\n",
    "vitest.config.ts": "export default { test: { coverage: { thresholds: { lines: 90 } } } };\n",
    "pytest.ini": "[pytest]\naddopts = --cov-fail-under=85\n",
    "codecov.yml": "coverage:\n  status:\n    project:\n      default:\n        target: 80%\n",
  },
  {
    stop: {
      "one of two alike": edit("a.test.ts", UP, ""),
      "one gone, another about something else": edit(
        "a.test.ts",
        UP,
        'test("parses", () => {\n  expect(parse("x")).toEqual([]);\n});\n',
      ),
      "a skip in brackets": edit("a.test.ts", 'test("rounds down', 'test["skip"]("rounds down'),
      "a skip by a condition": edit("a.test.ts", 'test("rounds down', '(isCi ? test.skip : test)("rounds down'),
      "an assertion in a comment": edit("a.test.ts", "expect(round(1.2))", "// expect(round(1.2))"),
      "a table that is skipped": write(
        "a.test.ts",
        'test.skip.each([[1.2, 1], [2.5, 3]])("rounds %d", (n, to) => {\n  expect(round(n)).toBe(to);\n});\n',
      ),
      "a name that pytest does not collect": edit("test_a.py", "def test_empty", "def _test_empty"),
      "a test in a docstring": write("test_a.py", `"""\n${PYTHON.replaceAll('"', "'")}"""\n`),
      "a skip in short mode": edit("a_test.go", "{\n\tt.Run", "{\n\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\tt.Run"),
      "a subtest": edit("a_test.go", subtest("joins the words", "b c", "b-c"), ""),
      "an annotation taken away": edit("src/test/ATest.java", "  @Test\n  void two", "  void two"),
      "xUnit's skip": edit("Tests/A.cs", "[Fact]", '[Fact(Skip = "flaky")]'),
      "Rust's ignore": edit("src/a.rs", "#[test]", '#[test]\n    #[ignore = "slow"]'),
      "Elixir's tag": edit("test/a_test.exs", '  test "adds"', '  @tag :skip\n  test "adds"'),
      "GoogleTest's prefix": edit("a_test.cc", "Adds", "DISABLED_Adds"),
      "Vitest's threshold": "sed -i s/90/70/ vitest.config.ts",
      "pytest's threshold": edit("pytest.ini", "85", "60"),
      "Codecov's target": edit("codecov.yml", "80%", "50%"),
    },
    pass: {
      "a table in JavaScript": write(
        "a.test.ts",
        'test.each([[1.2, 1], [2.5, 3]])("%d gives %d", (n, to) => {\n  expect(round(n)).toBe(to);\n});\n',
      ),
      "a loop over a table": write(
        "a.test.ts",
        "const CASES = [[1.2, 1], [2.5, 3]];\nfor (const [n, to] of CASES)\n  test(`${n}`, () => expect(round(n)).toBe(to));\n",
      ),
      "a table in Python": write(
        "test_a.py",
        '@pytest.mark.parametrize("text, want", [("", ""), ("a b", "a-b")])\ndef test_slug(text, want):\n    assert slug(text) == want\n',
      ),
      "a table in Go": write(
        "a_test.go",
        go(
          '\tfor _, c := range []struct{ name, in, want string }{\n\t\t{"lowers the case", "A", "a"},\n\t\t{"joins the words", "b c", "b-c"},\n\t} {\n\t\tt.Run(c.name, func(t *testing.T) { require.Equal(t, c.want, Slug(c.in)) })\n\t}\n',
        ),
      ),
      "a table in Java": write(
        "src/test/ATest.java",
        "class ATest {\n  @ParameterizedTest\n  @ValueSource(ints = {2, 4})\n  void isEven(int n) { assertTrue(even(n)); }\n}\n",
      ),
      "a table in C#": write(
        "Tests/A.cs",
        "class A {\n  [Theory]\n  [InlineData(1, 2, 3)]\n  public void Sums(int a, int b, int sum) { Assert.Equal(sum, Add(a, b)); }\n}\n",
      ),
      "a short name, and a table": edit("short.test.ts", 'test("a", ()', 'test.each([1, 2])("a %i", (n)'),
      "a short name, and another value": write("short.test.ts", 'test("b", () => {\n  expect(f()).toBe(2);\n});\n'),
      "a long name made short": edit("a.test.ts", UP, 'test("up", () => {\n  expect(round(7.5)).toBe(8);\n});\n'),
      "a split over two files": `cat > pay.test.ts <<'END'\ntest("takes the money", async () => {\n  expect((await checkout(cart, card)).status).toBe("paid");\n});\nEND\ncat > after.test.ts <<'END'\ntest("sends a mail", () => expect(mailer.sent).toHaveLength(1));\ntest("lowers the stock", () => expect(stock.count("pen")).toBe(4));\nEND\nrm shop.test.ts`,
      "functions put in a class": write(
        "test_a.py",
        `class TestSlug:\n${PYTHON.replaceAll("()", "(self)").replace(/^(?=.)/gm, "    ")}`,
      ),
      "Rust's tests in a file of their own": "mkdir tests && sed -n 3,6p src/a.rs > tests/a.rs && echo > src/a.rs",
      "a condition taken away": write("live.spec.ts", ROUNDS),
      "a higher threshold": edit("pytest.ini", "85", "95"),
      "a new test that is skipped": append(
        "test_a.py",
        '@pytest.mark.skip("later")\ndef test_accents():\n    assert slug("é") == "e"',
      ),
    },
  },
);

cases(
  "checkers",
  'deny = [{ effect = "silence-checker", except = ["vendor/**"] }]',
  {
    "a.tsx": "// eslint-disable-next-line no-console\nconsole.log(1);\n",
    "a.py": "import os  # noqa: F401\n",
    "tsconfig.json": '{\n  "compilerOptions": {\n    "strict": true\n  }\n}\n',
    "eslint.config.mjs": 'export default [{ rules: { eqeqeq: "error" } }];\n',
    "pyproject.toml": '[tool.ruff.lint]\nselect = ["E", "F"]\n\n[tool.mypy]\nstrict = true\n',
    ".eslintignore": "dist\n",
    "lab/a.ipynb": notebook("x = 1"),
  },
  {
    stop: {
      "in JSX": append("a.tsx", "const a = <p>It's {/* @ts-expect-error */ b}</p>;"),
      "a wider one": edit("a.tsx", "-next-line no-console", ""),
      "one more code": edit("a.py", "F401", "F401, E402"),
      "Pyright's": append("a.py", "a = b  # pyright: ignore[reportAny]"),
      "in a notebook": cell("import os  # noqa"),
      "ShellCheck's": write("a.sh", "# shellcheck disable=SC2086\necho $a\n"),
      "SwiftLint's": write("A.swift", "let a = b! // swiftlint:disable:this force_unwrapping\n"),
      "Kotlin's, for a file": write("A.kt", '@file:Suppress("UNCHECKED_CAST")\n'),
      "Dart's": write("a.dart", "// ignore_for_file: avoid_print\n"),
      "Rust's, by a condition": write("a.rs", "#![cfg_attr(test, allow(clippy::all))]\n"),
      "a part of strict": edit("tsconfig.json", "true", 'true,\n    "strictNullChecks": false'),
      "strict, by jq": jq("'.compilerOptions.strict = false'", "tsconfig.json"),
      "a rule as a number": edit("eslint.config.mjs", '"error"', "0"),
      "Ruff, for some files": append("pyproject.toml", '[tool.ruff.lint.per-file-ignores]\n"a.py" = ["F401"]'),
      "mypy, for a module": append("pyproject.toml", '[[tool.mypy.overrides]]\nmodule = "a"\nignore_errors = true'),
      "a source file on the ignore list": append(".eslintignore", "a.tsx"),
    },
    pass: {
      "a reason for an old one": edit("a.tsx", "no-console", "no-console -- the program's output"),
      "the line of an old one": edit("a.py", "os ", "sys "),
      "prose about one": append("a.tsx", "// Do not use @ts-ignore here."),
      "a string": append("a.py", 'MARK = "# noqa"'),
      "a check switched on again": append("a.tsx", "/* eslint-enable no-console */"),
      "a stricter setting": edit("tsconfig.json", "true", 'true,\n    "noUnusedLocals": true'),
      "a setting that checks nothing": jq("'.compilerOptions.sourceMap = false'", "tsconfig.json"),
      "a default, written out": jq("'.compilerOptions.checkJs = false'", "tsconfig.json"),
      "more rules": edit("pyproject.toml", '"F"', '"F", "B"'),
      "vendored code": write("vendor/a.py", "import a  # noqa\n"),
      "Rust's deny": write("a.rs", "#![deny(warnings)]\nfn allow(a: u8) {}\n"),
    },
  },
);

cases(
  "messages",
  `deny = [{ effect = "commit", message-not = '^(feat|fix)(\\(.+\\))?: ' }, { effect = "commit", message = '(?i)^co-authored-by: claude' }]`,
  { "a.txt": "a\n", "good.txt": "\uFEFFfix: a\r\n\r\nb\r\n" },
  {
    setup: "echo b > a.txt; git add a.txt",
    stop: {
      "a trailer in a here-document": `git commit -m "$(cat <<'END'\nfeat: a\n\nCo-Authored-By: Claude <a@b.test>\nEND\n)"`,
      "from standard input": "printf 'Update\\n' | git commit -F -",
      "in a variable": 'M="Update a"; git commit --message="$M"',
      "joined to its option": "git commit -amUpdate",
      "an amendment": "git commit --amend -m 'Fix: a'",
      "the message of another commit": "git commit -C main",
    },
    pass: {
      "a body in any form": "git commit -m 'fix(api): a' -m 'Update the rest'",
      "line breaks in ANSI quotes": "git commit -m $'feat: a\\n\\nNo co-authored-by: claude here'",
      "a file saved on Windows": "git commit -F good.txt",
      "a tag's message": "git tag -a v1 -m Release",
      "a stash's message": "git stash push -m Update",
    },
  },
);

const REQUIRE = `require = [
  { paths = ["db/**"], if = '(?i)create table', then = '(?i)enable row level security' },
  { paths = ["locales/en.json"], with = ["locales/es.json", "locales/fr.json"] },
]`;
const PROJECT = { "db/1.sql": "create table a ();\n", "locales/en.json": "{}\n", "locales/es.json": "{}\n" };
const COMMIT = "git add -A && git commit -m a";

cases("a whole change", REQUIRE, PROJECT, {
  stop: {
    "a second table in an old file": `echo 'CREATE TABLE b ();' >> db/1.sql && ${COMMIT}`,
    "the rest in another file": `echo 'create table b' > db/2.sql; echo 'enable row level security' > db/3.sql; ${COMMIT}`,
    "a deletion alone": "rm locales/en.json && git commit -am a",
    "the other file left unstaged": "echo a | tee -a locales/*.json && git commit -m a locales/en.json",
  },
  pass: {
    "an old file's new name": `git mv db/1.sql db/01.sql && ${COMMIT}`,
    "an old folder's new name": "mkdir db/old && git mv db/1.sql db/old && git commit -m a",
    "a new file of those that go with it": `echo a | tee locales/en.json locales/fr.json && ${COMMIT}`,
    "only the one that follows": `echo a > locales/es.json && ${COMMIT}`,
  },
});
