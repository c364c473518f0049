import { readFileSync } from "node:fs";
import { splitStamp } from "../../knowledge/policy/guard-stamp.ts";
import { BUILD, GUARD_HASH } from "./build-facts.ts";
import { cacheFolder } from "./cache-folder.ts";
import { type LoadedBundle, loadCached, type Save } from "./code-cache.ts";

let isVerified = false;

/** Throws unless every file of the guard is as it was built. */
export function verifyAll(): void {
  if (isVerified) return;
  for (const [name, expected] of Object.entries(BUILD.hashes)) {
    const { body } = splitStamp(readFileSync(`${__dirname}/${name}`, "utf8"));
    const hash = require("node:crypto").createHash("sha256").update(body.replace(GUARD_HASH, "")).digest("hex");
    if (hash !== expected) throw new Error(`${__dirname}/${name} has been changed`);
  }
  isVerified = true;
}

const starter = readFileSync(__filename, "utf8");
const folder = cacheFolder(__filename);
const loaded: LoadedBundle[] = [];
let failure: unknown;

/**
 * No bundle runs before it has been verified, now or when its code was cached.
 * The hook's file is read on every call: if it has changed, the launcher can still turn to the spare guard. The others
 * load after the payload has been read, when it is too late for that, so their verified copies in the cache serve.
 */
export function loadBundle(index: number): unknown {
  const name = Object.keys(BUILD.hashes)[index] ?? "";
  const key = `${GUARD_HASH.slice(0, 12)}-${name.slice("guard-".length, -".cjs".length)}`;
  try {
    const bundle = { path: `${__dirname}/${name}`, key, starter, isCompared: index === 0, verify: verifyAll };
    const one = loadCached(bundle, folder);
    loaded.push(one);
    return one.value;
  } catch (error) {
    // A full stack says nothing about the bundle.
    if (!(error instanceof RangeError)) failure = error;
    throw error;
  }
}

/** Throws if a bundle could not be loaded. Any line may need one, and a `catch` around that line may hide the error. */
export function requireWhole(): void {
  if (failure) throw failure;
}

/** Saves the compiled code of the bundles that ran. `work` names the kinds of work that the call took. */
export function keepCompiled(work: string[], save: Save): void {
  for (const { keep } of loaded) keep(work, save);
}
