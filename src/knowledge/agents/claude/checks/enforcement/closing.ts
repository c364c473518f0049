import { type Ban, isTask, type OwnLocks, usesGitDashC } from "../../../../../analysis/checks/enforcement/ban.ts";
import { inCode, someOf } from "../../../../../analysis/checks/wording.ts";
import type { Attempt } from "../../../../../analysis/prove/attempt.ts";
import { readText } from "../../../../../host/host.ts";
import { memoryHost } from "../../../../../host/memory.ts";
import { join } from "../../../../../host/paths.ts";
import { appendJson } from "../../../../../syntax/formats/json-edit.ts";
import { pathPermission } from "../../locks.ts";
import { SETTINGS_FILE } from "../../templates.ts";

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

export const rulesAgainst: OwnLocks["rulesAgainst"] = (session, ban, escapes) => {
  const { list, rules } = additionFor(ban, escapes) ?? {};
  if (!list || !rules || rules.length > MOST_RULES) return undefined;
  const file = join(session.cwd, SETTINGS_FILE);
  const before = readText(session.host, file) ?? "{}";
  const after = rules.reduce((text, rule) => appendJson(text, ["permissions", list], rule), before);
  const forShell = ban.pattern.effect === "read" ? ", and turn on the sandbox so that it applies to every command" : "";
  return {
    advice: `add ${someOf(rules.map(inCode))} to \`${list}\`${forShell}.`,
    session: { ...session, host: memoryHost(new Map([[session.host.realPath(file) ?? file, after]]), session.host) },
  };
};
