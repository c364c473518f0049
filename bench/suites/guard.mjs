import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { peer } from "../inputs.mjs";
import { manyRules } from "../many-rules.mjs";
import { CLI, ENV, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 31);
/** The `cli.cjs` of another build, such as the last release, to compare with. */
const BASE = process.env.BENCH_BASE;

/** A repository of `count` files, one of them changed, as `init` locks it. A `policy` replaces the default one. */
function project(count, { cli = CLI, policy, HOME = scratchFolder(), files = {} } = {}) {
  const [root, env] = [scratchFolder(), { ...ENV, HOME }];
  const settings = ["user.name=a", "user.email=a@a", "gc.auto=0"].flatMap((setting) => ["-c", setting]);
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: root, env });
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  };
  write("CLAUDE.md", "# Shop\n");
  write("package.json", '{ "scripts": { "build": "mkdir -p dist && cp package.json dist" } }');
  for (let file = 0; file < count; file++) write(`src/${file % 200}/${file}.js`, "export {};\n");
  if (policy) write("cerrojo.toml", policy);
  git("init", "-q", "-b", "main");
  execFileSync(process.execPath, [cli, ...(policy ? ["sync"] : ["init", "--yes"])], { cwd: root, env });
  git("add", "-A");
  git("commit", "-q", "--no-verify", "-m", "Start");
  git("switch", "-q", "-c", "work");
  write("src/0/0.js", "export const token = process.env.TOKEN;\n");
  for (const [file, text] of Object.entries(files)) write(file, text);
  const { hooks } = JSON.parse(fs.readFileSync(path.join(root, ".claude/settings.json"), "utf8"));
  return { root, env: { ...env, CLAUDE_PROJECT_DIR: root }, argv: ["sh", "-c", hooks.PreToolUse[0].hooks[0].command] };
}

/** 200 rules: a parent's, the project's own, a subfolder's and a person's. */
function layeredProject() {
  const HOME = scratchFolder();
  fs.mkdirSync(path.join(HOME, ".config/cerrojo"), { recursive: true });
  fs.writeFileSync(path.join(HOME, ".config/cerrojo/cerrojo.toml"), manyRules(50));
  fs.writeFileSync(path.join(HOME, "parent.toml"), manyRules(50, 50));
  const policy = manyRules(50, 100, 'agents = ["claude"]\nextends = ["~/parent.toml"]');
  return project(20, { HOME, policy, files: { "src/cerrojo.toml": manyRules(50, 150) } });
}

/** By default as Claude Code starts the guard: the registered command, through a shell. */
function call({ root, env, argv }, what, start = argv) {
  const [tool_name, tool_input] = typeof what === "string" ? ["Bash", { command: what }] : what;
  const payload = { session_id: "0", hook_event_name: "PreToolUse", permission_mode: "default", tool_name, tool_input };
  return { argv: start, cwd: root, env, input: JSON.stringify({ ...payload, cwd: root }) };
}

const PLAIN = "git status --short && grep -n export src/0/0.js | head -5";
const READ = ["Read", { file_path: "src/0/0.js" }];
const COMMIT = "git commit -am change";
/** Each with its limit, against an empty Node process. */
const CALLS = {
  "a shell command": [PLAIN, 1.4],
  "a file read": [READ, 1.4],
  "a file edit": [["Edit", { file_path: "src/0/0.js", old_string: "token", new_string: "key" }], 1.4],
  "a package script": ["npm run build", 1.4],
  "a refusal": ["cat .env"],
  "a push (asks git)": ["git push", 1.8],
  "a reset (asks git)": ["git reset --hard", 1.8],
  "a commit (asks git, scans for secrets)": [COMMIT, 1.8],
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
  const rules = CONTENT_RULES.map((rule, i) => `[[rule]]\nid = "r${i}"\nsay = "No."\ndeny = [{ ${rule} }]\n`);
  const body = numbered(40, (i) => `// Step ${i}.\nexport function step${i}(a) {\n  return join(a, "${i}");\n}\n\n`);
  return project(20, {
    policy: `version = 1\nagents = ["claude"]\n${rules.join("")}`,
    files: { "src/0/0.js": `import { join } from "node:path";\n${body}` },
  });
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
  const base = BASE && project(20, { cli: path.resolve(BASE) });
  const edit = ["Edit", { file_path: "src/0/0.js", old_string: '(a, "3"', new_string: '(a, a, "3"' }];
  const commands = {
    empty: { argv: [process.execPath, "-e", "0"] },
    peer: call(small, PLAIN, [...peer("cc-safety-net"), "hook", "--coding-cli"]),
    bare: call(small, PLAIN, [process.execPath, path.join(small.root, ".cerrojo/guard.cjs")]),
    cli: call(small, PLAIN, [process.execPath, CLI, "guard"]),
    uncached: call({ ...small, env: { ...small.env, HOME: "" } }, PLAIN),
    content: call(contentProject(), edit),
    large: call(large, PLAIN),
    layered: call(layeredProject(), PLAIN),
    largeCommit: call(large, COMMIT),
    ...(base && { basePlain: call(base, PLAIN), baseRead: call(base, READ) }),
    ...Object.fromEntries(Object.entries(CALLS).map(([name, [what]]) => [name, call(small, what)])),
  };
  const times = medianTimes(commands, ROUNDS);
  const runaways = Object.entries(RUNAWAYS).map(([name, command]) => [name, call(small, command)]);
  const runawayTimes = Object.entries(medianTimes(Object.fromEntries(runaways), 3));
  const ratio = (what, name, limit, base = "empty") => ({ what, value: times[name] / times[base], unit: "x", limit });
  return [
    { what: "an empty Node process, the unit of the ratios below", value: times.empty, unit: "ms" },
    ...Object.entries(CALLS).map(([name, [, limit]]) => ratio(name, name, limit)),
    ratio("a file edit under 20 rules on content", "content", 1.7),
    ratio("a shell command, without the launcher", "bare"),
    ratio("a shell command, through `cerrojo guard`", "cli"),
    ratio("a shell command, with no code cache", "uncached"),
    ratio("a shell command, by cc-safety-net", "peer"),
    ratio("a commit among 20,000 files", "largeCommit", 3),
    ratio("a shell command among 20,000 files, against the same among 20", "large", 1.1, "a shell command"),
    ratio("a shell command under 200 rules on four levels, against the default", "layered", 1.1, "a shell command"),
    ...(base
      ? [
          ratio("a shell command, against BENCH_BASE", "a shell command", 1, "basePlain"),
          ratio("a file read, against BENCH_BASE", "a file read", 1, "baseRead"),
        ]
      : []),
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
