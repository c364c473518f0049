import { currentBranch, gitConfig } from "../../host/git-facts.ts";
import { type Repository, readText } from "../../host/host.ts";
import { ancestors, join } from "../../host/paths.ts";
import type { World } from "../context.ts";
import { isKnown } from "../unknown.ts";

/** What this call changed in a repository, for all of its work trees. */
interface Shared {
  readonly config: Map<string, readonly string[]>;
  /** Full names, and whether each now exists. */
  readonly refs: Map<string, boolean>;
  /** `remote ref`, for those deleted by a push. */
  readonly deleted: Set<string>;
}

/** A work tree, as the earlier parts of a call left it. */
export interface Checkout {
  readonly repository: Repository;
  /** `real`: on the disk. `clean`: cloned by this call. `new`: made by its `git init`. `unknown`: not located. */
  readonly state: "real" | "clean" | "new" | "unknown";
  readonly shared: Shared;
  /** Undefined on a detached HEAD. */
  branch: string | undefined;
  previous?: string;
}

const nothingShared = (): Shared => ({ config: new Map(), refs: new Map(), deleted: new Set() });

export function simulatedCheckout(
  root: string,
  state: Checkout["state"],
  branch: string | undefined,
  of?: Checkout,
): Checkout {
  const gitDir = join(root, ".git");
  const repository = {
    files: () => undefined,
    git: () => undefined,
    commonDir: gitDir,
    ...of?.repository,
    root,
    gitDir,
  };
  return { repository, state, branch, shared: of?.shared ?? nothingShared() };
}

/** The work tree that holds a real path. */
export function checkoutAt({ host, checkouts }: World, path: string): Checkout | undefined {
  if (!isKnown(path)) return undefined;
  const repository = host.repository(path);
  for (const folder of ancestors(path)) {
    if (!checkouts.has(folder) && folder === repository?.root) {
      const sibling = [...checkouts.values()].find((other) => other.repository.commonDir === repository.commonDir);
      const shared = sibling?.shared ?? nothingShared();
      checkouts.set(folder, { repository, state: "real", branch: currentBranch(host, repository), shared });
    }
    if (checkouts.has(folder)) return checkouts.get(folder);
  }
  return undefined;
}

export function configValues({ shared, repository }: Checkout, key: string): readonly string[] {
  return shared.config.get(key) ?? gitConfig(repository).get(key) ?? [];
}

/** Read from the disk, without starting git. */
export function hasRef({ host }: World, { shared, repository }: Checkout, ref: string): boolean {
  const packed = (): boolean =>
    readText(host, join(repository.commonDir, "packed-refs"))?.includes(` ${ref}\n`) ?? false;
  return shared.refs.get(ref) ?? (host.stat(join(repository.commonDir, ref))?.kind === "file" || packed());
}

/** Full names that start with `prefix`. */
export function refsUnder({ shared, repository }: Checkout, prefix: string): string[] {
  const listed = repository.git(["for-each-ref", "--format=%(refname)"])?.split("\n") ?? [];
  const all = new Set([...listed, ...shared.refs.keys()]);
  return [...all].filter((ref) => ref.startsWith(prefix) && shared.refs.get(ref) !== false);
}

export function switchTo(checkout: Checkout, branch: string | undefined): void {
  checkout.previous = checkout.branch;
  checkout.branch = branch;
  if (branch) checkout.shared.refs.set(`refs/heads/${branch}`, true);
}

export function previousBranch({ host }: World, { previous, repository }: Checkout): string | undefined {
  const log = previous === undefined ? (readText(host, join(repository.gitDir, "logs/HEAD")) ?? "") : "";
  return previous ?? [...log.matchAll(/\tcheckout: moving from (\S+) to /g)].at(-1)?.[1];
}
