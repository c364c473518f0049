import { memoize } from "../../../host/lazy.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { type Claim, defineCheck } from "../check.ts";
import { type InstructionFile, isForOneAgent } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { standingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

/** A copy for another agent rightly has that agent's names in it. */
const AGENT_NAMES =
  /\.?\b(?:claude(?: code|\.ai\/code)?|codex(?:\.ai\/code)?|gemini(?: cli)?|(?:github )?copilot|cursor|agents?)\b/gi;
const [MIN_SHARED_LINES, MIN_SHARE] = [10, 0.7];

/** A copy with fewer shared lines than this for each line of its own was extended on purpose. */
const SHARED_PER_EXTRA = 3;

const isInstructionFile = (name: string): boolean =>
  name === "AGENTS.md" || agents.some(({ ownPaths }) => ownPaths.test(name));
const isAboutItself = (line: string): boolean =>
  line.includes("provides guidance") || (line.match(/\b[A-Z]+\.md/g) ?? []).some(isInstructionFile);

/** The lines with content, reduced to their words, with their line numbers. */
const linesOf = memoize(({ markdown }: InstructionFile): ReadonlyMap<string, { line: number; text: string }> => {
  const lines = markdown.text.split("\n").map((text, index) => ({ line: index + 1, text: text.trim() }));
  const keyed = lines
    .filter(({ text }) => !/^(?:#|<!--)/.test(text) && !isAboutItself(text))
    .map(
      (one) =>
        [
          one.text
            .replace(AGENT_NAMES, "")
            .replace(/[^\p{L}\d]+/gu, " ")
            .trim()
            .toLowerCase(),
          one,
        ] as const,
    );
  return new Map(keyed.filter(([key]) => key.length >= 20));
});

function differenceOf(a: InstructionFile, b: InstructionFile) {
  const onlyIn = (own: InstructionFile, other: InstructionFile) =>
    [...linesOf(own)].filter(([key]) => !linesOf(other).has(key)).map(([, line]) => line);
  const [ahead, behind] = onlyIn(a, b).length >= onlyIn(b, a).length ? [a, b] : [b, a];
  const [extra, lacking] = [onlyIn(ahead, behind), onlyIn(behind, ahead)];
  const shared = linesOf(ahead).size - extra.length;
  const first = extra[0];
  if (!first || shared < MIN_SHARED_LINES || shared < MIN_SHARE * linesOf(behind).size) return undefined;
  // Lines that only one file has, or that name an agent, may be meant for that agent alone.
  const bothEdited =
    lacking.length > 0 && ![a, b].every(isForOneAgent) && extra.some(({ text }) => text.search(AGENT_NAMES) === -1);
  return { ahead, behind, extra, lacking, shared, first, bothEdited };
}

function drift(project: Project, a: InstructionFile, b: InstructionFile): Claim[] {
  const difference = differenceOf(a, b);
  if (!difference) return [];
  const { ahead, behind, extra, lacking, shared, first, bothEdited } = difference;
  const [name, other] = [project.show(ahead.path), project.show(behind.path)];
  return [
    {
      at: { file: ahead.path, line: first.line },
      message: `${name} and ${other} are copies that have drifted apart: they share ${shared} lines, with ${extra.length} more in ${name} and ${lacking.length} more in ${other}. The first difference: ${quoted(first.text)}`,
      fix: "merge the two into AGENTS.md, and have the other file import it or link to it.",
      severity: a.base === project.root && bothEdited && shared >= SHARED_PER_EXTRA * extra.length ? undefined : "info",
    },
  ];
}

/** Whether the two files are copies in one folder, and both were edited. */
export const haveDrifted = (a: InstructionFile, b: InstructionFile): boolean =>
  a.base === b.base && differenceOf(a, b)?.bothEdited === true;

const rules = (...more: string[]): string =>
  [...Array.from({ length: 12 }, (_, index) => `- Keep module number ${index} free of side effects.`), ...more].join(
    "\n",
  );

export const driftedCopy = defineCheck({
  code: "drifted-copy",
  severity: "warning",
  what: "Two instruction files for different agents, in one folder, are mostly the same text, but one has lines that the other lacks. Copies often differ on purpose, so it is a warning only at the root, where both were edited and little differs.",
  why: "Somebody changed one copy and not the other, so the agents follow different rules.",
  fix: "Keep one text in `AGENTS.md`. `CLAUDE.md` can be the single line `@AGENTS.md`.",
  find(project) {
    const instructions = standingFiles(project).filter(({ kind }) => kind === "instructions");
    return groupsOf(instructions, ({ base }) => base).flatMap((files) =>
      files.flatMap((a, index) =>
        files.slice(index + 1).flatMap((b) => (a.agent === b.agent ? [] : drift(project, a, b))),
      ),
    );
  },
  fires: {
    "one has a line more, as info": { "GEMINI.md": rules("Deploy from the main branch."), "AGENTS.md": rules() },
    "one was edited": {
      "GEMINI.md": rules("Deploy from the main branch."),
      "AGENTS.md": rules("Deploy from the release branch."),
    },
  },
  quiet: {
    "only names and line endings differ": {
      "CLAUDE.md": rules("Claude Code must run the tests first.").replaceAll("\n", "\r\n"),
      "AGENTS.md": rules("Codex must run the tests first."),
    },
    "a link": { "AGENTS.md": rules(), "CLAUDE.md": { link: "AGENTS.md" } },
  },
});
