import { isFile } from "../../../host/host.ts";
import { basename, dirname, foldersDown, join, resolve } from "../../../host/paths.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, SkippedFile } from "../context.ts";
import { filesIn } from "../shared/config-file.ts";
import {
  contextOf,
  filesNamed,
  instructionsAt,
  ruleAsFile,
  ruleCovers,
  waiting,
  waitingInFolders,
} from "../shared/context-files.ts";
import { type CursorRule, cursorRulesOf, filesInRulesFolder, isRuleFile } from "./rules.ts";

const TOP_NAMES = ["AGENTS.md", "CLAUDE.md", ".cursorrules"];

const notLoaded = (rule: CursorRule): SkippedFile =>
  rule.patterns.length > 0
    ? waiting(rule)
    : { path: rule.path, reason: "manual", why: "It loads only when a person mentions it with @." };

/** The start folder is the workspace. A user's own rules live in Cursor's settings, not in a file. */
export const cursorContext: Agent["context"] = (session, { touch = [] } = {}) => {
  const { host, cwd } = session;
  const named = (folder: string, names: readonly string[], why: string): ContextFile[] =>
    names
      .map((name) => join(folder, name))
      .filter((path) => isFile(host, path))
      .map((path) => instructionsAt(host, path, why));
  const pending = new Set(cursorRulesOf(host, cwd));
  const take = (applies: (rule: CursorRule) => boolean, why: string): ContextFile[] =>
    [...pending].filter((rule) => applies(rule) && pending.delete(rule)).map((rule) => ruleAsFile(rule, why));

  const start = [...named(cwd, TOP_NAMES, "in the workspace's root"), ...take((rule) => rule.always, "alwaysApply")];
  const listed = [...pending]
    .filter(({ description, patterns }) => description !== "" && patterns.length === 0)
    .map((rule) => ({ ...ruleAsFile(rule, "the agent may ask for it"), text: rule.description }));
  const visited = new Set([cwd]);
  const onDemand = touch.flatMap((file) => {
    const read = resolve(cwd, file);
    const why = `after a read of ${basename(read)}`;
    const fresh = foldersDown(cwd, dirname(read)).filter((folder) => !visited.has(folder) && visited.add(folder));
    for (const rule of fresh.flatMap((folder) => cursorRulesOf(host, folder))) pending.add(rule);
    return [
      ...fresh.flatMap((folder) => named(folder, ["AGENTS.md"], why)),
      ...take((rule) => rule.always || ruleCovers(rule, read), why),
    ];
  });
  const skipped = [
    ...[...pending].filter((rule) => !listed.some(({ path }) => path === rule.path)).map(notLoaded),
    ...filesInRulesFolder(host, cwd)
      .filter((path) => !isRuleFile(path))
      .map((path) => ({ path, reason: "file-type", why: "A rule must end in .mdc." })),
    ...filesIn(host, join(cwd, ".cursor"), ".mdc").map((path) => ({
      path,
      reason: "misplaced",
      why: "A rule must lie in .cursor/rules/.",
    })),
    ...waitingInFolders(filesNamed(session, ["AGENTS.md"])),
  ];
  return contextOf(host, { start, onDemand, listed, skipped });
};
