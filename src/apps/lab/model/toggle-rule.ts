// Ticking and unticking in the policy's text. What a person wrote, comments included, is never thrown away.

import { appended, withoutAppended } from "../../../analysis/install/files/marked.ts";
import type { RuleDraft } from "../../../knowledge/policy/draft.ts";
import { PACKS, type PackName } from "../../../knowledge/policy/packs.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { ruleToToml } from "../../../knowledge/policy/to-toml.ts";
import { lineStarts } from "../../../syntax/formats/place.ts";
import { lineEnding } from "../../../syntax/formats/text-edit.ts";
import { parseToml, tomlTokens } from "../../../syntax/formats/toml.ts";
import { withValue, withWords } from "../../../syntax/formats/toml-edit.ts";

/** An unticked rule stays in the text as a comment, with `#~` before its first line and `#|` before the others. */
const UNTICKED_TABLE = /^#~ .*(?:\r?\n#\|.*)*/gm;
export const UNTICKED_LINE = /^#[~|] ?/gm;

const tableOf = (text: string, rule: RuleDraft): string =>
  ruleToToml(rule).trimEnd().replaceAll("\n", lineEnding(text));

export const withRule = (text: string, rule: RuleDraft): string => appended(text, tableOf(text, rule));

/** From the table's heading to the end of the line with its last value. The comments below lead to the next table. */
function spanOfTable(text: string, line: number): { start: number; end: number } {
  const start = lineStarts(text)[line - 1] ?? text.length;
  let [end, depth, startsLine] = [start, 0, false];
  for (const { 0: token, index } of tomlTokens(text.slice(start))) {
    const isHeading = token === "[" && depth === 0 && startsLine;
    if (isHeading && !/^\[\[?\s*rule\s*\./.test(text.slice(start + index, start + index + 40))) break;
    depth += Number(token === "[") - Number(token === "]");
    startsLine = token === "\n";
    if (!startsLine && !token.startsWith("#")) end = start + index + token.length;
  }
  return { start, end: end + (text.slice(end).match(/^.*/)?.[0].length ?? 0) };
}

/** A table that is just as it was offered is taken out, since a tick brings the same back. */
function withoutTable(text: string, line: number, offered: RuleDraft): string {
  const { start, end } = spanOfTable(text, line);
  const table = text.slice(start, end);
  if (table === tableOf(text, offered)) return withoutAppended(text, { start, end });
  return `${text.slice(0, start)}#~ ${table.replaceAll("\n", "\n#| ")}${text.slice(end)}`;
}

/** Undefined where the text has no unticked rule with this id. */
function withTableBack(text: string, id: string): string | undefined {
  for (const { 0: unticked, index } of text.matchAll(UNTICKED_TABLE)) {
    const table = unticked.replace(UNTICKED_LINE, "");
    if (table.match(/^[ \t]*id[ \t]*=[ \t]*["']([^"']*)/m)?.[1] === id)
      return text.slice(0, index) + table + text.slice(index + unticked.length);
  }
  return undefined;
}

/** The tokens of the list `off`, from its `[` to its `]`. */
function offList(text: string): RegExpExecArray[] {
  const tokens = tomlTokens(text);
  const key = tokens.findIndex(([token], index) => token === "off" && tokens[index + 1]?.[0] === "=");
  const rest = key === -1 ? [] : tokens.slice(key + 2);
  let depth = 0;
  const end = rest.findIndex(([token]) => {
    depth += Number(token === "[") - Number(token === "]");
    return depth === 0;
  });
  return rest.slice(0, end + 1);
}

/** It goes last, where it wins over an earlier entry that only exempts a script. */
function switchedOff(text: string, id: string): string {
  const entry = `{ rule = "${id}", because = "It does not fit this project." }`;
  const last = offList(text).findLast(([token], index, { length }) => index < length - 1 && /^[[}]$/.test(token));
  if (!last) return withValue(text, "off", `off = [${entry}]`);
  const added = last[0] === "[" ? entry : `,${lineEnding(text)}  ${entry}`;
  return text.slice(0, last.index + 1) + added + text.slice(last.index + 1);
}

function switchedOn(text: string, position: number): string {
  const list = offList(text);
  const [opens, closes] = ["{", "}"].map((mark) => list.filter(([token]) => token === mark));
  const [open, close] = [opens?.[position], closes?.[position]];
  if (!open || !close) return text;
  if (opens?.length === 1 && !list.some(([token]) => token.startsWith("#"))) return withValue(text, "off", undefined);
  const [before, after] = [text.slice(0, open.index), text.slice(close.index + 1)];
  return /,\s*$/.test(before) ? before.replace(/,\s*$/, "") + after : before.trimEnd() + after.replace(/^\s*,/, "");
}

/** Ticks or unticks a rule. One that comes from a pack or a parent is switched off, since the text does not hold it. */
export function withRuleToggled(text: string, policy: Policy | undefined, rule: RuleDraft): string {
  const present = policy?.rules.find(({ id }) => id === rule.id);
  if (present) return present.origin ? switchedOff(text, rule.id) : withoutTable(text, present.at.line, rule);
  const off = policy?.inherits?.off.findLastIndex((one) => one.rule === rule.id && !one.via && !one.isIdle) ?? -1;
  return withTableBack(text, rule.id) ?? (off === -1 ? withRule(text, rule) : switchedOn(text, off));
}

/** The packs that the text itself names, and not a parent. */
export function packsIn(text: string): readonly string[] {
  const use = parseToml(text).value?.use;
  return Array.isArray(use) ? use : [];
}

/** A rule of the text's own that has the id of one of the pack's goes on in place of that one. */
export function withPackToggled(text: string, policy: Policy, pack: PackName): string {
  const used = packsIn(text);
  if (used.includes(pack)) {
    const others = used.filter((each) => each !== pack);
    return withWords(text, "use", others);
  }
  const isOwn = (id: string): boolean => policy.rules.some((rule) => rule.id === id && !rule.origin);
  const isOff = (id: string): boolean => policy.inherits?.off.some(({ rule, via }) => rule === id && !via) === true;
  const clashing: readonly string[] = PACKS[pack].filter((id) => isOwn(id) && !isOff(id));
  return clashing.reduce(switchedOff, withWords(text, "use", [...used, pack]));
}
