import { type GuardFiles, guardPlacements } from "../../analysis/install/locks/launcher.ts";
import { pinnedBy } from "../../analysis/install/locks/starter.ts";
import type { Proof } from "../../analysis/prove/proof.ts";
import { type Host, readText } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import { guardDamage } from "../../knowledge/policy/guard-integrity.ts";
import { GUARD_FOLDER, GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";

/** How the project's guard differs from the one whose answers are computed here. */
export interface GuardDifference {
  readonly file: string;
  /** False if the file is intact, but another version of cerrojo wrote it. */
  readonly isDamaged: boolean;
}

export function guardDifference(host: Host, root: string, shipped: GuardFiles): GuardDifference | undefined {
  if (!host.stat(join(root, GUARD_PROGRAM))) return undefined;
  const [damage] = guardDamage(host)(join(root, GUARD_FOLDER));
  if (damage) return { file: relative(root, damage.file), isDamaged: true };
  const source = pinnedBy(readText(host, join(root, GUARD_PROGRAM)) ?? "")?.source;
  const differing = guardPlacements(shipped, source).find(
    (placement) => "text" in placement && readText(host, join(root, placement.file)) !== placement.text,
  );
  return differing && { file: differing.file, isDamaged: false };
}

/** Git's hooks and CI run the guard too, so only a permission or a hook of the team's holds without it. */
export function withDamagedGuard(proof: Proof, file: string): Proof {
  const { verdict, rule, attempts, rungs } = proof;
  const holdsAnyway =
    rule.check === undefined &&
    attempts.every(({ stoppedBy }) => stoppedBy.includes("permission") || stoppedBy.includes("hook"));
  if (verdict !== "holds" || holdsAnyway) return proof;
  const cause = { kind: "guard-damaged", file } as const;
  return { ...proof, verdict: "cant-tell", cause, rungs: rungs.guard ? { ...rungs, guard: "unknown" } : rungs };
}
