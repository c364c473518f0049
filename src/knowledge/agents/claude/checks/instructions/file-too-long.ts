import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { tokensIn } from "../../../../../syntax/formats/tokens.ts";
import { grouped } from "../../../../../syntax/formats/wording.ts";
import { modelText } from "../../../../../syntax/markdown/model-text.ts";
import { MAX_LOADED_BYTES } from "../../context/admission.ts";
import { ON_DEMAND_CHARACTERS } from "../../context/cut.ts";
import { claude } from "../../index.ts";
import { claudeInstructions, loadedAtStart } from "./claude-files.ts";

const MAX_LINES = 200;

export const fileTooLong = defineCheck({
  code: "file-too-long",
  severity: "warning",
  what: "An instruction file sends the model more than 200 lines. It is a warning for a CLAUDE.md or AGENTS.md that loads in every session, and for a file that is cut short.",
  why: "Claude Code's guidance is to stay under 200 lines: longer files cost context and are followed less. A file that loads on demand is cut at 150,000 characters, or at 40,000 with a smaller model.",
  fix: "Run `cerrojo split` to move what few tasks need into path-scoped rules and skills.",
  forEveryReader: true,
  find: (project) =>
    claudeInstructions(project).flatMap(({ path, markdown, kind, agent, foundAs, base, importedBy }): Claim | [] => {
      if (markdown.body.length < ON_DEMAND_CHARACTERS.usual && markdown.body.split("\n").length <= MAX_LINES) return [];
      if (markdown.text.length > MAX_LOADED_BYTES) return [];
      const [text, shown, at] = [modelText(markdown), project.show(foundAs), startOf(path)];
      const [lines, isAlwaysLoaded] = [text.split("\n").length, loadedAtStart(project).has(path)];
      if (!isAlwaysLoaded && agent === "claude" && text.length > ON_DEMAND_CHARACTERS.usual) {
        const message = `${shown} has ${grouped(text.length)} characters, and Claude Code sends only the first 150,000.`;
        return { at, message, fix: "divide it into several rules.", agents: [claude] };
      }
      if (lines <= MAX_LINES) return [];
      if (!isAlwaysLoaded || kind !== "instructions" || importedBy || base !== project.root) {
        const message = `${shown} has ${grouped(lines)} lines; files over 200 are followed less well.`;
        return { at, message, severity: "info", cause: "other", fix: "keep only what the code cannot tell the agent." };
      }
      const message = `${shown} sends ${grouped(lines)} lines (about ${grouped(tokensIn(text))} tokens) to every session; files over 200 lines are followed less well.`;
      return { at, message, fix: `\`cerrojo split ${shown}\` proposes what can load only when it is needed.` };
    }),
  fires: {
    "201 lines": { "CLAUDE.md": "- A rule.\n".repeat(201) },
    "cut on demand": { "api/CLAUDE.md": `${"word ".repeat(400)}\n\n`.repeat(80) },
  },
  quiet: {
    "200 lines": { "CLAUDE.md": "- A rule.\r\n".repeat(200) },
    "long only with its comments": { "CLAUDE.md": `Use pnpm.\n\n<!--\n${"A note.\n".repeat(300)}-->\n` },
  },
});
