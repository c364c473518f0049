import { type Host, isFile } from "../../../host/host.ts";
import { basename, dirname, foldersDown, join, resolve } from "../../../host/paths.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, SkippedFile } from "../context.ts";
import {
  contextOf,
  filesNamed,
  instructionsAt,
  ruleAsFile,
  ruleCovers,
  waiting,
  waitingInFolders,
} from "../shared/context-files.ts";
import { type ImportMention, withImports } from "../shared/imports.ts";
import { type CopilotRule, copilotRules, misplacedRules, rulesOfFolder } from "./rules.ts";
import { copilotFolders } from "./settings.ts";

const OWN_NAME = ".github/copilot-instructions.md";
const TOP_NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];
/** `.claude/CLAUDE.md` loads in every folder but the root and the start folder. */
const NESTED_NAMES = [OWN_NAME, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md"];
const LIMITS = { maxHops: 8, maxImports: 64 };
const CLOSING_MARKS = `.,:;!?)]}>"'`;

function withoutClosingMarks(word: string): string {
  let end = word.length;
  while (end > 0 && CLOSING_MARKS.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** Any fence line opens or closes a block, and a backtick opens code until the next one or the line's end. */
function mentionsIn(text: string): ImportMention[] {
  const mentions: ImportMention[] = [];
  let [offset, inFence] = [0, false];
  for (const line of text.split("\n")) {
    if (/^\s*(?:```|~~~)/.test(line)) inFence = !inFence;
    else if (!inFence) {
      for (const { 1: word = "", index } of line.matchAll(/`+[^`]*`*|(?<![\w.-])@(?=(\S{1,1024}))/g)) {
        const target = withoutClosingMarks(word);
        if (/[./]/.test(target) && !/^[/~]/.test(target)) mentions.push({ target, start: offset + index });
      }
    }
    offset += line.length + 1;
  }
  return mentions;
}

/** A file's own name may be in any letter case; its folders may not. */
function findFiles(host: Host, folder: string | undefined, names: readonly string[]): string[] {
  return (folder === undefined ? [] : names.map((name) => join(folder, name))).flatMap((path) => {
    if (isFile(host, path)) return path;
    const other = host.list(dirname(path)).findLast(({ name }) => name.toLowerCase() === basename(path).toLowerCase());
    return other && isFile(host, join(dirname(path), other.name)) ? join(dirname(path), other.name) : [];
  });
}

/** If several files have the same text once imports are expanded, only the first is kept. */
function withoutCopies(groups: readonly (readonly [string, ContextFile[]])[], skipped: SkippedFile[]): ContextFile[] {
  const firstWith = new Map<string, string>();
  return groups.flatMap(([path, files]) => {
    const whole = files.map(({ text }) => text).join("\0");
    const first = firstWith.get(whole);
    if (first === undefined) firstWith.set(whole, path);
    else skipped.push({ path, reason: "duplicate", why: "Another file has the same text.", cause: startOf(first) });
    return first === undefined ? files : [];
  });
}

export const copilotContext: Agent["context"] = (session, { touch = [] } = {}) => {
  const { host, cwd } = session;
  const { user, root } = copilotFolders(session);
  const skipped: SkippedFile[] = [];
  const load = (path: string, why: string, scope: ContextFile["scope"] = "project"): ContextFile[] => {
    const file = instructionsAt(host, path, why, scope);
    if (basename(path).toUpperCase() === "GEMINI.MD") return [file];
    const boundary = scope === "user" ? dirname(path) : root;
    return withImports(host, file, { find: mentionsIn, ...LIMITS, boundary, repeats: "never" }, skipped);
  };

  const pending = new Set<CopilotRule>();
  /** Returns the rules that apply now, and keeps the others in `pending`. */
  const admit = (rules: readonly CopilotRule[], read?: string): ContextFile[] =>
    rules.flatMap((rule) => {
      if (rule.isExcluded) {
        skipped.push({ path: rule.path, reason: "excluded", why: "excludeAgent keeps it for code review." });
        return [];
      }
      pending.add(rule);
      if (rule.patterns.length > 0 && !(read && ruleCovers(rule, read))) return [];
      pending.delete(rule);
      return ruleAsFile(rule, read ? `after a read of ${basename(read)}` : "a rule for every file");
    });

  const visited = new Set(foldersDown(root, cwd));
  const ends = [...new Set([root, cwd])];
  const project = [
    ...[[OWN_NAME], TOP_NAMES].flatMap((names) => ends.flatMap((folder) => findFiles(host, folder, names))),
    ...[...visited]
      .slice(1, -1)
      .reverse()
      .flatMap((folder) => findFiles(host, folder, NESTED_NAMES)),
  ];
  const groups = [
    ...findFiles(host, user, [basename(OWN_NAME)]).map((path) => [path, load(path, "your own file", "user")] as const),
    ...project.map((path) => [path, load(path, "in or above the start folder")] as const),
  ];
  const start = [...withoutCopies(groups, skipped), ...admit(copilotRules(session))];
  const listed = [...pending]
    .filter(({ description }) => description !== "")
    .map((rule) => ({ ...ruleAsFile(rule, "a rule that waits"), text: rule.description }));

  const arrived = new Set<string | undefined>();
  const onDemand = touch.flatMap((file) => {
    const read = resolve(cwd, file);
    if (!isFile(host, read)) return [];
    const known = admit([...pending], read);
    const fresh = foldersDown(root, dirname(read)).filter((folder) => !visited.has(folder) && visited.add(folder));
    const nested = fresh.reverse().flatMap((folder) => [
      ...findFiles(host, folder, NESTED_NAMES)
        .filter((path) => !arrived.has(host.realPath(path)) && arrived.add(host.realPath(path)))
        .flatMap((path) => load(path, `after a read of ${basename(read)}`)),
      ...admit(rulesOfFolder(session, folder), read),
    ]);
    return [...known, ...nested];
  });

  const why = "Copilot does not look for it in the root or the start folder.";
  const passedOver = ends.flatMap((folder) => findFiles(host, folder, [".claude/CLAUDE.md"]));
  skipped.push(...passedOver.map((path) => ({ path, reason: "other-name", why })), ...[...pending].map(waiting));
  return contextOf(host, {
    start,
    onDemand,
    listed,
    skipped: [...skipped, ...misplacedRules(session, root), ...waitingInFolders(filesNamed(session, TOP_NAMES))],
  });
};
