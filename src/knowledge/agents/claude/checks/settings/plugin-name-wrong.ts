import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { fieldsOf } from "../../../../../syntax/formats/record.ts";
import { placeIn, settingsFiles } from "../../settings/files.ts";

const MARKETPLACE = /^(claude-plugins-official|claude-code-plugins|anthropic-agent-skills)$|-marketplace$/;

export const pluginNameWrong = defineCheck({
  code: "plugin-name-wrong",
  severity: "warning",
  what: "A key of `enabledPlugins` is not `plugin@marketplace`: the two are swapped, or the marketplace is missing.",
  why: "It names no plugin, so nothing is enabled.",
  fix: "Write the plugin first and its marketplace after the `@`.",
  *find(project) {
    const files = settingsFiles(project.session);
    const declared = files.flatMap(({ value }) => Object.keys(fieldsOf(value.extraKnownMarketplaces)));
    const isMarketplace = (name: string): boolean => MARKETPLACE.test(name) || declared.includes(name);
    for (const file of files) {
      const enabled = fieldsOf(file.value.enabledPlugins);
      for (const key of Object.keys(enabled).filter((each) => enabled[each] === true)) {
        const [plugin = "", marketplace] = key.split("@");
        const at = placeIn(file, ["enabledPlugins", key]);
        if (marketplace === undefined) {
          yield {
            at,
            message: `${key} enables nothing: it names no marketplace.`,
            fix: `write \`${key}@MARKETPLACE\`.`,
            cause: `${file.path} no marketplace`,
            change: "add it",
          };
        } else if (isMarketplace(plugin) && !isMarketplace(marketplace) && !/marketplace|plugins/.test(marketplace)) {
          const message = `${key} enables nothing: plugin and marketplace are swapped.`;
          yield { at, message, fix: `write \`${marketplace}@${plugin}\`.`, cause: file.path, change: "swap them" };
        }
      }
    }
  },
  fires: {
    swapped: withSettings({ enabledPlugins: { "claude-plugins-official@context7": true } }),
    "no marketplace": withSettings({ enabledPlugins: { context7: true } }),
  },
  quiet: {
    "in order": withSettings({ enabledPlugins: { "context7@claude-plugins-official": true } }),
    "named as its marketplace": withSettings({ enabledPlugins: { "a@a": true }, extraKnownMarketplaces: { a: {} } }),
  },
});
