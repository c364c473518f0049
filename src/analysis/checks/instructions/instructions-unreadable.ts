import { join } from "../../../host/paths.ts";
import { lostBytes } from "../../../host/text.ts";
import { agents } from "../../../knowledge/agents/list.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import { type Claim, defineCheck } from "../check.ts";
import { foldersNamed, instructionPaths } from "../instruction-files.ts";
import { endOfLink, missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { importers, writtenImports } from "./written-imports.ts";

type Fault = [what: string, fix: string, line?: number, severity?: "warning"];

function faultInText(text: string, size: number): Fault | undefined {
  if (/^(?:\uFFFD\uFFFD)?(?:\0?[^\0]\0){2}/.test(text)) {
    return ["is saved as UTF-16, which agents do not decode: the model gets garbled text", "save it as UTF-8."];
  }
  if (text.includes("\0")) return ["is a binary file, so the model gets garbled text", "replace it with text."];
  // In a file of another encoding, no other character beyond ASCII survives.
  if (!lostBytes(text, size) || /[^\0-\x7f\uFFFD]/.test(text)) return undefined;
  const line = lineFinder(text)(text.indexOf("\uFFFD"));
  return ["is not UTF-8, so its accents and symbols reach the model as `\uFFFD`", "save it as UTF-8.", line, "warning"];
}

function faultOf(project: Project, path: string): Fault | undefined {
  const { host, root, show } = project;
  const info = host.stat(path);
  if (!info && host.linkTarget(path) !== undefined) {
    const end = endOfLink(project, path);
    if (end === undefined) return ["is a symbolic link that loops, so nothing loads", "point it at a file."];
    if (!missingAmong(project, [end]).has(end)) return undefined;
    const isFromRoot = host.stat(join(root, host.linkTarget(path) ?? "")) !== undefined;
    const fix = isFromRoot
      ? "write its target from the link's own folder, not from the root."
      : "point it at the file, or remove it.";
    return [`links to ${show(end)}, which does not exist, so nothing loads`, fix];
  }
  if (!info || info.kind === "folder") return undefined;
  const skipper = importers.find(({ loading }) => info.size > loading.maxBytes);
  if (skipper)
    return [
      `is over ${skipper.loading.maxBytes / 2 ** 20} MiB, so ${skipper.title} skips it`,
      "keep only what an agent needs.",
    ];
  const content = host.read(path);
  if ("text" in content) return faultInText(content.text, info.size);
  return content.problem === "unknown" ? undefined : ["cannot be read, so nothing loads", "check its permissions."];
}

export const instructionsUnreadable = defineCheck({
  code: "instructions-unreadable",
  severity: "error",
  what: "An instruction file, rule, skill or subagent is a broken or looping link, is not UTF-8 text, cannot be read, or is over 4 MiB.",
  why: "The agent gets nothing from it, or garbled text, and does not say so.",
  fix: "Correct the link, or save the file as UTF-8 text.",
  find(project) {
    const linkable = agents
      .flatMap(({ extensions }) => extensions ?? [])
      .flatMap(({ folder, subfolders }) =>
        foldersNamed(project, folder).flatMap((top) => subfolders.map((name) => join(top, name))),
      )
      .flatMap((folder) => [folder, ...project.host.list(folder).map(({ name }) => join(folder, name))])
      .filter((path) => !project.host.stat(path));
    const imported = writtenImports(project).filter(({ path }) => path.endsWith(".md"));
    const paths = new Set([...[...instructionPaths(project), ...imported].map(({ path }) => path), ...linkable]);
    return [...paths].flatMap((file): Claim | [] => {
      const [what, fix, line = 1, severity] = faultOf(project, file) ?? [];
      if (!what || !fix) return [];
      // Links are made by one script or habit, whatever each of them then gets wrong.
      const cause = project.host.stat(file) ? fix : "broken link";
      return { at: { file, line }, severity, message: `${project.show(file)} ${what}.`, fix, cause, change: cause };
    });
  },
  fires: {
    "a broken link": { "CLAUDE.md": { link: "AGENT.md" } },
    "a link written from the root": { "api/CLAUDE.md": { link: "api/AGENTS.md" }, "api/AGENTS.md": "Use Zod." },
    "a looping link": { "CLAUDE.md": { link: "AGENTS.md" }, "AGENTS.md": { link: "CLAUDE.md" } },
    "a skill's folder is a broken link": { ".claude/skills/deploy": { link: "../../.agents/skills/deploy" } },
    "UTF-16": { "CLAUDE.md": "U\0s\0e\0 \0p\0n\0p\0m\0" },
    binary: { ".claude/rules/a.md": "PK\x03\x04\0\0\0" },
  },
  quiet: {
    "a replacement character that was saved as UTF-8": { "CLAUDE.md": "Use pnpm \uFFFD never npm." },
    accents: { "CLAUDE.md": "\uFEFFDiseño\r\n" },
    "a link out of the repository": { "CLAUDE.md": { link: "../shared/CLAUDE.md" } },
    "a link to an ignored file": { "CLAUDE.md": { link: "build/CLAUDE.md" }, ".gitignore": "build/" },
  },
});
