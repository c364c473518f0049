import { instructionFiles, isSampleFolder } from "../../../../../analysis/checks/instruction-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { isInside, join } from "../../../../../host/paths.ts";
import {
  type ClaudeHandler,
  type HookSource,
  hooksOfMarkdown,
  joinHooks,
  type RegisteredHooks,
  settingsHooks,
} from "../../hooks/handlers.ts";
import { claudePlugins, MANIFEST, type Plugin, readPlugin } from "../../plugins.ts";
import { settingValues } from "../../settings/files.ts";

const manifestsAmong = memoize((files: readonly string[]) => files.filter((file) => file.endsWith(MANIFEST)));

/** The plugins that are written in this project, whether or not it enables them. */
export const pluginRoots = memoize((project: Project): string[] =>
  manifestsAmong(project.files())
    .map((file) => file.slice(0, -MANIFEST.length).replace(/\/$/, ""))
    .filter((folder) => folder.startsWith(".claude/skills/") || !isSampleFolder(folder))
    .map((folder) => join(project.root, folder)),
);

/** The plugins that load in the session, and those that are only written here. */
export const plugins = memoize((project: Project): readonly Plugin[] => {
  const loaded = claudePlugins(project.session);
  const others = pluginRoots(project).filter((root) => !loaded.some((plugin) => plugin.root === root));
  return [...loaded, ...others.map((root) => readPlugin(project.session, root, "project"))];
});

function frontmatterHooks(project: Project): RegisteredHooks[] {
  return instructionFiles(project).flatMap(({ path: file, kind, agent, base, markdown }) => {
    const canHaveHooks = agent === "claude" && base === project.root && ["skill", "command", "subagent"].includes(kind);
    if (!canHaveHooks || !/^hooks:/m.test(markdown.text) || !markdown.frontmatter.fields.hooks) return [];
    const pluginRoot = pluginRoots(project).find((root) => isInside(root, file));
    const source = { kind: kind === "subagent" ? kind : "skill", scope: "project", pluginRoot } as const;
    return hooksOfMarkdown(project.session, { path: file, markdown }, source);
  });
}

/** The hooks in settings, in the frontmatter of skills and subagents, and in the project's own plugins. */
export const configuredHooks = memoize((project: Project): RegisteredHooks => {
  const ownPlugins = plugins(project).filter(({ root }) => isInside(project.root, root));
  const each = [settingsHooks(project.session), ...frontmatterHooks(project), ...ownPlugins.map(({ hooks }) => hooks)];
  return joinHooks(each);
});

/** The place of a key of the entry that holds the handler, such as `matcher`. */
export const placeInEntry = ({ source, path }: ClaudeHandler, key: string) =>
  source.placeOf([...path.slice(0, 2), key]);
export const placeInHandler = ({ source, path }: ClaudeHandler, key: string) => source.placeOf([...path, key]);

/** The events that exit status 2 blocks, and what happens when a hook does not block. */
export const GOES_AHEAD: Readonly<Record<string, string>> = {
  PreToolUse: "the call goes ahead",
  UserPromptSubmit: "the prompt goes through",
  Stop: "the agent finishes anyway",
  SubagentStop: "the subagent finishes anyway",
  TaskCompleted: "the task is completed anyway",
  TeammateIdle: "the teammate goes idle anyway",
};

/** The status line is no hook, but its command is started in the same way. */
export function statusLineHandlers({ session }: Project): ClaudeHandler[] {
  return settingValues(session, ["statusLine", "command"]).flatMap(({ value, file, at }) => {
    if (typeof value !== "string") return [];
    const source: HookSource = { kind: "settings", scope: file.scope, placeOf: () => at };
    const handler = { event: "statusLine", type: "command", command: value, async: false, blocksOnFailure: false };
    return { ...handler, id: `${at.file}#statusLine`, path: [], fields: {}, at, source };
  });
}
