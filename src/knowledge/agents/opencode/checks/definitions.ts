import { dirname } from "../../../../host/paths.ts";
import {
  type Definition,
  type DefinitionFault,
  type DefinitionFormat,
  filesEnding,
  lacking,
  readHeader,
  skillFormat,
} from "../../shared/definitions.ts";
import { ignoredLimit, ignoredPrompt } from "../../shared/ignored-keys.ts";
import { isGivenValue, notFilledIn, wrongPlaceholdersIn } from "../../shared/placeholders.ts";

/** OpenCode mends a colon in the YAML, and needs no `name`. */
function skillFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  if (header.fault?.kind === "yaml" || text.startsWith("\uFEFF")) return undefined;
  return header.fault ?? lacking(header, "description");
}

function subagentFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  // `prompt` is a key of its own.
  const lost = "prompt" in header.fields ? undefined : ignoredPrompt(header, text);
  return ignoredLimit(header, "permission", "permissions", "tools") ?? lost;
}

function commandFault({ text }: Definition): DefinitionFault | undefined {
  // `$ARGS` is as often a shell's variable.
  const [found] = text.includes("$ARGUMENTS")
    ? []
    : wrongPlaceholdersIn(text).filter(
        ([written]) => written !== "$ARGS" && !isGivenValue(text, written.replace(/\W/g, "")),
      );
  return found && notFilledIn(text, found, "$ARGUMENTS");
}

const skills = skillFormat([".opencode/skill", ".opencode/skills", ".agents/skills"], skillFault);
/** Unlike the other clients, OpenCode loads a file that lies directly in its own folder of skills. */
const isLoose = (path: string): boolean => /\.opencode\/skills?$/.test(dirname(path));

export const opencodeDefinitions: readonly DefinitionFormat[] = [
  { ...skills, faultIn: (definition) => (isLoose(definition.path) ? skillFault : skills.faultIn)(definition) },
  ...["", "s"].flatMap((plural): DefinitionFormat[] => [
    { kind: "subagent", filesIn: filesEnding(`.opencode/agent${plural}`, ".md"), faultIn: subagentFault },
    { kind: "command", filesIn: filesEnding(`.opencode/command${plural}`, ".md"), faultIn: commandFault },
  ]),
];
