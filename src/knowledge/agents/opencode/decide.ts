import { homeOf } from "../../../host/home.ts";
import { memoize } from "../../../host/lazy.ts";
import type { Agent } from "../agent.ts";
import type { Session, ToolCall } from "../session.ts";
import { placeIn, setting } from "../shared/config-file.ts";
import { brokenFiles, byMode, conclude, firmest, free, note, type Ruling, ruled } from "../shared/decision.ts";
import { textOf } from "../shared/payload.ts";
import { generationsOf, opencodeFiles, setupOf, xdgFolder } from "./config.ts";
import type { Generation } from "./generation.ts";
import { opencodeHooks } from "./hooks.ts";
import { says } from "./messages.ts";
import { blocksOf, lastMatch, matches, type PermissionRule, rulesOf } from "./rules.ts";
import { OUTSIDE, permissionFor, type Subject, subjectsOf } from "./subjects.ts";

/** These add rules that we do not read. */
const UNREAD_VARIABLES = ["PERMISSION", "CONFIG_CONTENT", "CONFIG_DIR", "DISABLE_PROJECT_CONFIG"];

const rulesOn = (tool: string, answers: Readonly<Record<string, PermissionRule["answer"]>>): PermissionRule[] =>
  Object.entries(answers).map(([pattern, answer]) => ({ tool, pattern, answer }));

/** The client's own rules, which come before all that are written. */
function builtIn(session: Session, agent: string, generation: Generation): PermissionRule[] {
  const output = `${xdgFolder(session, ".local/share", "XDG_DATA_HOME")}/tool-output/*`;
  const plans = generation === 1 ? ".opencode/plans/*.md" : "~/.opencode/plan/*";
  return [
    ...rulesOn("read", { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" }),
    ...(generation === 1
      ? rulesOn(OUTSIDE, { "*": "ask", "/tmp/opencode/*": "allow", "*/skills/*": "allow", [output]: "allow" })
      : []),
    ...(agent === "plan" ? rulesOn("edit", { "*": "deny", [plans]: "allow" }) : []),
  ];
}

const rulesIn = memoize((session: Session) =>
  memoize((generation: Generation): PermissionRule[] => {
    const { settings, agentFiles } = setupOf(session)(generation);
    const chosen = session.subagent ?? (/^(?:default|auto)$/.test(session.mode ?? "auto") ? undefined : session.mode);
    const agent = chosen ?? textOf(setting(settings, "default_agent")?.value) ?? "build";
    const blocks = [...settings, ...agentFiles].flatMap(blocksOf);
    const written = [undefined, agent].flatMap((owner) =>
      rulesOf(
        blocks.filter((block) => block.agent === owner),
        generation,
      ),
    );
    return [...builtIn(session, agent, generation), ...written].map((rule) => ({
      ...rule,
      pattern: rule.pattern?.replace(/^(?:~|\$HOME)(?=\/|$)/, () => homeOf(session.host)),
    }));
  }),
);

function byRule({ tool, pattern, answer, written }: PermissionRule, [, subject]: Subject): Ruling {
  const text = pattern === undefined ? tool : `${tool}: ${pattern}`;
  if (written) {
    const cause = { kind: "rule", rule: { list: answer, text, tool, pattern }, subject } as const;
    return { rung: "permission", answer, cause, at: placeIn(written.file, written.path) };
  }
  if (tool === "edit") return byMode(answer, "plan", says.planAgent);
  return ruled(answer, answer === "ask" ? "not-allowed" : "built-in", says.ownRule(subject, text));
}

function rulingIn(session: Session, call: ToolCall, generation: Generation): Ruling {
  const [rules, permission] = [rulesIn(session)(generation), permissionFor(call.tool, generation)];
  const last = rules.findLast(({ tool }) => matches(tool, permission));
  // Such a tool is not offered at all.
  if (last?.answer === "deny" && (last.pattern ?? "*") === "*") return byRule(last, [permission, call.tool]);
  const rulings = subjectsOf(session, call, generation).flatMap((subject) => {
    const rule = lastMatch(rules, ...subject);
    return rule ? byRule(rule, subject) : [];
  });
  const ruling = firmest(rulings) ?? free(says.noRule);
  return ruling.answer === "ask" && session.mode === "auto" ? byMode("allow", "auto", says.auto) : ruling;
}

export const opencodeDecide: Agent["decide"] = (session, call, outcomes) => {
  const isOfTwo = /^(?:shell|subagent|patch|execute)$/.test(call.tool);
  const [first, second] = isOfTwo ? [2 as const] : generationsOf(session);
  const [one, two] = [rulingIn(session, call, first), second && rulingIn(session, call, second)];
  const notes = brokenFiles("OpenCode", opencodeFiles(session));
  const differ = two !== undefined && two.answer !== one.answer;
  if (differ) notes.push(note(says.generationsDiffer(one.answer, two.answer), one.at ?? two.at));
  // Where we cannot tell which of the two is at work, a stop counts only if both make it.
  const ruling = differ && firmest([one, two]) === one ? two : one;
  const doubtful = differ || UNREAD_VARIABLES.some((name) => session.host.env[`OPENCODE_${name}`]);
  return conclude({ ...ruling, doubtful }, opencodeHooks(session, call, first), outcomes, notes);
};
