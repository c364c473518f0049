import { basename } from "../../../host/paths.ts";
import { TEAM_FILE_NAMES } from "../../../knowledge/agents/all.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import { grouped } from "../../../syntax/formats/wording.ts";
import { modelText } from "../../../syntax/markdown/model-text.ts";
import { planSplit, type Split } from "../../install/split/plan.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { InstructionFile } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { importingFiles, startPaths } from "../standing-files.ts";
import { quoted } from "../wording.ts";
import { type Importer, importers } from "./written-imports.ts";

/** In tokens. `long` is about the 200 lines of Claude Code's guidance, and `huge` about where the client itself warns. */
const SIZE = { long: 2500, huge: 10_000, worthMoving: 1000, alwaysTooLong: 15_000 };
const MAX_SPLIT_CHARACTERS = 256 * 1024;

/** What `cerrojo split` would do with the file. */
function splitOf({ host, root, files }: Project, { path, foundAs, markdown }: InstructionFile): Split | undefined {
  const isTaken = TEAM_FILE_NAMES.includes(basename(foundAs)) && markdown.text.length <= MAX_SPLIT_CHARACTERS;
  return isTaken ? planSplit({ host, path, markdown, base: root, files: files() }) : undefined;
}

/** A client that cuts the file short has a check of its own, which asks for a shorter one. */
const isCutByAClient = ({ context, host }: Project, { path }: InstructionFile): boolean =>
  agents.some((agent) => context(agent).start.some((one) => one.cut && host.realPath(one.path) === path));

function inEverySession(project: Project, file: InstructionFile, tokens: number): Claim {
  const shown = project.show(file.foundAs);
  const { parts = [], staying = [] } = splitOf(project, file) ?? {};
  const movable = parts.reduce((sum, part) => sum + part.tokens, 0);
  const [at, sends] = [startOf(file.path), `${shown} sends about ${grouped(tokens)} tokens to every session`];
  if (movable >= SIZE.worthMoving) {
    const message = `${sends}, and ${grouped(movable)} of them apply only to some tasks or folders.`;
    const fix = `\`cerrojo split ${shown}\` moves those where they load only when needed.`;
    const isWorthIt = tokens >= SIZE.alwaysTooLong || (tokens >= SIZE.huge && movable >= SIZE.long);
    return { at, message, fix, severity: isWorthIt && !isCutByAClient(project, file) ? undefined : "info" };
  }
  const largest = staying[0] ? `, starting with its longest section, ${quoted(staying[0].title)}` : "";
  const fix = `keep only what the code cannot tell the agent${largest}.`;
  return {
    at,
    message: `${sends}; agents follow long files less reliably.`,
    fix,
    severity: tokens < SIZE.alwaysTooLong || isCutByAClient(project, file) ? "info" : undefined,
  };
}

function claimFor(project: Project, agent: Importer, file: InstructionFile): Claim | [] {
  const { maxBytes, onDemandCharacters } = agent.loading;
  const { path, markdown, kind, foundAs, base, importedBy } = file;
  if (markdown.body.length < SIZE.long || markdown.text.length > maxBytes) return [];
  const [text, shown, at] = [modelText(markdown), project.show(foundAs), startOf(path)];
  const isAlwaysLoaded = startPaths(project)(agent).has(path);
  if (!isAlwaysLoaded && file.agent === agent.name && text.length > onDemandCharacters) {
    const message = `${shown} has ${grouped(text.length)} characters, and ${agent.title} sends only the first ${grouped(onDemandCharacters)}.`;
    return { at, message, fix: "divide it into several rules.", agents: [agent] };
  }
  const tokens = tokensIn(text);
  if (tokens <= SIZE.long) return [];
  if (isAlwaysLoaded && kind === "instructions" && !importedBy && base === project.root)
    return inEverySession(project, file, tokens);
  const message = `${shown} has about ${grouped(tokens)} tokens; agents follow long files less reliably.`;
  return { at, message, severity: "info", cause: "other", fix: "keep only what the code cannot tell the agent." };
}

const lines = (
  count: number,
  line = "- Keep each handler small, and give it a name that says what it does.\n",
): string => line.repeat(count);

const withSectionOnApi = (count: number): ExampleFiles => ({
  "CLAUDE.md": `# Shop\n\n## Style\n\n${lines(100)}\n## The API\n\n${lines(count, "- Handlers in `api/orders.ts` and `api/users.ts` validate their input first.\n")}`,
  ...Object.fromEntries(
    ["api/orders.ts", "api/users.ts", "web/a.ts", "web/b.ts", "web/c.ts"].map((name) => [name, ""]),
  ),
});

export const fileTooLong = defineCheck({
  code: "file-too-long",
  severity: "warning",
  what: "An instruction file sends the model more than 2,500 tokens. It is a warning for a file that loads in every session, if `cerrojo split` can move 2,500 of 10,000, or if it has 15,000; and for a file that is cut short.",
  why: "Long files cost context, and agents follow them less reliably. A file that loads on demand is cut at 150,000 characters, or at 40,000 with a smaller model.",
  fix: "Move what few tasks need into path-scoped rules and skills, and delete what the code already says.",
  find: (project) =>
    importers.flatMap((agent) => importingFiles(project).flatMap((file) => claimFor(project, agent, file))),
  fires: {
    "a short section that can move, as info": withSectionOnApi(100),
    "a section that can move": withSectionOnApi(350),
    "nothing to move, as info": { "CLAUDE.md": lines(200) },
    "few lines, but huge": { "CLAUDE.md": `# Shop\n\n## Style\n\n${lines(45, `${"word ".repeat(400)}\n\n`)}` },
    "cut by Codex, which has its own finding, as info": { "AGENTS.md": lines(45, `${"word ".repeat(400)}\n\n`) },
    "cut on demand": { "api/CLAUDE.md": lines(80, `${"word ".repeat(400)}\n\n`) },
  },
  quiet: {
    "many short lines": { "CLAUDE.md": lines(300, "- A rule.\r\n") },
    "long only with its comments": { "CLAUDE.md": `Use pnpm.\n\n<!--\n${lines(300)}-->\n` },
  },
});
