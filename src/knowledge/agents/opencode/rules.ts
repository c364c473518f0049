// OpenCode's permission rules. Both generations go down one list, and the last rule that matches wins.

import type { KeyPath } from "../../../syntax/formats/place.ts";
import { fieldsOf, isRecord } from "../../../syntax/formats/record.ts";
import type { Answer } from "../decision.ts";
import type { ConfigFile } from "../shared/config-file.ts";
import { asAnswer } from "../shared/decision.ts";
import { type Fields, textOf } from "../shared/payload.ts";
import { type Generation, renamedInTwo } from "./generation.ts";

export interface PermissionRule {
  readonly tool: string;
  /** Absent in a rule about the whole tool. */
  readonly pattern?: string;
  readonly answer: Answer;
  /** Absent in the client's own rules. */
  readonly written?: { readonly file: ConfigFile; readonly path: KeyPath };
}

/** A part of a file that can hold rules: its top, or one agent's entry. */
export interface Block {
  readonly file: ConfigFile;
  readonly path: KeyPath;
  readonly fields: Fields;
  readonly agent?: string;
}

export const blocksOf = (file: ConfigFile & { readonly subagent?: string }): Block[] => [
  { file, path: [], fields: file.value, agent: file.subagent },
  ...["agent", "agents"].flatMap((key) =>
    Object.entries(fieldsOf(file.value[key])).map(([agent, fields]) => ({
      ...{ file, agent, path: [key, agent] },
      fields: fieldsOf(fields),
    })),
  ),
];

/** `*` stands for any text, slashes included, and `?` for one character. It takes no more steps than both lengths multiplied. */
function wildcardMatches(pattern: string, text: string): boolean {
  let [inPattern, inText, star, resume] = [0, 0, -1, 0];
  while (inText < text.length) {
    if (pattern[inPattern] === "*") [star, resume] = [inPattern++, inText];
    else if (pattern[inPattern] === "?" || pattern[inPattern] === text[inText])
      [inPattern, inText] = [inPattern + 1, inText + 1];
    else if (star === -1) return false;
    else [inPattern, inText] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(inPattern));
}

/** A pattern that ends in ` *` also matches without that ending. */
export function matches(written: string, subject: string): boolean {
  const [pattern, text] = [written.replaceAll("\\", "/"), subject.replaceAll("\\", "/")];
  return wildcardMatches(pattern, text) || (pattern.endsWith(" *") && wildcardMatches(pattern.slice(0, -2), text));
}

export const lastMatch = (rules: readonly PermissionRule[], tool: string, subject: string) =>
  rules.findLast((rule) => matches(rule.tool, tool) && matches(rule.pattern ?? "*", subject));

/** Each answer that a `permission` map gives, as it is written. */
export function entriesOf({ path, fields: { permission } }: Omit<Block, "file">) {
  const at = [...path, "permission"];
  if (typeof permission === "string") return [{ tool: "*", pattern: undefined, value: permission, path: at }];
  return Object.entries(fieldsOf(permission)).flatMap(
    ([tool, entry]): { tool: string; pattern?: string; value: unknown; path: KeyPath }[] =>
      isRecord(entry)
        ? Object.entries(entry).map(([pattern, value]) => ({ tool, pattern, value, path: [...at, tool, pattern] }))
        : [{ tool, value: entry, path: [...at, tool] }],
  );
}

export const mapRules = (block: Block): PermissionRule[] =>
  entriesOf(block).flatMap(({ tool, pattern, value, path }) => {
    const answer = asAnswer(value);
    return answer ? { tool, pattern, answer, written: { file: block.file, path } } : [];
  });

export const listRules = ({ file, path, fields: { permissions } }: Block): PermissionRule[] =>
  (Array.isArray(permissions) ? permissions : []).map(fieldsOf).flatMap(({ action, resource, effect }, index) => {
    const [tool, pattern, answer] = [textOf(action), textOf(resource), asAnswer(effect)];
    const written = { file, path: [...path, "permissions", index] };
    return tool !== undefined && pattern !== undefined && answer ? { tool, pattern, answer, written } : [];
  });

/** One permission stands for every tool that changes a file. */
export const permissionOf = (tool: string): string => (/^(?:write|(?:apply_)?patch)$/.test(tool) ? "edit" : tool);

const switchRules = ({ file, path, fields }: Block): PermissionRule[] =>
  Object.entries(fieldsOf(fields.tools)).map(([tool, isOn]) => ({
    tool: permissionOf(tool),
    answer: isOn ? "allow" : "deny",
    written: { file, path: [...path, "tools", tool] },
  }));

/** Version 1 merges the maps of all files first, so a key that is written twice keeps its first place. */
function merged(rules: readonly PermissionRule[]): PermissionRule[] {
  const tools = new Map<string, Map<string | undefined, PermissionRule>>();
  for (const rule of rules) {
    const patterns = tools.get(rule.tool);
    const kept = patterns && rule.pattern !== undefined && !patterns.has(undefined) ? patterns : new Map();
    tools.set(rule.tool, kept.set(rule.pattern, rule));
  }
  return [...tools.values()].flatMap((patterns) => [...patterns.values()]);
}

/** The rules of some blocks, in the order in which that generation goes through them. */
export const rulesOf = (blocks: readonly Block[], generation: Generation): PermissionRule[] =>
  generation === 1
    ? merged([...blocks.flatMap(switchRules), ...blocks.flatMap(mapRules)])
    : blocks.flatMap((block) => [
        ...[...switchRules(block), ...mapRules(block)].map((rule) => ({
          ...rule,
          tool: permissionOf(renamedInTwo(rule.tool)),
        })),
        ...listRules(block),
      ]);
