// Words are for people. With every message scrambled, the same verdicts and findings must come out.
import { expect, test, vi } from "vitest";
import { policyWith } from "../support/guard.ts";
import { scratch } from "../support/scratch.ts";
import { HOOK, hooked, NO_FORCE, SETTINGS } from "./support.ts";

const words = vi.hoisted(() => ({
  areScrambled: false,
  scramble: (text) =>
    words.areScrambled ? [...text].map((letter) => String.fromCodePoint(letter.codePointAt(0) + 0x400)).join("") : text,
}));

vi.mock("../../src/knowledge/agents/cause.ts", async (original) => {
  const real = await original();
  return {
    ...real,
    clientCause: (kind, name, detail, value) =>
      real.clientCause(kind, words.scramble(name), words.scramble(detail), value),
  };
});
const scrambling = vi.hoisted(() => async (original) => {
  const exported = Object.entries(await original());
  return Object.fromEntries(exported.map(([name, word]) => [name, (cause) => words.scramble(word(cause))]));
});
vi.mock("../../src/analysis/decide/wording.ts", scrambling);
vi.mock("../../src/analysis/prove/ending.ts", scrambling);

const CODEX = { ".codex/rules/team.rules": 'prefix_rule(pattern = ["npm", "publish"], decision = "forbidden")\n' };
const permitting = (permissions) => ({ [SETTINGS]: JSON.stringify({ permissions }, null, 2) });
const POLICY = { "cerrojo.toml": policyWith({ "no-force": NO_FORCE }) };
const PROJECTS = {
  "all of Bash": { ...permitting({ allow: ["Bash"], deny: ["Bash(git push --force *)"] }), ...CODEX },
  "an interpreter": permitting({ allow: ["Bash(node *)"], deny: ["Bash(git push *)"] }),
  "a mode": permitting({ defaultMode: "dontAsk", allow: ["Bash(git *)"], deny: ["Bash(git push -f *)"] }),
  "a failing hook": { ...hooked("grep -q force && exit 1"), "CLAUDE.md": "Never force-push.\n" },
  "the guard": { ...hooked("", { command: "cerrojo guard" }), ...POLICY, [HOOK]: "" },
};

/** What `check`, `test` and `diff` conclude, without their words. */
async function conclusions(repos, changed, areScrambled) {
  words.areScrambled = areScrambled;
  // Some causes are made once, when their module loads.
  vi.resetModules();
  const load = (path) => import(/* @vite-ignore */ new URL(`../../src/${path}.ts`, import.meta.url).pathname);
  const { checks } = await load("analysis/checks/all");
  const { openProject } = await load("analysis/checks/project");
  const { runChecks } = await load("analysis/checks/run");
  const { compareRevisions } = await load("analysis/compare/compare");
  const { prove } = await load("analysis/prove/proof");
  const { failsTest } = await load("analysis/prove/result");
  const { rulesToTest } = await load("analysis/prove/rules");
  const { fixtureFor } = await load("analysis/prove/fixture");
  const { agentNamed } = await load("knowledge/agents/all");
  const agents = ["claude", "codex", "gemini"].map(agentNamed);
  const scrambledChecks = checks.map((check) => ({
    ...check,
    find: (project) =>
      [...check.find(project)].map((claim) => ({
        ...claim,
        ...{ message: words.scramble(claim.message), fix: words.scramble(claim.fix) },
      })),
  }));
  return repos.map((one) => {
    const session = { host: one.host(), cwd: one.root, managedDir: one.managedDir };
    const fixture = fixtureFor(session, rulesToTest(session.host, one.root));
    const results = () => ({ status: 1, stdout: "", stderr: "" });
    const proofs = agents.flatMap((agent) =>
      fixture.rules.map((rule) => prove(fixture, agent, rule, { results, everydayOnly: true })),
    );
    const runs = [undefined, agents[1]].map((onlyAgent) =>
      runChecks(openProject(one.host(), one.root, { managedDir: one.managedDir, onlyAgent }), scrambledChecks),
    );
    const [{ calls, remarks }] = compareRevisions({ before: session, after: changed(session) }, [agents[0]]);
    return {
      said: [...proofs.map(({ says }) => says), ...runs[0].findings.map(({ message }) => message)],
      findings: runs.map(({ findings }) =>
        findings.map(({ code, severity, at, group }) => [code, severity, at, group]),
      ),
      failures: runs.flatMap(({ failures }) => failures),
      proofs: proofs.map((proof) => [proof.verdict, proof.rungs, proof.witness?.try.text, proof.fix, failsTest(proof)]),
      changes: [calls.map(({ direction, witness }) => [direction, witness]), remarks.map(({ weight }) => weight)],
    };
  });
}

test("no verdict, finding or failure depends on the words of a message", async () => {
  const { memoryHost } = await import("../../src/host/memory.ts");
  const repos = Object.values(PROJECTS).map((files) => scratch(files));
  const withoutSettings = (session) => ({
    ...session,
    host: memoryHost(new Map([[`${session.cwd}/${SETTINGS}`, "{}"]]), session.host),
  });
  const plain = await conclusions(repos, withoutSettings, false);
  const scrambled = await conclusions(repos, withoutSettings, true);
  const wordless = (all) => all.map(({ said, ...rest }) => rest);
  expect(wordless(scrambled)).toEqual(wordless(plain));

  expect([plain, scrambled].map((all) => all[0].said.join().includes("allow rule Bash"))).toEqual([true, false]);
  expect(plain.flatMap(({ failures }) => failures)).toEqual([]);
  expect(plain.flatMap(({ findings }) => findings[0].map(([code]) => code))).toEqual(
    expect.arrayContaining(["allow-undoes-deny", "deny-has-gap", "lock-binds-one-agent"]),
  );
  expect(plain.flatMap(({ proofs }) => proofs.flat())).toEqual(
    expect.arrayContaining(["holds", "leaks", expect.stringContaining("exit 2")]),
  );
}, 60_000);
