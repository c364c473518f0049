import { readFileSync } from "node:fs";
import { lazy } from "../../host/lazy.ts";
import { splitStamp } from "../../knowledge/policy/guard-stamp.ts";
import { loadCached } from "./code-cache.ts";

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
const loaded = new Map<string, ReturnType<typeof loadCached>>();

/** The `require` of the bundles. None runs before it has been verified, now or when its code was cached. */
export function load(id: string): unknown {
  if (!id.startsWith("./guard-")) return require(id);
  const bundle =
    loaded.get(id) ?? loadCached(`${__dirname}/${id.slice(2)}`, load, { alongWith: starter(), verify: verifyAll });
  loaded.set(id, bundle);
  return bundle.exports;
}

/** Saves the compiled code of the bundles that ran. `work` names the kinds of work that the call took. */
export function keepCompiled(work: string[]): void {
  for (const { keep } of loaded.values()) keep(work);
}
