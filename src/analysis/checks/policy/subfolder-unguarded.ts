import { startOf } from "../../../syntax/formats/place.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { unguardedInSubfolder, userSyncCommand } from "../../install/open-ways.ts";
import { defineCheck } from "../check.ts";
import { withHook } from "../examples.ts";
import { policyOf } from "./project-policy.ts";

const POLICY = { "cerrojo.toml": "version = 1\n" };
const IN_HOME = { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "cerrojo guard" }] }] } };

export const subfolderUnguarded = defineCheck({
  code: "subfolder-unguarded",
  severity: "warning",
  machine: true,
  what: "The guard runs when an agent starts at the project's root, but not when it starts in a subfolder.",
  why: "Some clients read a project's settings only from the folder that they start in. Your own settings apply everywhere.",
  fix: "Run `cerrojo sync --user`.",
  *find(project) {
    const policy = policyOf(project)?.policy;
    const open = policy ? unguardedInSubfolder(project.session) : [];
    if (!policy || open.length === 0) return;
    yield {
      at: startOf(policy.file),
      message: `On this machine, the guard does not run if you start ${listed(open.map(({ title }) => title))} in a subfolder.`,
      fix: `run \`${userSyncCommand(open)}\`.`,
    };
  },
  fires: { "registered in the project alone": withHook("cerrojo guard", { files: POLICY }) },
  quiet: {
    "also in HOME": withHook("cerrojo guard", {
      files: { ...POLICY, "~/.claude/settings.json": JSON.stringify(IN_HOME) },
    }),
  },
});
