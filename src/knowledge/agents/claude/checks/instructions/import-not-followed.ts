import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { writtenImports } from "../../../../../analysis/checks/instructions/written-imports.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { importingFiles } from "../../../../../analysis/checks/standing-files.ts";
import { isFile } from "../../../../../host/host.ts";
import { dirname, extname, join } from "../../../../../host/paths.ts";
import { isProse } from "../../../../../syntax/markdown/sentences.ts";
import { isLoadableType } from "../../context/import-target.ts";
import { MAX_IMPORT_HOPS } from "../../context/loader.ts";
import { claude } from "../../index.ts";
import { loadedAtStart, usesClaude } from "./claude-files.ts";

const PROSE = /\.(?:mdx|mdc|markdown)$/i;

function* refused(project: Project): Generator<Claim> {
  for (const { file, line, written, path } of writtenImports(project)) {
    const at = { file: file.path, line };
    if (written.includes("*") && written.endsWith(".md") && project.host.stat(dirname(path))) {
      const message = `\`@${written}\` loads nothing, because imports have no wildcards.`;
      yield { at, message, fix: "import each file on a line of its own, or move them to .claude/rules/." };
    } else if (isFile(project.host, path) && !isLoadableType(path)) {
      yield {
        at,
        severity: PROSE.test(path) ? undefined : "info",
        cause: extname(path),
        message: `\`@${written}\` loads nothing, because Claude Code does not import ${extname(path)} files.`,
        fix: "import a link to it whose name ends in .md.",
      };
    }
  }
}

function* tooDeep(project: Project): Generator<Claim> {
  if (project.context(claude).start.filter(({ kind }) => kind === "import").length < MAX_IMPORT_HOPS) return;
  for (const { path, reason, cause } of project.context(claude).skipped) {
    if (reason !== "too-many-hops" || !cause) continue;
    const message = `${project.show(path)} is not loaded, because Claude Code follows imports four levels deep, and this is the fifth.`;
    yield { at: cause, message, fix: "import it from a file nearer to CLAUDE.md." };
  }
}

/** `@path` to a Markdown file that exists, where the client sees no import: after a bracket, or in an HTML block. */
function* unseen(project: Project): Generator<Claim> {
  const imported = new Set(writtenImports(project).map(({ path }) => path));
  const written = new Set(writtenImports(project).map(({ file, start }) => `${file.path}:${start}`));
  for (const { path: file, markdown } of importingFiles(project)) {
    if (!/@[\w./-]{1,200}\.md/.test(markdown.body)) continue;
    for (const block of markdown.blocks.filter(isProse)) {
      for (const { 1: target = "", index } of block.text.matchAll(/(?<![\w`\\])@([\w./-]{1,200}\.md)\b/g)) {
        const [path, start] = [join(dirname(file), target), block.start + index];
        if (imported.has(path) || loadedAtStart(project).has(path) || !isFile(project.host, path)) continue;
        const isQuoted = [markdown.codeSpans, markdown.comments, markdown.links].some((spans) =>
          spans.some((span) => span.start <= start && start < span.end),
        );
        if (isQuoted || (written.has(`${file}:${start + 1}`) && !/__|\/_/.test(target))) continue;
        const [because, fix] =
          block.kind === "html"
            ? ["it is inside an HTML block", "leave a blank line between the tag and the import."]
            : /\S/.test(block.text[index - 1] ?? "")
              ? [`\`${block.text[index - 1]}\` comes right before it`, "put a space before the `@` and after the path."]
              : ["Markdown reads part of the path as emphasis", "import a link to the file that has no underscores."];
        const at = { file, line: markdown.lineAt(start) };
        yield { at, cause: because, message: `\`@${target}\` is not read as an import, because ${because}.`, fix };
      }
    }
  }
}

const chain = Object.fromEntries([1, 2, 3, 4].map((hop) => [`${hop}.md`, `@${hop + 1}.md`]));

export const importNotFollowed = defineCheck({
  code: "import-not-followed",
  severity: "warning",
  what: "An `@path` names a file that exists, and Claude Code still does not load it.",
  why: "It takes no import right after a bracket or quote, in an HTML block, with a wildcard, of a type such as .mdx or .mdc, or more than four levels deep.",
  fix: "Put the import on a line of its own, and name one .md file.",
  find: (project) => (usesClaude(project) ? [...refused(project), ...tooDeep(project), ...unseen(project)] : []),
  fires: {
    "a Cursor rule": { "CLAUDE.md": "@.cursor/rules/a.mdc", ".cursor/rules/a.mdc": "A" },
    wildcard: { "CLAUDE.md": "@docs/*.md", "docs/a.md": "A" },
    "in parentheses": { "CLAUDE.md": "Follow the guide (@docs/a.md).", "docs/a.md": "A" },
    "in a tag": { "CLAUDE.md": "<rules>\n@a.md\n</rules>", "a.md": "A" },
    "five hops": { "CLAUDE.md": "@1.md", ...chain, "5.md": "Far" },
  },
  quiet: {
    "four hops": { "CLAUDE.md": "@1.md", ...chain, "4.md": "Near" },
    "in a code span, on purpose": { "CLAUDE.md": "See `@docs/a.md` when you need it.", "docs/a.md": "A" },
    "imported elsewhere": { "CLAUDE.md": "@a.md\n\nAs said (@a.md).", "a.md": "A" },
  },
});
