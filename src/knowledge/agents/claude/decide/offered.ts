import { lineOfKey } from "../../../../syntax/markdown/frontmatter.ts";
import { clientCause } from "../../cause.ts";
import { type Ruling, ruled } from "../../shared/decision.ts";
import { BUILT_IN_SUBAGENTS, EDIT_TOOLS, isKnownTool, RETIRED_TOOLS, SEARCH_TOOLS } from "../names.ts";
import { namesTool } from "../permissions/rule.ts";
import { subagentNameFor } from "../plugins.ts";
import { settingItems } from "../settings/files.ts";
import { keyWithholding, SESSION_ONLY_TOOLS } from "../subagent-tools.ts";
import type { Subagent } from "../subagents.ts";
import { byRule, type Setup, wholeToolRule } from "./ruling.ts";
import { subagentRuling } from "./tool-rulings.ts";

const READERS = ["Explore", "Plan"];

const absent = (detail: string, at?: Ruling["at"], name = "the tool is not offered"): Ruling =>
  ruled("deny", clientCause("not-offered", name, detail), at);

function leftOutOfFile(subagent: Subagent, tool: string): Ruling | undefined {
  const { name, markdown, path } = subagent;
  const key = keyWithholding(subagent, tool);
  if (!key) return undefined;
  const detail =
    key === "tools"
      ? `${tool} is not among the \`tools\` of the subagent ${name}.`
      : `\`disallowedTools\` takes all of ${tool} from the subagent ${name}.`;
  return absent(detail, { file: path, line: lineOfKey(markdown.frontmatter, key) });
}

function leftOutOfSubagent(setup: Setup, subagent: Subagent | undefined, tool: string): Ruling | undefined {
  if (setup.session.subagent === undefined) return undefined;
  const name = subagentNameFor(setup.session, setup.session.subagent);
  const noSubagents = wholeToolRule(setup, "deny", "Agent");
  if (noSubagents) return byRule(noSubagents, "every subagent, so this one never starts");
  const start = subagentRuling(setup, name);
  if (start.answer === "deny") return start;
  if (SESSION_ONLY_TOOLS.includes(tool)) return absent(`No subagent is offered ${tool}.`);
  if (subagent) return leftOutOfFile(subagent, tool);
  if (!BUILT_IN_SUBAGENTS.includes(name))
    return absent(`No subagent named ${name} is loaded here, so it never starts.`, undefined, "no such subagent");
  if (name === "statusline-setup" && tool !== "Read" && tool !== "Edit")
    return absent("statusline-setup has only Read and Edit.");
  const lacks = READERS.includes(name) && (EDIT_TOOLS.includes(tool) || tool === "Agent");
  return lacks ? absent(`The built-in subagent ${name} has no ${tool} tool.`) : undefined;
}

/** Why the model cannot make this call at all. */
export function notOffered(setup: Setup, subagent: Subagent | undefined, tool: string): Ruling | undefined {
  const leftOut = leftOutOfSubagent(setup, subagent, tool);
  if (leftOut) return leftOut;
  const server = settingItems(setup.session, ["disabledMcpjsonServers"]).find(({ value }) =>
    namesTool(`mcp__${value}`, tool),
  );
  if (server) return { ...absent(`The server ${server.value} of .mcp.json is disabled.`, server.at), doubtful: true };
  if (RETIRED_TOOLS.includes(tool)) return absent(`Claude Code no longer has ${tool}.`);
  if (!isKnownTool(tool))
    return { ...absent(`Claude Code has no tool ${tool} that cerrojo knows of.`), doubtful: true };
  const searchesInstead = subagent?.tools !== undefined && leftOutOfFile(subagent, "Bash") !== undefined;
  const hasBash = !wholeToolRule(setup, "deny", "Bash") && !searchesInstead;
  return SEARCH_TOOLS.includes(tool) && hasBash && !setup.session.ownRuntime
    ? absent(`${tool} is offered only without Bash: where that is denied, or a subagent lists ${tool} and not Bash.`)
    : undefined;
}
