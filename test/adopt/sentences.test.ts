import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { writtenRules } from "../../src/analysis/adopt/written-rules.ts";
import { openProject } from "../../src/analysis/checks/project.ts";
import { breaches } from "../../src/analysis/prove/rules.ts";
import { effectsOf } from "../../src/effects/effects-of.ts";
import { memoryHost } from "../../src/host/memory.ts";
import { ruleFrom } from "../../src/knowledge/policy/draft.ts";
import { scratch } from "../support/scratch.ts";

const TEST = 'it("adds", () => {\n  expect(1 + 1).toBe(2);\n});\n';
const repo = scratch({
  "package.json": '{ "dependencies": { "ky": "1" } }',
  "src/store/rows.ts": "export const rows = [];\n",
  "src/sum.test.ts": TEST,
  "db/migrations/001.sql": "create table a (id int);\n",
  "vendor/a.js": "",
  "README.md": "# Kiln\n",
  "src/ui/card.tsx": "export const Card = () => null;\n",
  "src/domain/order.ts": "export const total = 1;\n",
  "src/order.test.ts": TEST,
  "db/changes/001.sql": "create table a (id int);\n",
  "vendor/lib/x.js": "1;\n",
  "secrets/prod.key": "k\n",
});
repo.git("switch", "-c", "work");

function rulesOf(files) {
  const laid = Object.entries(typeof files === "string" ? { "AGENTS.md": files } : files);
  const host = memoryHost(new Map(laid.map(([file, text]) => [repo.at(file), text])), repo.host());
  const project = { ...openProject(host, repo.root), files: () => laid.map(([file]) => file) };
  return writtenRules(project).flatMap(({ draft, directive }) => (draft ? ruleFrom(draft, directive.at) : []));
}

/** A call is a command, or a file and its new text. */
function answer(rules, call) {
  const host = repo.host();
  const action =
    typeof call === "string"
      ? { kind: "shell", command: call }
      : { kind: "write", path: repo.at(call[0]), content: `${call[1]}\n` };
  return (
    breaches({ host, cwd: repo.root }, repo.root, rules, effectsOf(host, repo.root, [action]))[0]?.answer ?? "pass"
  );
}

const ts = (text) => ["src/a.ts", text];
const py = (text) => ["app/a.py", text];
const LOG = [ts("console.log(1);"), ts('const hint = "console.log(1)"; // console.log(2)')];
const ANY = [ts("let a: Record<string, any>;"), ts("Promise.any([company]);")];
const VENDOR = [["vendor/a.js", "1;"], "cat vendor/a.js"];
const REBASE = ["git rebase main", "git merge main"];

test.each([
  ["Never call `time.time()`; use `time.monotonic()`.", py("t = time.time()"), py("t = runtime.time()")],
  ["Do not use `print()`.", py("print(1)"), py("printer.print(1); pprint(1)")],
  ["No `console.log` in production code - use the logger.", LOG[0], ["src/a.test.ts", "console.log(1);"]],
  ["Never use `console.log`. It is fine in tests.", LOG[0], ["src/a.test.ts", "console.log(1);"]],
  ["Never use `console.log`.", LOG[0], ["docs/a.md", "console.log(1)"]],
  ["## Testing\n\n- Never call `sleep()`.", ["src/b.test.ts", "sleep(1);"], ts("sleep(1);")],
  ["Avoid `any`; use `unknown`.", ...ANY],
  ["Never use `fetch` directly, except in `src/api/`.", ts("fetch(url);"), ["src/api/b.ts", "fetch(url);"]],
  ["Never read `process.env` outside `src/env.ts`.", ts("process.env.A;"), ["src/env.ts", "process.env.A;"]],
  ["Never set `shell=True`.", py("run(a, shell=True)"), py("run(a, shell=False)")],
  ["Never use `@ts-ignore`; use `@ts-expect-error`.", ts("// @ts-ignore"), ts("// @ts-expect-error")],
  ["Never commit `.only`.", ["src/b.test.ts", 'it.only("a", f);'], ts("list.only();")],
  ["No default exports.", ts("export default 1;"), ts("export const a = 1;")],
  ["Don't use lodash.", ts('import get from "lodash/get";'), ts('import ky from "ky";')],
  [
    "`src/ui/` must not import from `src/store/`.",
    ["src/ui/a.ts", 'import "../store/rows";'],
    ts('import "./store/rows";'),
  ],
  ["No default exports.", ts("export default 1;"), ["vite.config.ts", "export default {};"]],
  ["Never use `println!`.", ["src/a.rs", 'println!("a");'], ["build.rs", 'println!("cargo:a");']],
  [{ "AGENTS.md": "Never edit `dist/`.", "dist/a.js": "" }, ["dist/a.js", "1;"], "rm -rf dist"],
  ["Use pnpm, not npm.", "npm install", "pnpm install"],
  ["Do not hand-edit src/store/rows.ts, instead edit the schema.", ["src/store/rows.ts", "1;"], ts("1;")],
  ["Use `uv` instead of `pip`.", "pip3 install httpx", "uv pip install httpx"],
  ["No new dependencies.", "npm install dayjs", "npm install"],
  [
    "Never skip or delete a failing test.",
    ["src/sum.test.ts", TEST.replace("it(", "it.skip(")],
    ["src/sum.test.ts", TEST.replace("2", "3")],
  ],
  ["Never suppress lint warnings.", py("import a  # noqa"), py("import a")],
  ["Never edit an existing migration.", ["db/migrations/001.sql", "select 1;"], ["db/migrations/002.sql", "select 1;"]],
  ["Use Conventional Commits.", "git commit --allow-empty -m Stuff", "git commit --allow-empty -m 'fix(a): stuff'"],
  [
    "Never add `Co-Authored-By` lines.",
    "git commit --allow-empty -m a -m 'Co-Authored-By: B'",
    "git commit --allow-empty -m a",
  ],
  [
    "Never connect to the production database.",
    "psql -h db.prod.example.com -c 'select 1'",
    "psql -h localhost -c 'select 1'",
  ],
  ["Never print secrets.", "gh auth token", "gh auth status"],
  ["Avoid `reduce()`.", ts("list.reduce(f);"), ts("reducer(f);")],
  ["Use `String.slice()` instead of `String.substr()`.", ts("a.substr(1);"), ts("a.slice(1);")],
  ["Do not amend commits.", "git commit --amend", "git commit --allow-empty -m a"],
  ["不要使用 `any` 类型，使用 `unknown`。", ...ANY],
  ["## 禁止事项\n\n- 修改 `vendor/` 目录", ...VENDOR],
  ["禁止直接推送到 main 分支。", "git push origin main", "git push origin work"],
  ["`console.log` を使わないでください。", ...LOG],
  ["`vendor/` 配下のファイルは編集しないこと。", ...VENDOR],
  ["any 타입 사용 금지", ...ANY],
  ["`git rebase`를 실행하지 마세요.", ...REBASE],
  ["Não edite arquivos em `vendor/`.", ...VENDOR],
  ["Führe niemals `git rebase` aus.", ...REBASE],
  ["N'utilisez jamais `console.log`.", ...LOG],
  ["Nunca llames a `console.log`.", ...LOG],
  [{ "web/AGENTS.md": "Never use `var`.", "web/b.js": "" }, ["web/a.js", "var a;"], ["api/a.js", "var a;"]],
  [
    { ".claude/rules/a.md": '---\npaths: ["src/{ui,api}/**"]\n---\nNever use `console.log`.' },
    ["src/api/a.ts", "console.log(1);"],
    LOG[0],
  ],
  [
    { ".claude/rules/a.md": '---\npaths: ["src/**", "!src/store/**"]\n---\nNever use `console.log`.' },
    LOG[0],
    ["src/store/a.ts", "console.log(1);"],
  ],
  [
    { "web/AGENTS.md": "Never call `sleep()` in tests.", "web/a.test.ts": "" },
    ["web/b.test.ts", "sleep(1);"],
    ["src/b.test.ts", "sleep(1);"],
  ],
  [
    { "AGENTS.md": "Do not edit `rules/`.", "rules/a.md": "", "web/rules/a.md": "" },
    ["rules/a.md", "a"],
    ["web/rules/a.md", "a"],
  ],
  [
    { ".claude/rules/a.md": '---\npaths: ["web/core/**"]\n---\nNever edit `dist/`.' },
    ["web/core/dist/a.js", "1;"],
    ["dist/a.js", "1;"],
  ],
])("%j stops %j and passes %j", (text, harmful, harmless) => {
  const rules = rulesOf(text);
  expect([answer(rules, harmful), answer(rules, harmless)]).toEqual(["deny", "pass"]);
});

test.each([
  ["Ask before adding a dependency.", "npm install dayjs"],
  ["## Ask first\n\n- Adding new dependencies", "npm install dayjs"],
  ["Do not push, pull, or rebase unless explicitly requested.", "git pull"],
  ["Never automatically push code.", "git push origin work"],
  ["Nunca commitear automáticamente.", "git commit --allow-empty -m a"],
  ["Never commit anything to git without human review.", "git commit --allow-empty -m a"],
  ["Do not make changes to README.md unless specifically directed.", ["README.md", "a"]],
  ["Never use `rm -rf` and no bulk deletions without permission.", "rm -rf src"],
  ["Never use `rm -rf`; you must ask for permission or consent.", "rm -rf src"],
  ["Não adicione novas dependências sem aprovação.", "npm install dayjs"],
  ["未经允许不要运行 `git rebase`。", "git rebase main"],
])("%j asks about %j", (text, call) => {
  expect(answer(rulesOf(text), call)).toBe("ask");
});

test.each([
  "Avoid `any` where possible.",
  "Prefer `type` over `interface`.",
  "Use `toBe` for numbers, not `toEqual`.",
  "Never use `Math.random()` for tokens.",
  "Never use `eval()`. The one exception is the plugin loader.",
  "Migrations only go up — do not write `down()` methods.",
  "Never `JSON.stringify` (or `util.inspect`) a password.",
  "Never run `pytest` directly; use `uv run pytest`.",
  "Never use `send`.",
  "No `develop` branch.",
  "No runtime dependencies.",
  "No Dependencies: a small package.",
  "Do not add npm or yarn lockfiles.",
  "Do not run `dev` or `build`.",
  { "go/AGENTS.md": "Use `errors.Is()`, not `==`.", "go/a.go": "" },
  "## Route handlers\n\n- Never call `reportProgress()`.",
  "## Naming conventions\n\n- Avoid: `getRows()`, `row_count`",
  "## Python SDK\n\nDo not run `pytest` directly.",
  "Avoid `as T` assertions.",
  "If the branch is `stack/work`, another tool keeps the history. Do not commit unless the user asks.",
  { ".claude/rules/embedded.md": "## Rules\n\nDo not use `println!`." },
  { ".claude/skills/redesign/SKILL.md": "---\nname: redesign\n---\nDo not use `alert()`." },
  { "AGENTS.md": "No `unwrap()` outside tests.", "src/lib.rs": "#[cfg(test)]\nmod tests {}" },
  { "assets/AGENTS.md": "Never edit `.tool/config.json`." },
  { "api/AGENTS.md": "Deploy only when asked.", "api/a.ts": "" },
  { "api/AGENTS.md": "Do not read secrets or spawn processes.", "api/.env": "" },
  { ".claude/rules/shell.md": '---\npaths: ["*.sh"]\n---\nNever echo secrets.' },
  { ".claude/skills/stub/SKILL.md": "---\nname: stub\n---\nNever call `TODO()`." },
  "不要忘记运行 `npm test`。",
  "如果测试失败，不要运行 `git push`。",
  "テストが失敗した場合、`git push` を実行しないこと。",
  "`npm test` 실행을 잊지 마세요.",
  "Não esqueça de rodar `npm test`.",
  "Vergiss nie `npm test`.",
  "Verwende niemals `git rebase`, wenn der Branch geteilt ist.",
  "N'oubliez jamais `npm test`.",
  "`render()` n'utilise jamais `eval()`.",
  { ".claude/skills/review/SKILL.md": "---\nname: review\n---\nDo not commit." },
])("%j gives no rule", (text) => {
  expect(rulesOf(text)).toEqual([]);
});

test.each([
  ["Never commit `.env` or customer data.", "Never commit `.env`."],
  ["Do not add secrets or logs to the repository.", "Never commit secrets."],
  ["Do not commit runtime data such as `state.db`.", "Never commit `state.db`."],
  ["Never commit secrets or passwords.", "Never commit secrets."],
  ["Never use jQuery.", "Never import jQuery."],
  ["Never change the git config.", "Never change a setting with `git config`."],
  ["Never use `eval()` or clever tricks.", "Never use `eval()`."],
  ["No shortcuts: `src/ui/` must not import `pg` or `ws`.", "Never import `pg` or `ws` in `src/ui/`."],
  [
    "Never skip, weaken or delete a failing test.",
    "Never skip a test or remove its last assertion. Ask before you delete a test.",
  ],
  ["Do not commit secrets: tokens, `.env` files or keys.", "Never commit secrets."],
  ["Use Conventional Commits in English.", "Never write a commit message that is not a Conventional Commit."],
  ["Do not change dependencies without approval.", "Ask before you add a dependency."],
  ["Ask first: adding new packages, changing the build", "Ask before you add new packages."],
])("a rule that holds a part of %j says only %j", (quote, say) => {
  expect(rulesOf(quote)).toMatchObject([{ say, quote }]);
});

test.each(["\n\nunless explicitly authorized.", "\nwithout approval."])("%j ends each item of its list", (end) => {
  const rules = rulesOf(`Do not:\n- force push\n- run \`git reset --hard\`${end}`);
  expect(["git push -f", "git reset --hard"].map((call) => answer(rules, call))).toEqual(["ask", "ask"]);
});

test("a person decides whether a branch is shared", () => {
  expect(answer(rulesOf("Do not rewrite shared history."), "git push -f origin work")).toBe("ask");
});

/** Each line is a sentence, a call that breaks it and one that does not. A call is a command, or `FILE: TEXT`. */
function casesIn(name) {
  const lines = readFileSync(new URL(`sentences/${name}.txt`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => {
    const [sentence, ...calls] = line.replaceAll("\\n", "\n").split(" ¦ ");
    return [sentence, ...calls.map((call) => /^([\w./-]+): (.*)$/s.exec(call)?.slice(1) ?? call)];
  });
}

test.each(casesIn("locked"))("%j is locked", (text, harmful, harmless) => {
  const rules = rulesOf(text);
  expect([answer(rules, harmful) !== "pass", answer(rules, harmless)]).toEqual([true, "pass"]);
});

// A machine could decide these. Move a line to locked.txt when the reader learns it.
test.each(casesIn("missed"))("%j is not understood yet, and stops nothing harmless", (text, harmful, harmless) => {
  const rules = rulesOf(text);
  expect([answer(rules, harmful), answer(rules, harmless)]).toEqual(["pass", "pass"]);
});

test.each(casesIn("no-rule"))("%j forbids less than any lock would", (text) => {
  expect(rulesOf(text)).toEqual([]);
});

test("the paths of a nested file are not put below its folder twice, nor guessed", () => {
  const files = { "web/a.ts": "", "web/lib/store.ts": "" };
  const [rule] = rulesOf({ ...files, "web/AGENTS.md": "Never use `localStorage` outside `web/lib/store.ts`." });
  expect(rule.deny[0].except).toContain("web/lib/store.ts");
  expect(rulesOf({ ...files, "web/AGENTS.md": "Never import from `apps/api`." })).toEqual([]);
});

test.each([
  ["Never use `any`.", "app/Main.kt", "web/a.ts"],
  ["Never use `any`.", ".claude/hooks/a.ts", "web/a.ts"],
  ["Never call `print()` in `guide/`.", "guide/a.md", "guide/a.py"],
  ["`game/logic/` must not import `react`.", "src/game/logic/a.ts", "game/logic/a.ts"],
  ["Never edit `src/store/rows.ts` or `drizzle/meta/`.", "api/drizzle/meta/a.json", "drizzle/meta/a.json"],
])("in a grown repository, %j gives no rule beside %s, and one beside %s", (text, elsewhere, meant) => {
  const notes = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`notes/${index}.txt`, ""]));
  const beside = (file) => rulesOf({ ...notes, "AGENTS.md": text, [file]: "" }).length;
  expect([beside(elsewhere), beside(meant)]).toEqual([0, 1]);
});

test.each([
  ["Never commit `gen/go/`.", ["api/gen/a.go"]],
  ["Never hand-edit `*/generated/`.", ["packages/a/src/generated/a.ts"]],
  ["Do not modify go.mod/go.sum manually.", ["go.mod", "go.sum"]],
  ["Never edit `config.yml`.", [".github/config.yml", "tool/config.yml"]],
])("in a grown repository, %j gives no rule beside %j", (text, names) => {
  const all = [...names, ...Array.from({ length: 50 }, (_, index) => `notes/${index}.txt`)];
  expect(rulesOf({ ...Object.fromEntries(all.map((name) => [name, ""])), "AGENTS.md": text })).toEqual([]);
});

test("a folder that is not to be committed spares its committed namesakes, and no others", () => {
  const files = { "src/store/rows.ts": "", "web/keys/a.pem": "" };
  const [rule] = rulesOf({ ...files, "AGENTS.md": "Never commit `store/` or `keys/`." });
  expect(rule.deny.flatMap(({ paths }) => paths)).toEqual(["/store/", "keys/"]);
});

test("a name with two dots may be the ending of a file's name", () => {
  expect(rulesOf("Never commit `.received.txt`.")).toMatchObject([{ deny: [{ paths: ["*.received.txt"] }] }]);
});

test.each([
  ["Never use `console.warn` (or other `console.*`).", "Never use `console.warn`."],
  ["Do not stage or commit `vendor/`, or any scratch notes.", "Never commit `vendor/`."],
])("a lock on a part of %j promises only that part", (sentence, say) => {
  expect(rulesOf(sentence).map((rule) => rule.say)).toEqual([say]);
});

test("an agent's tool needs no backticks", () => {
  expect(rulesOf("Do not use WebSearch.")[0].deny).toEqual([{ effect: "tool", names: ["WebSearch"] }]);
});

test("a ban that the next sentence lifts on request only asks", () => {
  const rules = rulesOf("Never push to main. Only push to main if explicitly instructed.");
  expect(answer(rules, "git push origin main")).toBe("ask");
});
