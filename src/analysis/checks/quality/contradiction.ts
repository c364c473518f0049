import type { Place } from "../../../syntax/formats/place.ts";
import { writtenCommands } from "../../../syntax/markdown/commands.ts";
import { sentencesIn } from "../../../syntax/markdown/sentences.ts";
import { type Claim, defineCheck } from "../check.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { hedgesAt } from "../stale/hedges.ts";
import { directivesOf, startingSets } from "../standing-files.ts";
import { quoted } from "../wording.ts";
import { agree, type Stance, stancesOf } from "./stances.ts";

interface Statement {
  readonly at: Place;
  readonly sentence: string;
}

const ORDERS_TO_RUN = /(?:^|[:,] )(?:always |then |siempre )?(?:run|use|ejecutar?|usar?) `$/i;

const clash = (project: Project, here: Statement, there: Statement): Claim => ({
  at: here.at,
  message: `This says ${quoted(here.sentence)}, but ${project.show(there.at.file)}:${there.at.line} says ${quoted(there.sentence)}; both load together, so the agent may follow either.`,
  fix: "delete one of the two, or say where each applies.",
});

const statementOf = ({ file, sentence }: Stance): Statement => ({
  at: { file: file.path, line: sentence.line },
  sentence: sentence.text,
});

function* opposedStances(project: Project, files: readonly InstructionFile[]): Generator<Claim> {
  const earliest = new Map<string, Stance>();
  for (const stance of files.flatMap(stancesOf)) {
    const first = earliest.get(stance.topic);
    if (!first) earliest.set(stance.topic, stance);
    else if (!agree(first, stance)) {
      const cause = [first.file.path, first.sentence.line, stance.answer].join(" ");
      yield { ...clash(project, statementOf(stance), statementOf(first)), cause };
    }
  }
}

/** Only a direct instruction counts. A list of the project's commands is for people too. */
function* forbiddenOrders(project: Project, files: readonly InstructionFile[]): Generator<Claim> {
  const forbidden = new Map<string, Statement>();
  for (const directive of files.flatMap(directivesOf).filter(({ kind }) => kind !== "convention")) {
    for (const pattern of directive.deny) {
      if (pattern.effect !== "run" || pattern.with) continue;
      for (const command of pattern.commands ?? []) forbidden.set(command, directive);
    }
  }
  if (forbidden.size === 0) return;
  for (const { markdown, path } of files) {
    for (const { words, block } of writtenCommands(markdown)) {
      const start = words[0]?.start ?? 0;
      const ban = forbidden.get(words.map(({ value }) => value).join(" ")) ?? forbidden.get(words[0]?.value ?? "");
      const sentence = ban && block.kind !== "code" && sentencesIn(markdown, block).find(({ end }) => end > start);
      if (!sentence || !ORDERS_TO_RUN.test(markdown.text.slice(sentence.start, start).replaceAll("*", ""))) continue;
      if (hedgesAt(markdown, block, start).size > 0) continue;
      yield clash(project, { at: { file: path, line: markdown.lineAt(start) }, sentence: sentence.text }, ban);
    }
  }
}

export const contradiction = defineCheck({
  code: "contradiction",
  severity: "warning",
  what: "Two sentences that load in every session disagree: they name different package managers or indentation, one says always and the other never, or one tells the agent to run a command that the other forbids.",
  why: "No file overrides another. The model gets both and picks one, not always the same.",
  fix: "Delete one, or say where each applies.",
  find: (project) =>
    startingSets(project).flatMap((files) => [...opposedStances(project, files), ...forbiddenOrders(project, files)]),
  fires: {
    "package manager": { "CLAUDE.md": "Use pnpm.", ".claude/rules/deps.md": "- **Package manager**: `npm`" },
    "workspaces of another manager, in an import": {
      "CLAUDE.md": "The monorepo uses **pnpm 10**.\n\n@AGENTS.md",
      "AGENTS.md": "- Uses npm workspaces.",
    },
    "indentation, across languages": {
      "CLAUDE.md": "Use 2 spaces for indentation.\n@a.md",
      "a.md": "Indentación: tabuladores",
    },
    "always against never": { "CLAUDE.md": "- Always use default exports.\n- Never use default exports." },
    "a forbidden command": {
      "CLAUDE.md": "Never run `npm install`.",
      ".claude/rules/a.md": "First, run `npm install`.",
    },
  },
  quiet: {
    "for different parts": { "CLAUDE.md": "## Frontend\n\nUse pnpm.\n\n## Backend\n\nUse npm." },
    "npm's workspaces under Bun": { "CLAUDE.md": "- Use bun.\n- Uses npm workspaces." },
    "workspaces of one part": { "CLAUDE.md": "- Use pnpm.\n- Uses yarn workspaces in the mobile app." },
    "one command of another manager": { "CLAUDE.md": "- Use pnpm.\n- Use `npm --version` in bug reports." },
    "in a list of what not to do": { "CLAUDE.md": "Use pnpm.\n\n**DON'T:**\n1. Use npm\n2. Skip the tests" },
    "a nested file": { "CLAUDE.md": "Use pnpm.", "app/CLAUDE.md": "Use npm." },
    "a path-scoped rule": {
      "CLAUDE.md": "Indentation: tabs",
      ".claude/rules/a.md": "---\npaths: ['*.py']\n---\nIndentation: 4 spaces",
    },
    "with a condition": { "CLAUDE.md": "- Always use default exports for pages.\n- Never use default exports." },
  },
});
