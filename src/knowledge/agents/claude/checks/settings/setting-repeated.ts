import type { Node } from "jsonc-parser";
import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { lineFinder } from "../../../../../syntax/formats/place.ts";
import { settingsFiles } from "../../settings/files.ts";
import { SETTINGS_FILE } from "../../templates.ts";
import { isCommentKey } from "../names.ts";

/** Pairs each property with a later one of the same name that replaces it. */
function* replaced(node: Node | undefined): Generator<[Node, Node]> {
  const children = node?.children ?? [];
  if (node?.type === "object") {
    const last = new Map(children.map((property) => [property.children?.[0]?.value, property]));
    for (const property of children) {
      const winner = last.get(property.children?.[0]?.value);
      if (winner && winner !== property) yield [property, winner];
    }
  }
  for (const child of children) yield* replaced(child);
}

export const settingRepeated = defineCheck({
  code: "setting-repeated",
  severity: "error",
  what: "One object of a settings file has the same key twice, with different values.",
  why: "The last one wins, so the rules or hooks under the first are lost. A merge often leaves this behind.",
  fix: "Join the two values under one key.",
  *find(project) {
    for (const { path, document } of settingsFiles(project.session).filter(({ dropped }) => !dropped)) {
      const lineAt = lineFinder(document.text);
      const written = ({ offset, length }: Node): string => document.text.slice(offset, offset + length);
      for (const [lost, winner] of replaced(document.nodeAt([]))) {
        const [key, value] = lost.children ?? [];
        if (written(lost) === written(winner) || value?.children?.length === 0 || isCommentKey(key?.value)) continue;
        yield {
          at: { file: path, line: lineAt(lost.offset) },
          message: `This \`${key?.value}\` is ignored: the one on line ${lineAt(winner.offset)} replaces it.`,
          fix: "join the two values under one key.",
        };
      }
    }
  },
  fires: {
    "two deny lists": { [SETTINGS_FILE]: '{ "permissions": { "deny": ["Bash(rm *)"],\n"deny": ["WebFetch"] } }' },
  },
  quiet: {
    "same value": { [SETTINGS_FILE]: '{ "model": "opus", "model": "opus" }' },
    "keys used as comments": { [SETTINGS_FILE]: '{ "//": "One.", "//": "Two." }' },
  },
});
