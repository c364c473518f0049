import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { largeRepository, peer } from "../inputs.mjs";
import { CLI, ENV, medianTimes, peakMegabytes, scratchFolder } from "../measure.mjs";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args], {
    cwd,
    env: ENV,
  });
const check = (...folders) => ({ argv: [process.execPath, CLI, "check", ...folders], statuses: [0, 1] });

/** A repository of `packages` packages, each with 100 files and instructions that name some of them. */
function generated(packages) {
  const root = scratchFolder();
  fs.cpSync(new URL("../../examples/shop", import.meta.url), root, { recursive: true });
  for (let index = 0; index < packages; index++) {
    const folder = path.join(root, "packages", `p${index}`);
    fs.mkdirSync(path.join(folder, "src"), { recursive: true });
    for (let file = 0; file < 99; file++) fs.writeFileSync(path.join(folder, "src", `m${file}.ts`), "");
    fs.writeFileSync(
      path.join(folder, "CLAUDE.md"),
      `# p${index}\n\nStart at \`src/m1.ts\`, then [this](src/gone${index}.ts).\n`,
    );
  }
  git(root, "init", "-q");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Add packages");
  return root;
}

function againstPeers() {
  // One peer keeps a cache in the folder that it checks, so all three get a copy, and each run starts without it.
  const root = scratchFolder();
  execFileSync("cp", ["-a", `${largeRepository()}/.`, root]);
  // Without a stale line, `check` would have no reason to consult the history.
  const deleted = git(
    root,
    "log",
    "-1",
    "--diff-filter=D",
    "--no-renames",
    "--name-only",
    "--format=",
    "--",
    "crates/*.rs",
  );
  fs.appendFileSync(path.join(root, "AGENTS.md"), `\nStart at \`${String(deleted).split("\n")[0]}\`.\n`);
  const cold = (argv) => ({
    argv: ["sh", "-c", 'rm -rf .claudelint-cache; exec "$@"', "sh", ...argv],
    cwd: root,
    statuses: [0, 1, 2],
  });
  const times = medianTimes(
    { ours: cold(check().argv), claudelint: cold(peer("claude-code-lint")), ctxlint: cold(peer("@yawlabs/ctxlint")) },
    5,
  );
  return [
    ...Object.entries(times).map(([name, value]) => ({ what: `28,000 files: ${name}`, value, unit: "ms" })),
    {
      what: "28,000 files: against the faster peer",
      value: times.ours / Math.min(times.claudelint, times.ctxlint),
      unit: "x",
      limit: 1 / 4,
    },
    { what: "28,000 files: peak memory", value: peakMegabytes(check(root)), unit: "MB", limit: 200 },
  ];
}

/** A repository with `count` each of written prohibitions, permission rules and scoped rules. */
function withRules(count) {
  const root = generated(1);
  const numbers = Array.from({ length: count }, (_, n) => n);
  const sentences = numbers.map((n) => (n % 2 ? `- Never edit \`gen${n}/\`.` : `- Never run \`tool${n} deploy\`.`));
  fs.writeFileSync(path.join(root, "CLAUDE.md"), `# Shop\n\n${sentences.join("\n")}\n`);
  const deny = numbers.map((n) => (n % 2 ? `Read(private${n}/**)` : `Bash(tool${n} deploy *)`));
  fs.writeFileSync(path.join(root, ".claude/settings.json"), JSON.stringify({ permissions: { deny } }, null, 2));
  fs.mkdirSync(path.join(root, ".claude/rules"), { recursive: true });
  for (const n of numbers) {
    const text = `---\npaths: ["packages/p0/src/m${n % 99}.ts"]\n---\nKeep handler ${n} small.\n`;
    fs.writeFileSync(path.join(root, `.claude/rules/r${n}.md`), text);
  }
  return root;
}

function growth(what, small, large) {
  const times = medianTimes({ small: check(small), large: check(large) }, 5);
  return { what, value: times.large / times.small, unit: "x", limit: 10 };
}

// Each part takes up to a minute, so its rows are given as soon as they are known.
export default function* measure() {
  yield* againstPeers();
  const small = generated(30);
  yield growth("30,000 files against 3,000", small, generated(300));
  yield growth("300 rules of each of three kinds against 30", withRules(30), withRules(300));
  const hundred = check(...Array.from({ length: 100 }, (_, index) => (index % 10 === 0 ? largeRepository() : small)));
  const what = "100 folders, ten of them of 28,000 files: peak memory";
  yield { what, value: peakMegabytes(hundred), unit: "MB", limit: 300 };
}
