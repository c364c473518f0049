import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, ENV, scratchFolder } from "../measure.mjs";

const SOURCE = path.resolve(import.meta.dirname, "../../src");
const CALLS_IN_A_CONVERSATION = 100;

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const pick = (items) => items[Math.floor(random() * items.length)];
const hex = (length) => Array.from({ length }, () => Math.floor(random() * 16).toString(16)).join("");

const FILES = fs
  .readdirSync(SOURCE, { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => ({ name: `src/${name}`, text: fs.readFileSync(path.join(SOURCE, name), "utf8") }));

/** The mix of tools in public transcripts. Half of the commands are new, and one call in five hundred breaks a rule. */
function someCall(root) {
  const [{ name, text }, share] = [pick(FILES), random()];
  const [file_path, folder, line] = [path.join(root, name), path.dirname(name), pick(text.split("\n"))];
  const output = text.slice(0, 1500);
  const bash = (command) => ["Bash", { command, description: `Step ${hex(4)}` }, output, { stdout: output }];
  if (share < 0.002) return bash(`git push -f origin topic-${hex(4)}`);
  if (share < 0.025) return bash(`git add ${name} && git commit -m "$(cat <<'EOF'\nChange ${hex(6)}\n\nWhy.\nEOF\n)"`);
  if (share < 0.03) return bash(`for file in ${folder}/*.ts; do echo "$file: $(grep -c ${hex(4)} "$file")"; done`);
  if (share < 0.035) return bash(`python3 -c "\ntext = open('${name}').read()\nprint(text.count('${hex(4)}'))\n"`);
  if (share < 0.17) return bash(pick(["git status", "git diff", "npm test 2>&1 | tail -20", "git log --oneline -5"]));
  if (share < 0.25) return bash(`cd ${root} && npm test -- -t ${hex(6)} 2>&1 | grep -E "FAIL|ok" | tail -30`);
  if (share < 0.31) return bash(pick([`git diff HEAD~1 -- ${name} | head -80`, `grep -rn ${hex(6)} ${folder} | head`]));
  if (share < 0.55) return ["Read", { file_path, offset: pick([1, 50, 99]) }, text, { file: { content: text } }];
  if (share < 0.77)
    return ["Edit", { file_path, old_string: line, new_string: `${line} ` }, output, { originalFile: text.repeat(3) }];
  if (share < 0.87) {
    const where = pick([root, path.join(root, folder), file_path]);
    return ["Grep", { pattern: hex(6), path: where, output_mode: "content" }, output, { content: output }];
  }
  return ["TaskUpdate", { taskId: hex(2), status: "completed" }, "Updated.", {}];
}

/** As in public transcripts, a call takes five records, with reports of progress. It has 13 kB here and 19 kB there. */
function conversation(root) {
  const common = { isSidechain: false, userType: "external", cwd: root, sessionId: hex(32), gitBranch: "topic" };
  const line = (fields) =>
    JSON.stringify({ parentUuid: hex(32), ...common, ...fields, uuid: hex(32), timestamp: new Date() });
  const usage = { input_tokens: 1, cache_read_input_tokens: 90_000, output_tokens: 200, service_tier: "standard" };
  const answer = (block) => line({ type: "assistant", message: { id: hex(24), content: [block], usage } });
  const lines = [line({ type: "user", message: { content: "Go on." } })];
  for (let count = 0; count < CALLS_IN_A_CONVERSATION; count++) {
    const [[name, input, content, toolUseResult], id] = [someCall(root), `toolu_${hex(24)}`];
    lines.push(
      answer({ type: "thinking", thinking: pick(FILES).text.slice(0, 1500) }),
      answer({ type: "tool_use", id, name, input }),
      ...[200, 4000].map((size) => line({ type: "progress", data: { output: pick(FILES).text.slice(0, size) } })),
      line({ type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content }] }, toolUseResult }),
    );
  }
  return `${lines.join("\n")}\n`;
}

function homeWith(root, bytes) {
  const HOME = scratchFolder();
  const folder = path.join(HOME, ".claude/projects", root.replace(/[^A-Za-z0-9]/g, "-"));
  fs.mkdirSync(folder, { recursive: true });
  for (let written = 0; written < bytes; ) {
    const text = Buffer.from(conversation(root));
    fs.writeFileSync(path.join(folder, `${written}.jsonl`), text);
    written += text.length;
  }
  return { HOME, folder };
}

/** One run takes long enough to time. CPU time, since the disk's cache would decide the rest. */
function timed(args, cwd, HOME) {
  const file = path.join(scratchFolder(), "time");
  const options = { cwd, env: { ...ENV, HOME }, encoding: "utf8", stdio: "pipe" };
  const stdout = execFileSync("/usr/bin/time", ["-f", "%U %S %M", "-o", file, process.execPath, ...args], options);
  const [user, system, kilobytes] = fs.readFileSync(file, "utf8").split(" ").map(Number);
  return { stdout, seconds: user + system, megabytes: kilobytes / 1024 };
}

const ONLY_PARSE = `(async () => {
  const fs = require("node:fs");
  for (const name of fs.readdirSync("."))
    for await (const line of require("node:readline").createInterface({ input: fs.createReadStream(name) })) JSON.parse(line);
})()`;

export default function measure() {
  const root = scratchFolder();
  fs.cpSync(SOURCE, path.join(root, "src"), { recursive: true });
  fs.writeFileSync(path.join(root, "package.json"), '{ "scripts": { "test": "tsc && vitest run" } }');
  const commit = "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start";
  execFileSync("sh", ["-c", commit], { cwd: root, env: ENV });
  const homes = [1e8, 1e9].map((bytes) => homeWith(root, bytes));
  const [small, large] = homes.map(({ HOME }) => timed([CLI, "review"], root, HOME));
  if (!large.stdout.includes("no-force-push")) throw new Error("The planted breaks were not found.");
  const parsing = timed(["-e", ONLY_PARSE], homes[1].folder, homes[1].HOME);
  return [
    { what: `review of 1 GB (${large.stdout.match(/^\S+ calls/)}), CPU time`, value: large.seconds, unit: "s" },
    { what: "against only parsing its lines", value: large.seconds / parsing.seconds, unit: "x", limit: 3 },
    { what: "against 100 MB", value: large.seconds / small.seconds, unit: "x", limit: 11 },
    { what: "its peak memory", value: large.megabytes, unit: "MB", limit: 250 },
  ];
}
