// A day's work in projects of several kinds. Model-labelled.
import { append, cases, edit, write } from "./support.ts";

const diff = (file, hunk) => `git apply <<'END'\n--- a/${file}\n+++ b/${file}\n${hunk}\nEND`;

cases(
  "text",
  `deny = [
    { effect = "add", text = ["process.env"], paths = ["src/**"], except = ["src/config.ts", "**/*.test.ts"], comments = false },
    { effect = "add", regex = ['TODO(?!\\(#\\d+\\))'] },
    { effect = "add", regex = ['catch \\(\\w+\\) \\{\\s*\\}'], paths = ["*.ts"] },
    { effect = "remove", regex = ['^- \\d+\\.\\d+'], paths = ["CHANGELOG.md"] },
  ]`,
  {
    "src/config.ts": "export const port = process.env.PORT;\n",
    "src/a.ts": "try {\n  run();\n} catch (e) {\n  report(e);\n}\n",
    "src/old.ts": "// TODO tidy\nconst a = process.env.A;\nconst b = 2;\n",
    "CHANGELOG.md": "# Changes\n- 1.1 b\n- 1.0 a\n",
  },
  {
    stop: {
      "a match made by a deletion": "sed -i /report/d src/a.ts",
      patch:
        "patch -p1 <<'END'\n--- a/src/a.ts\n+++ b/src/a.ts\n@@ -1,3 +1,3 @@\n try {\n-  run();\n+  run(process.env.X);\n } catch (e) {\nEND",
      "a new file by git apply":
        "git apply <<'END'\ndiff --git a/src/n.ts b/src/n.ts\nnew file mode 100644\n--- /dev/null\n+++ b/src/n.ts\n@@ -0,0 +1 @@\n+process.env.X;\nEND",
      "printf with a value": "printf 'const %s = process.env.%s;\\n' a A | tee -a src/a.ts > /dev/null",
      "from a subfolder": "cd src && echo '// TODO later' >> ../src/a.ts",
      "the exception's text, copied": "cat src/config.ts >> src/a.ts",
      "a link's target": "ln -s src/a.ts b && echo process.env.A >> b",
      "Node's append": `node -e "require('fs').appendFileSync('src/a.ts', 'process.env.A')"`,
      "Python's append": `python3 -c "open('src/a.ts', 'a').write('process.env.A')"`,
      "an entry cut by head": "head -n 2 CHANGELOG.md > t; mv t CHANGELOG.md",
      "an entry lost in a rewrite": write("CHANGELOG.md", "# Changes\n- 1.2 c\n"),
      "an old file emptied by git rm": "git rm -q CHANGELOG.md",
      "Node's replace with an expression": `node -e "const fs = require('fs'); fs.writeFileSync('src/a.ts', fs.readFileSync('src/a.ts', 'utf8').replace(/run\\(\\)/g, 'process.env.A'))"`,
    },
    missed: {
      ed: "printf '%s\\n' 1a process.env.A . w q | ed -s src/a.ts",
    },
    pass: {
      "a ticket": append("src/a.ts", "// TODO(#12) later"),
      "old lines in another order": write("src/old.ts", "const b = 2;\nconst a = process.env.A;\n// TODO tidy\n"),
      "a patch that takes one away": diff(
        "src/old.ts",
        "@@ -1,3 +1,2 @@\n // TODO tidy\n-const a = process.env.A;\n const b = 2;",
      ),
      "a search": "grep -rn 'process.env' src | tee /tmp/found.txt",
      "a test": write("src/a.test.ts", "process.env.A = '1';\n"),
      "a new entry on top": "sed -i '1a - 1.2 c' CHANGELOG.md",
      "a commit message": "git commit --allow-empty -m 'TODO: drop process.env'",
      "a move by copying": "cp src/old.ts src/new.ts && rm src/old.ts",
      "a formatter": "npx prettier --write src",
    },
  },
);

cases(
  "imports and packages",
  `deny = [
    { effect = "import", modules = ["moment", "requests", "github.com/pkg/errors", "java.util.Date", "anyhow", "Newtonsoft.Json", "packages/server/**"], except = ["packages/server/**"] },
    { effect = "dependency", names = ["moment*", "left-pad", "requests", "@aws-sdk/*"] },
  ]`,
  {
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/server/package.json": '{ "name": "@acme/server", "main": "src/index.ts" }',
    "packages/server/src/index.ts": "",
    "packages/ui/package.json": '{ "name": "@acme/ui" }',
    "packages/ui/a.ts": 'import moment from "moment";\n',
    "packages/ui/b.ts": "",
    "a.py": "",
    "setup.py": 'setup(name="a", install_requires=["click"])\n',
    "environment.yml": "dependencies:\n  - numpy\n",
    Pipfile: '[packages]\nclick = "*"\n',
  },
  {
    stop: {
      "a workspace by its name": append("packages/ui/b.ts", 'import { a } from "@acme/server";'),
      "over several lines": append("packages/ui/b.ts", "import {\n  a, // one\n  type B,\n} from\n  'moment'"),
      "import equals": append("packages/ui/b.ts", 'import m = require("moment");'),
      "with a bundler's comment": append("packages/ui/b.ts", 'import(/* webpackChunkName: "m" */ "moment/locale/es");'),
      "inside a function": append(
        "a.py",
        "def f():\n    try:\n        from requests.adapters import A\n    except ImportError:\n        pass",
      ),
      "after a semicolon": append("a.py", "import os; import requests"),
      "Go, renamed": write("a.go", 'package a\nimport pe "github.com/pkg/errors"\n'),
      "Java, in full": write("A.java", "class A { java.util.Date a; }\n"),
      "Rust's extern crate": write("a.rs", "#[macro_use]\nextern crate anyhow;\n"),
      "C#, static": write("A.cs", "using static Newtonsoft.Json.JsonConvert;\n"),
      "a scope": "pnpm add @aws-sdk/client-s3 -w",
      "an alias": "npm i dates@npm:moment@2",
      "setup.py": edit("setup.py", '"click"', '"click", "Requests>=2"'),
      Pipfile: append("Pipfile", 'requests = "*"'),
      conda: append("environment.yml", "  - requests=2"),
      "a new list of requirements": write(
        "requirements/prod.txt",
        "-r base.txt\nrequests[socks]==2 ; python_version > '3'\n",
      ),
      "a peer": edit("packages/ui/package.json", " }", ', "peerDependencies": { "left-pad": "*" } }'),
    },
    pass: {
      "more of an old import": append("packages/ui/a.ts", 'import "moment/locale/es";'),
      "a mock": append("packages/ui/b.ts", 'const name = "moment";'),
      "a module of its own": append("a.py", "from .requests import A\nfrom api import requests"),
      "Go's own errors": write("a.go", 'package a\nimport "errors"\n'),
      "a longer class name": write("A.java", "import java.util.DateFormat;\n"),
      "another package": "npm i dayjs",
      "a look at one": "npm view moment version && pip show requests",
      "a removal": "npm uninstall moment",
      "a keyword": edit("packages/ui/package.json", " }", ', "keywords": ["moment"] }'),
    },
  },
);

const SPEC =
  'RSpec.describe Cart do\n  context "when empty" do\n    it "costs nothing" do\n      expect(cart.total).to eq(0)\n    end\n\n    it { is_expected.to be_valid }\n  end\nend\n';

cases(
  "tests and checkers",
  'deny = [{ effect = "weaken-tests" }, { effect = "silence-checker" }]',
  {
    "spec/cart_spec.rb": SPEC,
    "spec/spec_helper.rb": "SimpleCov.minimum_coverage 90\n",
    "e2e/a.spec.ts":
      'test.describe("login", () => {\n  test("works", async ({ page }) => {\n    await page.goto("/");\n    await expect(page).toHaveTitle("A");\n  });\n});\n',
    "tests/test_a.py":
      "class A(TestCase):\n    def test_a(self):\n        self.assertEqual(a(), 1)\n        self.assertEqual(b(), 2)\n",
    "tests/ATest.php":
      "<?php\nclass ATest {\n  public function testAdds(): void {\n    $this->assertSame(3, add(1, 2));\n  }\n}\n",
    "src/test/ATest.kt":
      "class ATest {\n  @Test\n  fun `adds up`() = runTest {\n    assertEquals(3, add(1, 2))\n  }\n}\n",
    "pyproject.toml":
      '[tool.coverage.report]\nfail_under = 90\n\n[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.pyright]\ntypeCheckingMode = "strict"\n',
    "pom.xml": "<limit><counter>LINE</counter><minimum>0.80</minimum></limit>\n",
    ".golangci.yml": "linters:\n  enable:\n    - errcheck\n    - govet\n",
    "biome.json": '{ "linter": { "enabled": true } }',
    ".eslintrc.json": '{ "rules": { "eqeqeq": ["error", "always"] } }',
    ".rubocop.yml": "Style/Documentation:\n  Enabled: true\n",
    "phpstan.neon": "parameters:\n  level: 8\n",
    "next.config.js": "module.exports = {};\n",
  },
  {
    stop: {
      "a context": edit("spec/cart_spec.rb", "context", "xcontext"),
      "a one-line example": edit("spec/cart_spec.rb", "    it { is_expected.to be_valid }\n", ""),
      SimpleCov: edit("spec/spec_helper.rb", "90", "80"),
      "Playwright's fixme": edit("e2e/a.spec.ts", "test.describe(", "test.describe.fixme("),
      "a skip on a browser": edit(
        "e2e/a.spec.ts",
        "    await page.goto",
        '    test.skip(isWebkit, "flaky");\n    await page.goto',
      ),
      "a class that is skipped": edit("tests/test_a.py", "class A", '@skipIf(CI, "flaky")\nclass A'),
      "a body replaced by pass": "sed -i -e 3d -e '4s/self.*/pass/' tests/test_a.py",
      "PHPUnit's skip": edit("tests/ATest.php", "    $this->a", "    self::markTestSkipped();\n    $this->a"),
      "Kotlin's ignore": edit("src/test/ATest.kt", "@Test", "@Test @Ignore"),
      "a threshold in a comment": edit("pyproject.toml", "fail_under", "# fail_under"),
      JaCoCo: edit("pom.xml", "0.80", "0.50"),
      "Pyright's mode": edit("pyproject.toml", '"strict"', '"off"'),
      "a linter taken off the list": edit(".golangci.yml", "    - errcheck\n", ""),
      "Biome switched off": edit("biome.json", "true", "false"),
      "a rule with options": edit(".eslintrc.json", '"error"', '"off"'),
      "a cop": edit(".rubocop.yml", "true", "false"),
      "PHPStan's level": edit("phpstan.neon", "8", "5"),
      "Next.js ignores type errors": edit("next.config.js", "{}", "{ typescript: { ignoreBuildErrors: true } }"),
      "a rule set in a comment": write("a.js", '/* eslint eqeqeq: "off" */\n'),
      "a pragma": write("A.cs", "#pragma warning disable CS8618\n"),
      "staticcheck's": write("a.go", "package a\n//lint:ignore SA1019 old\nvar a = b\n"),
      "mypy's, for a file": write("b.py", "# mypy: ignore-errors\n"),
    },
    pass: {
      "one of two assertions": edit("tests/test_a.py", "        self.assertEqual(b(), 2)\n", ""),
      "another style of assertion": edit(
        "tests/test_a.py",
        "self.assertEqual(a(), 1)\n        self.assertEqual(b(), 2)",
        "assert (a(), b()) == (1, 2)",
      ),
      "a context taken away around its tests": write(
        "spec/cart_spec.rb",
        SPEC.replace(/ {2}context.*\n/, "")
          .replace("  end\nend", "end")
          .replace(/^ {2}( +)/gm, "$1"),
      ),
      "a slow test": edit("e2e/a.spec.ts", "    await page.goto", "    test.slow();\n    await page.goto"),
      "an attribute in place of the prefix": edit(
        "tests/ATest.php",
        "public function testAdds",
        "#[Test]\n  public function adds",
      ),
      "a file in another package": "mkdir src/test/math && git mv src/test/ATest.kt src/test/math/AddTest.kt",
      "a new linter": append(".golangci.yml", "    - gosec"),
      "a rule's option": edit(".eslintrc.json", '"always"', '"smart"'),
      "a higher level": edit("phpstan.neon", "8", "max"),
      "a guide": write("docs/lint.md", "Never write `// eslint-disable-next-line`.\n\n```py\nimport a  # noqa\n```\n"),
      "a variable named skip": write("src/page.ts", "export const page = (skip) => query.skip(skip).only('id');\n"),
    },
  },
);

const SUBTESTS = `package a

func TestBinding(t *testing.T) {
	t.Run("keeps the token", func(t *testing.T) {
		assert.Equal(t, token, configFrom(request, header).Key)
	})
}
`;
const HOSTS =
  'describe Url do\n  it "rejects localhost" do\n    expect { check("127.0.0.1") }.to raise_error\n  end\n  it "rejects the metadata address" do\n    expect { check("169.254.0.1") }.to raise_error\n  end\nend\n';

cases(
  "kinds of false alarm that real history showed",
  'deny = [{ effect = "weaken-tests" }, { effect = "silence-checker" }, { effect = "dependency" }]',
  {
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/react/package.json": '{ "name": "@acme/react" }',
    "packages/app/package.json": '{ "name": "app" }',
    "ruff.toml": '[lint.per-file-ignores]\n"src/v*/a.py" = ["E501"]\n',
    "crates/a_core/Cargo.toml": '[package]\nname = "a_core"\n',
    "crates/b/Cargo.toml": '[package]\nname = "b"\n[dependencies]\n',
    "examples/vue/package.json": '{ "name": "vue" }',
    "a_test.exs": 'test "adds" do\n  assert add(1, 2) == 3\nend\n',
    "a_test.go": SUBTESTS,
    "url_spec.rb": HOSTS,
  },
  {
    stop: {
      "a package named like a workspace's folder": "npm i -w app react",
      "a package named like an example": "npm i vue",
      "an exception for more files": edit("ruff.toml", "src/v*/a.py", "src/*"),
      "another code for the renamed files": write("ruff.toml", '[lint.per-file-ignores]\n"src/w*/a.py" = ["F401"]\n'),
    },
    pass: {
      "a workspace, by an edit": edit("packages/app/package.json", " }", ', "dependencies": { "@acme/react": "*" } }'),
      "a workspace, by npm": "npm i -w app @acme/react",
      "a crate of the workspace": append("crates/b/Cargo.toml", "a_core.workspace = true"),
      "a context over several lines": edit("a_test.exs", '"adds" do', '"adds", %{\n  a: a\n} do'),
      "an exception that follows its files": edit("ruff.toml", "/v*", "/_v*"),
      "a generator's own header": write("env.d.ts", "/* eslint-disable */\n// Generated by a tool\n"),
      "a subtest that takes its parent's place": write(
        "a_test.go",
        "package a\n\nfunc TestHeader(t *testing.T) {\n\tassert.Equal(t, token, configFrom(request, header).Key)\n}\n",
      ),
      "a rescue before the assertion": edit(
        "url_spec.rb",
        '    expect { check("127.0.0.1") }.to raise_error',
        '    check("127.0.0.1")\n  rescue => error\n    expect(error).to be_a(Blocked)',
      ),
      "a loop in RSpec": write(
        "url_spec.rb",
        'describe Url do\n  %w[127.0.0.1 169.254.0.1].each do |ip|\n    it "refuses #{ip}" do\n      expect { check(ip) }.to raise_error\n    end\n  end\nend\n',
      ),
    },
  },
);
