import { mainCheckout } from "../../../../host/git-facts.ts";
import { memoize } from "../../../../host/lazy.ts";
import { dirname, extname } from "../../../../host/paths.ts";
import { fromWindows } from "../../../../host/windows-paths.ts";
import { globMatcher } from "../../../../syntax/formats/glob.ts";
import type { Scope, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { readDeniedBy } from "../permissions/paths.ts";
import { projectState } from "../settings/client-state.ts";
import { settingItems } from "../settings/files.ts";
import { isLoadableType } from "./import-target.ts";

export type Refusal = Omit<SkippedFile, "path">;

export const MAX_LOADED_BYTES = 4 * 1024 * 1024;

/** The folder under which the client keeps what it knows of this project: the main checkout, for a worktree. */
export function projectFolder({ host, cwd }: Session): string {
  const repository = host.repository(cwd);
  return repository ? mainCheckout(repository) : cwd;
}

export const approvesOutsideFiles = memoize(
  (session: Session): boolean =>
    projectState(session, projectFolder(session)).hasClaudeMdExternalIncludesApproved === true,
);

/** A pattern that starts with a linked folder also stands for the real one. */
function spellings({ host, cwd }: Session, written: string): string[] {
  const pattern = host.system === "windows" ? fromWindows(written, cwd) : written;
  const folder = pattern.startsWith("/") ? dirname(pattern.split(/[*?{[]/, 1).join("")) : undefined;
  const real = folder && host.realPath(folder);
  return real && real !== folder ? [pattern, real + pattern.slice(folder.length)] : [pattern];
}

const exclusions = memoize((session: Session) =>
  settingItems(session, ["claudeMdExcludes"]).map((item) => ({
    ...item,
    matches: globMatcher(spellings(session, item.value)),
  })),
);

export function exclusionOf(session: Session, path: string, scope: Scope): Refusal | undefined {
  const found = scope === "managed" ? undefined : exclusions(session).find(({ matches }) => matches(path));
  return found && { reason: "excluded", why: `claudeMdExcludes has ${found.value}.`, cause: found.at };
}

export function denialOf(session: Session, path: string, scope: Scope): Refusal | undefined {
  const rule = scope === "project" || scope === "local" ? readDeniedBy(session, path) : undefined;
  return rule && { reason: "denied", why: `The deny rule ${rule.text} covers it.`, cause: rule.at };
}

/** Why the client does not read a file that it has found. */
export function refusalOf(session: Session, path: string, scope: Scope): Refusal | undefined {
  const info = session.host.stat(path);
  if (!info) return { reason: "broken-link", why: "It is a link that leads to no file." };
  if (info.kind !== "file") return { reason: "not-a-file", why: "It is not a file." };
  const refusal = exclusionOf(session, path, scope) ?? denialOf(session, path, scope);
  if (refusal) return refusal;
  if (!isLoadableType(path)) return { reason: "file-type", why: `Files that end in ${extname(path)} do not load.` };
  return info.size > MAX_LOADED_BYTES ? { reason: "too-large", why: "It is over 4 MiB." } : undefined;
}
