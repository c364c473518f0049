import { absolutePath } from "../../../host/home.ts";
import { type Host, isFile, readText } from "../../../host/host.ts";
import { ancestors, basename, dirname, foldersDown, isInside, join, relative, resolve } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { globMatcher } from "../../../syntax/formats/glob.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, SkippedFile } from "../context.ts";
import type { Session } from "../session.ts";
import { below, pooled } from "../shared/config-file.ts";
import { contextOf, filesNamed, waitingInFolders } from "../shared/context-files.ts";
import { generationsOf, setupOf } from "./config.ts";
import type { Generation } from "./generation.ts";

const AGENTS = "AGENTS.md";
/** Version 1 takes the first of these that it finds. */
const NAMES = [AGENTS, "CLAUDE.md", "CONTEXT.md"];

type Found = Omit<ContextFile, "text" | "kind">;

/** The folders whose files load at the start, nearest first. */
function startFolders(session: Session, generation: Generation): string[] {
  const { host, cwd } = session;
  const { top } = setupOf(session)(generation);
  const isInHome = generation === 2 && host.home !== undefined && isInside(host.home, cwd);
  const last = isInHome ? host.home : (top ?? (generation === 1 ? "/" : cwd));
  return ancestors(cwd).filter((folder) => isInside(last ?? cwd, folder));
}

function filesMatching(host: Host, pattern: string): string[] {
  const fixed = /^(.*?)\/[^/]*[*?[{]/.exec(pattern)?.[1];
  if (fixed === undefined) return isFile(host, pattern) ? [pattern] : [];
  const rest = relative(fixed || "/", pattern);
  const depth = rest.includes("**") ? Number.POSITIVE_INFINITY : rest.split("/").length;
  const enter = (folder: string): boolean =>
    !/^(?:\.git|node_modules)$/.test(basename(folder)) && relative(fixed, folder).split("/").length < depth;
  const isMatch = globMatcher([rest]);
  return [...walk(host, fixed, { enter })].filter((path) => isMatch(relative(fixed, path)));
}

/** The files that `instructions` names. A relative name counts from each of the start folders. */
function listed(session: Session, generation: Generation): Found[] {
  const { host, cwd } = session;
  const { settings, top = cwd } = setupOf(session)(generation);
  return pooled(settings, "instructions").flatMap(({ text, at }) =>
    foldersDown(top, cwd)
      .toReversed()
      .flatMap((folder) => (/^https?:/.test(text) ? [] : filesMatching(host, absolutePath(host, folder, text))))
      .map((path): Found => {
        const scope = isInside(top, path) ? "project" : "user";
        return { path, scope, why: "named in `instructions`", importedAt: at };
      }),
  );
}

export const opencodeContext: Agent["context"] = (session, { touch = [] } = {}) => {
  const { host, cwd } = session;
  const [generation] = generationsOf(session);
  const names = generation === 1 ? NAMES : [AGENTS];
  const exists = (path: string | undefined): path is string => path !== undefined && isFile(host, path);
  const inProject = (path: string, why: string): Found => ({
    ...{ path, scope: "project" },
    why: basename(path) === AGENTS ? why : `${why}, in version 1 only`,
  });

  const usersFiles = [below(setupOf(session)(generation).userFolder, AGENTS)];
  if (generation === 1) usersFiles.push(below(host.home, ".claude/CLAUDE.md"));
  const folders = startFolders(session, generation);
  const byName = names.map((name) => folders.map((folder) => join(folder, name)).filter(exists));
  const [taken = [], ...hidden] = byName.filter((paths) => paths.length > 0);
  const start: Found[] = [
    ...usersFiles
      .filter(exists)
      .slice(0, 1)
      .map((path): Found => ({ path, scope: "user", why: "always" })),
    ...taken.map((path) => inProject(path, "always")),
    ...listed(session, generation),
  ];

  const firstIn = (folder: string): string[] =>
    names
      .map((name) => join(folder, name))
      .filter(exists)
      .slice(0, 1);
  const reach = (generation === 2 && setupOf(session)(generation).top) || cwd;
  const loadsOnRead = (folder: string): boolean => isInside(reach, folder) && !folders.includes(folder);
  const onDemand = touch.flatMap((file) =>
    ancestors(dirname(resolve(cwd, file)))
      .filter(loadsOnRead)
      .flatMap(firstIn)
      .map((path) => inProject(path, `after a read of ${basename(file)}`)),
  );

  const shadowed = (path: string, by: string | undefined): SkippedFile[] =>
    by === undefined
      ? []
      : [{ path, reason: "shadowed", why: `${basename(by)} hides it.`, cause: { file: by, line: 1 } }];
  const nested = filesNamed(session, names).filter((path) => loadsOnRead(dirname(path)));
  const skipped: SkippedFile[] = [
    ...hidden.flat().flatMap((path) => shadowed(path, taken[0])),
    ...waitingInFolders(nested.filter((path) => firstIn(dirname(path)).includes(path))),
    ...nested.flatMap((path) => shadowed(path, firstIn(dirname(path))[0])),
  ];

  const seen = new Set<string>();
  const load = (files: readonly Found[]): ContextFile[] =>
    files
      .filter(({ path }) => !seen.has(path) && seen.add(path))
      .map((file) => ({ ...file, kind: "instructions", text: readText(host, file.path) ?? "" }));
  return contextOf(host, { start: load(start), onDemand: load(onDemand), skipped });
};
