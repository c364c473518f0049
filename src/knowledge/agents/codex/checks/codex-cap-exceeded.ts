import { type Claim, defineCheck } from "../../../../analysis/checks/check.ts";
import { instructionPaths } from "../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../analysis/checks/project.ts";
import { readText } from "../../../../host/host.ts";
import { basename, dirname, relative } from "../../../../host/paths.ts";
import { startOf } from "../../../../syntax/formats/place.ts";
import { grouped } from "../../../../syntax/formats/wording.ts";
import { codexCap } from "../context.ts";
import { codex } from "../index.ts";

/** The files share one cap, and one setting raises it. */
const ONE_CAUSE = { cause: "Codex's cap", change: "make room" };

const linesIn = (text: string): number => text.trimEnd().split("\n").length;

/** The part of the file in `folder` that Codex cuts off when it starts there. */
function claimFor(project: Project, folder: string): Claim | undefined {
  const { host, root, show } = project;
  const session = folder === root ? project.session : { ...project.session, cwd: folder };
  const { start, skipped } = folder === root ? project.context(codex) : codex.context(session);
  const cut = start.find((file) => file.cut && dirname(file.path) === folder);
  const dropped = skipped.find(({ path, reason }) => reason === "over-cap" && dirname(path) === folder);
  const path = cut?.path ?? dropped?.path;
  const whole = path && readText(host, path);
  if (!path || !whole || whole.slice(cut?.text.length ?? 0).trim() === "") return undefined;

  const cap = `${grouped(codexCap(session))} bytes`;
  const file = host.realPath(path) ?? path;
  const fix = "shorten it, or raise `project_doc_max_bytes` in .codex/config.toml.";
  // Codex seldom starts in a subfolder. That case is a warning only if Codex is in use and the root's file fits.
  const isWorthAWarning = project.agentsInUse().includes(codex) && !project.context(codex).start.some((one) => one.cut);
  const severity = folder === root || isWorthAWarning ? undefined : "info";
  const where = folder === root ? "Codex" : `Started in ${show(folder)}/, Codex`;
  if (!cut) {
    const message = `${where} gets none of ${show(path)}: the files above it use up its ${cap}.`;
    return {
      at: startOf(file),
      message,
      fix: "shorten those, or raise `project_doc_max_bytes` in .codex/config.toml.",
      severity,
      ...ONE_CAUSE,
    };
  }
  const line = cut.text.split("\n").length;
  const message = `${where} silently stops reading ${show(path)} at line ${line} of ${linesIn(whole)}: it takes only ${cap} of instructions in all.`;
  return { at: { file, line }, message, fix, severity, ...ONE_CAUSE };
}

const long = (bytes: number): string => "Keep it short.\n".repeat(Math.ceil(bytes / 15));

export const codexCapExceeded = defineCheck({
  code: "codex-cap-exceeded",
  severity: "warning",
  what: "The AGENTS.md files from the root down to a folder are longer than Codex reads: 32 KiB, unless it is configured otherwise.",
  why: "Codex cuts the text there and tells nobody. The end of the file, and the most specific file, are what it loses.",
  fix: "Move detail into files that AGENTS.md links to, or raise `project_doc_max_bytes`.",
  find(project) {
    const paths = instructionPaths(project).filter(({ path }) => basename(path).startsWith("AGENTS."));
    const sizeOf = (path: string): number => project.host.stat(path)?.size ?? 0;
    const total = paths.reduce((sum, { path }) => sum + sizeOf(path), 0);
    if (total <= codexCap(project.session)) return [];
    const folders = new Set(paths.filter(({ path, base }) => dirname(path) === base).map(({ base }) => base));
    // Nobody starts Codex in a hidden folder, such as that of a skill.
    const isStartedIn = (folder: string): boolean => !/(?:^|\/)\./.test(relative(project.root, folder));
    return [...folders].filter(isStartedIn).flatMap((folder) => claimFor(project, folder) ?? []);
  },
  fires: {
    "one long file": { "AGENTS.md": long(40_000) },
    "two that are too long together": { "AGENTS.md": long(20_000), "api/AGENTS.md": long(20_000) },
    "accents count twice": { "AGENTS.md": "ñ".repeat(20_000) },
  },
  quiet: {
    "the cap raised": { "AGENTS.md": long(40_000), ".codex/config.toml": "project_doc_max_bytes = 65536" },
    "files side by side": { "api/AGENTS.md": long(20_000), "web/AGENTS.md": long(20_000) },
    "a skill's own page": { ".opencode/skill/react/AGENTS.md": long(40_000) },
    "only blank lines are lost": { "AGENTS.md": long(32_000) + "\n".repeat(2000) },
  },
});
