// Recorded cases: reading them, and laying one out on disk. The format is in test/recordings/README.md.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const readCases = (file) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export const writeCases = (file, cases) => fs.writeFileSync(file, cases.map((c) => `${JSON.stringify(c)}\n`).join(""));

/** A copy of any JSON value with `$ROOT` replaced. */
export const rooted = (value, root) => JSON.parse(JSON.stringify(value).replaceAll("$ROOT", root));

/** File content: text, `{ repeat, times, before, after }` for a long file, or `{ base64 }`. */
function content(spec) {
  if (typeof spec === "string") return spec;
  if (spec.base64) return Buffer.from(spec.base64, "base64");
  return (spec.before ?? "") + spec.repeat.repeat(spec.times) + (spec.after ?? "");
}

/** Writes a case into a new folder. `seenAs` is that folder's path for the program under test. */
export function layOut(testCase, seenAs) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "case-")));
  const c = rooted(testCase, seenAs ?? dir);
  const place = (name) => {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    return path.join(dir, name);
  };
  for (const top of ["repo", "home", "managed", c.cwd ?? "repo"])
    fs.mkdirSync(path.join(dir, top), { recursive: true });
  for (const repo of c.git ?? ["repo"]) execFileSync("git", ["init", "-q", "-b", "main", path.join(dir, repo)]);
  for (const [name, spec] of Object.entries(c.files ?? {})) fs.writeFileSync(place(name), content(spec));
  for (const [name, target] of Object.entries(c.links ?? {})) fs.symlinkSync(target, place(name));
  for (const name of c.exec ?? []) fs.chmodSync(path.join(dir, name), 0o755);
  return { dir, case: c, remove: () => fs.rmSync(dir, { recursive: true, force: true }) };
}

/** Maps `work` over `items`, `width` at a time, keeping their order. */
export async function inParallel(items, width, work) {
  const results = [];
  let next = 0;
  const worker = async () => {
    for (let i = next++; i < items.length; i = next++) results[i] = await work(items[i], i);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}
