import { memoize } from "../../../host/lazy.ts";
import type { Agent, ExtensionKind } from "../../../knowledge/agents/agent.ts";
import { agentNamed, agents } from "../../../knowledge/agents/all.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import { isProse } from "../../../syntax/markdown/sentences.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { filesInUse } from "../stale/files-in-use.ts";
import { hedgesAt } from "../stale/hedges.ts";
import { treeOf } from "../stale/tree.ts";

export const SUPPORTS = agents.flatMap((agent) => agent.extensions ?? []);

/** A slash command, skill or subagent that prose calls by name. */
export interface NamedExtension {
  readonly kind: ExtensionKind;
  readonly name: string;
  readonly file: InstructionFile;
  readonly block: Block;
  /** Offset of the name. */
  readonly start: number;
  /** The files that would define it, from the root. */
  readonly definedAt: readonly string[];
}

const NAME = "([a-z][a-z\\d_-]{1,60}(?::[a-z][a-z\\d_-]{1,60}){0,2})";
const MARKED = `(?:\`|\\*\\*)${NAME}(?:\`|\\*\\*)`;
const FORMS: readonly (readonly [ExtensionKind, RegExp])[] = [
  ["command", new RegExp(`(?<=\`/(?:project:)?)(?!project:)${NAME}(?=[\` ])`, "gd")],
  // Outside a code span, most such words are routes.
  [
    "command",
    new RegExp(`(?<=(?:^|\\*\\*|\\b(?:[Rr]un|[Uu]se|[Ii]nvoke|[Ee]jecuta) )/)${NAME}(?=[*,.:]*(?:\\s|$))`, "gd"),
  ],
  ["skill", new RegExp(`${MARKED} skill\\b|\\b[Ss]kill:? ${MARKED}`, "gd")],
  ["subagent", new RegExp(`${MARKED} (?:sub-?)?agent\\b|\\b(?:[Ss]ub-?)?[Aa]gente? ${MARKED}`, "gd")],
  ["subagent", new RegExp(`subagent_type["'\`]?[=:] ?["'\`]?${NAME}|@agent-${NAME}`, "gd")],
];

/** A cheap first test, which rules out most text. */
const MAY_NAME = /(?:^|[`* ])\/[a-z]|[`*] (?:skill|sub|agent)|(?:kill:?|gente?) [`*]|subagent_type|@agent-/;

const placesOf = (kind: ExtensionKind, name: string): string[] => [
  ...SUPPORTS.flatMap(({ placesFor }) => placesFor(kind, name)),
  ...agents.flatMap((agent) => (kind === "command" && agent.commandFile?.(name)) || []),
];

function namedIn(file: InstructionFile): NamedExtension[] {
  if (!MAY_NAME.test(file.markdown.text)) return [];
  return file.markdown.blocks
    .filter((block) => isProse(block) && MAY_NAME.test(block.text))
    .flatMap((block) =>
      FORMS.flatMap(([kind, form]) =>
        Array.from(block.text.matchAll(form), ({ 1: first, 2: second, indices }) => {
          const name = first ?? second ?? "";
          const start = block.start + ((indices?.[1] ?? indices?.[2])?.[0] ?? 0);
          return { kind, name, file, block, start, definedAt: placesOf(kind, name) };
        }),
      ),
    );
}

/** The names that the project defines for some agent. */
export const definedNames = memoize(({ session }: Project): Record<ExtensionKind, ReadonlySet<string>> => {
  const of = (kind: ExtensionKind) => new Set(SUPPORTS.flatMap(({ defined }) => defined(session, kind)));
  return { command: of("command"), skill: of("skill"), subagent: of("subagent") };
});

const hasCommands = (agent: Agent): boolean => Boolean(agent.extensions ?? agent.commandFile);

const namedExtensions = memoize((project: Project): readonly NamedExtension[] =>
  filesInUse(project)
    .filter(({ agent, base }) => base === project.root && (agent === "shared" || hasCommands(agentNamed(agent))))
    .flatMap(namedIn),
);

/** Names that the repository does not define. A plugin or the user's own folder still may. */
export const undefinedExtensions = memoize((project: Project): readonly NamedExtension[] => {
  const isDefined = memoize((name: string): boolean => {
    if (
      Object.values(definedNames(project)).some((names) => names.has(name)) ||
      SUPPORTS.some(({ builtIn }) => builtIn.includes(name))
    )
      return true;
    // Some clients call a skill by the name in its frontmatter.
    if (filesInUse(project).some(({ markdown }) => markdown.frontmatter.fields.name === name)) return true;
    // A file that is there but does not load is another finding; so is one in a plugin, or for another agent.
    const namesakes = treeOf(project).withStemOf(name.slice(name.lastIndexOf(":") + 1));
    return namesakes.some((path) => /(?:^|\/)(?:skills|commands?|agents?|prompts)\//.test(path));
  });
  return namedExtensions(project).filter(({ name, file, block, start }) => {
    if (isDefined(name)) return false;
    const hedges = hedgesAt(file.markdown, block, start);
    return (
      !hedges.has("gone") &&
      !(["example", "elsewhere", "negated"] as const).some((hedge) => hedges.get(hedge) === "close")
    );
  });
});
