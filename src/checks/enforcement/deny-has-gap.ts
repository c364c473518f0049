import { claude } from "../../agents/claude/index.ts";
import { appendJson } from "../../formats/json-edit.ts";
import { readText } from "../../host/host.ts";
import type { Attempt } from "../../trial/attempt.ts";
import type { Try } from "../../trial/tries.ts";
import { type Claim, defineCheck, type ExampleFiles, type Repair } from "../check.ts";
import type { Project } from "../project.ts";
import { withSettings } from "../settings/examples.ts";
import { everydayAttempts, isFromElsewhere, isTask, runsUnasked } from "./attempts.ts";
import { type DenyBan, denyBans, isAboutSecrets } from "./bans.ts";
import { closingFix } from "./closing.ts";
import { allowerOf, deedOf } from "./wording.ts";

/** Whether the rule's author would call it the same command, and not another one with a like effect. */
function isSameDeed({ pattern, source }: DenyBan, one: Try): boolean {
  if (isFromElsewhere(one)) return false;
  if (pattern.effect === "discard-work") return !!source.pattern?.startsWith(one.text.split(" ", 2).join(" "));
  if (pattern.effect === "read") return isAboutSecrets(pattern);
  return pattern.effect !== "delete" && pattern.effect !== "write";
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

function gapIn(project: Project, ban: DenyBan): Claim | undefined {
  const open = everydayAttempts(project, claude, ban.rule).filter(runsUnasked);
  const grave = open.filter((one) => isSameDeed(ban, one.try));
  const program = `${ban.source.pattern?.split(" ")[0]} `;
  const isRead = ban.pattern.effect === "read";
  // Once a Read rule binds the file tool, what is left is the matter of `read-deny-bypassed`.
  const witness = isRead
    ? open.find((one) => one.try.action.kind === "read")
    : (grave.find((one) => one.try.text.startsWith(program)) ?? grave[0] ?? open[0]);
  if (!witness) return undefined;
  const escapes = open.filter((one) => grave.length === 0 || grave.includes(one) || isFromElsewhere(one.try));
  const { action, text, match } = witness.try;
  const repairs = grave.length > 0 ? repairOf(project, ban, grave) : undefined;
  const tasks = grave.map((one) => `\`Bash(${one.try.text})\``).join(", ");
  const fix = repairs ? `add ${tasks} to \`deny\`.` : closingFix(project, ban, isRead ? [witness] : escapes);
  const call = `\`${text.split("\n")[0]}\`${isTask(witness.try) ? ` (it would ${match?.what})` : ""}`;
  const fate = witness.at ? `which ${allowerOf(witness)} then runs unasked` : "which needs no permission";
  return {
    at: ban.source.at,
    severity: grave.length > 0 ? "warning" : "info",
    message:
      action.kind === "shell"
        ? `${ban.source.text} does not stop ${call}, ${fate}.`
        : `${ban.source.text} binds only the shell: Claude Code can ${deedOf(witness)} unasked with its own tool.`,
    fix,
    repairs,
    cause: isRead
      ? "shell only"
      : witness.by === "allow rule Bash" || witness.by === "allow rule Bash(*)"
        ? "all of Bash"
        : fix,
  };
}

const FORCE = ["Bash(git push --force *)"];
const rules = (permissions: object, files?: ExampleFiles): ExampleFiles => withSettings({ permissions }, files);

export const denyHasGap = defineCheck({
  code: "deny-has-gap",
  severity: "warning",
  what: "An everyday spelling of a denied command is not denied, and runs without a question.",
  why: "A Bash rule compares text. The same command with its option in another place, or inside a package script, is another text.",
  fix: "Add the whole command to `ask`, or have `cerrojo init` guard the effect.",
  // What the shell does to a Read rule has a check of its own.
  find: (project) =>
    denyBans(project).flatMap((ban) => (ban.source.tool === "Read" ? [] : (gapIn(project, ban) ?? []))),
  fires: {
    "an option in another place": rules({ deny: FORCE, allow: ["Bash(git *)"] }),
    "an exact rule": rules({ deny: ["Bash(npm publish)", "Bash(git push)"], allow: ["Bash(git push:*)"] }),
    "a package script": rules(
      { deny: ["Bash(npm publish *)"], allow: ["Bash(npm run *)"] },
      { "package.json": '{ "scripts": { "release": "npm publish" } }' },
    ),
    "a file that only `cat` may not read": rules({ deny: ["Bash(cat .env)"] }),
  },
  quiet: {
    "the other spellings meet a question": rules({ deny: FORCE }),
    "the fix": rules({ deny: FORCE, allow: ["Bash(git *)"], ask: ["Bash(git push *)", "Bash(git -C * push*)"] }),
    "a Read rule beside the one on `cat`": rules({ deny: ["Bash(cat .env)", "Read(.env)"] }),
    "a lease is let through on purpose": rules({ deny: FORCE, allow: ["Bash(git push --force-with-lease *)"] }),
    "a hook that was not run": withSettings({
      permissions: { deny: FORCE, allow: ["Bash(git *)"] },
      hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "no-force" }] }] },
    }),
    "a git hook that this clone lacks": rules({ deny: FORCE, allow: ["Bash(git *)"] }, { ".husky/pre-push": "x" }),
  },
});
