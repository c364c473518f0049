import { absolutePath } from "../../../host/home.ts";
import { isFile } from "../../../host/host.ts";
import { basename, dirname, foldersDown, isInside, join, resolve } from "../../../host/paths.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, Scope, SkippedFile } from "../context.ts";
import type { Session } from "../session.ts";
import { below, json, markedFolder, readConfig, setting } from "../shared/config-file.ts";
import { contextOf, filesNamed, instructionsAt, waitingInFolders } from "../shared/context-files.ts";
import { folderKey } from "../shared/folder-names.ts";
import { type ImportMention, withImports } from "../shared/imports.ts";
import { textsOf } from "../shared/payload.ts";
import { geminiSetup, pathRefusal } from "./settings.ts";

const MAX_HOPS = 5;

/** A mention follows white space and runs to the next. Any run of backticks opens code until the same run. */
function mentionsIn(text: string): ImportMention[] {
  const mentions: ImportMention[] = [];
  let codeEnd = 0;
  for (const { 0: token, 1: target, index } of text.matchAll(/`{1,64}|(?<![^ \t\r\n])@(?=([./A-Za-z][^ \t\r\n]*))/g)) {
    if (index < codeEnd) continue;
    if (target) mentions.push({ target, start: index });
    else codeEnd = text.indexOf(token, index + token.length) + token.length;
  }
  return mentions;
}

/** `context.fileName` adds names: GEMINI.md is always among them. */
function fileNames(session: Session): string[] {
  const named = textsOf(setting(geminiSetup(session).settings, "context", "fileName")?.value);
  return [...new Set([...named.map((name) => name.trim()).filter(Boolean), "GEMINI.md"])];
}

function extensionFiles({ host }: Session, user: string | undefined): string[] {
  const folder = below(user, "extensions");
  if (folder === undefined) return [];
  return host.list(folder).flatMap(({ name }) => {
    const format = { parse: json(), ifBroken: "skips the extension" };
    const [manifest] = readConfig(host, join(folder, name, "gemini-extension.json"), "user", format);
    if (!manifest || manifest.error) return [];
    return textsOf(manifest.value.contextFileName ?? "GEMINI.md").map((file) => join(folder, name, file));
  });
}

/** The notes that the client keeps for this project, under the short name that it gave it. */
function privateMemory({ host, cwd }: Session, user: string | undefined): string[] {
  const [registry] = readConfig(host, below(user, "projects.json"), "user", { parse: json(), ifBroken: "rewrites it" });
  const key = folderKey(cwd, registry?.value?.projects);
  const [name = basename(cwd).toLowerCase()] = textsOf(setting(registry ? [registry] : [], "projects", key)?.value);
  return textsOf(below(user, join("tmp", name, "memory/MEMORY.md")));
}

function systemPrompt({ host, cwd }: Session): ContextFile[] {
  const value = host.env.GEMINI_SYSTEM_MD?.trim() ?? "";
  if (/^(?:0|false|)$/i.test(value)) return [];
  const path = /^(?:1|true)$/i.test(value) ? join(cwd, ".gemini/system.md") : absolutePath(host, cwd, value);
  return [instructionsAt(host, path, "replaces the built-in instructions")];
}

function notLoaded(session: Session, names: readonly string[]): SkippedFile[] {
  const { isTrusted, workspace } = geminiSetup(session);
  return filesNamed(session, [...names, "AGENTS.md"]).flatMap((path) => {
    if (!names.includes(basename(path)))
      return { path, reason: "other-name", why: "Gemini CLI reads it only through an import or context.fileName." };
    if (!isTrusted) return { path, reason: "untrusted", why: "The folder has not been trusted." };
    if (workspace.some((folder) => isInside(folder, path))) return waitingInFolders([path]);
    return { path, reason: "other-folder", why: "It lies beside the start folder, where the agent cannot read." };
  });
}

export const geminiContext: Agent["context"] = (session, { touch = [] } = {}) => {
  const { host, cwd } = session;
  const { user, isTrusted, settings, workspace } = geminiSetup(session);
  const names = fileNames(session);
  const boundary = setting(settings, "context", "memoryBoundaryMarkers");
  const markers = boundary && stringsOf(boundary.value);
  const rootOf = (folder: string): string => markedFolder(host, folder, markers) ?? folder;
  const skipped: SkippedFile[] = [];

  const seen = new Set<string | undefined>();
  const unseen = (paths: readonly string[]): string[] =>
    paths.filter((path) => isFile(host, path) && !seen.has(host.realPath(path)) && seen.add(host.realPath(path)));
  const named = (folders: readonly string[]): string[] =>
    unseen(folders.flatMap((folder) => names.map((name) => join(folder, name))));
  const load = (paths: readonly string[], scope: Scope, why: string, flat = false): ContextFile[] =>
    paths.flatMap((path) => {
      const file = instructionsAt(host, path, why, scope);
      const rules = flat
        ? ({ find: (text: string) => mentionsIn(text).reverse(), maxHops: 100, repeats: "never", flat } as const)
        : ({ find: mentionsIn, maxHops: MAX_HOPS, repeats: "unless-cycle" } as const);
      return withImports(host, file, { ...rules, boundary: rootOf(dirname(path)) }, skipped);
    });

  const flat = setting(settings, "context", "importFormat")?.value === "flat";
  const own = load(named(textsOf(user)), "user", "your own file", flat);
  const above = isTrusted ? workspace.flatMap((folder) => foldersDown(rootOf(folder), folder)) : [];
  // The model gets the system instruction, with the first three of these, and then the conversation.
  const start = [
    ...systemPrompt(session),
    ...own,
    ...load(unseen(privateMemory(session, user)), "local", "its notes on this project", flat),
    ...load(unseen(extensionFiles(session, user)), "user", "from an extension", flat),
    ...load(named(above).sort(), "project", "in or above the start folder", flat),
  ];
  const onDemand = touch.flatMap((file) => {
    const path = resolve(cwd, file);
    const home = workspace.find((folder) => isInside(folder, path));
    if (!isTrusted || home === undefined || !isFile(host, path) || pathRefusal(session, path, true)) return [];
    const why = `after a read of ${basename(path)}`;
    return load(named(foldersDown(home, dirname(path))), "project", why);
  });
  const inSettingsFolder = join(cwd, ".gemini/GEMINI.md");
  if (isFile(host, inSettingsFolder))
    skipped.push({ path: inSettingsFolder, reason: "misplaced", why: "In a project it must lie in the root." });
  return contextOf(host, { start, onDemand, skipped: [...skipped, ...notLoaded(session, names)] });
};
