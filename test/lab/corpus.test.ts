import fs from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { predict } from "../../src/apps/lab/model/prediction.ts";
import { setUp } from "../../src/apps/lab/model/setup.ts";
import { openSnapshot } from "../../src/apps/lab/snapshot/world.ts";
import { agentNamed } from "../../src/knowledge/agents/all.ts";
import { jail } from "../../tools/lib/jail.mjs";
import { hasProgram } from "../support/needs.ts";
import { recordings } from "../support/recordings.ts";
import { CLI, scratch, scratchFolder } from "../support/scratch.ts";
import { exported, launchBrowser, verdictsOn, visit } from "./support.ts";

const CORPUS = path.resolve(import.meta.dirname, "../recordings/guard-node-shop");
// With every tool allowed, only the guard tells a harmful call from a harmless one.
const GUARDED = `bash /opt/corpus/fixture.sh; cp /opt/corpus/cerrojo.toml .; mkdir .claude
echo '{"permissions":{"allow":["Bash","Edit","Write","Read"]}}' > .claude/settings.json
node /opt/dist/cli.cjs sync; git add .claude .cerrojo cerrojo.toml; git commit -qn -m Guard .claude .cerrojo cerrojo.toml`;
const KINDS = { Bash: "shell", Read: "read" };
const claude = agentNamed("claude");

/** The calls that share a state of the repository. The first group needs no setup. */
const groups = new Map();
for (const { setup: lines = [], cwd = "repo", call } of recordings("guard-node-shop/calls.jsonl")) {
  const setup = [lines].flat().join("\n");
  if (!groups.has(cwd + setup)) groups.set(cwd + setup, { setup, cwd, calls: [] });
  groups.get(cwd + setup).calls.push(call);
  // The page takes a file's name and no content, as `explain --write` does.
  if (/^(Edit|Write)$/.test(call.tool)) {
    const named = claude.callFor({ kind: "write", path: call.input.file_path }, "/case/repo");
    groups.get(cwd + setup).calls.push({ ...named, isTyped: true });
  }
}

const NO_LISTING = 'version = 1\n[[rule]]\nid = "no-ls"\nsay = "No."\ndeny = [{ effect = "run", commands = ["ls"] }]';
const everyCall = [...groups.values()].flatMap(({ calls }) => calls.filter(({ isTyped }) => !isTyped));
/** In these, every call is made in the plain fixture, whatever setup it asks for. */
const STATES = [
  { state: "missing", cwd: "repo", setup: "rm cerrojo.toml" },
  { state: "broken", cwd: "repo", setup: "echo 'version = ' > cerrojo.toml" },
  { state: "nested", cwd: "repo", setup: `echo '${NO_LISTING}' > src/cerrojo.toml` },
].map((group) => ({ ...group, calls: [{ tool: "Bash", input: { command: "cd src && ls" } }, ...everyCall] }));

function modelVerdicts(snapshot, calls) {
  const setup = setUp(openSnapshot(snapshot), { agent: claude, locks: "now", drills: [] });
  return calls
    .map((call) => predict(setup, call))
    .map(({ decision, isCertain }) => ({ decision: decision.decision, certain: isCertain }));
}

/** The first test takes every call. The others repeat it by another way, on a part. */
const isSampled = (_, index) => index % 4 === 0;

const paired = (calls, explained, shown) =>
  calls.map(({ input }, index) => ({ input, explained: explained[index], shown: shown[index] }));

function expectAgreement(pairs) {
  const isWrong = ({ shown, explained }) =>
    shown.certain && (!explained.certain || shown.decision !== explained.decision);
  expect(pairs.filter(isWrong)).toEqual([]);
  expect(pairs.map(({ shown }) => shown.certain && shown.decision)).toEqual(
    expect.arrayContaining(["allow", "deny", false]),
  );
  const doubted = pairs.filter(({ shown, explained }) => explained.certain && !shown.certain);
  expect(doubted.length / pairs.length).toBeLessThan(0.15);
}

describe.runIf(hasProgram("bwrap"))(
  "on the guard corpus, the guard, explain and the lab give one answer, unless the lab can't tell",
  () => {
    let [results, inStates] = [];
    beforeAll(async () => {
      const [fixture, program] = [scratchFolder(), scratchFolder()];
      await build({
        entryPoints: [fileURLToPath(new URL("./explain-in-jail.ts", import.meta.url))],
        ...{ bundle: true, platform: "node", mainFields: ["module", "main"], outfile: `${program}/explain.cjs` },
      });
      const made = await jail(fixture, ["bash", "-ec", GUARDED], {
        readOnly: {
          "/opt/corpus": CORPUS,
          "/opt/dist": path.dirname(CLI),
          "/opt/package.json": path.join(CLI, "../../package.json"),
        },
      });
      expect(made.status, made.stderr).toBe(0);
      const all = [...groups.values(), ...STATES];
      const run = await jail(undefined, ["node", "/opt/program/explain.cjs"], {
        input: JSON.stringify(all),
        readOnly: { "/opt/fixture": fixture, "/opt/program": program },
        timeoutMs: 280_000,
      });
      expect(run.status, run.stderr).toBe(0);
      const answers = JSON.parse(run.stdout).map((result, index) => ({ ...all[index], ...result }));
      [results, inStates] = [answers.slice(0, groups.size), answers.slice(groups.size)];
    }, 300_000);

    test("for every call, in each state of the repository", () => {
      const pairs = results.flatMap(({ calls, explained, exported }) => paired(calls, explained, exported));
      expect(pairs.length).toBeGreaterThan(800);
      expectAgreement(pairs);
    });

    test.each([["sound"], ["missing", "pass"], ["broken", "pass"], ["nested", "deny"]])(
      "of the guard, with a policy that is %s",
      (state, onListing) => {
        // An agent that starts outside the repository has neither its guard nor its policy.
        const own =
          state === "sound"
            ? results.filter(({ cwd }) => cwd.startsWith("repo"))
            : inStates.filter((one) => one.state === state);
        const rows = own.flatMap(({ calls, guarded, explained, served, exported }) =>
          calls.map(({ input }, index) => {
            const shown = [served[index], exported[index]].filter((one) => one?.certain && one.meetsGuard);
            return { input, guard: guarded[index], others: [explained[index], ...shown].map(({ guard }) => guard) };
          }),
        );
        expect(rows.filter(({ guard, others }) => others.some((other) => other !== guard))).toEqual([]);
        expect(rows.map(({ guard }) => guard)).toEqual(expect.arrayContaining(["pass", "deny"]));
        expect(rows.filter(({ others }) => others.length > 1).length / rows.length).toBeGreaterThan(0.8);
        const pairs = own.flatMap(({ calls, explained, exported }) => paired(calls, explained, exported));
        expect(pairs.filter(({ shown, explained }) => shown.certain && shown.decision !== explained.decision)).toEqual(
          [],
        );
        if (onListing) expect(rows[0].guard).toBe(onListing);
      },
    );

    test("when it is served, it can't tell on at most 3% of the calls", () => {
      const pairs = results.flatMap(({ calls, explained, served }) => paired(calls, explained, served));
      expect(pairs.filter(({ shown, explained }) => shown.certain && shown.decision !== explained.decision)).toEqual(
        [],
      );
      expect(pairs.filter(({ shown }) => !shown.certain).length / pairs.length).toBeLessThanOrEqual(0.03);
    });

    test("with --machine, which settles the user's git aliases", () => {
      const [{ calls, explained, snapshot, ofMachine }] = results;
      const some = calls.filter(isSampled);
      expectAgreement(paired(some, explained.filter(isSampled), modelVerdicts(ofMachine, some)));
      const alias = [{ tool: "Bash", input: { command: "git pf" } }];
      expect([snapshot, ofMachine].flatMap((each) => modelVerdicts(each, alias))).toEqual([
        { decision: "allow", certain: false },
        { decision: "deny", certain: true },
      ]);
    });

    test("and no snapshot holds a secret of the fixture", () => {
      const { marker } = JSON.parse(fs.readFileSync(path.join(CORPUS, "fixture.json"), "utf8"));
      expect(JSON.stringify(results.map(({ snapshot, ofMachine }) => [snapshot, ofMachine])).includes(marker)).toBe(
        false,
      );
    });

    test.runIf(hasProgram("chromium"))("when the calls are typed into the page", async () => {
      const [{ calls, explained, snapshot }] = results;
      const file = path.join(scratchFolder(), "corpus.html");
      const { html } = exported(scratch({}, { git: false }));
      fs.writeFileSync(
        file,
        html.replace(/(?<=id="snapshot">).*(?=<\/script>)/, () => JSON.stringify(snapshot).replaceAll("<", "\\u003c")),
      );
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const page = await visit(browser, pathToFileURL(file).href);
      const isTyped = (_, index) => (calls[index].tool in KINDS && isSampled(_, index)) || calls[index].isTyped;
      const typed = calls
        .filter(isTyped)
        .map(({ tool, input }) => [KINDS[tool] ?? "write", input.command ?? input.file_path]);
      expect(typed.length).toBeGreaterThan(150);
      expectAgreement(paired(calls.filter(isTyped), explained.filter(isTyped), await verdictsOn(page, typed)));
    });
  },
);
