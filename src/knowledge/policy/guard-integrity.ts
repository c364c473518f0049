import { type Host, readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { VERSION } from "../../host/version.ts";
import { sha256Of } from "../../syntax/formats/sha256.ts";
import { splitStamp, stampOf } from "./guard-stamp.ts";

export const hashOf = memoize(sha256Of);

/** The launcher of the first release had no stamp. */
const FIRST_LAUNCHER = "568fdb81c39230da84bfb9bac1752e0b932004d311d8a6413420e6040c1d7b64";
/** How `guard.cjs` names another bundle and, in all but the first release, pins its hash. */
const PART = /(guard-\w+\.cjs)(?:":"(\w{64}))?/g;

/** The text as it is committed. */
export const stamped = (name: string, text: string): string =>
  splitStamp(text).hash ? text : stampOf(name, VERSION, hashOf(text)) + text;

export interface GuardDamage {
  readonly file: string;
  readonly kind: "missing" | "altered";
}

function damageTo(host: Host, file: string, pinned?: string): GuardDamage | undefined {
  const text = readText(host, file);
  if (text === undefined) return host.stat(file) ? undefined : { file, kind: "missing" };
  const { hash = FIRST_LAUNCHER, body } = splitStamp(text);
  return hashOf(body) === (pinned ?? hash) ? undefined : { file, kind: "altered" };
}

/** The files of the guard in `folder` that are not as their release wrote them, the launcher first. */
export const guardDamage: (host: Host) => (folder: string) => readonly GuardDamage[] = memoize((host: Host) =>
  memoize((folder: string) => {
    const parts = new Map<string, string | undefined>([
      ["guard.sh", undefined],
      ["guard.cjs", undefined],
    ]);
    for (const [, name = "", hash] of (readText(host, join(folder, "guard.cjs")) ?? "").matchAll(PART))
      parts.set(name, hash ?? parts.get(name));
    return [...parts].flatMap(([name, pinned]) => damageTo(host, join(folder, name), pinned) ?? []);
  }),
);
