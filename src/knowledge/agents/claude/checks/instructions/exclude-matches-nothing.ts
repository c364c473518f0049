import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withSettings } from "../../../../../analysis/checks/examples.ts";
import { isFolder } from "../../../../../host/host.ts";
import { join } from "../../../../../host/paths.ts";
import { settingItems } from "../../settings/files.ts";

const excluding = (glob: string) => withSettings({ claudeMdExcludes: [glob] });

export const excludeMatchesNothing = defineCheck({
  code: "exclude-matches-nothing",
  severity: "warning",
  what: "A pattern in `claudeMdExcludes` is relative, starts with `~`, or names a bare folder.",
  why: "Claude Code matches these patterns against the absolute paths of files, so it matches none and the files still load.",
  fix: "Start it with `**/`, and end a folder with `/**`.",
  find: ({ session, host, root }) =>
    settingItems(session, ["claudeMdExcludes"]).flatMap(({ value, at }): Claim | [] => {
      const isRelative = !/^(?:[/!{]|\*\*|[A-Za-z]:|$)/.test(value);
      const tail = value.replace(/^(?:\.|~|\*\*)\//, "").replace(/\/$/, "");
      const isBareFolder = tail !== "" && isFolder(host, join(root, tail));
      if (!isRelative && !isBareFolder) return [];
      const because = isRelative
        ? "patterns are matched against absolute paths"
        : "it names a folder, not the files in it";
      const fix = `write \`**/${tail}${isBareFolder ? "/**" : ""}\`.`;
      return { at, message: `\`${value}\` in claudeMdExcludes excludes nothing, because ${because}.`, fix };
    }),
  fires: {
    relative: excluding("vendor/CLAUDE.md"),
    "a bare folder": { ...excluding("**/legacy"), "legacy/CLAUDE.md": "Use npm." },
  },
  quiet: { anywhere: excluding("**/vendor/**"), absolute: excluding("/home/ana/CLAUDE.md") },
});
