import { readText } from "../../../../host/host.ts";
import { basename, join } from "../../../../host/paths.ts";
import { isRecord } from "../../../../syntax/formats/json.ts";
import { parseToml } from "../../../../syntax/formats/toml.ts";
import { parseYaml, yamlString } from "../../../../syntax/formats/yaml.ts";
import {
  type Definition,
  type DefinitionFault,
  type DefinitionFormat,
  filesEnding,
  lacking,
  notToml,
  overLimit,
  readHeader,
  skillFormat,
  strayFile,
} from "../../shared/definitions.ts";
import { PROMPT_KEY } from "../../shared/ignored-keys.ts";

const CONFIG = ".codex/config.toml";

/** Codex quotes a value that YAML trips over, unless it starts with a quote or ends in a colon. */
const quoteValues = (yaml: string): string =>
  yaml.replace(/^( *[\w-]+: +)([^\s"'|>].*[^\s:])[ \t]*$/gm, (line, key, value) =>
    "error" in parseYaml(line) ? key + yamlString(value) : line,
  );

function skillFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text, quoteValues);
  const fault = header.fault ?? lacking(header, "description") ?? overLimit(header, "name");
  if (fault || typeof header.fields.metadata !== "string") return fault;
  const why = "its `metadata` is text";
  return { kind: "value", line: header.lineOf("metadata"), why, fix: "write it as indented keys and values." };
}

function subagentFault(definition: Definition): DefinitionFault | undefined {
  const { host, root, path, text } = definition;
  if (path.endsWith(".md")) return notToml(definition);
  const { value, error, lineOf } = parseToml(text);
  if (error)
    return { kind: "header", line: error.line, why: `it does not parse (${error.cause})`, fix: "mend this line." };
  // A file that config.toml names gets its name and description there.
  if (!isRecord(value) || readText(host, join(root, CONFIG))?.includes(basename(path))) return undefined;
  const header = { fields: value, lineOf: (key: string) => lineOf([key]) };
  // The file may hold any key of config.toml, so only keys that are known to be another client's count.
  const isForeign = (key: string): boolean =>
    /^(?:color|sandbox|read_?only|(?:dis)?allowed_?tools)$/i.test(key) ||
    (key === "tools" && !isRecord(value[key])) ||
    (PROMPT_KEY.test(key) && !value.developer_instructions);
  const key = Object.keys(value).find(isForeign);
  if (key === undefined) return lacking(header, "name", "description", "developer_instructions");
  const removal = key === "color" ? "remove it." : "remove it, and limit the subagent with `sandbox_mode`.";
  const fix = PROMPT_KEY.test(key) ? "rename it to `developer_instructions`." : removal;
  return { kind: "key", line: header.lineOf(key), why: `it does not accept \`${key}\` there`, fix };
}

export const codexDefinitions: readonly DefinitionFormat[] = [
  skillFormat([".agents/skills", ".codex/skills"], skillFault),
  { kind: "subagent", filesIn: filesEnding(".codex/agents", ".toml", ".md"), faultIn: subagentFault },
  strayFile(".codex/mcp.json", CONFIG, "mcp_servers"),
  strayFile(".codex/hooks/hooks.json", ".codex/hooks.json", "hooks"),
];
