import type { Claim, Repair } from "../../../../../analysis/checks/check.ts";
import { everydayAttempts, runsUnasked } from "../../../../../analysis/checks/enforcement/attempts.ts";
import { isCostly, isTask, traitsOf, usesGitDashC } from "../../../../../analysis/checks/enforcement/ban.ts";
import { actionWords, allowingSetting, closingFix } from "../../../../../analysis/checks/enforcement/wording.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import type { Attempt } from "../../../../../analysis/prove/attempt.ts";
import type { Try } from "../../../../../analysis/prove/tries.ts";
import { readText } from "../../../../../host/host.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { groupsOf } from "../../../../../syntax/formats/groups.ts";
import { appendJson } from "../../../../../syntax/formats/json-edit.ts";
import { claude } from "../../index.ts";
import { type DenyBan, denyBans } from "../own-locks.ts";

/** A deny rule that a common form of its command bypasses without a prompt. */
export interface Gap {
  readonly ban: DenyBan;
  readonly witness: Attempt;
  readonly claim: Claim;
}

/** Whether the rule's author would call it the same command, and not another one with a similar effect. */
function isSameCommand({ pattern, source }: DenyBan, one: Try): boolean {
  if (usesGitDashC(one)) return false;
  // A team that denies `rm -rf` often leaves `rm -r` open on purpose.
  if (/^rm -\w*f/.test(source.pattern ?? "") && !/ -\w*f| --force/.test(one.text)) return false;
  if (pattern.effect === "discard-work") return !!source.pattern?.startsWith(one.text.split(" ", 2).join(" "));
  if (pattern.effect === "read") return isCostly(pattern);
  return pattern.effect !== "delete";
}

/** A prefix without options has one common spelling, which it stops. Most rules are like that, so we skip them. */
function hasOneSpelling({ pattern, source }: DenyBan): boolean {
  if (pattern.effect === "tool") return true;
  const prefix = /^(?!git )([\w .:-]*?)[ :]?\*$/.exec(source.pattern ?? "")?.[1];
  return pattern.effect === "run" && !!prefix && !prefix.includes(" -") && !traitsOf(pattern).isReachedByTask;
}

/** Denying a task that has the denied effect blocks nothing else. Any wider rule is for a person to choose. */
function repairOf({ host }: Project, { source }: DenyBan, escapes: readonly Attempt[]): Repair[] | undefined {
  const before = readText(host, source.file.path);
  if (before === undefined || !escapes.every((one) => isTask(one.try))) return undefined;
  const text = escapes.reduce((all, one) => appendJson(all, ["permissions", "deny"], `Bash(${one.try.text})`), before);
  const start = [...Array(before.length).keys()].find((index) => before[index] !== text[index]) ?? 0;
  const added = text.slice(start, start + text.length - before.length);
  return [{ file: source.file.path, edits: [{ start, end: start, text: added }] }];
}

function sharedWords({ source }: DenyBan, { try: { text } }: Attempt): number {
  const written = source.pattern?.split(/[ :*]+/) ?? [];
  return text.split(" ").filter((word) => written.includes(word)).length;
}

/** The call that shares most words with the rule: its author surely expects that one to be stopped. */
const closestToRule = (ban: DenyBan, attempts: readonly Attempt[]): Attempt | undefined =>
  attempts.toSorted((a, b) => sharedWords(ban, b) - sharedWords(ban, a))[0];

function gapIn(project: Project, ban: DenyBan): Gap | undefined {
  const open = everydayAttempts(project, claude, ban.rule).filter(runsUnasked);
  const serious = open.filter((one) => isSameCommand(ban, one.try));
  const isRead = ban.pattern.effect === "read";
  // If the Read tool is stopped, reads through the shell are left to `read-deny-bypassed`.
  const witness = isRead
    ? open.find((one) => one.try.action.kind === "read")
    : (closestToRule(ban, serious) ?? open[0]);
  if (!witness) return undefined;
  const { action, text, match } = witness.try;
  const repairs = serious.length > 0 ? repairOf(project, ban, serious) : undefined;
  const tasks = serious.map((one) => `\`Bash(${one.try.text})\``).join(", ");
  const escapes = isRead ? [witness] : serious.length > 0 ? serious : open;
  const fix = repairs ? `add ${tasks} to \`deny\`.` : closingFix(project, claude, ban, escapes);
  const call = `\`${text.split("\n")[0]}\`${isTask(witness.try) ? ` (it would ${match?.what})` : ""}`;
  const outcome =
    witness.at || witness.cause.kind === "mode"
      ? `and ${allowingSetting(witness)} lets it run without asking`
      : "which needs no permission";
  const message =
    action.kind === "shell"
      ? `${ban.source.text} does not stop ${call}, ${outcome}.`
      : `${ban.source.text} applies only to the shell: Claude Code can ${actionWords(witness)} with its own tool, without asking.`;
  const severity = serious.length > 0 ? "warning" : "info";
  // `--force` and `-f` are often denied on separate lines and share one gap, so they are grouped by fix.
  const cause = isRead ? "shell only" : fix;
  return { ban, witness, claim: { at: ban.source.at, severity, message, fix, repairs, cause } };
}

/** Read rules have their own check, and Edit rules already stop the common ways to edit. */
const denyGaps = memoize((project: Project): readonly Gap[] =>
  denyBans(project).flatMap((ban) =>
    /^(?:Read|Edit)$/.test(ban.source.tool) || hasOneSpelling(ban) ? [] : (gapIn(project, ban) ?? []),
  ),
);

/** A call that gets past several rules is one gap, and belongs to the rule that was written for its spelling. */
export const distinctGaps = (project: Project): Gap[] =>
  groupsOf(denyGaps(project), ({ witness }) => witness.try.text).flatMap(
    (same) => same.toSorted((a, b) => sharedWords(b.ban, b.witness) - sharedWords(a.ban, a.witness))[0] ?? [],
  );
