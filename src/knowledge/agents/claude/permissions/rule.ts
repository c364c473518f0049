import { fitsWildcard } from "../../../policy/wildcard.ts";
import type { Answer } from "../../decision.ts";
import { currentToolName, isKnownTool, isMcpTool, RETIRED_TOOLS } from "../names.ts";

/** Why a rule, as written, matches nothing that it seems to be about. */
interface Inertness {
  /** Given for the faults that callers tell apart. */
  readonly reason?: "malformed" | "unknown-tool" | "retired-tool" | "path-on-wrong-tool";
  /** A clause. */
  readonly why: string;
  /** The rule that was probably meant. */
  readonly instead?: string;
}

export interface ParsedRule {
  readonly text: string;
  readonly list: Answer;
  /** Under its current name. In `deny` and `ask` it may hold `*`. */
  readonly tool: string;
  /** The text in the parentheses. Absent for a rule on the whole tool, `Bash(*)` included. */
  readonly pattern?: string;
  readonly inert?: Inertness;
}

const PATH_TOOL_FOR: Readonly<Record<string, string>> = {
  Write: "Edit",
  MultiEdit: "Edit",
  NotebookEdit: "Edit",
  Glob: "Read",
  Grep: "Read",
};

function pathFault(tool: string, pattern: string): Inertness | undefined {
  const home = pattern.match(/^\$(?:HOME|\{HOME\})(\/.*)/)?.[1];
  if (home) return { why: "variables are not expanded", instead: `${tool}(~${home})` };
  if (pattern.startsWith("../")) return { why: "a pattern cannot start with `..`" };
  return undefined;
}

function domainFault(pattern: string): Inertness | undefined {
  if (/^domain:[^/]+$/.test(pattern)) return undefined;
  const host = pattern
    .replace(/^domain:/, "")
    .replace(/^\w+:\/\//, "")
    .split("/")[0];
  return { why: "WebFetch takes only `domain:` and a host", instead: `WebFetch(domain:${host})` };
}

function patternFault(list: Answer, tool: string, pattern: string, isOlder: boolean): Inertness | undefined {
  if (pattern === "") return { why: "its parentheses are empty", instead: tool };
  if (isMcpTool(tool) && (list === "allow" || isOlder || !/^\s*\w+\s*:/.test(pattern))) {
    const why = isOlder
      ? "an MCP rule takes no parentheses"
      : "an MCP rule takes parentheses only as `(parameter:value)`, in `deny` or `ask`";
    return { why, instead: tool };
  }
  const pathTool = Object.hasOwn(PATH_TOOL_FOR, tool) ? PATH_TOOL_FOR[tool] : undefined;
  const primary = pattern.match(tool === "Bash" ? /^command:(?!\*$)(.+)/s : /^(?:file_path|notebook_path):(.+)/s)?.[1];
  if (primary) {
    const instead = `${pathTool ?? tool}(${primary})`;
    return { why: "a tool's main parameter is written without its name", instead };
  }
  if (pathTool) {
    const why = `Claude Code takes paths only from ${pathTool} rules`;
    return { reason: "path-on-wrong-tool", why, instead: `${pathTool}(${pattern})` };
  }
  if (tool === "Read" || tool === "Edit") return pathFault(tool, pattern);
  if (tool === "WebFetch") return domainFault(pattern);
  if (tool === "Bash" && pattern.endsWith(" :*")) {
    const instead = `Bash(${pattern.slice(0, -2)}*)`;
    return { why: "`:*` matches nothing after a space", instead };
  }
  if (list === "ask" && (tool === "Agent" || tool === "Skill") && !/^\w+:/.test(pattern))
    return { why: `\`ask\` takes ${tool} only without a name`, instead: tool };
  return undefined;
}

function nameFault(list: Answer, tool: string): Inertness | undefined {
  if (tool.includes("*")) {
    if (list !== "allow" || /^mcp__[^*]+__/.test(tool)) return undefined;
    return { why: "`allow` takes `*` in a name only after `mcp__server__`" };
  }
  if (RETIRED_TOOLS.includes(tool)) return { reason: "retired-tool", why: `the tool ${tool} no longer exists` };
  return isKnownTool(tool) ? undefined : { reason: "unknown-tool", why: `there is no tool "${tool}"` };
}

export function parseRule(text: string, list: Answer, isOlder = false): ParsedRule {
  const open = text.indexOf("(");
  const tool = currentToolName(open === -1 ? text : text.slice(0, open));
  if (open === -1) return { text, list, tool, inert: nameFault(list, tool) };
  if (!text.endsWith(")") || tool !== tool.trim() || tool === "") {
    const why = text.trimEnd().endsWith(")") ? "it is not exactly `Tool(pattern)`" : "it does not end with `)`";
    const inner = text
      .slice(open + 1)
      .trim()
      .replace(/\)(:?\*)?$/, "$1");
    const instead = isKnownTool(tool.trim()) ? `${tool.trim()}(${inner})` : undefined;
    return { text, list, tool, pattern: inner, inert: { reason: "malformed", why, instead } };
  }
  const inner = text.slice(open + 1, -1).replace(/\\([()\\])/g, "$1");
  if (inner === "*" && !isMcpTool(tool)) return { text, list, tool, inert: nameFault(list, tool) };
  return { text, list, tool, pattern: inner, inert: patternFault(list, tool, inner, isOlder) ?? nameFault(list, tool) };
}

/** Whether a name in a rule, or in a subagent's list, means this tool. A server's name covers its tools. */
export function namesTool(name: string, tool: string): boolean {
  if (name.includes("*")) return fitsWildcard(name, tool);
  return name === tool || (isMcpTool(name) && name.split("__").length === 2 && tool.startsWith(`${name}__`));
}
