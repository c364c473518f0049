import { defineCheck } from "../check.ts";
import { claimsOfKind } from "./paths/claim.ts";

export const missingScript = defineCheck({
  code: "missing-script",
  severity: "warning",
  what: "An instruction tells the agent to run a script that is not there.",
  why: "The command fails, and the agent skips the step or makes up one of its own.",
  fix: "Write the script's present path, or remove the step. `--fix` does it where git recorded the move.",
  find: (project) => claimsOfKind(project, (kind) => kind === "run"),
  fires: {
    moved: [
      { "CLAUDE.md": "```sh\n$ node scripts/ids.js <prefix>\n```", "scripts/ids.js": "ids" },
      { "scripts/ids.js": null, "tools/ids.js": "ids" },
    ],
    "another extension": { "CLAUDE.md": "Run `bash scripts/audit.sh` first.", "scripts/audit.py": "" },
    "a skill copied without it": {
      ".claude/skills/ship/SKILL.md": "Cut the release with `scripts/release.sh <version>`.",
      "scripts/seed.sh": "",
    },
  },
  quiet: {
    "a list of files": { "CLAUDE.md": "```\nsrc/main.ts   # the entry\n```", "src/main.js": "" },
    "after cd": { "CLAUDE.md": "```sh\ncd api\n./bin/seed.sh\n```", "api/bin/seed.sh": "", "bin/other.sh": "" },
    "in a checkout beside this one": { "CLAUDE.md": "`cd ../driver && scripts/install.sh`", "scripts/seed.sh": "" },
    "inside a container": { "CLAUDE.md": "`docker exec app bash scripts/audit.sh`", "scripts/audit.py": "" },
    "a skill's own script": {
      ".claude/skills/pdf/SKILL.md": "---\ndescription: Reads PDFs.\n---\nRun `python scripts/read.py`.",
      ".claude/skills/pdf/scripts/read.py": "",
      "scripts/read.sh": "",
    },
  },
});
