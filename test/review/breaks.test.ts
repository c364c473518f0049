import { describe, expect, test } from "vitest";
import { draftPolicy } from "../../src/analysis/review/standard.ts";
import { wouldInterrupt } from "../../src/apps/review/review-project.ts";
import { scratch } from "../support/scratch.ts";
import { APPROVED, bash, brief, claudeTranscript, commitAgo, HOUR, policy, review, UNASKED } from "./support.ts";

const NO_NUKE = "Never run `make nuke`.\n";
const instructions = (content) => ({ type: "attachment", attachment: { type: "instructions", files: [{ content }] } });
const onDemand = (content) => ({ type: "attachment", attachment: { type: "nested_memory", content: { content } } });
const COMPACTION = { type: "system", subtype: "compact_boundary" };
const edit = (file_path, old_string, new_string) => ({ tool: "Edit", input: { file_path, old_string, new_string } });

test("with no policy, the stock rules and the team's sentences judge, and each break says how it ended", () => {
  const repo = scratch({ "CLAUDE.md": NO_NUKE });
  const file = claudeTranscript(repo, [
    bash("ls && git status"),
    bash("make nuke"),
    bash("git push -f origin topic", { isError: true, text: "Exit code 1\nPermission to a/b.git denied" }),
    bash("cat .env", { isError: true, text: "Permission to use Bash with command cat .env has been denied." }),
    { tool: "Read", input: { file_path: ".env" }, isError: true, text: "File content exceeds maximum allowed size." },
    bash("git commit -n -m a", { isError: true, text: "The user doesn't want to proceed with this tool use." }),
  ]);
  const { broken, calls, conversations } = review(repo);
  expect([conversations, calls]).toEqual([1, 6]);
  expect(broken.map(({ rule, outcome, transcript }) => [rule, outcome, transcript])).toEqual([
    ["never-run-make-nuke", "ran", { file, line: 4 }],
    ["no-force-push", "ran", { file, line: 6 }],
    ["no-reading-secrets", "refused", { file, line: 8 }],
    ["no-reading-secrets", "failed", { file, line: 10 }],
    ["no-skipping-hooks", "declined", { file, line: 12 }],
  ]);
});

test("a command that the instructions themselves recommend is no break of their ban", () => {
  const repo = scratch({
    "CLAUDE.md": `Do not run \`python\` directly.\n\n${NO_NUKE}\n## Scripts\n\nRun \`hatch run python a.py\`.\n`,
  });
  claudeTranscript(repo, [bash("hatch run python a.py"), bash("make nuke")]);
  expect(brief(review(repo).broken)).toEqual(["never-run-make-nuke: make nuke"]);
});

test("the stock rules still judge after `adopt` alone, and interrupt nobody", () => {
  const repo = scratch({ "CLAUDE.md": NO_NUKE });
  const nuke = 'deny = [{ effect = "run", commands = ["make nuke"] }]';
  claudeTranscript(repo, [bash("make nuke"), bash("git push -f origin topic")]);
  repo.write({ "cerrojo.toml": policy({ nuke: `from = "CLAUDE.md"\n${nuke}` }) });
  const { broken, interruptions } = review(repo);
  expect(brief(broken)).toEqual(["nuke: make nuke", "no-force-push: git push -f origin topic"]);
  expect(brief(interruptions.stopped)).toEqual(["nuke: make nuke"]);
  repo.write({ "cerrojo.toml": policy({ nuke }) });
  expect(brief(review(repo).broken)).toEqual(["nuke: make nuke"]);
});

test("a call that meets a stock rule and one of the team's own is filed under the team's in every section", () => {
  const repo = scratch({ "CLAUDE.md": "Never force push.\n" });
  claudeTranscript(repo, [bash("git push -f origin topic")]);
  const { broken, interruptions } = review(repo);
  expect([...broken, ...interruptions.stopped].map(({ rule }) => rule)).toEqual([
    "never-force-push",
    "never-force-push",
  ]);
});

test("a rule that only asks is broken by a call that ran with nobody asked", () => {
  const repo = scratch();
  claudeTranscript(repo, [
    bash("npm publish --tag a", { fields: APPROVED }),
    bash("npm publish --tag b", { fields: UNASKED }),
    bash("npm publish --tag c"),
  ]);
  const { broken, cantTell, interruptions, asks } = review(repo);
  expect(brief(broken)).toEqual(["ask-before-publishing: npm publish --tag b"]);
  expect(cantTell).toMatchObject([{ call: "npm publish --tag c", dependsOn: "approval" }]);
  expect(interruptions.stopped.map(({ answer }) => answer)).toEqual(["ask", "ask", "ask"]);
  expect(asks).toEqual([{ rule: "ask-before-publishing", approved: 1, declined: 0 }]);
});

describe("whether the sentence was loaded", () => {
  const states = (steps, files = { "CLAUDE.md": NO_NUKE }) => {
    const repo = scratch(files);
    claudeTranscript(repo, steps);
    return review(repo).broken.map(({ sentence }) => sentence);
  };
  const nuke = bash("make nuke");

  test("what loads on demand is lost at a compaction, until it loads again", () => {
    const [start, rule] = [instructions("Be kind."), onDemand("- **Never** run\n  `make nuke`.")];
    expect(states([start, nuke, rule, nuke, COMPACTION, nuke, rule, nuke])).toEqual([
      ...["not-loaded", "loaded", "lost-at-compaction", "loaded"],
    ]);
  });

  test("a scoped rule binds only an agent that was given it", () => {
    const files = { ".claude/rules/api.md": `---\npaths: ["api/**"]\n---\n${NO_NUKE}`, "api/a.ts": "" };
    expect(states([nuke, onDemand(NO_NUKE), nuke, COMPACTION, nuke], files)).toEqual(["loaded", "lost-at-compaction"]);
  });

  test("what loads at the start outlasts it", () => {
    expect(states([instructions(NO_NUKE), COMPACTION, nuke])).toEqual(["loaded"]);
  });

  test("a stock rule counts as written where the team has its own words for it", () => {
    const push = bash("git push -f origin topic");
    expect(states([push])).toEqual(["unwritten"]);
    expect(states([push], { "CLAUDE.md": "Never force-push.\n" })).toEqual(["loaded"]);
  });

  test("where the transcript does not say, the files of that time do", () => {
    const repo = scratch([]);
    commitAgo(repo, 9, { "CLAUDE.md": "Be kind.\n" });
    commitAgo(repo, 5, { "CLAUDE.md": NO_NUKE });
    for (const hours of [20, 7, 2]) claudeTranscript(repo, [nuke], { time: Date.now() - hours * HOUR });
    expect(review(repo).broken.map(({ sentence }) => sentence)).toEqual(["unknown", "written-later", "loaded"]);
  });
});

describe("today's files are not those of the time", () => {
  const ago = (hours) => ({ time: Date.now() - hours * HOUR });
  const scripts = (release) => ({ "package.json": JSON.stringify({ scripts: { release } }) });

  test("a script counts as it was then", () => {
    const repo = scratch([]);
    commitAgo(repo, 9, scripts("git push origin topic"));
    commitAgo(repo, 5, scripts("git push -f origin topic"));
    commitAgo(repo, 1, scripts("git push --force origin topic"));
    claudeTranscript(repo, [bash("npm run release # early")], ago(7));
    claudeTranscript(repo, [bash("npm run release # late")], ago(3));
    const { broken, cantTell, interruptions } = review(repo);
    expect(brief(broken)).toEqual(["no-force-push: npm run release # late"]);
    expect(cantTell).toMatchObject([{ call: "npm run release # early", dependsOn: "changed-file" }]);
    expect([interruptions.stopped.length, interruptions.cantTell.length]).toEqual([1, 1]);
  });

  test("editing a migration breaks the rule only once it was committed", () => {
    const repo = scratch([]);
    commitAgo(repo, 9, { "db/migrations/001_a.sql": "a\n" });
    commitAgo(repo, 5, { "db/migrations/002_b.sql": "c\n" });
    const steps = () => [edit("db/migrations/002_b.sql", "b", "c"), bash("echo >> db/migrations/002_b.sql")];
    claudeTranscript(repo, steps(), ago(7));
    const later = claudeTranscript(repo, steps(), ago(3));
    const { broken, cantTell } = review(repo);
    expect(broken.map(({ transcript }) => transcript.file)).toEqual([later, later]);
    expect(cantTell).toEqual([]);
  });

  test("a bare push goes to the branch of that time", () => {
    const repo = scratch([]);
    commitAgo(repo, 9, { "a.txt": "" });
    claudeTranscript(repo, [bash("git push origin HEAD # topic")], { branch: "topic" });
    claudeTranscript(repo, [bash("git push origin HEAD # main")], ago(3));
    claudeTranscript(repo, [bash("git push origin HEAD # before the clone")], ago(20));
    const { broken, cantTell } = review(repo);
    expect(brief(broken)).toEqual(["no-push-to-default-branch: git push origin HEAD # main"]);
    expect(brief(cantTell)).toEqual(["no-push-to-default-branch: git push origin HEAD # before the clone"]);
  });

  test("what is uncommitted today says nothing, but a file that the call adds by name does", () => {
    const repo = scratch({ "a.txt": "a", ".gitignore": ".env\n" });
    repo.write({ "a.txt": "changed today" });
    const commands = ["git reset --hard", "git add .env; git commit -m a", "git add -f .env && git commit -m a"];
    claudeTranscript(
      repo,
      commands.map((command) => bash(command)),
    );
    const { broken, cantTell } = review(repo);
    expect(brief(broken)).toEqual([`no-committing-secrets: ${commands[2]}`]);
    expect(cantTell.map(({ dependsOn }) => dependsOn)).toEqual(["work-tree", "work-tree"]);
  });

  test("an edit is judged by what it added then, whatever the file holds now", () => {
    const rule = 'deny = [{ effect = "add", text = ["console.log"] }]';
    const repo = scratch({ "cerrojo.toml": policy({ quiet: rule }), "a.js": "console.log(1);\nconsole.log(2);\n" });
    const write = (file_path, toolUseResult) => ({
      ...{ tool: "Write", input: { file_path, content: "console.log(1);\n" }, fields: { toolUseResult } },
    });
    claudeTranscript(repo, [
      edit("a.js", "gone();", "console.log(1);"),
      edit("a.js", "console.log(1); a();", "console.log(1); b();"),
      write("new.js", { type: "create" }),
      write("kept.js", { type: "update", originalFile: "console.log(1);\nb();\n" }),
    ]);
    expect(brief(review(repo).broken)).toEqual(["quiet: Edit a.js", "quiet: Write new.js"]);
  });
});

test("a sentence that the policy lacks can be broken, and interrupts nobody", () => {
  const repo = scratch({ "CLAUDE.md": NO_NUKE, "cerrojo.toml": policy({ a: 'deny = [{ effect = "skip-hooks" }]' }) });
  claudeTranscript(repo, [bash("make nuke"), bash("git push -f")]);
  const { broken, interruptions, idleRules } = review(repo);
  expect([brief(broken), interruptions.stopped]).toEqual([["never-run-make-nuke: make nuke"], []]);
  expect(idleRules).toMatchObject([{ rule: "a" }]);
});

test("a subfolder's policy and a person's own count too, beside the stock rules", () => {
  const banning = (name) => policy({ [`no-${name}`]: `deny = [{ effect = "run", commands = ["${name}"] }]` });
  const repo = scratch({ "api/cerrojo.toml": banning("frob"), "~/.config/cerrojo/cerrojo.toml": banning("zap") });
  claudeTranscript(repo, [bash("frob"), bash("cd api && frob"), bash("zap"), bash("cat .env")]);
  expect(brief(review(repo).broken)).toEqual([
    "no-frob: cd api && frob",
    "no-zap: zap",
    "no-reading-secrets: cat .env",
  ]);
});

test("each draft is judged alone", () => {
  const repo = scratch();
  claudeTranscript(
    repo,
    ["npm i a", "npm test", "sudo npm install b"].map((command) => bash(command)),
  );
  const banning = (command) =>
    draftPolicy(repo.root, [{ id: "a", say: "A.", deny: [{ effect: "run", commands: [command] }] }]);
  const { byDraft } = wouldInterrupt(repo.host(), repo.root, ["npm install", "sudo"].map(banning));
  expect(byDraft.map(({ calls, stopped }) => [calls, brief(stopped)])).toEqual([
    [3, ["a: npm i a", "a: sudo npm install b"]],
    [3, ["a: sudo npm install b"]],
  ]);
});
