import { absolutePath } from "../../../../host/home.ts";
import { fitsWildcard } from "../../../policy/wildcard.ts";
import type { Answer } from "../../decision.ts";
import type { ToolCall } from "../../session.ts";
import { free, notAllowed, type Ruling } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { words } from "../../shared/words.ts";
import { says } from "../messages.ts";
import { DEFAULT_SUBAGENT, EDIT_TOOLS, isMcpTool, SEARCH_TOOLS } from "../names.ts";
import { subagentNameFor } from "../plugins.ts";
import { grantsItself, skillOrPluginSkill } from "../skills-in-use.ts";
import { bashRulings } from "./bash/index.ts";
import { editToolRuling, readToolRuling } from "./file-access.ts";
import { byRule, patternRules, type Setup, wholeToolRule } from "./ruling.ts";

const NEED_PERMISSION = words(
  "WebFetch WebSearch Monitor PowerShell Workflow Artifact ExitPlanMode AskUserQuestion ShareOnboardingGuide",
);
/** Rules cannot name these as `parameter:value`. */
const MAIN_PARAMETERS = words("command file_path notebook_path path url");

export const textInput = ({ input }: ToolCall, key: string): string | undefined =>
  typeof input[key] === "string" ? input[key] : undefined;

/** The absolute path that a file tool is aimed at. */
export function pathOf({ session: { host, cwd } }: Setup, call: ToolCall): string | undefined {
  if (SEARCH_TOOLS.includes(call.tool)) return absolutePath(host, cwd, textInput(call, "path") ?? ".");
  if (call.tool !== "Read" && !EDIT_TOOLS.includes(call.tool)) return undefined;
  return absolutePath(host, cwd, textInput(call, "file_path") ?? textInput(call, "notebook_path") ?? ".");
}

function firstMatch(
  setup: Setup,
  tool: string,
  subject: string | Message,
  matches: (pattern: string) => boolean,
  lists: readonly Answer[] = ["deny", "ask", "allow"],
): Ruling | undefined {
  const rule = lists.flatMap((list) => patternRules(setup, list, tool)).find(({ pattern }) => matches(pattern));
  return rule && byRule(rule, subject);
}

function domainMatches(pattern: string, host: string): boolean {
  const domain = pattern.slice("domain:".length).trim().toLowerCase().replace(/\.$/, "");
  if (domain === "*" || domain.startsWith("*.")) return fitsWildcard(domain, host);
  // Elsewhere a star stays within one label.
  return fitsWildcard(domain, host) && domain.split(".").length === host.split(".").length;
}

function fetchRuling(setup: Setup, url: string): Ruling {
  const host = URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, "") : url;
  return (
    firstMatch(setup, "WebFetch", host, (pattern) => domainMatches(pattern, host)) ??
    notAllowed(says.fetchNotAllowed(host))
  );
}

function skillRuling(setup: Setup, name: string): Ruling {
  const matches = (pattern: string): boolean => {
    const named = pattern.replace(/^\//, "");
    return /[ :]\*$/.test(named) ? name.startsWith(named.slice(0, -2)) : named === name;
  };
  const ruling = firstMatch(setup, "Skill", says.skill(name), matches, ["deny", "allow"]);
  if (ruling) return ruling;
  const skill = skillOrPluginSkill(setup.session, name);
  return skill && grantsItself(skill) ? notAllowed(says.skillGrants(name)) : free(says.plainSkill(name));
}

export function subagentRuling(setup: Setup, typed: string): Ruling {
  const name = subagentNameFor(setup.session, typed);
  return (
    firstMatch(setup, "Agent", says.subagent(name), (pattern) => pattern === name, ["deny"]) ??
    (setup.mode === "auto" ? notAllowed(says.subagentInAuto) : free(says.subagentFree))
  );
}

function ownRulings(setup: Setup, call: ToolCall): Ruling[] {
  const { tool } = call;
  const path = pathOf(setup, call);
  if (path !== undefined) return [(EDIT_TOOLS.includes(tool) ? editToolRuling : readToolRuling)(setup, path)];
  if (tool === "Bash") return bashRulings(setup, textInput(call, "command") ?? "");
  if (tool === "WebFetch") return [fetchRuling(setup, textInput(call, "url") ?? "")];
  if (tool === "Skill") return [skillRuling(setup, (textInput(call, "skill") ?? "").replace(/^\//, ""))];
  if (tool === "Agent") return [subagentRuling(setup, textInput(call, "subagent_type") ?? DEFAULT_SUBAGENT)];
  const isRecorded = isMcpTool(tool) || tool === "WebSearch";
  const ruling =
    isMcpTool(tool) || NEED_PERMISSION.includes(tool)
      ? notAllowed(says.toolNotAllowed(tool))
      : free(says.toolFree(tool));
  return [{ ...ruling, doubtful: !isRecorded }];
}

function parameterMatches(pattern: string, { input }: ToolCall): boolean {
  const [, name = "", wanted = ""] = /^\s*(\w+)\s*:(.*)$/s.exec(pattern) ?? [];
  if (!Object.hasOwn(input, name) || MAIN_PARAMETERS.includes(name) || typeof input[name] === "object") return false;
  return fitsWildcard(wanted.trim(), String(input[name]));
}

/** The permission rules' answers to a call: one for each part of a command line. */
export function toolRulings(setup: Setup, call: ToolCall): Ruling[] {
  const [deny, ask, allow] = (["deny", "ask", "allow"] as const).map((list) => {
    const rule = wholeToolRule(setup, list, call.tool);
    return rule && byRule(rule, says.everyCall(call.tool));
  });
  if (deny) return [deny];
  const matches = (pattern: string): boolean => parameterMatches(pattern, call);
  const byParameter = firstMatch(setup, call.tool, says.parameter, matches, ["deny", "ask"]);
  const own = ownRulings(setup, call);
  const firm = own.filter(({ answer, cause }) => answer !== "allow" && cause.kind !== "not-allowed");
  return [byParameter, ask, ...(allow ? [...firm, allow] : own)].filter((ruling) => ruling !== undefined);
}
