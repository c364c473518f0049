import { execFileSync } from "node:child_process";
import path from "node:path";

/** Checks out the commit before a correction in `folder`, sharing the objects of the clone `repos`/OWNER+NAME. */
export function checkOutParent(repos, { repo, commit }, folder) {
  execFileSync("git", ["clone", "-q", "--shared", "--no-checkout", path.join(repos, repo.replace("/", "+")), folder]);
  // Unlike `checkout`, these go on when a copy of the repository lacks some large file.
  const steps = 'git update-ref --no-deref HEAD "$0^" && git read-tree HEAD && { git checkout-index -a -u; true; }';
  execFileSync("sh", ["-c", steps, commit], { cwd: folder, stdio: "ignore" });
}
