import { createHash } from "node:crypto";
import { type GuardFiles, guardPlacements } from "../../analysis/install/locks/launcher.ts";
import type { Proof } from "../../analysis/prove/proof.ts";
import { type Host, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";

const STAMP = /^\/\/ cerrojo \S+, sha256 (\w{64}).*\n.*\n.*\n.*\n/;

/** How the project's guard differs from the one whose answers are computed here. */
export interface GuardDifference {
  readonly file: string;
  /** False if the file is intact, but another version of cerrojo wrote it. */
  readonly isDamaged: boolean;
}

function isIntact(text: string): boolean {
  const [stamp = "", hash] = STAMP.exec(text) ?? [];
  return hash === createHash("sha256").update(text.slice(stamp.length)).digest("hex");
}

export function guardDifference(host: Host, root: string, shipped: GuardFiles): GuardDifference | undefined {
  if (!host.stat(join(root, GUARD_PROGRAM))) return undefined;
  const differing = guardPlacements(shipped).flatMap((placement) => {
    const text = readText(host, join(root, placement.file));
    return "text" in placement && text !== placement.text ? { file: placement.file, text } : [];
  });
  const bundles = differing.filter(({ file, text }) => file.endsWith(".cjs") && text !== undefined);
  const damaged = bundles.length === 0 ? differing[0] : bundles.find(({ text = "" }) => !isIntact(text));
  const file = (damaged ?? bundles[0])?.file;
  return file === undefined ? undefined : { file, isDamaged: damaged !== undefined };
}

/** Git's hooks and CI run the guard too, so only a permission or a hook of the team's holds without it. */
export function withDamagedGuard(proof: Proof, file: string): Proof {
  const { verdict, rule, attempts, rungs } = proof;
  const holdsAnyway =
    rule.check === undefined &&
    attempts.every(({ stoppedBy }) => stoppedBy.includes("permission") || stoppedBy.includes("hook"));
  if (verdict !== "holds" || holdsAnyway) return proof;
  return {
    ...{ ...proof, verdict: "cant-tell", rungs: rungs.guard ? { ...rungs, guard: "unknown" } : rungs },
    says: `It rests on the guard, and ${file} is missing or has been changed.`,
    fix: "Run `cerrojo sync` to restore it.",
  };
}
