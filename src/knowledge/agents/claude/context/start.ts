import { memoize } from "../../../../host/lazy.ts";
import { ancestors, isInside, join } from "../../../../host/paths.ts";
import type { ContextFile, Scope, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { setting, usesSource } from "../settings/files.ts";
import { managedFolder, userFolder } from "../settings/folders.ts";
import { approvesOutsideFiles, projectFolder, type Refusal } from "./admission.ts";
import { AGENTS_NAMES, CLAUDE_NAMES, instructionMode, LOCAL_NAME } from "./agents-md.ts";
import { isSwitchedOn } from "./environment.ts";
import { agentsMdRefusal, fromSourcesInUse, loadAgentsMd, loadNamed, skipNamed, sourceIsOff } from "./folder.ts";
import { type Loaded, loadRules, type Round, skip } from "./loader.ts";
import { autoMemory } from "./memory.ts";

interface Start {
  readonly files: readonly ContextFile[];
  readonly skipped: readonly SkippedFile[];
  /** Why AGENTS.md is not read, here or in any subfolder. */
  readonly withoutAgentsMd?: Refusal;
}

const OTHER_CHECKOUT: Refusal = { reason: "other-checkout", why: "It belongs to the checkout around this worktree." };

/** Whether `folder` lies between an inner worktree, in which the session started, and its main checkout. */
export function isAroundWorktree(session: Session, folder: string): boolean {
  const [main, own] = [projectFolder(session), session.host.repository(session.cwd)?.root];
  return own !== undefined && isInside(main, own) && isInside(main, folder) && !isInside(own, folder);
}

export const instructionsAreOff = (session: Session): boolean =>
  isSwitchedOn(session, "CLAUDE_CODE_DISABLE_CLAUDE_MDS");

function rulesAtStart(round: Round, dotClaude: string, scope: Scope): Loaded[] {
  return loadRules(round, dotClaude, scope).flatMap(({ file }) => {
    if (!file.patterns) return file;
    const why = `It waits for a file that matches ${file.patterns.join(", ")}.`;
    return skip(round, file.path, { reason: "waiting", why });
  });
}

function managedFiles(round: Round): ContextFile[] {
  const folder = managedFolder(round.session);
  const inline = setting(round.session, ["claudeMd"], ["managed"]);
  const text = typeof inline?.value === "string" ? inline.value.trim() : "";
  const why = "the managed claudeMd setting";
  return [
    ...loadNamed(round, folder, ["CLAUDE.md"], "managed"),
    ...(inline && text ? [{ path: inline.file.path, kind: "instructions", scope: "managed", why, text } as const] : []),
    ...rulesAtStart(round, join(folder, ".claude"), "managed"),
  ];
}

function userFiles(round: Round): Loaded[] {
  const folder = userFolder(round.session);
  if (folder === undefined) return [];
  if (!usesSource(round.session, "user")) return skipNamed(round, folder, ["CLAUDE.md"], sourceIsOff("user"));
  return [...loadNamed(round, folder, ["CLAUDE.md"], "user"), ...rulesAtStart(round, folder, "user")];
}

function claudeFilesIn(round: Round, folder: string): Loaded[] {
  const { session } = round;
  const refusal = isAroundWorktree(session, folder)
    ? OTHER_CHECKOUT
    : !usesSource(session, "project") && sourceIsOff("project");
  const shared = refusal
    ? skipNamed(round, folder, CLAUDE_NAMES, refusal)
    : [
        ...loadNamed(round, folder, CLAUDE_NAMES, "project"),
        ...rulesAtStart(round, join(folder, ".claude"), "project"),
      ];
  return [...shared, ...loadNamed(round, folder, [LOCAL_NAME], "local")];
}

/** What the model receives before its first answer, in order. */
export const contextAtStart = memoize((session: Session): Start => {
  const round: Round = { session, seen: new Set(), skipped: [], outside: approvesOutsideFiles(session) };
  const general = [...managedFiles(round), ...userFiles(round)];
  const folders = ancestors(session.cwd)
    .reverse()
    .map((folder) => ({ folder, own: claudeFilesIn(round, folder) }));
  const claudeFiles = folders.flatMap(({ own }) => own);
  const onTheWalk = folders.flatMap(({ folder }) => [...CLAUDE_NAMES, LOCAL_NAME].map((name) => join(folder, name)));
  const withoutAgentsMd = agentsMdRefusal(
    round,
    claudeFiles.findLast(({ kind, scope }) => kind === "instructions" && scope === "project") ??
      claudeFiles.find(({ kind }) => kind === "instructions") ??
      general.find(({ kind, path }) => kind === "import" && onTheWalk.includes(path)),
  );
  // AGENTS.md is read apart from the rest, so it can import a scoped rule that was passed over.
  const sent = [...general, ...claudeFiles];
  const apart = { ...round, seen: new Set(sent.map(({ path }) => session.host.realPath(path) ?? path)) };
  const project = folders.flatMap(({ folder, own }) => [
    ...fromSourcesInUse(round, own),
    ...(isAroundWorktree(session, folder)
      ? skipNamed(round, folder, AGENTS_NAMES, OTHER_CHECKOUT)
      : loadAgentsMd(apart, folder, withoutAgentsMd, claudeFiles)),
  ]);

  const mode = instructionMode(session);
  const files = [...general, ...project, ...autoMemory(session)].flatMap((file) => {
    if (instructionsAreOff(session)) {
      return skip(round, file.path, { reason: "switched-off", why: "CLAUDE_CODE_DISABLE_CLAUDE_MDS is set." });
    }
    if (mode.name !== "managed-only" || file.scope === "managed" || file.kind === "memory") return file;
    return skip(round, file.path, { reason: "switched-off", why: "Only managed files load.", cause: mode.at });
  });
  return { files, skipped: round.skipped, withoutAgentsMd };
});
