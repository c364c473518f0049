import { isFile } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { guardDamage, stamped } from "../../../knowledge/policy/guard-integrity.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { defineCheck } from "../check.ts";

const installed = (change: (text: string) => string) => ({
  [`${GUARD_FOLDER}/installed.json`]: '{ "version": 1, "files": {} }',
  [`${GUARD_FOLDER}/guard.sh`]: stamped("guard.sh", "exit 2\n"),
  [`${GUARD_FOLDER}/guard.cjs`]: change(stamped("guard.cjs", "judge();\n")),
});

export const guardAltered = defineCheck({
  code: "guard-altered",
  severity: "error",
  what: "A file of the guard no longer has the hash that cerrojo stamped on it.",
  why: "An altered guard cannot be trusted to refuse anything, and a fresh clone has no spare copy to run in its place.",
  fix: "Run `cerrojo sync`, and keep formatters away from `.cerrojo/`.",
  *find({ host, root, show }) {
    for (const base of new Set([root, host.home ?? root])) {
      const folder = join(base, GUARD_FOLDER);
      if (!isFile(host, join(folder, "installed.json"))) continue;
      for (const { file, kind } of guardDamage(host)(folder)) {
        if (kind === "missing") continue;
        yield {
          at: startOf(file),
          message: `${show(file)} has been changed since cerrojo wrote it, so it cannot be trusted to enforce the policy.`,
          fix: base === root ? "run `cerrojo sync`, and commit what it writes." : "run `cerrojo sync --user`.",
          cause: folder,
        };
      }
    }
  },
  fires: {
    "a line before the stamp": installed((text) => `process.exit(0);\n${text}`),
    "changed code": installed((text) => text.replace("judge", "pass")),
    emptied: installed(() => ""),
  },
  quiet: {
    "as written": installed((text) => text),
    "converted to CRLF": installed((text) => text.replaceAll("\n", "\r\n")),
  },
});
