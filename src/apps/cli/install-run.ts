import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import type { GuardFiles } from "../../analysis/install/locks/launcher.ts";
import { editsOf, type Plan } from "../../analysis/install/plan.ts";
import type { Host } from "../../host/host.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { join } from "../../host/paths.ts";
import { VERSION } from "../../host/version.ts";
import { changeLines, printDiffs, printNotices } from "../report/plan.ts";
import { print } from "../report/terminal.ts";

/** The bundles that ship beside this file, each stamped with its version and hash, and hidden from linters. */
export function guardFiles(): GuardFiles {
  const folder = import.meta.dirname;
  const names = readdirSync(folder).filter((name) => /^guard(-\w+)?\.cjs$/.test(name));
  return Object.fromEntries(
    names.sort().map((name) => {
      const code = readFileSync(join(folder, name), "utf8");
      const stamp = [
        `// cerrojo ${VERSION}, sha256 ${createHash("sha256").update(code).digest("hex")} of what follows these four lines. @generated`,
        "/* eslint-disable */",
        "// biome-ignore-all lint: generated",
        "// biome-ignore-all format: generated",
      ];
      return [name, `${stamp.join("\n")}\n${code}`];
    }),
  );
}

/** Applies or previews a plan, and says what came of it. The exit status is 1 where a file had to be left alone. */
export function carryOut(host: Host, plan: Plan, { dryRun = false, quiet = false } = {}): void {
  if (dryRun) printDiffs(host, plan);
  else {
    const lines = changeLines(host, editsOf(plan));
    for (const { root, journal, edits } of plan.changes) applyEdits([...(journal ? [journal] : []), ...edits], root);
    if (!quiet && lines.length > 0) print(lines.join("\n"));
  }
  printNotices(host, plan.notices);
  if (plan.notices.some(({ level }) => level === "problem")) process.exitCode = 1;
}
