import { lineOfKey } from "../../../../syntax/markdown/frontmatter.ts";
import { type Ruling, ruled } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { says } from "../messages.ts";
import { BUILT_IN_SUBAGENTS, EDIT_TOOLS, isKnownTool, RETIRED_TOOLS, SEARCH_TOOLS } from "../names.ts";
import { namesTool } from "../permissions/rule.ts";
import { subagentNameFor } from "../plugins.ts";
import { settingItems } from "../settings/files.ts";
import { keyWithholding, SESSION_ONLY_TOOLS } from "../subagent-tools.ts";
import type { Subagent } from "../subagents.ts";
import { byRule, type Setup, wholeToolRule } from "./ruling.ts";
import { subagentRuling } from "./tool-rulings.ts";

const READERS = ["Explore", "Plan"];

const absent = (message: Message, at?: Ruling["at"]): Ruling => ruled("deny", "not-offered", message, at);

function leftOutOfFile(subagent: Subagent, tool: string): Ruling | undefined {
  const { name, markdown, path } = subagent;
  const key = keyWithholding(subagent, tool);
  if (!key) return undefined;
  const message = (key === "tools" ? says.notInTools : says.disallowed)(tool, name);
  return absent(message, { file: path, line: lineOfKey(markdown.frontmatter, key) });
}

function leftOutOfSubagent(setup: Setup, subagent: Subagent | undefined, tool: string): Ruling | undefined {
  if (setup.session.subagent === undefined) return undefined;
  const name = subagentNameFor(setup.session, setup.session.subagent);
  const noSubagents = wholeToolRule(setup, "deny", "Agent");
  if (noSubagents) return byRule(noSubagents, says.everySubagent);
  const start = subagentRuling(setup, name);
  if (start.answer === "deny") return start;
  if (SESSION_ONLY_TOOLS.includes(tool)) return absent(says.sessionOnly(tool));
  if (subagent) return leftOutOfFile(subagent, tool);
  if (!BUILT_IN_SUBAGENTS.includes(name)) return absent(says.noSuchSubagent(name));
  if (name === "statusline-setup" && tool !== "Read" && tool !== "Edit") return absent(says.statuslineTools);
  const lacks = READERS.includes(name) && (EDIT_TOOLS.includes(tool) || tool === "Agent");
  return lacks ? absent(says.builtInLacks(name, tool)) : undefined;
}

/** Why the model cannot make this call at all. */
export function notOffered(setup: Setup, subagent: Subagent | undefined, tool: string): Ruling | undefined {
  const leftOut = leftOutOfSubagent(setup, subagent, tool);
  if (leftOut) return leftOut;
  const server = settingItems(setup.session, ["disabledMcpjsonServers"]).find(({ value }) =>
    namesTool(`mcp__${value}`, tool),
  );
  if (server) return { ...absent(says.serverDisabled(server.value), server.at), doubtful: true };
  if (RETIRED_TOOLS.includes(tool)) return absent(says.retiredTool(tool));
  if (!isKnownTool(tool)) return { ...absent(says.unknownTool(tool)), doubtful: true };
  const searchesInstead = subagent?.tools !== undefined && leftOutOfFile(subagent, "Bash") !== undefined;
  const hasBash = !wholeToolRule(setup, "deny", "Bash") && !searchesInstead;
  return SEARCH_TOOLS.includes(tool) && hasBash && !setup.session.ownRuntime
    ? absent(says.onlyWithoutBash(tool))
    : undefined;
}
