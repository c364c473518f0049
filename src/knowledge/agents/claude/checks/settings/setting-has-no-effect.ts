import { defineCheck, sharedCause } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { valueAt } from "../../../../../syntax/formats/json.ts";
import { placeIn, settingsFiles } from "../../settings/files.ts";

const MANAGED_ONLY = ["allowManagedHooksOnly", "allowManagedPermissionRulesOnly", "allowManagedMcpServersOnly"];
const MODE = ["permissions", "defaultMode"];
const NO_PROMPTS = ["permissions", "denyInsteadOfPrompting"];

export const settingHasNoEffect = defineCheck({
  code: "setting-has-no-effect",
  severity: "warning",
  what: "A real setting is in a file from which Claude Code does not take it.",
  why: "The file promises a mode or a limit that nobody gets.",
  fix: "Move the setting to the file that the finding names.",
  *find(project) {
    for (const file of settingsFiles(project.session).filter(({ dropped }) => !dropped)) {
      for (const key of MANAGED_ONLY.filter((each) => file.scope !== "managed" && file.value[each] === true)) {
        const message = `\`${key}\` has no effect here: Claude Code takes it from managed settings only.`;
        yield { at: placeIn(file, [key]), message, fix: "move it to managed-settings.json, or remove it." };
      }
      if (file.scope !== "project" && file.scope !== "local") continue;
      if (valueAt(file.value, NO_PROMPTS) === true) {
        const message = "A project cannot set `denyInsteadOfPrompting`: Claude Code still asks.";
        yield { at: placeIn(file, NO_PROMPTS), message, fix: "move it to ~/.claude/settings.json, or remove it." };
      }
      if (valueAt(file.value, MODE) === "bypassPermissions") {
        yield {
          at: placeIn(file, MODE),
          ...sharedCause("bypass mode"),
          message: "A project cannot set `defaultMode` to bypassPermissions: Claude Code does not start in that mode.",
          fix: "remove it. Whoever wants that mode sets it in ~/.claude/settings.json.",
        };
      }
    }
  },
  fires: {
    "managed key in a project": withSettings({ allowManagedHooksOnly: true }),
    "bypass in a project": withSettings({ permissions: { defaultMode: "bypassPermissions" } }),
    "no prompts in a project": withSettings({ permissions: { denyInsteadOfPrompting: true } }),
  },
  quiet: {
    "honoured values": withSettings({ permissions: { defaultMode: "plan", disableBypassPermissionsMode: "disable" } }),
  },
});
