import path from "node:path";
import { jail } from "./jail.mjs";

const PROJECT = path.resolve(import.meta.dirname, "../..");

/** Runs the built `cerrojo run` in the jail, once for each of `runs`. drive-run.mjs says what goes in and comes out. */
export async function jailedRuns(dir, runs, options) {
  const readOnly = Object.fromEntries(
    ["dist", "package.json"].map((name) => [`/opt/cerrojo/${name}`, path.join(PROJECT, name)]),
  );
  const input = JSON.stringify({ runs });
  const { stdout, stderr } = await jail(dir, ["node", "/opt/tools/drive-run.mjs"], { ...options, input, readOnly });
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}
