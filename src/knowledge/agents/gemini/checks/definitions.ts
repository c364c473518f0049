import { dirname } from "../../../../host/paths.ts";
import { isRecord } from "../../../../syntax/formats/json.ts";
import { nearestName } from "../../../../syntax/formats/nearest.ts";
import { parseToml } from "../../../../syntax/formats/toml.ts";
import {
  badName,
  type Definition,
  type DefinitionFault,
  type DefinitionFormat,
  filesEnding,
  lacking,
  misplaced,
  notToml,
  readHeader,
  skillFormat,
  strayFile,
} from "../../shared/definitions.ts";
import { PROMPT_KEY } from "../../shared/ignored-keys.ts";
import { textsOf } from "../../shared/payload.ts";
import { notFilledIn } from "../../shared/placeholders.ts";
import { IN_GEMINI } from "../misreadings.ts";

const SETTINGS = ".gemini/settings.json";
const SUBAGENT_KEYS =
  "name description kind display_name tools mcp_servers model temperature max_turns timeout_mins".split(" ");
const NOT_FILLED_IN = /\$ARGUMENTS?\b|\{\{(?!args\}\}) *(?:args?|arguments) *\}\}|(?<![{$])\{args\}/i;

/** Where the YAML is not valid, the client takes the name and the description line by line. */
function skillFault({ path, text }: Definition): DefinitionFault | undefined {
  if (!/\.(?:agents|gemini)\/skills$/.test(dirname(dirname(path))))
    return misplaced("skills are looked for only one folder down", "move its folder up, into skills/.");
  const header = readHeader(text);
  if (header.fault?.kind === "header") return header.fault;
  return lacking(header, ...["name", "description"].filter((key) => header.lineOf(key) === 1));
}

function keyFix(key: string): string {
  if (PROMPT_KEY.test(key)) return "move its text below the frontmatter.";
  const meant = /^allowed.?tools$/i.test(key) ? "tools" : nearestName(key, SUBAGENT_KEYS);
  return meant ? `rename it to \`${meant}\`.` : "remove it, unless it is for a newer client.";
}

function subagentFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  const { fields, lineOf } = header;
  // A remote subagent has other keys, and one file may list several.
  if (/^[ -]*(?:kind: *["']?remote|agent_card_\w+:)/m.test(text)) return undefined;
  const fault = header.fault ?? lacking(header, "name", "description");
  if (fault) return fault;
  if (!/^[a-z\d_-]+$/.test(String(fields.name))) return badName(header);
  const key = Object.keys(fields).find((name) => !SUBAGENT_KEYS.includes(name));
  if (key) return { kind: "key", line: lineOf(key), why: `it does not accept the key \`${key}\``, fix: keyFix(key) };
  const inTools = { kind: "value", line: lineOf("tools") } as const;
  if (typeof fields.tools === "string")
    return { ...inTools, why: "its `tools` is no list", fix: "put them in brackets." };
  const tool = textsOf(fields.tools).find((name) => IN_GEMINI.has(name));
  if (tool === undefined) return undefined;
  return { ...inTools, why: `\`${tool}\` is Claude Code's name for a tool`, fix: `write \`${IN_GEMINI.get(tool)}\`.` };
}

function commandFault(definition: Definition): DefinitionFault | undefined {
  const { path, text } = definition;
  if (path.endsWith(".md")) return notToml(definition);
  const { value, error, lineOf } = parseToml(text);
  if (error)
    return { kind: "header", line: error.line, why: `it does not parse (${error.cause})`, fix: "mend this line." };
  const fault = lacking({ fields: isRecord(value) ? value : {}, lineOf: (key) => lineOf([key]) }, "prompt");
  // Spec Kit writes its commands again at each update, so nobody would mend them here.
  const placeholder = text.includes("{{args}}") || path.includes("/speckit.") ? null : NOT_FILLED_IN.exec(text);
  return fault || !placeholder ? fault : notFilledIn(text, placeholder, "{{args}}");
}

export const geminiDefinitions: readonly DefinitionFormat[] = [
  skillFormat([".agents/skills", ".gemini/skills"], skillFault),
  { kind: "subagent", filesIn: filesEnding(".gemini/agents", ".md"), faultIn: subagentFault },
  { kind: "command", filesIn: filesEnding(".gemini/commands", ".toml", ".md"), faultIn: commandFault },
  strayFile(".gemini/mcp.json", SETTINGS, "mcpServers"),
  strayFile(".gemini/hooks.json", SETTINGS, "hooks"),
];
