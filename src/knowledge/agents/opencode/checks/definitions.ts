import { dirname } from "../../../../host/paths.ts";
import { lineFinder } from "../../../../syntax/formats/place.ts";
import {
  type Definition,
  type DefinitionFault,
  type DefinitionFormat,
  filesEnding,
  ignoredLimit,
  lacking,
  placeholdersIn,
  readHeader,
  skillFormat,
  swallowedPrompt,
} from "../../shared/definitions.ts";

/** It mends a colon in the YAML, and needs no `name`. */
function skillFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  if (header.fault?.kind === "yaml" || text.startsWith("\uFEFF")) return undefined;
  return header.fault ?? lacking(header, "description");
}

function subagentFault({ text }: Definition): DefinitionFault | undefined {
  const header = readHeader(text);
  // `prompt` is a key of its own.
  const lost = "prompt" in header.fields ? undefined : swallowedPrompt(header, text);
  return ignoredLimit(header, "permission", "permissions", "tools") ?? lost;
}

function commandFault({ text }: Definition): DefinitionFault | undefined {
  // `$ARGS` is as often a shell's variable.
  const [found] = text.includes("$ARGUMENTS") ? [] : placeholdersIn(text).filter(([written]) => written !== "$ARGS");
  if (!found) return undefined;
  return {
    kind: "value",
    line: lineFinder(text)(found.index),
    effect: `sends \`${found[0]}\` to the model as it is written`,
    why: "only `$ARGUMENTS` is filled in",
    fix: "write `$ARGUMENTS`.",
  };
}

const skills = skillFormat([".opencode/skill", ".opencode/skills", ".agents/skills"], skillFault);
/** Unlike the other clients, it loads a file that lies directly in its own folder of skills. */
const isLoose = (path: string): boolean => /\.opencode\/skills?$/.test(dirname(path));

export const opencodeDefinitions: readonly DefinitionFormat[] = [
  { ...skills, faultIn: (definition) => (isLoose(definition.path) ? skillFault : skills.faultIn)(definition) },
  ...["", "s"].flatMap((plural): DefinitionFormat[] => [
    { kind: "subagent", filesIn: filesEnding(`.opencode/agent${plural}`, ".md"), faultIn: subagentFault },
    { kind: "command", filesIn: filesEnding(`.opencode/command${plural}`, ".md"), faultIn: commandFault },
  ]),
];
