import { readFileSync } from "node:fs";
import { lazy } from "../../host/lazy.ts";
import { splitStamp } from "../../knowledge/policy/guard-stamp.ts";
import { cacheFolder, loadCached } from "./code-cache.ts";

/** Set by the build: the sha256 of each bundle. That of `guard.cjs` is taken with the hash itself left out. */
declare const GUARD_HASHES: Readonly<Record<string, string>>;

const HASHES = GUARD_HASHES;
/** Names this build of the guard, since `guard.cjs` pins all the other bundles. */
export const GUARD_HASH = HASHES["guard.cjs"] ?? "";

/** Throws unless every bundle is as it was built. */
function verify(): void {
  for (const [name, expected] of Object.entries(HASHES)) {
    const { body } = splitStamp(readFileSync(`${__dirname}/${name}`, "utf8"));
    const hash = require("node:crypto").createHash("sha256").update(body.replace(GUARD_HASH, "")).digest("hex");
    if (hash !== expected) throw new Error(`${__dirname}/${name} has been changed`);
  }
}

export const verifyAll: () => void = lazy(verify);

const starter = lazy(() => readFileSync(__filename));
const folder = lazy(() => cacheFolder(__filename));
const loaded = new Map<string, ReturnType<typeof loadCached>>();

/**
 * The hook's file is read on every call: if it has changed, the launcher can still turn to the spare guard. The others
 * load after the payload has been read, when it is too late for that, so their verified copies in the cache serve.
 */
function loadBundle(name: string): ReturnType<typeof loadCached> {
  const key = `${GUARD_HASH.slice(0, 12)}-${name.slice("guard-".length, -".cjs".length)}`;
  const isCompared = name === "guard-hook.cjs";
  const bundle = { path: `${__dirname}/${name}`, key, starter: starter(), isCompared, verify: verifyAll };
  return loadCached(bundle, load, folder());
}

/** The `require` of the bundles. None runs before it has been verified, now or when its code was cached. */
export function load(id: string): unknown {
  if (!id.startsWith("./guard-")) return require(id);
  const bundle = loaded.get(id) ?? loadBundle(id.slice(2));
  loaded.set(id, bundle);
  return bundle.exports;
}

/** Saves the compiled code of the bundles that ran. `work` names the kinds of work that the call took. */
export function keepCompiled(work: string[]): void {
  for (const { keep } of loaded.values()) keep(work);
}
