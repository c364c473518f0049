import { lazy } from "../../host/lazy.ts";
import { type Context, emit } from "../context.ts";
import type { Checkout } from "./checkout.ts";
import type { Pathspec } from "./git-call.ts";
import { type Pending, record, treeNow, type WorkTree } from "./work-tree.ts";

type InCheckout = Context & { readonly checkout: Checkout };

/** Most ignored files can be built again. These cannot. */
const IRREPLACEABLE =
  /(^|[/._-])(env(rc)?|secrets?|credentials?|local|keys?|pem|p12|pfx|jks|keystore|certs?|tokens?|private|passwords?|id_rsa|id_ed25519|service-account|tfstate|tfvars|npmrc|vars|sqlite3?|conf|ini)($|[/._-])/i;
const isIrreplaceable = (path: string): boolean =>
  IRREPLACEABLE.test(path) && !/^env\/$|node_modules|\.log$|\.pyc$/.test(path);

/** Notes that git drops what `drop` takes out of the tree and names. */
export function discard(
  git: InCheckout,
  drop: (tree: WorkTree) => string[],
  { unsure = false, ignored = false } = {},
): void {
  const { repository } = git.checkout;
  const before = treeNow(git, git.checkout, ignored);
  const lost = lazy(() => {
    const tree = before();
    const names = drop(tree);
    return !tree.known || (unsure && names.length > 0) ? undefined : names;
  });
  emit(git, { kind: "discard-work", repository, linked: repository.gitDir !== repository.commonDir, lost });
  record(git, drop);
}

const holdsWork = (version: Pending["staged"]): boolean => version !== undefined && version.kind !== "gone";

/** Puts tracked files back to what the index holds, or with `staged`, to a commit. `resolves`: it picks a side of conflicts. */
export function revertFiles(git: InCheckout, spec: Pathspec, { staged = false, resolves = false } = {}): void {
  const drop = (tree: WorkTree): string[] =>
    tree.matching(spec).flatMap(([path, file]) => {
      if (file.untracked || (resolves && file.unmerged)) return [];
      const isLost = holdsWork(file.unstaged) || (staged && holdsWork(file.staged));
      file.unstaged = undefined;
      if (staged || !file.staged) tree.files.delete(path);
      return isLost && file.precious ? [path] : [];
    });
  discard(git, drop, spec);
}

/** Removes untracked files. `chooses` is told whether each is ignored. */
export function dropUntracked(
  git: InCheckout,
  spec: Pathspec,
  chooses: (path: string, ignored: boolean) => boolean,
  ignored = false,
): void {
  const drop = (tree: WorkTree): string[] =>
    tree.matching(spec).flatMap(([path, file]) => {
      if (!file.untracked || !chooses(path, tree.isIgnored(path, file))) return [];
      tree.files.delete(path);
      // Without `-ff`, git leaves a nested repository alone.
      return file.precious && (tree.isIgnored(path, file) ? isIrreplaceable(path) : !path.endsWith("/")) ? [path] : [];
    });
  discard(git, drop, { unsure: spec.unsure, ignored });
}

/** Everything uncommitted that `spec` covers goes, tracked or not. */
export function dropAll(git: InCheckout, spec: Pathspec): void {
  discard(git, (tree) =>
    tree
      .matching(spec)
      .flatMap(([path, file]) =>
        file.precious && holdsWork(file.unstaged ?? file.staged) && !tree.isIgnored(path, file) ? [path] : [],
      ),
  );
}
