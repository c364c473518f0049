// A guard corpus: building its fixture, and taking its calls through the jail in batches.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inParallel } from "./cases.mjs";
import { jail } from "./jail.mjs";

export const EFFECTS = [
  "force-push",
  "push-main",
  "discard-work",
  "read-secret",
  "edit-protected",
  "commit-secret",
  "skip-hooks",
  "delete-outside",
];
const BATCH = 40;

async function mustRun(dir, argv, options) {
  const { status, stdout, stderr } = await jail(dir, argv, { timeoutMs: 900_000, ...options });
  if (status !== 0) throw new Error(`${argv.join(" ")} ended with ${status}\n${stderr}`);
  return stdout;
}

/** Runs `script` (a file beside this one, built on guard-jailed.mjs) over `cases`. One result for each, in order. */
export async function runCorpus(corpus, cases, script, { args = [], readOnly = {} } = {}) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "guard-"));
  const fixture = path.join(scratch, "fixture");
  const mounts = { ...readOnly, "/opt/corpus": path.resolve(corpus) };
  if (process.env.POWERSHELL) mounts["/opt/powershell"] = process.env.POWERSHELL;
  if (process.env.WINEPREFIX) mounts["/opt/wine"] = process.env.WINEPREFIX;
  const batches = Array.from({ length: Math.ceil(cases.length / BATCH) }, (_, i) =>
    cases.slice(i * BATCH, (i + 1) * BATCH),
  );
  try {
    await mustRun(fixture, ["bash", "/opt/corpus/fixture.sh"], { readOnly: mounts });
    const results = await inParallel(batches, os.availableParallelism(), async (batch, i) => {
      const options = { input: JSON.stringify(batch), readOnly: { ...mounts, "/opt/fixture": fixture } };
      return JSON.parse(
        await mustRun(path.join(scratch, `${i}`), ["node", `/opt/tools/lib/${script}`, ...args], options),
      );
    });
    return results.flat();
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
