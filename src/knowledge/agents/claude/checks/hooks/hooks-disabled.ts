import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook, withSettings } from "../../../../../analysis/checks/examples.ts";
import { configuredHooks } from "./configured.ts";

export const hooksDisabled = defineCheck({
  code: "hooks-disabled",
  severity: "warning",
  what: "Hooks are registered, and `disableAllHooks` or `allowManagedHooksOnly` turns them off.",
  why: "None of them runs, guards included, and a local file that does this is easy to forget.",
  fix: "Remove the setting, or the hooks that it disables.",
  *find(project) {
    for (const { off, source } of configuredHooks(project).handlers) {
      if (source.kind === "plugin" || !off?.cause || (off.reason !== "hooks-disabled" && off.reason !== "managed-only"))
        continue;
      yield {
        at: off.cause,
        message: `The ${source.scope} hooks do not run, because ${off.why}.`,
        fix: "remove this setting.",
      };
    }
  },
  fires: {
    "in the local file": withHook("true", { files: { ".claude/settings.local.json": '{ "disableAllHooks": true }' } }),
  },
  quiet: { "no hooks": withSettings({ disableAllHooks: true }), on: withHook("true") },
});
