import type { Locks } from "../locks.ts";
import { PLUGIN, pluginText, USER_PLUGIN } from "./plugin.ts";

const SETTINGS = ".opencode/opencode.json";

// No native rules: the last matching rule wins, so one of ours could be undone by a later one, or undo an exception.
export const opencodeLocks: Locks = {
  include: (file) => ({ kind: "json-item", file: SETTINGS, at: ["instructions"], value: file, comments: true }),
  hooks: {
    // The plugin finds the project by its own place, and takes from the commands only which of them are wanted.
    projectFolder: { unix: ".", powerShell: "." },
    file: PLUGIN,
    userFile: USER_PLUGIN,
    switchedOffIn: [".", ".opencode", ".config/opencode"].flatMap((folder) =>
      ["json", "jsonc"].map((ending) => `${folder}/opencode.${ending}`.replace(/^\.\//, "")),
    ),
    switchedOffBy: /"plugins?"\s*:\s*\[[^\]]{0,2000}"-(cerrojo|c?e?r?r?o?j?\*)/,
    register(file, commands) {
      const moments = (["tool", "after", "stop"] as const).filter((moment) => commands[moment]);
      return [{ kind: "file", file, text: pluginText(file === USER_PLUGIN, moments) }];
    },
  },
  mcp: ({ command, args }) => ({
    kind: "json-key",
    file: SETTINGS,
    at: ["mcp", "cerrojo"],
    value: { type: "local", command: [command, ...args] },
    comments: true,
  }),
  limit: "Version 1 loads no plugin under --pure, and so no guard.",
};
