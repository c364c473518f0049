import { type InstructionFile, instructionFiles } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { importingFiles } from "../../../../../analysis/checks/standing-files.ts";
import { withoutBlock } from "../../../../../analysis/install/files/marked.ts";
import { basename } from "../../../../../host/paths.ts";
import { claude } from "../../index.ts";
import { loadedAtStart } from "./claude-files.ts";

interface Shadowed {
  readonly file: InstructionFile;
  /** The CLAUDE file whose presence stops AGENTS.md from loading. */
  readonly by: string;
  /** What Claude Code loads in its place. */
  readonly instead: readonly InstructionFile[];
  /** The share of its lines that Claude Code gets from no other file. */
  readonly lost: number;
  /** Those of them that are worded as a firm rule. */
  readonly lostRules: readonly string[];
}

/** With at most this share of unique lines, the file counts as a copy for another agent. */
const COPY = { share: 0.2, lines: 15 };
const MAX_POINTER_LINES = 12;
/** With a condition, such a line is a rule of its own. */
const SENDS_ELSEWHERE =
  /^(?:@\S+\.md$|(?!.*\b(?:when|before|after|if)\b).*\b(?:see|read|refer|follow|moved|lives?|ver|lee|consulta)\b.*\.mdc?\b)/i;

const FIRM_RULE = /^[-*\d. ]*(?:never|always|do not|don't|nunca|siempre)\b|\b(?:must|never)\b/i;

/** Without what `sync` wrote, which it tells each agent in a file that this agent loads. */
const linesOf = ({ markdown }: InstructionFile): string[] =>
  withoutBlock(markdown.body)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /\p{L}/u.test(line) && !line.startsWith("#"));

/** The AGENTS.md files that a CLAUDE file keeps from Claude Code, and that say something of their own. */
export function shadowedAgentsMd(project: Project): Shadowed[] {
  const files = instructionFiles(project).filter(
    ({ foundAs, kind }) => kind === "instructions" && basename(foundAs) === "AGENTS.md",
  );
  if (files.every(({ path }) => loadedAtStart(project).has(path))) return [];
  const { skipped } = project.context(claude);
  return files.flatMap((file) => {
    const by = skipped.find(({ path, reason }) => path === file.foundAs && reason === "shadowed")?.cause?.file;
    if (!by) return [];
    const instead = importingFiles(project).filter(
      ({ path, agent, base }) => loadedAtStart(project).has(path) || (agent === "claude" && base === file.base),
    );
    const [own, known] = [linesOf(file), new Set(instead.flatMap(linesOf))];
    const missed = own.filter((line) => !known.has(line));
    const [lost, lostRules] = [missed.length / own.length, missed.filter((line) => FIRM_RULE.test(line))];
    const onlyPoints =
      own.length <= MAX_POINTER_LINES &&
      (/CLAUDE\.md|\.claude\//.test(file.markdown.body) || own.every((line) => SENDS_ELSEWHERE.test(line)));
    return (lost > COPY.share || missed.length > COPY.lines) && !onlyPoints
      ? { file, by, instead, lost, lostRules }
      : [];
  });
}
