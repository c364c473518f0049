import { withoutMark } from "../../../../host/text.ts";
import { isRecord, parseJson } from "../../../../syntax/formats/json.ts";
import {
  badName,
  type Definition,
  type DefinitionFault,
  type DefinitionFormat,
  fileAt,
  filesEnding,
  type Header,
  lacking,
  misplaced,
  overLimit,
  readHeader,
  ruleFormat,
  skillFormat,
} from "../../shared/definitions.ts";
import { ignoredLimit, ignoredPrompt } from "../../shared/ignored-keys.ts";
import { misnamedServers } from "../../shared/server-tables.ts";

const SKILL_FLAGS = ["user-invocable", "disable-model-invocation"];

/** Unlike the other clients, it reads a file with a byte order mark, and mends no YAML. */
const headerOf = (text: string): Header => readHeader(withoutMark(text));

function skillFault({ text }: Definition): DefinitionFault | undefined {
  const header = headerOf(text);
  const { fields, lineOf } = header;
  const written = ["description", "argument-hint"].filter((key) => fields[key]);
  const fault =
    header.fault ?? lacking(header, ...written) ?? overLimit(header, "name") ?? overLimit(header, "description");
  if (fault) return fault;
  if (fields.name && !/^[\w .:-]+$/.test(String(fields.name))) return badName(header);
  const flag = SKILL_FLAGS.find((key) => typeof fields[key] === "string");
  if (flag === undefined) return undefined;
  return {
    kind: "value",
    line: lineOf(flag),
    why: `its \`${flag}\` is text`,
    fix: "write true or false, without quotes.",
  };
}

function subagentFault({ text }: Definition): DefinitionFault | undefined {
  const header = headerOf(text);
  return header.fault ?? lacking(header, "description") ?? ignoredLimit(header, "tools") ?? ignoredPrompt(header, text);
}

const serverFile = (name: string, own: string): DefinitionFormat => ({
  kind: "file",
  filesIn: fileAt(name),
  faultIn({ text }) {
    const { value, lineOf, error } = parseJson(text, { comments: true, trailingCommas: true });
    // A file that is empty, or all commented out, lists no servers to lose.
    if (error && (value !== undefined || text.includes("\0")))
      return { kind: "value", line: error.line, why: `it does not parse (${error.cause})`, fix: "correct this line." };
    const [{ path, fix } = {}] = isRecord(value) ? misnamedServers("Copilot", own, { value }) : [];
    if (!path || !fix) return undefined;
    const why = `it looks under \`${own}\` in this file, not \`${path.join(".")}\``;
    return { kind: "key", line: lineOf(path), effect: "never starts these servers", why, fix };
  },
});

const strayHooks = (name: string): DefinitionFormat => ({
  kind: "file",
  filesIn: fileAt(name),
  faultIn: ({ text }) =>
    /"(?:bash|command)"/.test(text) ? misplaced("it takes hooks from .github/hooks/", "move it there.") : undefined,
});

export const copilotDefinitions: readonly DefinitionFormat[] = [
  skillFormat([".agents/skills", ".github/skills", ".claude/skills"], skillFault),
  { kind: "subagent", filesIn: filesEnding(".github/agents", ".md"), faultIn: subagentFault },
  ruleFormat(".github/instructions", ".instructions.md"),
  serverFile(".github/mcp.json", "mcpServers"),
  ...[".github/hooks.json", ".github/copilot/hooks.json"].map(strayHooks),
  // This one is VS Code's, and follows its documentation.
  serverFile(".vscode/mcp.json", "servers"),
];
