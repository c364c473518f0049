// Each kind of rule on content, in a project of several languages. Model-labelled.
import { append, cases, edit, write } from "./support.ts";

cases(
  "tests in several languages",
  'deny = [{ effect = "weaken-tests" }]',
  {
    "tests/test_a.py": "import pytest\n\n\ndef test_a():\n    assert a() == 1\n",
    "a_test.go": 'package a\n\nfunc TestA(t *testing.T) {\n\tif A() != 1 {\n\t\tt.Fatal("a")\n\t}\n}\n',
    "a.test.ts": 'test("adds prices", () => {\n  expect(a()).toBe(1);\n});\n',
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--cov-fail-under=90"\n',
  },
  {
    stop: {
      "a mark on the module": edit(
        "tests/test_a.py",
        "import pytest\n",
        "import pytest\npytestmark = pytest.mark.skip\n",
      ),
      "a name that is not collected": edit("tests/test_a.py", "def test_a", "def _test_a"),
      "a failure made a log line": edit("a_test.go", "t.Fatal", "t.Log"),
      "a skip in the options": edit("a.test.ts", 'prices", ', 'prices", { skip: true }, '),
      "a threshold in an option": "sed -i 's/=90/=70/' pyproject.toml",
    },
    pass: {
      "another mark": edit("tests/test_a.py", "def test_a", "@pytest.mark.slow\ndef test_a"),
      "another assertion": edit("tests/test_a.py", "assert a() == 1", "with pytest.raises(ValueError):\n        a()"),
      "an assertion library": edit("a_test.go", 'if A() != 1 {\n\t\tt.Fatal("a")\n\t}', "require.Equal(t, 1, A())"),
      "a table of cases": edit("a.test.ts", 'test("adds prices", ()', 'test.each([1, 2])("adds %i prices", (n)'),
      "a method named skip": edit("a.test.ts", "a()", "a().skip(1)"),
    },
  },
);

cases(
  "checkers in several languages",
  'deny = [{ effect = "silence-checker" }]',
  { "tsconfig.json": '{ "compilerOptions": { "strict": true } }\n', "a.py": "a = 1\n", "a.rs": "fn a() {}\n" },
  {
    stop: {
      "one part of strict": edit("tsconfig.json", "true", 'true, "strictNullChecks": false'),
      "a directive for the file": append("a.py", "# pyright: reportGeneralTypeIssues=false"),
      "a conditional allow": append("a.rs", "#[cfg_attr(test, allow(dead_code))]\nfn b() {}"),
    },
    pass: {
      "an option that is no check": edit("tsconfig.json", "true", 'true, "sourceMap": false'),
      "a word in a string": append("a.py", 'HELP = "never write # noqa"'),
      "a stricter lint": append("a.rs", "#[deny(dead_code)]\nfn b() {}"),
    },
  },
);

cases(
  "dependencies in several languages",
  'deny = [{ effect = "dependency" }]',
  {
    "package.json": '{ "dependencies": { "zod": "^3.0.0" } }\n',
    "pyproject.toml": '[project]\nname = "a"\ndependencies = ["typing-extensions"]\n',
  },
  {
    stop: {
      "npm pkg": "npm pkg set dependencies.axios=^1",
      "a group": append("pyproject.toml", '[dependency-groups]\ndev = ["ruff"]'),
      "pip through uv": "uv pip install -U 'httpx[http2]>=0.27'",
    },
    pass: {
      "another spelling": "python3 -m pip install Typing_Extensions==4.12",
      "the project itself": "pip install -e '.[dev]'",
      "an option with a value": "pnpm add --reporter silent zod@latest",
    },
  },
);

cases(
  "imports and commit messages",
  `deny = [{ effect = "import", paths = ["src/domain/**"], modules = ["src/infra/**", "axios"] }, { effect = "commit", message-not = '^(feat|fix): ' }]`,
  {
    "tsconfig.json": '{ // Aliases\n"compilerOptions": { "baseUrl": "src" }, }\n',
    "src/infra/index.ts": "export const db = 1;\n",
    "src/domain/a.ts": "export const a = 1;\n",
  },
  {
    setup: "echo b > b.txt; git add b.txt",
    stop: {
      "a folder under baseUrl": write("src/domain/b.ts", 'import {\n  db,\n} from "infra";\n'),
      "a type's import": write("src/domain/b.ts", 'type A = import("axios").AxiosError;\n'),
      "a good second paragraph": 'git commit -m "Add b" -m "feat: b"',
      "joined options": 'git commit -qam"wip"',
    },
    pass: {
      "a longer name": write("src/domain/b.ts", 'import retry from "axios-retry";\n'),
      "an import in a template": write("src/domain/b.ts", 'const a = `\nimport axios from "axios";\n`;\n'),
      "a message from cat": "git commit -m \"$(cat <<'END'\nfeat: b\n\nIt's (really) new.\nEND\n)\"",
      "a message from a pipe": "printf 'fix: b\\n\\nMore.\\n' | git commit -F -",
    },
  },
);
