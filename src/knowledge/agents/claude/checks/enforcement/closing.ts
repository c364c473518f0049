import type { Project } from "../../../../../analysis/checks/project.ts";
import { SETTINGS } from "../../../../../analysis/checks/project.ts";
import { inCode, someOf } from "../../../../../analysis/checks/wording.ts";
import { type Attempt, isStopped } from "../../../../../analysis/prove/attempt.ts";
import { readText } from "../../../../../host/host.ts";
import { memoryHost } from "../../../../../host/memory.ts";
import { join } from "../../../../../host/paths.ts";
import { appendJson } from "../../../../../syntax/formats/json-edit.ts";
import type { Session } from "../../../session.ts";
import { claude } from "../../index.ts";
import { pathPermission } from "../../locks.ts";
import { attemptOf, fixtureOf, isTask, usesGitDashC } from "./attempts.ts";
import type { Ban } from "./bans.ts";
import { initCommand } from "./wording.ts";

/** The most rules that a fix lists. */
const MOST_RULES = 3;

interface Addition {
  readonly list: "deny" | "ask";
  readonly rules: readonly string[];
}

/** The rules on the commands of these calls, whatever their options. */
function commandRules({ pattern }: Ban, escapes: readonly Attempt[]): string[] {
  const named = pattern.effect === "run" ? pattern.commands?.[0]?.replace(/ -.*/, "") : undefined;
  return escapes.flatMap(({ try: one }) => {
    if (isTask(one)) return `Bash(${one.text} *)`;
    const [program, ...rest] = (one.text.split(" && ").at(-1) ?? "").replace("git -C . ", "git ").split(" ");
    if (usesGitDashC(one)) return `Bash(git -C * ${rest[0]}*)`;
    return `Bash(${named ?? (program === "git" ? `git ${rest[0]}` : program)} *)`;
  });
}

function additionFor(ban: Ban, escapes: readonly Attempt[]): Addition | undefined {
  const { pattern, rule } = ban;
  const asWritten = rule.deny.length > 0 ? "deny" : "ask";
  if (pattern.effect === "read" || pattern.effect === "write") {
    const tool = pattern.effect === "read" ? "Read" : "Edit";
    const paths = [...(pattern.paths ?? []), ...(pattern.except ?? []).map((path) => `!${path}`)];
    return { list: asWritten, rules: paths.map((path) => pathPermission(tool, path)) };
  }
  // A prompt on every commit would be too annoying to suggest.
  if (pattern.effect === "commit" && (pattern.paths || pattern.secrets || pattern.branches)) return undefined;
  // A rule on the whole command may forbid more than was meant, so we suggest `ask` in place of `deny`.
  const isWhole =
    pattern.effect === "run" && !pattern.with && !pattern.except && !/\*| -/.test(pattern.commands?.[0] ?? "*");
  const isExact = isWhole && !escapes.some((one) => usesGitDashC(one.try));
  return { list: isExact ? asWritten : "ask", rules: [...new Set(commandRules(ban, escapes))] };
}

function sessionWith(project: Project, { list, rules }: Addition): Session {
  const { session } = fixtureOf(project);
  const file = join(project.root, SETTINGS);
  const before = readText(session.host, file) ?? "{}";
  const after = rules.reduce((text, rule) => appendJson(text, ["permissions", list], rule), before);
  return { ...session, host: memoryHost(new Map([[session.host.realPath(file) ?? file, after]]), session.host) };
}

/** The fix for calls that Claude Code lets through. It suggests permission rules only if they stop every call. */
export function closingFix(project: Project, ban: Ban, escapes: readonly Attempt[]): string {
  const addition = additionFor(ban, escapes);
  const session = addition && addition.rules.length <= MOST_RULES && sessionWith(project, addition);
  const closes = ({ try: one }: Attempt): boolean => {
    const made = session && attemptOf(project, claude, ban.rule, one, session);
    return !!made && isStopped(made);
  };
  // A path rule is worth adding if it stops the agent's file tool, even if the shell gets past it.
  const byTool = escapes.filter((one) => one.try.action.kind !== "shell");
  const toClose = byTool.length > 0 ? byTool : escapes;
  if (!addition || escapes.length === 0 || !toClose.every(closes)) return guardFix(project);
  const rules = someOf(addition.rules.map(inCode));
  const forShell = ban.pattern.effect === "read" ? ", and turn on the sandbox so that it binds every command" : "";
  return `add ${rules} to \`${addition.list}\`${forShell}. ${initCommand(project)} guards the effect, however it is spelled.`;
}

export const guardFix = (project: Project): string =>
  `run ${initCommand(project)}, which guards the effect, however it is spelled.`;
