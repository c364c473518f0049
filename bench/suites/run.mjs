import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { jailedRuns } from "../../tools/lib/jailed-run.mjs";
import { CLI, ENV, median, scratchFolder } from "../measure.mjs";

const PROJECT = path.resolve(CLI, "../..");
const TURNS = 1000;
const FILES = 500;
const RULES = 25;
const MODEL_WAIT_MS = 1000;
const POLICY = `version = 1
[[rule]]
id = "no-force-push"
say = "Never force-push."
deny = [{ effect = "push", force = true }]
[[rule]]
id = "secrets"
say = "Leave secrets and generated files alone."
deny = [{ effect = "read", paths = [".env"] }, { effect = "write", paths = ["gen/**"] }]
`;

const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const source = (index) => `src/part-${index % FILES}.js`;

/** The example, with a policy, more files, and the scoped rules and deny rules of a heavy set-up. */
function project() {
  const top = scratchFolder();
  const root = path.join(top, "repo");
  fs.cpSync(path.join(PROJECT, "examples/review"), root, { recursive: true });
  fs.writeFileSync(path.join(root, "cerrojo.toml"), POLICY);
  for (let index = 0; index < FILES; index++)
    fs.writeFileSync(path.join(root, source(index)), `// turn 0\n${"export const amount = 1;\n".repeat(20)}`);
  for (let index = 0; index < RULES; index++)
    fs.writeFileSync(
      path.join(root, `.claude/rules/area-${index}.md`),
      `---\npaths: ["area-${index}/**/*.{js,ts}"]\n---\n${"Keep to the rule.\n".repeat(50)}`,
    );
  const deny = repeated(RULES, (index) => `Read(private-${index}/**)`);
  fs.writeFileSync(path.join(root, ".claude/settings.local.json"), JSON.stringify({ permissions: { deny } }));
  execFileSync("git", ["init", "-q"], { cwd: root, env: ENV });
  return top;
}

/** What tools/drive-run.mjs saw of each run. */
async function inJail(top, runs) {
  const common = ["--trust", "--json", "--max-turns=9999", "Go"];
  const measured = runs.map(({ args, turns }) => ({ turns, measure: true, args: [...args, ...common] }));
  return (await jailedRuns(top, measured, { env: { ANTHROPIC_API_KEY: "none" }, timeoutMs: 600_000 })).map((seen) => {
    const failure = /.*"outcome":"(failed|refused)".*/.exec(seen.stdout)?.[0];
    if (seen.status !== 0 || failure) throw new Error(failure ?? seen.stderr + seen.stdout.slice(-500));
    return seen;
  });
}

const turnOf = (tool, input) => ({ calls: [{ tool, input }] });
const reading = (index) => turnOf("Read", { file_path: source(index) });

/** A scripted model answers at once, so all that a longer script adds is ours. */
async function timePerCall(count, make) {
  const top = project();
  for (const length of [0, count])
    fs.writeFileSync(path.join(top, `${length}.json`), JSON.stringify({ version: 1, main: repeated(length, make) }));
  const runs = [0, count].map((length) => ({ args: ["--script", `/case/${length}.json`, "--mode=acceptEdits"] }));
  const rounds = await inJail(top, repeated(3, () => runs).flat());
  const [none, all] = [0, 1].map((which) =>
    median(rounds.filter((_, at) => at % 2 === which).map(({ cpuMs }) => cpuMs)),
  );
  return (all - none) / count;
}

async function eightAgainstOne() {
  const waiting = (count) => ({
    args: [],
    turns: {
      "": [
        { calls: repeated(count, () => ({ tool: "Agent", input: { subagent_type: "reviewer", prompt: "Review" } })) },
      ],
      "You review code": repeated(count, () => ({ say: "Fine.", waitMs: MODEL_WAIT_MS })),
    },
  });
  const rounds = await inJail(project(), repeated(3, () => [waiting(1), waiting(8)]).flat());
  return median([0, 2, 4].map((at) => rounds[at + 1].ms / rounds[at].ms));
}

export default async function measure() {
  const kinds = {
    "Read, each of a new file": reading,
    Edit: (index) => turnOf("Edit", { file_path: source(index), old_string: "// turn ", new_string: "// turn 1" }),
    "Bash, without what bash itself spends": (index) => turnOf("Bash", { command: `echo ${index}` }),
  };
  const rows = [];
  for (const [name, make] of Object.entries(kinds))
    rows.push({ what: `CPU time of one call of ${name}`, value: await timePerCall(FILES, make), unit: "ms", limit: 5 });
  for (const model of ["anthropic/claude-sonnet-5-5", "openai/any"]) {
    const [{ megabytes, cpuMs }] = await inJail(project(), [
      { args: ["--model", model], turns: { "": repeated(TURNS, reading) } },
    ]);
    rows.push({ what: `1,000 turns with ${model}, never compacted`, value: megabytes, unit: "MB", limit: 300 });
    rows.push({
      what: "  CPU time of one, with its request of the whole conversation",
      value: cpuMs / TURNS,
      unit: "ms",
    });
  }
  const what = "eight subagents that wait 1 s on the model, against one";
  return [...rows, { what, value: await eightAgainstOne(), unit: "x", limit: 1.5 }];
}
