// With every message scrambled, the same verdicts, findings and exit statuses must come out.
// test/checks/examples.test.ts does the same for the examples of every check.
import process from "node:process";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { withCachedGit } from "../support/cached-git.ts";
import { policyWith } from "../support/guard.ts";
import { builds } from "../support/scrambled.ts";
import { scratch } from "../support/scratch.ts";
import { hooked, NO_FORCE, SETTINGS, synced } from "./support.ts";

const CODEX = { ".codex/rules/team.rules": 'prefix_rule(pattern = ["npm", "publish"], decision = "forbidden")\n' };
const permitting = (permissions) => ({ [SETTINGS]: JSON.stringify({ permissions }, null, 2) });
const POLICY = policyWith({ "no-force": NO_FORCE, checked: 'check = "true"' }, 'agents = ["claude"]');
const LOOSER = { ...permitting({ allow: ["Bash"] }), "CLAUDE.md": "Be brief.\n" };
const CALLS = ["git push -f", "cat .env", "echo 'open", "rm -rf ~", "npm publish &"];
/** The fields of the JSON output and of the lab's model that hold sentences. */
const WORDS = new Set("message fix says by why reason headline does assumes say limits breaks".split(" "));

const PROJECTS = {
  "wide and narrow permissions": () =>
    scratch({
      ...permitting({ allow: ["Bash(git *)", "Bash(node *)"], deny: ["Bash(git push --force *)"] }),
      ...CODEX,
    }),
  "a mode, and a hook that was not run": () =>
    scratch({
      ...hooked("exit 1"),
      ".claude/settings.local.json": '{"permissions":{"defaultMode":"dontAsk"}}',
      "CLAUDE.md": "Never force-push.\n",
    }),
  "the guard": () => synced({ "cerrojo.toml": POLICY }),
};

let [plain, scrambled] = [];
const start = process.cwd();
beforeAll(async () => {
  const lab = ["capture/capture", "snapshot/world", "model/setup", "model/answer", "model/proofs"];
  const others = ["apps/cli/program", "knowledge/agents/all", "host/machine/disk", "analysis/prove/proof"];
  const both = await builds(...[...lab.map((name) => `apps/lab/${name}`), ...others].map((name) => `${name}.ts`));
  [plain, scrambled] = [both.plain(), both.scrambled()];
});
afterAll(() => {
  process.chdir(start);
});

async function command({ programFor }, ...words) {
  let stdout = "";
  const write = vi.spyOn(process.stdout, "write").mockImplementation((text) => {
    stdout += text;
    return true;
  });
  await (await programFor(words)).parseAsync([...words, "--json"], { from: "user" }).finally(() => write.mockRestore());
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  return { status, ...JSON.parse(stdout) };
}

async function labModel(cerrojo, { root }) {
  const { diskHost, captureSnapshot, openSnapshot, setUp, agents, traceTyped, answerFrom, prover, prove } = cerrojo;
  const host = diskHost();
  const world = openSnapshot((await captureSnapshot(host, host.repository(root), root)).snapshot);
  const setups = agents.map((agent) => setUp(world, { agent, locks: "now", drills: [] }));
  const answers = setups.flatMap((setup) =>
    CALLS.map((text) => answerFrom(traceTyped(setup, { kind: "shell", text }), setup)),
  );
  const [claude] = setups;
  const fixture = claude.fixture();
  const results = () => ({ status: 1, stdout: "", stderr: "" });
  const proofs = fixture.rules.flatMap((rule) => [
    prover(claude)(rule),
    prove(fixture, claude.agent, rule, { results }),
  ]);
  return { answers, proofs: proofs.map(({ verdict, rungs, cause }) => [verdict, rungs, cause?.kind, cause?.gap]) };
}

/** Compares what `ask` gives with the two builds, and returns the plain one. */
async function agreed(ask) {
  const [one, other] = await withCachedGit(async () => [await ask(plain), await ask(scrambled)]);
  const wordless = (value) => JSON.parse(JSON.stringify(value, (key, inner) => (WORDS.has(key) ? undefined : inner)));
  expect(wordless(other)).toEqual(wordless(one));
  // Without this, a scrambler that did nothing would pass.
  expect(other).not.toEqual(one);
  return one;
}

test.each(Object.entries(PROJECTS))("check, explain, test, diff and the lab, with %s", async (_, make) => {
  const repo = make();
  repo.commit();
  process.chdir(repo.root);
  vi.stubEnv("HOME", repo.home);
  const managed = ["--managed-dir", repo.managedDir];
  const now = await agreed(async (cerrojo) => ({
    check: await command(cerrojo, "check", "--all"),
    forCodex: await command(cerrojo, "check", "--all", "--agent", "codex"),
    explain: await command(cerrojo, "explain", CALLS[0], ...managed),
    test: await command(cerrojo, "test", "--no-hooks", "--strict", ...managed),
    lab: await labModel(cerrojo, repo),
  }));
  expect([now.test.status, now.test.results.length > 0]).toEqual([1, true]);

  repo.write(LOOSER);
  expect(await agreed((cerrojo) => command(cerrojo, "diff", "HEAD", "--strict"))).toMatchObject({
    status: 1,
    weaker: true,
  });
});
