import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook } from "../../../../../analysis/checks/examples.ts";
import { words } from "../../../shared/words.ts";
import type { ClaudeHandler } from "../../hooks/handlers.ts";
import { matcherFires, parseMatcher } from "../../hooks/matcher.ts";
import { RETIRED_TOOLS, TOOL_EVENTS, TOOLS } from "../../names.ts";
import { parseRule } from "../../permissions/rule.ts";
import { mayBeNewer, toolMeantBy } from "../names.ts";
import { configuredHooks, placeInEntry, placeInHandler } from "./configured.ts";

type Fault = Pick<Claim, "message" | "fix" | "cause" | "change" | "severity">;

/** What the matcher is tested against, for each of these events. */
const SUBJECTS: Readonly<Record<string, readonly string[]>> = {
  SessionStart: words("startup resume clear compact fork"),
  PreCompact: words("manual auto"),
  PostCompact: words("manual auto"),
  Setup: words("init maintenance"),
};
const RULE_SYNTAX = /(?:^|\|)([A-Z]\w+\((?![.?]\*?[*)])[^()]*\))(?=\||$)/;
const NAME_ONLY = "a matcher is compared only with the tool's name";

const NO_SUCH_TOOL = "there is no tool of that name";

const neverFires = (matcher: string, why: string, fix: string): Fault => ({
  message: `The matcher \`${matcher}\` never fires: ${why}.`,
  fix,
});

function namesFault(matcher: string, names: readonly string[]): Fault | undefined {
  for (const name of names.filter((each) => !TOOLS.includes(each))) {
    const everyToolOfServer = `write \`${name.replace(/_+$/, "")}__.*\`.`;
    if (/^mcp__(?!.*__)/.test(name))
      return neverFires(name, "it must be a tool's full name, or a regular expression", everyToolOfServer);
    const meant = toolMeantBy(name);
    if (
      meant &&
      !names.includes(meant) &&
      !names.some((other) => TOOLS.includes(other) && name.toLowerCase() !== meant.toLowerCase())
    ) {
      const severity = mayBeNewer(name, [...TOOLS, ...RETIRED_TOOLS]) ? "warning" : undefined;
      return { ...neverFires(name, NO_SUCH_TOOL, `write \`${meant}\`.`), severity };
    }
  }
  if (!names.every((name) => RETIRED_TOOLS.includes(name) || /[ -]|^[a-z]+$/.test(name.replace(/^mcp__.*/, ""))))
    return undefined;
  return neverFires(matcher, NO_SUCH_TOOL, "name a tool, such as `Bash` or `Edit|Write`.");
}

function toolMatcherFault(matcher: string): Fault | undefined {
  const parsed = parseMatcher(matcher);
  if (parsed.kind === "all") return undefined;
  if (parsed.kind === "names") return namesFault(matcher, parsed.names);
  const rule = RULE_SYNTAX.exec(matcher)?.[1];
  const tool = rule?.split("(")[0] ?? "";
  if (rule && TOOLS.includes(tool) && !matcherFires(matcher, tool)) {
    const fix = `match \`${tool}\`, and add \`"if": ${JSON.stringify(rule)}\` to the handler.`;
    return { ...neverFires(rule, NAME_ONLY, fix), cause: NAME_ONLY, change: "rewrite" };
  }
  const fix = "match tool names, such as `Edit|Write`, and narrow the handler with `if`.";
  if (parsed.kind === "invalid") return neverFires(matcher, "it is not a valid regular expression", fix);
  // A name that these tables lack may be an MCP tool, or a newer client's.
  const cannotBeAName = /[ :="/]|\\\./.test(matcher.replaceAll("(?:", "")) && !matcher.includes("mcp");
  if (!cannotBeAName || TOOLS.some((each) => matcherFires(matcher, each))) return undefined;
  return { ...neverFires(matcher, NAME_ONLY, fix), cause: NAME_ONLY, change: "rewrite" };
}

function matcherFault({ event, matcher }: ClaudeHandler): Fault | undefined {
  if (!matcher) return undefined;
  if (TOOL_EVENTS.includes(event)) return toolMatcherFault(matcher);
  const subjects = SUBJECTS[event];
  if (!subjects || subjects.some((subject) => matcherFires(matcher, subject))) return undefined;
  const severity = mayBeNewer(matcher, subjects) ? "warning" : undefined;
  const why = `for ${event} it must match one of ${subjects.join(", ")}`;
  return { ...neverFires(matcher, why, "use one of those, or remove the matcher."), severity };
}

function conditionFault({ event, if: condition }: ClaudeHandler): Fault | undefined {
  if (!condition) return undefined;
  if (!TOOL_EVENTS.includes(event)) {
    return {
      message: `This hook never runs: \`if\` applies only to tool calls, and ${event} has none.`,
      fix: "remove `if`.",
    };
  }
  const { inert } = parseRule(condition, "deny");
  const isSeveral = /\) *(?:\|\|?|&&|,) *[A-Z]\w+\(/.test(condition);
  if (!isSeveral && inert?.reason !== "malformed") return undefined;
  return {
    message: `This hook never runs: \`if\` must be exactly one permission rule, and \`${condition}\` is not.`,
    fix: "write one handler for each rule.",
  };
}

const matching = (matcher: string, event?: string) => withHook("true", { event, entry: { matcher } });

export const hookNeverFires = defineCheck({
  code: "hook-never-fires",
  severity: "error",
  what: "A hook's `matcher` or `if` can never match on its event.",
  why: "The hook is registered and never runs. A matcher sees only the tool's name, in exact letter case, so `Bash(git push *)` never matches.",
  fix: "Match tool names, and put a permission rule in the handler's `if`.",
  *find(project) {
    for (const handler of configuredHooks(project).handlers) {
      const [ofMatcher, ofCondition] = [matcherFault(handler), conditionFault(handler)];
      if (ofMatcher) yield { at: placeInEntry(handler, "matcher"), ...ofMatcher };
      if (ofCondition) yield { at: placeInHandler(handler, "if"), ...ofCondition };
    }
  },
  fires: {
    "a permission rule": matching("Bash(git push *)"),
    "a rule among names": matching("Edit|Bash(git commit*)"),
    "lower case": matching("bash"),
    "a file pattern": matching("*.ts"),
    "an expression": matching('tool == "Bash"'),
    "a server's name": matching("mcp__github"),
    "a tool for SessionStart": matching("Bash", "SessionStart"),
    "perhaps a newer client's source": matching("handoff", "SessionStart"),
    "two rules in if": withHook("true", { handler: { if: "Bash(git push *)|Bash(git commit *)" } }),
    "if without a call": withHook("true", { event: "Stop", handler: { if: "Bash(git *)" } }),
  },
  quiet: {
    "a retired name beside the current ones": matching("Edit|MultiEdit|Write"),
    "regular expressions": matching("^(Edit|Write)$|mcp__db__.*"),
    "an MCP tool": matching("mcp__my-db__query"),
    "a newer tool": matching("Teleport"),
    "anything after the name": matching("Bash(.*)"),
    resume: matching("compact|resume", "SessionStart"),
  },
});
