import { STAND_IN_HOME } from "../../../analysis/prove/fixture.ts";
import { confinedHost } from "../../../host/confined.ts";
import { entryOf } from "../../../host/destination.ts";
import { committedText, ignoredAmong, records, STATUS } from "../../../host/git-facts.ts";
import { type Host, isFile, type Repository } from "../../../host/host.ts";
import { ancestors, basename, dirname, isInside, join, relative, resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import { type BindingPolicy, bindingPolicies } from "../../../knowledge/policy/binding.ts";
import { guardDamage, stamped } from "../../../knowledge/policy/guard-integrity.ts";
import { lastGoodFile, readLastGood } from "../../../knowledge/policy/last-good.ts";
import { maskerFor } from "../../../syntax/formats/secrets.ts";
import { encodeListing } from "../snapshot/listing.ts";
import { type Checked, type HeldFile, questionKey, type Snapshot } from "../snapshot/snapshot.ts";
import { costsOf } from "./costs.ts";
import { findingsOf } from "./findings.ts";
import { gitAnswers, gitFiles } from "./git.ts";
import { askedByEngine, scriptsOf } from "./needed.ts";
import { safeReader } from "./safe-text.ts";
import { trackedView } from "./tracked.ts";
import { treeOf } from "./tree.ts";

export interface CaptureOptions {
  /** Also take the agent settings and git aliases of the user and the organisation. */
  readonly machine?: boolean;
  readonly managedDir?: string;
  /** Take only what a colleague's clone would have. */
  readonly trackedOnly?: boolean;
  /** Asks git without waiting for it. */
  askAhead?(root: string, question: readonly string[]): Promise<string | undefined>;
  /** Called between the long steps, so that a server can answer a visit meanwhile. */
  pause?(): Promise<unknown>;
}

export interface Captured {
  readonly snapshot: Snapshot;
  check(): Checked;
}

const MAX_SIZED = 1000;
const MAX_SCRIPT_BYTES = 200_000;
const MAX_BYTES_OF_SCRIPTS = 1_500_000;
const isUsedVariable = (name: string): boolean =>
  name === "USER" || name === "TMPDIR" || agents.some(({ variables }) => variables?.test(name));
/** Of the files that git ignores, only an agent's own are taken. An instruction file can import any other. */
const isAgentFile = (name: string): boolean =>
  /\.mdc?$|(^|\/)\.(github|cerrojo|husky)\b|(^|\/)cerrojo\.(toml|lock)$/.test(name) ||
  agents.some(({ ownPaths }) => ownPaths.test(name));
const GUARD_BUNDLE = /\/\.cerrojo\/[^/]+\.cjs$/;

/** The page checks the guard's files as `explain` does, so the placeholder for a sound guard carries a sound stamp. */
function placeholderForGuard(host: Host, file: string): string {
  const text = "// The guard's program is not in the snapshot.\n";
  return guardDamage(host)(dirname(file)).length === 0 ? stamped(basename(file), text) : text;
}

/** The remembered policies matter only while one on disk does not load, and then its committed text comes first. */
function lastGoodText(
  host: Host,
  repository: Repository,
  cwd: string,
  text: () => string | undefined,
): string | undefined {
  const unloaded = bindingPolicies(host, [cwd]).filter(({ policy, standsIn }) => standsIn || !policy);
  if (unloaded.length === 0) return "{}";
  const { policies = {} } = readLastGood(host, repository);
  const isAsCommitted = ({ file }: BindingPolicy): boolean =>
    [undefined, policies[relative(repository.root, file)]].includes(committedText(repository, file));
  return unloaded.every(isAsCommitted) ? text() : undefined;
}

function withinBudget(host: Host, scripts: readonly string[]): string[] {
  let left = MAX_BYTES_OF_SCRIPTS;
  return scripts.filter((path) => {
    const size = host.stat(path)?.size ?? 0;
    if (size > Math.min(left, MAX_SCRIPT_BYTES)) return false;
    left -= size;
    return true;
  });
}

/** Collects files by their real paths, with the links that lead to them. */
function fileKeeper(host: Host, isInView: (path: string) => boolean) {
  const files = new Map<string, HeldFile>();
  const folders = new Set<string>();
  function keepLinks(path: string): void {
    for (const above of ancestors(path)) {
      const link = host.linkTarget(above);
      const entry = link === undefined ? undefined : entryOf(host, above);
      if (link === undefined || entry === undefined || files.has(entry) || !isInView(entry)) continue;
      files.set(entry, { link });
      keepLinks(resolve(dirname(entry), link));
    }
  }
  function keep(path: string, textOf?: (real: string) => string | undefined): void {
    const [info, real] = [host.stat(path), host.realPath(path)];
    if (real !== path) keepLinks(path);
    if (!info || real === undefined || !isInView(real)) return;
    if (info.kind === "folder") folders.add(real);
    else if (textOf || !files.has(real))
      files.set(real, { size: info.size, executable: info.executable, text: textOf?.(real) });
  }
  return { files, folders, keep };
}

/** The agents' files that a snapshot of only the tracked files lacks, from the root. */
export function untrackedAgentFiles(host: Host, repository: Repository, cwd: string): string[] {
  const { root, commonDir } = repository;
  const tracked = trackedView(host, repository).host;
  const { read } = askedByEngine({ host: { ...confinedHost(host, root), home: STAND_IN_HOME }, cwd }, repository);
  return [...read]
    .filter((path) => isInside(root, path) && !isInside(commonDir, path) && isFile(host, path) && !tracked.stat(path))
    .map((path) => relative(root, path))
    .sort();
}

/** `cwd` is a real folder of `repository`. Nothing is run but git, and nothing is written. */
export async function captureSnapshot(
  disk: Host,
  clone: Repository,
  cwd: string,
  options: CaptureOptions = {},
): Promise<Captured> {
  const masker = maskerFor(disk, cwd);
  const { host, repository } = options.trackedOnly ? trackedView(disk, clone) : { host: disk, repository: clone };
  const { root, gitDir, commonDir } = repository;
  const { machine = false, managedDir } = options;
  const home = host.home ?? STAND_IN_HOME;
  if (!machine && isInside(root, host.realPath(home) ?? home))
    throw new UserError(`The repository ${root} holds your home folder. Add --machine to put that on the page.`);
  // Git looks at every file for this, so it starts before the rest is read.
  const ahead = options.trackedOnly ? undefined : options.askAhead?.(root, STATUS.ignored);
  const view = machine ? host : { ...confinedHost(host, root), home };
  const isInView = (path: string): boolean => machine || isInside(root, path) || isInside(commonDir, path);
  const safeText = safeReader(machine ? disk : { ...disk, home: undefined, env: {} }, cwd, masker);
  await options.pause?.();
  const { listings, links, untracked, trackedElsewhere } = treeOf(host, repository);
  await options.pause?.();
  const asked = askedByEngine({ host: view, cwd, managedDir }, repository, untracked);

  await options.pause?.();
  const inProject = [...asked.read].flatMap((path) => view.realPath(path) ?? []).filter((path) => isInside(root, path));
  const foreign = inProject.map((path) => relative(root, path)).filter((name) => name && !isAgentFile(name));
  const ignored = ignoredAmong(repository, foreign);
  function heldText(path: string, real: string): string | undefined {
    if (GUARD_BUNDLE.test(real)) return placeholderForGuard(host, real);
    if (real === lastGoodFile(host, repository)) return lastGoodText(view, repository, cwd, () => safeText(path));
    const isGits = isInside(commonDir, real) && !real.includes("/hooks/");
    const text = isGits || ignored?.has(relative(root, real)) ? undefined : safeText(path);
    return text && (agents.map(({ shareablePart }) => shareablePart?.(path, text, cwd)).find(Boolean) ?? text);
  }

  const { files, folders, keep } = fileKeeper(host, isInView);
  for (const path of [...links, ...asked.seen].filter(isInView)) keep(path);
  for (const path of [...asked.read, ...withinBudget(host, scriptsOf(host, repository))].filter(isInView))
    keep(path, (real) => heldText(path, real));
  for (const [path, text] of gitFiles(host, repository)) keep(path, () => text);
  for (const folder of asked.listed) {
    const real = view.realPath(folder);
    if (real === undefined || listings.has(real)) continue;
    keep(folder);
    listings.set(real, encodeListing(view.list(real).map((entry) => ({ ...entry, tracked: false }))));
  }
  const answers = gitAnswers(host, repository, machine, masker, await ahead);
  // Whether deleting an uncommitted file loses work depends on its size.
  for (const line of records(answers.get(questionKey(STATUS.ignored)))?.slice(0, MAX_SIZED) ?? [])
    if (!line.endsWith("/")) keep(join(root, line.slice(3)));
  const variables = Object.entries(host.env).filter(([name]) => machine && isUsedVariable(name));
  const snapshot: Snapshot = {
    ...{ isExample: false, machine, root, cwd, home, gitDir, commonDir, managedDir, trackedElsewhere },
    env: Object.fromEntries(variables.map(([name, value]) => [name, value ?? ""])),
    listings: [...listings],
    folders: [...folders].filter((folder) => !listings.has(folder)),
    files: [...files],
    ...costsOf(asked.session, asked.touch, repository, files, masker),
    answers: [...answers],
  };
  const textOf = (path: string): string | undefined => heldText(path, host.realPath(path) ?? path);
  return { snapshot, check: () => masker.data(findingsOf(host, cwd, { machine, managedDir }, textOf)) };
}
