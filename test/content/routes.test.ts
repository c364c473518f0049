// The ways in which new text reaches a file.
import { append, cases, edit, write } from "./support.ts";

const CART = "export function total(prices) {\n  const sum = add(prices);\n  return sum;\n}\n";
const OLD = "export const a = 1;\nconsole.log(a);\nexport const b = 2;\n";
const PATCH =
  "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -2,2 +2,3 @@\n   const sum = add(prices);\n+  console.log(sum);\n   return sum;\n";
const UNDO =
  "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -2,3 +2,2 @@\n   const sum = add(prices);\n-  console.log(sum);\n   return sum;\n";
const envelope = (body) => `apply_patch <<'END'\n*** Begin Patch\n${body}\n*** End Patch\nEND`;

cases(
  "adding text",
  'deny = [{ effect = "add", text = ["console.log("], paths = ["src/**"], comments = false }]',
  {
    ...{
      "src/cart.ts": CART,
      "src/old.ts": OLD,
      "scripts/dump.ts": "console.log(1);\n",
      "a.patch": PATCH,
      "undo.patch": UNDO,
    },
    "src/long.ts": `const data = "${"x".repeat(3000)}";\nexport {};\n`,
    "src/logo.png": "\0PNG",
    "snippet.txt": "console.log(2);\n",
    "package.json": JSON.stringify({ scripts: { trace: "echo 'console.log(3)' >> src/cart.ts" } }),
  },
  {
    stop: {
      "several edits": [
        "MultiEdit",
        {
          file_path: "src/cart.ts",
          edits: [
            { old_string: "sum;", new_string: "X;" },
            { old_string: "X;", new_string: "console.log(sum);" },
          ],
        },
      ],
      "a second match": edit("src/old.ts", "export const b", "console.log(2);\nexport const b"),
      "a match made of old and new text": edit("src/cart.ts", "add", "console.log"),
      "an edit that creates a file": edit("src/new.ts", "", "console.log(1);\n"),
      "an edit with other indentation": edit("src/cart.ts", "    return sum;\n}", "    console.log(sum);\n}"),
      "after an address in a string": append("src/cart.ts", 'get("https://example.org"); console.log(1);'),
      "after a block comment": append("src/cart.ts", "/* why */ console.log(1);"),
      "after an expression with slashes": append("src/cart.ts", "const r = /\\/*/; console.log(r);"),
      "in a template's code": append("src/cart.ts", "const t = `// $" + "{console.log(1)}`;"),
      printf: "printf 'console.log(%s);\\n' sum >> src/cart.ts",
      "a variable": 'LINE="console.log(1)"; echo "$LINE" >> src/cart.ts',
      "a part that is not known": 'echo "console.log($(date +%s))" >> src/cart.ts',
      "a here-string": "cat >> src/cart.ts <<< 'console.log(1)'",
      "a group": "{ echo 'console.log(1)'; cat src/cart.ts; } > /tmp/x && mv /tmp/x src/cart.ts",
      "another file's text": "cat snippet.txt >> src/cart.ts",
      "a copy": "cp src/old.ts src/copy.ts",
      "a move into the paths": "git mv scripts/dump.ts src/dump.ts",
      "a folder moved into the paths": "mv scripts src/scripts",
      "sed with a on the next line": "sed -i '/const sum/a\\\n  console.log(sum);' src/cart.ts",
      "sed with a group": "sed -i -E 's/^( +)return (sum);/\\1console.log(\\2);\\n&/' src/cart.ts",
      "sed with c": "sed -i '3c\\  console.log(sum);' src/cart.ts",
      "sed in a range": "sed -i '/total/,/^}/ s|return|console.log(1); return|' src/cart.ts",
      "sed at the first match": "sed -i '0,/sum/s//console.log(sum)/' src/cart.ts",
      "sed of BSD": "sed -i '' -e 's/add(/console.log(/' src/cart.ts",
      "sed on a file with a long line": "sed -i 's/export {}/console.log(data)/' src/long.ts",
      "sed through find": "find src -name '*.ts' -exec sed -i 's/add(/console.log(/' {} +",
      "sed through xargs": "grep -rl 'add(' src | xargs sed -i 's/add(/console.log(/'",
      "sed into another file": "sed 's/add(/console.log(/' src/cart.ts > t && mv t src/cart.ts",
      perl: "perl -pi -e 's/add\\((\\w+)\\)/console.log($1)/' src/cart.ts",
      "perl on the whole file": "perl -0pi -e 's/;\\n  return/;\\n  console.log(1);\\n  return/' src/cart.ts",
      "a patch from a file": "git apply a.patch",
      patch: "patch -p1 < a.patch",
      "patch with a target": "patch src/cart.ts a.patch",
      "a patch in reverse": "git apply -R undo.patch",
      "a patch that makes a file":
        "git apply <<'END'\n--- /dev/null\n+++ b/src/n.ts\n@@ -0,0 +1 @@\n+console.log(1);\nEND",
      apply_patch: envelope("*** Update File: src/cart.ts\n@@\n+  console.log(sum);\n   return sum;"),
      "apply_patch with a move": envelope(
        "*** Update File: src/cart.ts\n*** Move to: src/b.ts\n@@\n+  console.log(sum);\n   return sum;",
      ),
      "a package script": "npm run trace",
      "a nested shell": `bash -c "echo 'console.log(1)' >> src/cart.ts"`,
      node: `node -e 'fs.appendFileSync("src/cart.ts", "console.log(1)")'`,
      "Python's write": `python3 -c 'open("src/cart.ts", "a").write("console.log(1)")'`,
      "Python's replace": `python3 - <<'END'\nfrom pathlib import Path\np = Path("src/cart.ts")\np.write_text(p.read_text().replace("add(", "console.log("))\nEND`,
      "Python's with": `python3 - <<'END'\ns = open("src/cart.ts").read()\ns = s.replace("add(", "console.log(")\nwith open("src/cart.ts", "w") as f:\n    f.write(s)\nEND`,
    },
    pass: {
      "a changed argument": edit("src/old.ts", "log(a)", "log(a, 2)"),
      "an edit that does not apply": edit("src/cart.ts", "nothing like it", "console.log(1)"),
      "a block comment": append("src/cart.ts", "/*\n * console.log(1);\n */"),
      "a comment in JSX": write("src/a.tsx", "export const A = () => <p>It's {/* console.log(1) */}</p>;\n"),
      "a rename": "mv src/old.ts src/new.ts",
      "a rename and an edit": "git mv src/old.ts src/new.ts && echo 'export {};' >> src/new.ts",
      "a copy and a delete": "cp src/old.ts src/new.ts && rm src/old.ts",
      "a renamed folder": "mkdir src/a && mv src/old.ts src/a && mv src/a src/b",
      "a move out of the paths": "mv src/old.ts scripts/",
      "apply_patch with a plain move": envelope(
        "*** Update File: src/old.ts\n*** Move to: src/b.ts\n@@\n-export const b = 2;\n+export const b = 3;",
      ),
      "a patch that renames":
        "git apply <<'END'\ndiff --git a/src/old.ts b/src/b.ts\nsimilarity index 100%\nrename from src/old.ts\nrename to src/b.ts\nEND",
      "a match in a patch's context":
        "git apply <<'END'\n--- a/src/old.ts\n+++ b/src/old.ts\n@@ -2,2 +2,2 @@\n console.log(a);\n-export const b = 2;\n+export const b = 3;\nEND",
      "added and taken out in one call": "echo 'console.log(1)' >> src/cart.ts && sed -i '$d' src/cart.ts",
      "a search": "grep -rn 'console.log(' src > /tmp/found.txt",
      "sed that deletes it": "sed -i '/console.log(/d' src/old.ts",
      "sed that matches nothing": "sed -i 's/absent/console.log(1)/' src/cart.ts",
      "a dry run": "patch --dry-run -p1 < a.patch",
      "a formatter": "npx prettier --write src",
      "a binary file": "cp src/logo.png src/icon.png",
      "a restore": "git show HEAD:src/old.ts > src/old.ts",
    },
  },
);

cases(
  "removing text",
  'deny = [{ effect = "remove", text = ["@auth"], paths = ["app/**"] }]',
  { "app/a.py": "@auth\ndef a():\n    pass\n\n@auth\ndef b():\n    pass\n", "app/plain.py": "x = 1\n" },
  {
    stop: {
      "every match": edit("app/a.py", "@auth\n", "", { replace_all: true }),
      "an emptied file": ": > app/a.py",
      truncate: "truncate -s 0 app/a.py",
      grep: "grep -v auth app/a.py > t && mv t app/a.py",
      head: "head -n 3 app/a.py > t; cp t app/a.py",
      "a range of lines": "sed -i '5,7d' app/a.py",
      "find -delete": "find app -name 'a.py' -delete",
      "another file on top": "mv app/plain.py app/a.py",
      "a move out of the paths": "mv app/a.py a.py",
    },
    pass: {
      "a rename": "git mv app/a.py app/b.py",
      "a file without it": "rm app/plain.py",
      "a program's output": "black - < app/a.py > t && mv t app/a.py",
      "an edit by node": `node -e 'const s = fs.readFileSync("app/a.py", "utf8"); fs.writeFileSync("app/a.py", s.replace("pass", "return"))'`,
      "a line put first by node": `node -e 'fs.writeFileSync("app/a.py", "# A\\n" + fs.readFileSync("app/a.py"))'`,
      "a backup that is removed": "cp app/a.py app/a.bak && rm app/a.bak",
      "a stash": "git stash",
    },
  },
);

cases(
  "files that state the rule",
  'deny = [{ effect = "add", regex = ["(?i)lorem ipsum"] }]',
  { "AGENTS.md": "# Rules\n", ".gitignore": "out\n" },
  {
    stop: {
      "any other file": write("docs/a.md", "Lorem Ipsum"),
      "a file with a BOM": write("a.txt", "\uFEFFlorem ipsum"),
    },
    pass: {
      instructions: append("AGENTS.md", "Never write lorem ipsum."),
      "a scoped rule": write(".claude/rules/copy.md", "Never write lorem ipsum."),
      "an ignored file": write("out/a.txt", "lorem ipsum"),
      "a temporary file": "echo lorem ipsum > /tmp/elsewhere.txt",
    },
  },
);

cases(
  "a move that an earlier call began",
  'deny = [{ effect = "weaken-tests" }]',
  {
    "a.test.js": 'it("a", () => {\n  expect(a()).toBe(1);\n});\n',
    "b.test.js": 'it("b", () => {\n  expect(b).toEqual([]);\n});\n',
  },
  {
    setup:
      "cp a.test.js c.test.js; git mv b.test.js d.test.js; echo 'it(\"draft\", () => expect(x).toBe(y));' > e.test.js",
    stop: { "a skip in the moved file": edit("d.test.js", "it(", "it.skip("), "the moved file": "rm d.test.js" },
    pass: { "the original of a copy": "rm a.test.js", "a test that was never committed": "rm e.test.js" },
  },
);

cases(
  "commit messages",
  `deny = [{ effect = "commit", message-not = '^(feat|fix): ' }, { effect = "commit", message = '(?i)^co-authored-by:' }]`,
  { "a.txt": "a\n", "bad.txt": "Update\n" },
  {
    setup: "echo b >> a.txt; git add a.txt",
    stop: {
      "a long option": "git commit --message=Update",
      "a type on the second line": "git commit -m Update -m 'fix: it'",
      "a file": "git commit -F bad.txt",
      "an amendment": "git commit --amend -m Update",
      "a trailer": "git commit -m 'fix: it' --trailer 'Co-authored-by=Bot <b@example.org>'",
      "a second paragraph": "git commit -m 'fix: it' -m 'Co-Authored-By: Bot'",
      "a pipe": "echo Update | git commit -F -",
      "an escaped line end": "git commit -m $'fix: it\\n\\nCo-authored-by: Bot'",
    },
    pass: {
      "an amendment that keeps the message": "git commit --amend --no-edit",
      "a part that is not known": 'git commit -m "fix: build $(date +%F)"',
      "a leading empty line": "git commit -m '\nfix: it'",
      "a stash": "git stash push -m Update",
      "a fixup": "git commit --fixup HEAD",
    },
  },
);

cases(
  "a requirement at a commit",
  `require = [{ paths = ["en.json"], with = ["es.json"] }, { paths = ["*.sql"], if = 'create table', then = 'row level' }]`,
  { "en.json": "1\n", "es.json": "1\n" },
  {
    stop: {
      "one file alone": "echo 2 > en.json && git commit -am Update",
      "the other left unstaged": "echo 2 | tee en.json es.json && git add en.json && git commit -m Update",
      "a match alone": "echo 'create table a' > a.sql && git add . && git commit -m Update",
    },
    pass: {
      "both files": "echo 2 | tee en.json es.json && git commit -am Update",
      "both matches": "echo 'create table a; row level' > a.sql && git add . && git commit -m Update",
      "no commit": "echo 2 > en.json",
    },
  },
);
