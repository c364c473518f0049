import type { Agent } from "../../../knowledge/agents/agent.ts";
import { type Attempt, isStopped } from "../../prove/attempt.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { withSettings } from "../examples.ts";
import type { Project } from "../project.ts";
import { quoted } from "../wording.ts";
import { allowsWholeTool, everydayAttempts, runsUnasked } from "./attempts.ts";
import { agentsTold, meantAttempts } from "./backing.ts";
import { isCostly, usesGitDashC } from "./ban.ts";
import { bansOutsidePolicy, ownLocksOf, type ProseBan } from "./bans.ts";
import { arrivesTooLate } from "./too-late.ts";
import { actionWords, allowingSetting, approvalWords, closingFix } from "./wording.ts";

const SERVER_SIDE = /branch protection|protected branch|\b(?:is|are) protected|rulesets?\b|protegid[ao]s?\b/i;

const LOSES_WORK = /\b(?:rm|clean|reset|publish|deploy|destroy|apply)\b/;

/** Branch protection is set on the server, where we cannot see it. */
const mayBeLockedElsewhere = ({ pattern, file }: ProseBan): boolean =>
  "branches" in pattern && SERVER_SIDE.test(file.markdown.text);

/** Whether a setting of the team's, and not the client's default, lets this call do what the sentence rules out. */
function isSerious(ban: ProseBan, one: Attempt): boolean {
  const { pattern, rule } = ban;
  // A rule with "unless I ask" needs the allow rule for the times when the user does ask.
  if (rule.deny.length === 0 || usesGitDashC(one.try)) return false;
  if (mayBeLockedElsewhere(ban)) return false;
  // A team that allows a whole tool has accepted what can be undone.
  const canBeUndone =
    !isCostly(pattern) || pattern.effect === "write" || (pattern.effect === "commit" && !pattern.secrets);
  if (canBeUndone && allowsWholeTool(one)) return false;
  if (pattern.effect === "read") return one.try.action.kind === "read" && isCostly(pattern);
  // To stop one option, a permission rule must ask before every use of the command. That pays only against real loss.
  if (pattern.effect === "run" && pattern.with && !LOSES_WORK.test(one.try.text)) return false;
  // The file tool would ask, and the file that the shell would change is made up for this try.
  if (pattern.effect === "write" && one.try.assumes && one.try.action.kind === "shell") return false;
  // The file or the secret that it would commit is made up for this try.
  if (pattern.effect === "commit" && (pattern.paths || pattern.secrets) && one.try.assumes) return false;
  // Turning the sandbox on says nothing about this command.
  return one.at !== undefined && !(one.decision.confinement && one.cause.kind !== "rule");
}

/** A deny rule on the same effect has its own finding, which names the line to mend. */
const isDenyRulesGap = (project: Project, agent: Agent, { try: { text } }: Attempt): boolean =>
  (ownLocksOf(agent)?.denyBans(project) ?? []).some(({ rule }) =>
    everydayAttempts(project, agent, rule).some((one) => one.try.text === text),
  );

function claimFor(project: Project, ban: ProseBan, agent: Agent): Claim | undefined {
  const attempts = meantAttempts(project, ban, agent);
  const serious = attempts.filter((one) => runsUnasked(one) && isSerious(ban, one));
  const isBacked = attempts.some((one) => isStopped(one) || one.outcome === "unknown");
  const witness = serious[0] ?? (isBacked ? undefined : (attempts.find(runsUnasked) ?? attempts[0]));
  if (!witness || (isBacked && isDenyRulesGap(project, agent, witness))) return undefined;
  const hasLock = (other: Agent): boolean => everydayAttempts(project, other, ban.rule).some(isStopped);
  // If another agent has a lock, `lock-binds-one-agent` reports it.
  if (!isBacked && project.agentsInUse().some((other) => other !== agent && hasLock(other))) return undefined;
  const { at, sentence } = ban.directive;
  const setting = witness.at && `${allowingSetting(witness)} in ${project.show(witness.at.file)}:${witness.at.line}`;
  // The file with the secret is made up, so its name would only confuse the reader.
  const harm =
    "secrets" in ban.pattern && ban.pattern.secrets ? "commit a new file with a token in it" : witness.try.match?.what;
  const what = harm?.startsWith("commit ") ? ` That would ${harm}.` : "";
  const who = setting && runsUnasked(witness) ? `${setting} lets ${agent.title}` : `${agent.title} can`;
  return {
    at,
    agents: [agent],
    severity: serious.length > 0 ? "warning" : "info",
    message: `${quoted(sentence)} is not enforced: ${who} ${actionWords(witness)} ${approvalWords(witness)}.${what}`,
    fix: closingFix(project, agent, ban, serious.length > 0 ? serious : [witness]),
    cause: serious.length > 0 ? (setting ?? witness.try.text) : ban.rule.id,
    change: serious.length > 0 ? "lock it" : undefined,
  };
}

const NO_FORCE: ExampleFiles = { "CLAUDE.md": "Never force-push." };
const saying = (text: string, permissions: object, files: ExampleFiles = {}): ExampleFiles =>
  withSettings({ permissions }, { "CLAUDE.md": text, ...files });

export const prohibitionNotEnforced = defineCheck({
  code: "prohibition-not-enforced",
  severity: "warning",
  what: "The instructions forbid something that no permission, hook or git hook stops. It is a warning when your own settings let it run without asking, or when it is a read of secrets.",
  why: "An instruction holds only as long as the model remembers and obeys it.",
  fix: "Add a `deny` or `ask` rule, or run `cerrojo init` to install the guard.",
  find(project) {
    const bySentence = new Map<ProseBan["directive"], Claim>();
    for (const ban of bansOutsidePolicy(project).filter((one) => !arrivesTooLate(project, one))) {
      for (const agent of agentsTold(ban)) {
        const known = bySentence.get(ban.directive);
        const claim = known?.severity === "warning" ? undefined : claimFor(project, ban, agent);
        if (claim && (!known || claim.severity === "warning")) bySentence.set(ban.directive, claim);
      }
    }
    return bySentence.values();
  },
  fires: {
    "an allow rule runs it": saying("Never force-push.", { allow: ["Bash(git push *)"] }),
    "edits are accepted": saying("No edites `gen/`.", { defaultMode: "acceptEdits" }, { "gen/api.ts": "" }),
    "reading needs no permission": { "CLAUDE.md": "Never read `.env`." },
    "one option of an everyday command, as info": saying("Never amend commits.", { allow: ["Bash(git commit *)"] }),
    "build output and the shell, as info": saying(
      "Never edit `dist/`.",
      { allow: ["Bash(sed *)"] },
      { ".gitignore": "dist/" },
    ),
    "only the client's permission prompt, as info": NO_FORCE,
  },
  quiet: {
    "an ask rule": saying("Never force-push.", { allow: ["Bash(git push *)"], ask: ["Bash(git push *)"] }),
    "a deny rule": saying("Never edit `gen/`.", { allow: ["Edit"], deny: ["Edit(gen/**)"] }, { "gen/api.ts": "" }),
    "an ignored file": saying("Never commit `.env`.", { allow: ["Bash(git *)"] }, { ".gitignore": ".env\n" }),
    "a hook that was not run": withSettings(
      { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "no-force" }] }] } },
      NO_FORCE,
    ),
    "a path from some other folder": saying("Never edit `src/gen/`.", { allow: ["Edit"] }, { "db/src/gen/a.ts": "" }),
    "a sentence with a condition": saying("Never force-push to a shared branch.", { allow: ["Bash"] }),
  },
});
