import { readFileSync } from "node:fs";
import { splitStamp } from "../../knowledge/policy/guard-stamp.ts";

/** Set by the build: the sha256 of each bundle. That of `guard.cjs` is taken with the hash itself left out. */
declare const GUARD_HASHES: Readonly<Record<string, string>>;

const HASHES = GUARD_HASHES;
/** Names this build of the guard, since `guard.cjs` pins all the other bundles. */
export const GUARD_HASH = HASHES["guard.cjs"] ?? "";

/** The text of a bundle. Throws if it is not what was built. */
export function verified(name: string): string {
  const { body } = splitStamp(readFileSync(`${__dirname}/${name}`, "utf8"));
  const hash = require("node:crypto").createHash("sha256").update(body.replace(GUARD_HASH, "")).digest("hex");
  if (hash !== HASHES[name]) throw new Error(`${__dirname}/${name} has been changed`);
  return body;
}

export function verifyAll(): void {
  for (const name of Object.keys(HASHES)) verified(name);
}

const loaded = new Map<string, unknown>();

/** The `require` of the bundles, which checks each bundle before it runs. */
export function load(id: string): unknown {
  if (!id.startsWith("./guard-")) return require(id);
  if (!loaded.has(id)) {
    const module = { exports: {} };
    const wrapped = `(function(module,require){"use strict";${verified(id.slice(2))}\n})`;
    require("node:vm").runInThisContext(wrapped, { filename: id })(module, load);
    loaded.set(id, module.exports);
  }
  return loaded.get(id);
}
