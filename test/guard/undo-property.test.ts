import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { jail } from "../../tools/lib/jail.mjs";
import { answerIn, payloadOf, policyWith } from "../support/guard.ts";
import { hasProgram } from "../support/needs.ts";
import { CLI, scratch, scratchFolder } from "../support/scratch.ts";

const { UNDO_SEED = "17", UNDO_RUNS = "60" } = process.env;
const inJail = test.runIf(hasProgram("bwrap"));

inJail("after any call that went ahead, undo brings back every byte", { timeout: 300_000 }, async () => {
  const program = scratchFolder();
  const entryPoints = [fileURLToPath(new URL("./undo-in-jail.ts", import.meta.url))];
  await build({
    entryPoints,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    outfile: `${program}/run.cjs`,
  });
  const env = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((who) => [
      [`GIT_${who}_NAME`, "Test"],
      [`GIT_${who}_EMAIL`, "test@example.com"],
    ]),
  );
  const options = { readOnly: { "/opt/undo": program }, env, timeoutMs: 290_000 };
  const run = await jail(undefined, ["node", "/opt/undo/run.cjs", UNDO_SEED, UNDO_RUNS], options);
  expect(run.status, run.stderr).toBe(0);
  // The property says nothing unless the commands really destroyed something.
  expect(Number(run.stdout)).toBeGreaterThan(Number(UNDO_RUNS) / 3);
});

function projectWithWork() {
  const repo = scratch({ "cerrojo.toml": policyWith({ other: 'deny = [{ effect = "push" }]' }) });
  const work = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`work/${at}.bin`, randomBytes(2 ** 20)]));
  repo.write(work);
  const isWhole = () => Object.entries(work).every(([name, bytes]) => fs.readFileSync(repo.at(name)).equals(bytes));
  const run = (script, options = []) =>
    jail(repo.top, [...options, "bash", "-c", `cerrojo() { node /opt/dist/cli.cjs "$@"; }\n${script}`], {
      readOnly: { "/opt/dist": path.dirname(CLI) },
      env: { CALL: payloadOf("rm -r work", "/case/repo") },
    });
  return { repo, run, isWhole };
}

inJail(
  "a guard that is killed while it copies leaves no half copy, and the next try is whole",
  { timeout: 60_000 },
  async () => {
    const { repo, run, isWhole } = projectWithWork();
    const killed = await run(`
    node /opt/dist/cli.cjs guard <<< "$CALL" & guard=$!
    until compgen -G '.git/cerrojo/copies/*.part/2.gz' >/dev/null || ! kill -0 $guard; do sleep 0.005; done
    kill -KILL $guard; wait $guard; echo $?; cerrojo undo`);
    expect(killed.stdout).toMatch(/^137\nThere are no copies/);
    expect(isWhole()).toBe(true);
    await run('cerrojo guard <<< "$CALL" && rm -r work');
    expect(fs.existsSync(repo.at("work"))).toBe(false);
    await run("cerrojo undo last");
    expect(isWhole()).toBe(true);
  },
);

inJail("with a full disk the guard asks, and undo leaves newer files alone", { timeout: 60_000 }, async () => {
  const { repo, run, isWhole } = projectWithWork();
  const smallDisk = (megabytes) => ["--size", String(megabytes * 2 ** 20), "--tmpfs", "/case/repo/.git/cerrojo"];
  const full = await run('cerrojo guard <<< "$CALL"; ls .git/cerrojo/copies >&2', smallDisk(4));
  expect(answerIn(full)).toMatchObject({ answer: "ask", reason: expect.stringContaining("the disk is full") });
  expect([full.stderr, isWhole()]).toEqual(["", true]);

  const newer = "rm work/1.bin; head -c 9M /dev/urandom > work/0.bin";
  const { stderr } = await run(`cerrojo guard <<< "$CALL"; ${newer}; cerrojo undo last`, smallDisk(16));
  expect(stderr).toContain("Nothing was restored");
  expect([fs.statSync(repo.at("work/0.bin")).size, fs.existsSync(repo.at("work/1.bin"))]).toEqual([9 * 2 ** 20, false]);
});
