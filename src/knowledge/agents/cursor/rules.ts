import { type Host, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { globMatcher, globsIn } from "../../../syntax/formats/glob.ts";
import type { RuleFile } from "../shared/context-files.ts";
import { textOf } from "../shared/payload.ts";
import { readRuleHeader, strayScope } from "../shared/rule-header.ts";

export interface CursorRule extends RuleFile {
  readonly always: boolean;
}

/** Cursor does not document how a pattern is anchored, so this takes the widest reading. */
const matcher = memoize((written: string): ((path: string) => boolean) => {
  const pattern = written.replace(/^\.?\/|\/$/g, "");
  return globMatcher([`**/${pattern}`, `**/${pattern}/**`]);
});

export const isRuleFile = (path: string): boolean => path.endsWith(".mdc");

export const filesInRulesFolder = (host: Host, folder: string): string[] => [
  ...walk(host, join(folder, ".cursor/rules"), { followLinks: true }),
];

export function cursorRulesOf(host: Host, base: string): CursorRule[] {
  return filesInRulesFolder(host, base)
    .filter(isRuleFile)
    .flatMap((path) => {
      const text = readText(host, path);
      if (text === undefined) return [];
      const header = readRuleHeader(text);
      const { fields, lineOf } = header;
      const always = String(fields.alwaysApply) === "true";
      const [patterns, description] = [always ? [] : globsIn(fields.globs), textOf(fields.description) ?? ""];
      const strayKey = always
        ? undefined
        : (strayScope(path, header, "globs", ["paths", "applyTo"]) ?? strayScope(path, header, "alwaysApply"));
      const at = { file: path, line: lineOf("globs") };
      return { path, at, strayKey, scope: "project", text, always, description, patterns, base, matcher };
    });
}
