import { PastLimit } from "../../../effects/context.ts";
import type { Effect } from "../../../effects/effect.ts";
import { gitStatusOf } from "../../../effects/loss/unsaved.ts";
import { isByProduct, isToolFolder } from "../../../effects/loss/worth.ts";
import type { Host } from "../../../host/host.ts";
import { ifPossible } from "../../../host/if-possible.ts";
import { dirname, isInside, relative, shortPath } from "../../../host/paths.ts";
import { HOME_CACHES } from "../../../knowledge/policy/home-caches.ts";
import { copiesFolder, stateFolder } from "../../../knowledge/policy/local-state.ts";
import { ruleFoldersOf } from "../../../knowledge/policy/rule-folders.ts";
import { clearOut, type KeptRef, type Store, writeCopy } from "./copies.ts";
import { COPY_LIMITS } from "./limits.ts";

/** Why a call's files have no copy. */
export interface NotKept {
  readonly effect: Effect;
  /** Completes the sentence "The call would …". */
  readonly what: string;
}

export function storeOf(host: Host, root: string): Store {
  return { folder: copiesFolder(host, root), base: dirname(dirname(stateFolder(host, root))) };
}

function refsOf(effect: Effect): KeptRef[] {
  if (effect.kind !== "discard-work") return [];
  const { repository } = effect;
  return (effect.refs?.() ?? []).flatMap((name) => {
    const commit = repository.git(["rev-parse", "--verify", "-q", name])?.trim();
    return commit ? { name, commit, path: repository.root } : [];
  });
}

/** What the call removes or replaces on the disk, with the effect that does it. */
function filesAtRisk(host: Host, root: string, effects: readonly Effect[]): Map<string, Effect> {
  const { isTemporary } = ruleFoldersOf(host, root);
  const isCache = (path: string): boolean =>
    !isInside(root, path) &&
    (path.split("/").some(isToolFolder) || HOME_CACHES.some((folder) => isInside(`${host.home}/${folder}`, path)));
  const found = new Map<string, Effect>();
  for (const effect of effects) {
    const top = "path" in effect ? effect.path : undefined;
    if (top !== undefined && (isTemporary(top) || isCache(top))) continue;
    const files = effect.kind === "discard-work" ? effect.files?.() : "destroys" in effect && effect.destroys?.files();
    for (const path of files || []) if (host.stat(path) || host.linkTarget(path) !== undefined) found.set(path, effect);
  }
  return found;
}

const bytesOf = (host: Host, path: string): number => {
  const info = host.linkTarget(path) === undefined ? host.stat(path) : undefined;
  return info?.kind === "file" ? info.size : 0;
};

function isSavedInGit(host: Host, path: string, going: ReadonlyMap<string, unknown>): boolean {
  const repository = host.repository(dirname(path));
  if (!repository || isInside(repository.commonDir, path) || going.has(repository.commonDir)) return false;
  return gitStatusOf(repository, relative(repository.root, path)) === "saved";
}

/** As many of `paths` as the limits of one call allow, smallest first. */
function withinLimits(host: Host, paths: readonly string[]): string[] {
  const sized = paths.map((path) => ({ path, size: bytesOf(host, path) })).sort((a, b) => a.size - b.size);
  let total = 0;
  const fits = ({ size }: { size: number }): boolean => {
    total += size;
    return total <= COPY_LIMITS.bytes;
  };
  return sized
    .slice(0, COPY_LIMITS.files)
    .filter(fits)
    .map(({ path }) => path);
}

/** Copies what `effects` are about to destroy, for `cerrojo undo`. Returns why not, if a file that matters gets no copy. */
export function keepCopy(
  host: Host,
  root: string,
  effects: readonly Effect[],
  { agent, call }: { readonly agent: string; call(): string },
): NotKept | undefined {
  const [first] = effects;
  if (!first) return undefined;
  const deadline = Date.now() + COPY_LIMITS.milliseconds;
  const store = storeOf(host, root);
  const show = (path: string): string => shortPath(path, root, host.home);
  const removesStore = effects.find(
    (one) =>
      one.kind === "delete" &&
      one.find(
        (path) => isInside(path.replace(/\/$/, ""), store.folder),
        () => false,
      ),
  );
  if (removesStore) return { effect: removesStore, what: "delete the folder that holds the copies" };
  try {
    const atRisk = filesAtRisk(host, root, effects);
    const hasWorth = (path: string): boolean =>
      host.linkTarget(path) !== undefined || (bytesOf(host, path) > 0 && !isByProduct(path));
    const [paths, refs] = [[...atRisk.keys()], effects.flatMap(refsOf)];
    if (refs.length === 0 && !paths.some(hasWorth)) return undefined;
    const fitsWhole = withinLimits(host, paths).length === paths.length;
    const needed = fitsWhole ? paths : paths.filter((path) => hasWorth(path) && !isSavedInGit(host, path, atRisk));
    const chosen = new Set(withinLimits(host, needed));
    if (chosen.size > 0 || refs.length > 0)
      writeCopy(store, [...chosen].sort(), { agent, call: call(), refs }, deadline);
    ifPossible(() => clearOut(store, Date.now()));
    const left = needed.filter((path) => !chosen.has(path));
    if (left[0] === undefined) return undefined;
    const more = left.length > 1 ? ` and ${left.length - 1} more` : "";
    return { effect: atRisk.get(left[0]) ?? first, what: `destroy ${show(left[0])}${more}, which is too much to copy` };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = error instanceof PastLimit ? message : code === "ENOSPC" ? "the disk is full" : message;
    return { effect: first, what: `destroy files of which no copy could be made (${cause})` };
  }
}
