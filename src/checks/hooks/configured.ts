import {
  type Handler,
  type HookSource,
  type RegisteredHooks,
  registerHooks,
  settingsHooks,
} from "../../agents/claude/hooks/handlers.ts";
import { settingValues } from "../../agents/claude/settings/files.ts";
import { isRecord, parseJson, stringsOf } from "../../formats/json.ts";
import { readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { isInside, join } from "../../host/paths.ts";
import { lineOfPath } from "../../markdown/frontmatter.ts";
import { instructionFiles, isSampleFolder } from "../instruction-files.ts";
import type { Project } from "../project.ts";

const MANIFEST = ".claude-plugin/plugin.json";

/** The plugins that are written in this project, whether or not it enables them. */
const pluginRoots = memoize((project: Project): string[] =>
  project
    .files()
    .filter((file) => file.endsWith(MANIFEST))
    .map((file) => file.slice(0, -MANIFEST.length).replace(/\/$/, ""))
    .filter((folder) => folder.startsWith(".claude/skills/") || !isSampleFolder(folder))
    .map((folder) => join(project.root, folder)),
);

/** The files of plugins that may hold hooks. */
export const pluginHookFiles = memoize((project: Project) =>
  pluginRoots(project).flatMap((pluginRoot) => {
    const read = (name: string) => {
      const [path, text] = [join(pluginRoot, name), readText(project.host, join(pluginRoot, name))];
      return text === undefined ? [] : [{ path, pluginRoot, document: parseJson(text) }];
    };
    const manifest = read(MANIFEST);
    const named = manifest.flatMap(({ document: { value } }) =>
      isRecord(value) ? stringsOf([value.hooks].flat()) : [],
    );
    return [...manifest, ...[...new Set(["hooks/hooks.json", ...named.map((name) => join(name))])].flatMap(read)];
  }),
);

function pluginHooks(project: Project): RegisteredHooks[] {
  return pluginHookFiles(project).flatMap(({ path: file, pluginRoot, document }) => {
    const hooks = isRecord(document.value) && !document.error ? document.value.hooks : undefined;
    if (!isRecord(hooks) || "hooks" in hooks) return [];
    const placeOf: HookSource["placeOf"] = (path) => ({ file, line: document.lineOf(["hooks", ...path]) });
    return registerHooks(project.session, hooks, { kind: "plugin", scope: "project", pluginRoot, placeOf });
  });
}

function frontmatterHooks(project: Project): RegisteredHooks[] {
  return instructionFiles(project).flatMap(({ path: file, kind, agent, base, markdown }) => {
    const canHaveHooks = agent === "claude" && base === project.root && ["skill", "command", "subagent"].includes(kind);
    if (!canHaveHooks || !/^hooks:/m.test(markdown.text) || !markdown.frontmatter.fields.hooks) return [];
    return registerHooks(project.session, markdown.frontmatter.fields.hooks, {
      kind: kind === "subagent" ? kind : "skill",
      scope: "project",
      pluginRoot: pluginRoots(project).find((root) => isInside(root, file)),
      placeOf: (path) => ({ file, line: lineOfPath(markdown.frontmatter, ["hooks", ...path]) }),
    });
  });
}

/** The hooks in settings, in the frontmatter of skills and subagents, and in the project's own plugins. */
export const configuredHooks = memoize((project: Project): RegisteredHooks => {
  const each = [settingsHooks(project.session), ...frontmatterHooks(project), ...pluginHooks(project)];
  return { handlers: each.flatMap(({ handlers }) => handlers), problems: each.flatMap(({ problems }) => problems) };
});

/** The place of a key of the entry that holds the handler, such as `matcher`. */
export const placeInEntry = ({ source, path }: Handler, key: string) => source.placeOf([...path.slice(0, 2), key]);
export const placeInHandler = ({ source, path }: Handler, key: string) => source.placeOf([...path, key]);

/** The events that exit status 2 blocks, with what goes ahead otherwise. */
export const GOES_AHEAD: Readonly<Record<string, string>> = {
  PreToolUse: "the call goes ahead",
  UserPromptSubmit: "the prompt goes through",
  Stop: "the agent finishes anyway",
  SubagentStop: "the subagent finishes anyway",
  TaskCompleted: "the task is completed anyway",
  TeammateIdle: "the teammate goes idle anyway",
};

/** The status line is no hook, but its command is started in the same way. */
export function statusLineHandlers({ session }: Project): Handler[] {
  return settingValues(session, ["statusLine", "command"]).flatMap(({ value, file, at }) => {
    if (typeof value !== "string") return [];
    const source: HookSource = { kind: "settings", scope: file.scope, placeOf: () => at };
    const handler = { event: "statusLine", type: "command", command: value, async: false, blocksOnFailure: false };
    return { ...handler, id: `${at.file}#statusLine`, path: [], raw: {}, at, source };
  });
}
