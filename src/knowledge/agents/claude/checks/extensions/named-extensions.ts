import type { InstructionFile } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { filesInUse } from "../../../../../analysis/checks/stale/files-in-use.ts";
import { hedgesAt } from "../../../../../analysis/checks/stale/hedges.ts";
import { treeOf } from "../../../../../analysis/checks/stale/tree.ts";
import { memoize } from "../../../../../host/lazy.ts";
import type { Block } from "../../../../../syntax/markdown/blocks.ts";
import { isProse } from "../../../../../syntax/markdown/sentences.ts";
import { BUILT_IN_SUBAGENTS, words } from "../../names.ts";
import { claudeSkills } from "../../skills.ts";
import { claudeSubagents } from "../../subagents.ts";

export type ExtensionKind = "command" | "skill" | "subagent";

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

/** A project's own command of one of these names may be gone because the client now ships it. */
export const BUILT_IN_COMMANDS = words(`
  add-dir agents batch branch btw bug clear code-review commit compact config context cost debug diff doctor effort exit
  export fast feedback fork goal help hooks init insights login logout loop mcp memory model permissions plan plugin
  pr-comments release-notes rename resume review rewind run sandbox schedule security-review simplify skills stats status
  statusline tasks theme todos usage verify`);

const NAME = "([a-z][a-z\\d_-]{1,60}(?::[a-z][a-z\\d_-]{1,60}){0,2})";
const MARKED = `(?:\`|\\*\\*)${NAME}(?:\`|\\*\\*)`;
const FORMS: readonly (readonly [ExtensionKind, RegExp])[] = [
  ["command", new RegExp(`(?<=\`/)${NAME}(?=[\` ])`, "gd")],
  ["skill", new RegExp(`${MARKED} skill\\b|\\b[Ss]kill:? ${MARKED}`, "gd")],
  ["subagent", new RegExp(`${MARKED} (?:sub-?)?agent\\b|\\b(?:[Ss]ub-?)?[Aa]gente? ${MARKED}`, "gd")],
  ["subagent", new RegExp(`subagent_type["'\`]?[=:] ?["'\`]?${NAME}|@agent-${NAME}`, "gd")],
];

/** A cheap first test, which rules out most text. */
const MAY_NAME = /`\/[a-z]|[`*] (?:skill|sub|agent)|(?:kill:?|gente?) [`*]|subagent_type|@agent-/;

function placesFor(kind: ExtensionKind, name: string): string[] {
  if (kind === "subagent") return [`.claude/agents/${name}.md`];
  return [`.claude/skills/${name}/SKILL.md`, `.claude/commands/${name.replaceAll(":", "/")}.md`];
}

function namedIn(file: InstructionFile): NamedExtension[] {
  if (!MAY_NAME.test(file.markdown.text)) return [];
  return file.markdown.blocks
    .filter((block) => isProse(block) && MAY_NAME.test(block.text))
    .flatMap((block) =>
      FORMS.flatMap(([kind, form]) =>
        Array.from(block.text.matchAll(form), ({ 1: first, 2: second, indices }) => {
          const name = first ?? second ?? "";
          const start = block.start + ((indices?.[1] ?? indices?.[2])?.[0] ?? 0);
          return { kind, name, file, block, start, definedAt: placesFor(kind, name) };
        }),
      ),
    );
}

/** The names that the project defines for Claude Code. */
export const definedNames = memoize(({ session }: Project): Record<ExtensionKind, ReadonlySet<string>> => {
  const skills = new Set(claudeSkills(session).active.map(({ name }) => name));
  return { command: skills, skill: skills, subagent: new Set(claudeSubagents(session).active.map(({ name }) => name)) };
});

export const namedExtensions = memoize((project: Project): readonly NamedExtension[] =>
  filesInUse(project)
    .filter(({ agent, base }) => (agent === "claude" || agent === "shared") && base === project.root)
    .flatMap(namedIn),
);

/** Names that the repository does not define. A plugin or the user's own folder still may. */
export const undefinedExtensions = memoize((project: Project): readonly NamedExtension[] => {
  const isDefined = memoize((name: string): boolean => {
    const { skill, subagent } = definedNames(project);
    if (skill.has(name) || subagent.has(name) || [...BUILT_IN_COMMANDS, ...BUILT_IN_SUBAGENTS].includes(name))
      return true;
    // A file that is there but does not load is another finding; so is one in a plugin, or for another agent.
    const namesakes = treeOf(project).withStemOf(name.slice(name.lastIndexOf(":") + 1));
    return namesakes.some((path) => /(?:^|\/)(?:skills|commands?|agents?|prompts)\//.test(path));
  });
  return namedExtensions(project).filter(({ name, file, block, start }) => {
    if (isDefined(name)) return false;
    const hedges = hedgesAt(file.markdown, block, start);
    return !(["gone", "example", "elsewhere", "negated"] as const).some((hedge) => hedges.has(hedge));
  });
});
