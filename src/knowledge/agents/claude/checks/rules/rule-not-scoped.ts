import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { ruleWith } from "../../../../../analysis/checks/examples.ts";
import { renameKey } from "../../../../../analysis/checks/frontmatter-repairs.ts";
import { isRecord } from "../../../../../syntax/formats/json.ts";
import { isTrue } from "../../extension-folders.ts";
import { pathScopeOf } from "../../rules.ts";
import { claudeRules, isScopeKey } from "./rule-files.ts";

const EVERYTHING = /^(?:\*\*?(?:\/\*\*?)?|\*\*\/\*\.\*|)$/;

export const ruleNotScoped = defineCheck({
  code: "rule-not-scoped",
  severity: "warning",
  what: "A rule gives its patterns under `globs`, `applyTo` or another key, or gives `paths` a mapping.",
  why: "Claude Code scopes a rule only by a list or string under `paths`, so this one loads in every session.",
  fix: "Rename the key to `paths`.",
  find: (project) =>
    claudeRules(project).flatMap(({ path, markdown }): Claim | [] => {
      const { keys, fields } = markdown.frontmatter;
      if (pathScopeOf(markdown) || isTrue(fields.alwaysApply)) return [];
      const narrows = (value: unknown): boolean =>
        [value].flat().some((item) => typeof item === "string" && /[*/.]/.test(item) && !EVERYTHING.test(item));
      const key = keys.find(
        ({ name }) => isScopeKey(name) && (narrows(fields[name]) || (name === "paths" && isRecord(fields.paths))),
      );
      if (!key) return [];
      const at = { file: path, line: key.line };
      if (key.name === "paths") {
        const message = "`paths` is not a list of patterns, so this rule loads in every session.";
        return { at, message, fix: "list the patterns directly under `paths`." };
      }
      return {
        at,
        message: `Claude Code ignores \`${key.name}\`, so this rule loads in every session.`,
        fix: "rename the key to `paths`.",
        cause: "another key",
        repairs: "paths" in fields ? undefined : renameKey(path, key, "paths"),
      };
    }),
  fires: {
    "Cursor's key": ruleWith("description: API\nglobs: src/api/**"),
    "Copilot's key": ruleWith('applyTo: "**/*.ts"'),
    "a mapping": ruleWith("paths:\n  include: src/**"),
  },
  quiet: {
    "both keys": ruleWith("globs: src/**\npaths: src/**"),
    "meant for everywhere": ruleWith("globs: src/**\nalwaysApply: true"),
    "every file": ruleWith('globs: "**/*"'),
  },
});
