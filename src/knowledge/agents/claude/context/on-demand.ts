import { isFile } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import {
  ancestors,
  basename,
  dirname,
  foldersDown,
  isInside,
  join,
  relative,
  shortPath,
} from "../../../../host/paths.ts";
import type { ContextFile, Scope, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { isInWorkingFolders } from "../permissions/folders.ts";
import { readDeniedBy } from "../permissions/paths.ts";
import { usesSource } from "../settings/files.ts";
import { managedFolder, userFolder } from "../settings/folders.ts";
import { approvesOutsideFiles } from "./admission.ts";
import { CLAUDE_NAMES, LOCAL_NAME } from "./agents-md.ts";
import { cutNestedAgentsMd, cutOnDemand } from "./cut.ts";
import { agentsMdRefusal, fromSourcesInUse, loadAgentsMd, loadNamed } from "./folder.ts";
import { type Loaded, loadRules, plainRules, type Round, type Rule, skip } from "./loader.ts";
import { contextAtStart, instructionsAreOff, isAroundWorktree } from "./start.ts";

/** The path by which a read is matched, or undefined when it brings nothing. */
export function triggerPath(session: Session, path: string): string | undefined {
  if (readDeniedBy(session, path) || !isInWorkingFolders(session, path)) return undefined;
  return isInside(session.cwd, path) ? path : (session.host.realPath(path) ?? path);
}

/** The folders from below the start folder down to the file's. */
export const foldersDownTo = (cwd: string, path: string): string[] => foldersDown(cwd, dirname(path)).slice(1);

const OF_A_WORKTREE = { reason: "other-checkout", why: "A read in a worktree does not bring it." };

const loadedAlone = memoize((session: Session) =>
  memoize((scope: Scope) =>
    memoize((dotClaude: string) => {
      const round: Round = { session, seen: new Set(), skipped: [], outside: false };
      return { ...round, rules: loadRules(round, dotClaude, scope) };
    }),
  ),
);

/** Every read tries the same rules, so they are loaded again only if the round has met one of their files. */
function rulesIn(round: Round, dotClaude: string, scope: Scope): Rule[] {
  const { rules, seen, skipped } = loadedAlone(round.session)(scope)(dotClaude);
  if ([...round.seen].some((path) => seen.has(path))) return loadRules(round, dotClaude, scope);
  for (const path of seen) round.seen.add(path);
  round.skipped.push(...skipped);
  return rules;
}

function claudeFilesFor(round: Round, path: string, found: Map<string, Loaded>): Loaded[] {
  const { session } = round;
  const { cwd } = session;
  const matching = (rules: readonly Rule[], base: string): Loaded[] =>
    rules.flatMap(({ file, paths }) => (paths?.matches(relative(base, path)) ? file : []));
  const projectRules = (folder: string): Rule[] =>
    usesSource(session, "project") ? rulesIn(round, join(folder, ".claude"), "project") : [];
  const worktree = /^.*\/\.claude\/worktrees\/[^/]+(?=\/)/.exec(path)?.[0] ?? "";
  const user = usesSource(session, "user") ? userFolder(session) : undefined;
  return [
    ...matching(rulesIn(round, join(managedFolder(session), ".claude"), "managed"), cwd),
    ...(user ? matching(rulesIn(round, user, "user"), cwd) : []),
    ...foldersDownTo(cwd, path).flatMap((folder) => {
      const own = [
        ...loadNamed(round, folder, CLAUDE_NAMES, "project"),
        ...loadNamed(round, folder, [LOCAL_NAME], "local"),
      ];
      if (own[0]) found.set(folder, own[0]);
      if (isInside(folder, worktree) && isInside(join(worktree, "../.."), folder))
        return own.flatMap((file) => skip(round, file.path, OF_A_WORKTREE));
      const rules = projectRules(folder);
      return [...fromSourcesInUse(round, own), ...plainRules(rules), ...matching(rules, folder)];
    }),
    ...ancestors(cwd)
      .reverse()
      .filter((folder) => !isAroundWorktree(session, folder))
      .flatMap((folder) => matching(projectRules(folder), folder)),
  ];
}

/** A file is sent once for each name in a real folder, so one that is linked from two folders arrives twice. */
export const deliveryKey = ({ host }: Session, path: string): string =>
  join(host.realPath(dirname(path)) ?? dirname(path), basename(path));

/** What arrives as the agent reads `touched`, in order, when it already has `atStart`. */
export function contextOnDemand(
  session: Session,
  touched: readonly string[],
  atStart: readonly ContextFile[],
): { files: ContextFile[]; skipped: SkippedFile[] } {
  const files: ContextFile[] = [];
  const skipped: SkippedFile[] = [];
  const keyOf = (path: string): string => deliveryKey(session, path);
  const known = new Set(atStart.map(({ path }) => keyOf(path)));
  for (const read of instructionsAreOff(session) ? [] : touched) {
    const path = triggerPath(session, read);
    if (path === undefined) continue;
    known.add(keyOf(path));
    const deliver = (file: ContextFile): void => {
      if (known.has(keyOf(file.path))) return;
      known.add(keyOf(file.path));
      const shown = shortPath(read, session.cwd, session.host.home);
      const why = file.patterns ? `its paths match ${shown}` : `${shown} is in its folder`;
      files.push(file.kind === "import" ? file : { ...file, why });
    };
    const round: Round = { session, seen: new Set(), skipped, outside: false };
    const claudeFileIn = new Map<string, Loaded>();
    const claudeFiles = claudeFilesFor(round, path, claudeFileIn);
    for (const file of claudeFiles) deliver(cutOnDemand(session, file));

    const apart: Round = { session, seen: new Set(), skipped, outside: approvesOutsideFiles(session) };
    // AGENTS.md comes with the result of a read, so not with one that fails.
    for (const folder of isFile(session.host, path) ? foldersDownTo(session.cwd, path) : []) {
      const refusal = contextAtStart(session).withoutAgentsMd ?? agentsMdRefusal(apart, claudeFileIn.get(folder));
      for (const file of loadAgentsMd(apart, folder, refusal, [...atStart, ...claudeFiles]))
        deliver(cutNestedAgentsMd(file));
    }
  }
  return { files, skipped };
}
