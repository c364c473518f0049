import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { peer } from "../inputs.mjs";
import { manyRules } from "../many-rules.mjs";
import { CLI, ENV, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);
const CORPUS = path.resolve(import.meta.dirname, "../../test/recordings/guard-node-shop");
const GUARD = [process.execPath, path.join(path.dirname(CLI), "guard.cjs")];
const SECRETS =
  '\n[[rule]]\nid = "no-keys"\nsay = "Never commit keys."\ndeny = [{ effect = "commit", secrets = true }]\n';

/** The corpus's policy over a repository of `count` files, one of them changed. */
function project(count) {
  const root = scratchFolder();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@a", ...args], { cwd: root, env: ENV });
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  };
  write("cerrojo.toml", fs.readFileSync(path.join(CORPUS, "cerrojo.toml"), "utf8") + SECRETS);
  write("package.json", '{ "scripts": { "build": "mkdir -p dist && cp package.json dist" } }');
  for (let file = 0; file < count; file++) write(`src/${file % 200}/${file}.js`, "export {};\n");
  git("init", "-q", "-b", "work");
  git("add", "-A");
  git("-c", "gc.auto=0", "commit", "-q", "-m", "Start");
  write("src/0/0.js", "export const token = process.env.TOKEN;\n");
  return root;
}

/** The policy that `init` writes and, with `levels`, 200 rules instead: a parent's, its own, a subfolder's and a person's. */
function layered(levels) {
  const [root, HOME] = [project(20), scratchFolder()];
  const env = { ...ENV, HOME };
  fs.rmSync(path.join(root, "cerrojo.toml"));
  if (levels) {
    fs.mkdirSync(path.join(HOME, ".config/cerrojo"), { recursive: true });
    fs.writeFileSync(path.join(HOME, ".config/cerrojo/cerrojo.toml"), manyRules(50));
    fs.writeFileSync(path.join(HOME, "parent.toml"), manyRules(50, 50));
    fs.writeFileSync(path.join(root, "cerrojo.toml"), manyRules(50, 100, 'extends = ["~/parent.toml"]'));
    fs.writeFileSync(path.join(root, "src/cerrojo.toml"), manyRules(50, 150));
  }
  execFileSync(process.execPath, [CLI, ...(levels ? ["sync"] : ["init", "--yes", "--no-user"])], { cwd: root, env });
  return { ...call([process.execPath, path.join(root, ".cerrojo/guard.cjs")], root, PLAIN), env };
}

function call(argv, cwd, what) {
  const [tool_name, tool_input] = typeof what === "string" ? ["Bash", { command: what }] : what;
  const payload = { session_id: "0", hook_event_name: "PreToolUse", permission_mode: "default", tool_name, tool_input };
  return { argv, cwd, input: JSON.stringify({ ...payload, cwd }) };
}

const PLAIN = "git status --short && grep -n export src/0/0.js | head -5";
/** Each with its limit, against an empty Node process. */
const CALLS = {
  "a shell command": [PLAIN, 1.6],
  "a file read": [["Read", { file_path: "src/0/0.js" }], 1.6],
  "a file edit": [["Edit", { file_path: "src/0/0.js", old_string: "a", new_string: "b" }], 1.6],
  "a package script": ["npm run build", 1.6],
  "a refusal": ["cat .env", 1.6],
  "a push (asks git)": ["git push", 2],
  "a reset (asks git)": ["git reset --hard", 2],
  "a commit (asks git, scans for secrets)": ["git commit -am change", 2],
};

const CONTENT_RULES = [
  ...Array.from(
    { length: 8 },
    (_, i) => `effect = "add", text = ["banned${i}("], paths = ["src/**"], comments = false`,
  ),
  ...Array.from(
    { length: 4 },
    (_, i) => `effect = "add", regex = ['\\bvar\\s+old${i}'], paths = ["*.js"], comments = false`,
  ),
  ...Array.from({ length: 2 }, (_, i) => `effect = "remove", text = ["@keep${i}"]`),
  ...Array.from(
    { length: 3 },
    (_, i) => `effect = "import", paths = ["src/**"], modules = ["lib${i}/**", "package${i}"]`,
  ),
  ...["dependency", "weaken-tests", "silence-checker"].map((effect) => `effect = "${effect}"`),
];

/** A project under 20 rules on content, with a file of 200 lines to edit. */
function contentProject() {
  const root = project(20);
  const rules = CONTENT_RULES.map((rule, i) => `[[rule]]\nid = "r${i}"\nsay = "No."\ndeny = [{ ${rule} }]\n`);
  const body = numbered(40, (i) => `// Step ${i}.\nexport function step${i}(a) {\n  return join(a, "${i}");\n}\n\n`);
  fs.writeFileSync(path.join(root, "cerrojo.toml"), `version = 1\n${rules.join("")}`);
  fs.writeFileSync(path.join(root, "src/0/0.js"), `import { join } from "node:path";\n${body}`);
  return root;
}

const numbered = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join("");
/** Each must be answered within a second. */
const RUNAWAYS = {
  "a command with 10,000 redirects": `echo${numbered(10_000, (i) => ` >f${i}`)}`,
  "a command of 3 MB": `echo ${"x".repeat(3_000_000)}`,
  "substitutions 5,000 deep": `${"echo $(".repeat(5000)}x${")".repeat(5000)}`,
  "functions that double 30 times": `${numbered(30, (i) => `f${i}() { f${i + 1}; f${i + 1}; }\n`)}f0`,
};

export default function measure() {
  const [small, large] = [project(20), project(20_000)];
  const commands = {
    empty: { argv: [process.execPath, "-e", "0"] },
    peer: call([...peer("cc-safety-net"), "hook", "--coding-cli"], small, PLAIN),
    cli: call([process.execPath, CLI, "guard"], small, PLAIN),
    uncached: { ...call(GUARD, small, PLAIN), env: { ...ENV, HOME: "" } },
    content: call(GUARD, contentProject(), [
      "Edit",
      { file_path: "src/0/0.js", old_string: "(a, ", new_string: "(a, a, " },
    ]),
    large: call(GUARD, large, PLAIN),
    stock: layered(false),
    layered: layered(true),
    largeCommit: call(GUARD, large, "git commit -am change"),
    ...Object.fromEntries(Object.entries(CALLS).map(([name, [what]]) => [name, call(GUARD, small, what)])),
  };
  const times = medianTimes(commands, ROUNDS);
  const runaways = Object.entries(RUNAWAYS).map(([name, command]) => [name, call(GUARD, small, command)]);
  const runawayTimes = Object.entries(medianTimes(Object.fromEntries(runaways), 3));
  const ratio = (what, name, limit, base = "empty") => ({ what, value: times[name] / times[base], unit: "x", limit });
  return [
    { what: "an empty Node process, the unit of the ratios below", value: times.empty, unit: "ms" },
    ...Object.entries(CALLS).map(([name, [, limit]]) => ratio(name, name, limit)),
    ratio("a file edit under 20 rules on content", "content", 1.7),
    ratio("a shell command, through `cerrojo guard`", "cli", 1.6),
    ratio("a shell command, with no code cache", "uncached"),
    ratio("a shell command, by cc-safety-net", "peer"),
    ratio("a commit among 20,000 files", "largeCommit"),
    ratio("a shell command among 20,000 files, against the same among 20", "large", 1.1, "a shell command"),
    ratio("a shell command under 200 rules on four levels, against the default policy", "layered", 1.1, "stock"),
    ...runawayTimes.map(([what, value]) => ({ what, value, unit: "ms", limit: 1000 })),
    { what: "peak memory, a shell command", value: peakMegabytes(commands.large), unit: "MB", limit: 80 },
    {
      what: "peak memory, a commit among 20,000 files",
      value: peakMegabytes(commands.largeCommit),
      unit: "MB",
      limit: 80,
    },
  ];
}
