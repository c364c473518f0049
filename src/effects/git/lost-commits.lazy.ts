import { records } from "../../host/git-facts.ts";
import type { Repository } from "../../host/host.ts";
import { lazy } from "../../host/lazy.ts";
import { emit } from "../context.ts";
import { isKnown } from "../unknown.ts";
import { configValues, hasRef } from "./checkout.ts";
import type { GitCall } from "./git-call.ts";

/** Git commands that can keep a branch's commits reachable from another ref. */
const SAVING = /^(merge|push|tag|branch|checkout|switch|cherry-pick|rebase|bundle|format-patch|reset|pull)$/;
const RAW = ["--raw", "--no-abbrev", "--no-renames"];

const versionsIn = (raw: string | undefined): string[] =>
  Array.from(raw?.matchAll(/^:\d+ \d+ \w+ (\w+ )\w\t(.*)/gm) ?? [], ([, blob, path]) => `${blob}${path}`);

/** After a squash or a rebase the commits are new, but other branches hold every file as this one left it. */
function isMergedByContent(repository: Repository, ref: string, others: readonly string[]): boolean {
  const base = repository.git(["rev-list", "--boundary", ref, "--not", ...others, "--"])?.match(/^-(\w+)/m)?.[1];
  if (base === undefined) return false;
  const elsewhere = new Set(
    versionsIn(repository.git(["log", "-2000", "--format=", ...RAW, ...others, `^${base}`, "--"])),
  );
  return versionsIn(repository.git(["diff-tree", "-r", ...RAW, base, ref])).every((version) => elsewhere.has(version));
}

/** Forges delete a branch when they merge it, so an upstream that is gone is taken for a merge. */
function wasDeletedUpstream({ world, checkout }: GitCall, name: string): boolean {
  const [remote, merge] = ["remote", "merge"].map((key) => configValues(checkout, `branch.${name}.${key}`).at(-1));
  return remote !== "." && merge === `refs/heads/${name}` && !hasRef(world, checkout, `refs/remotes/${remote}/${name}`);
}

/** Records the deletion of branches. Commits that no other ref holds are lost, unless the reflog stays (`keepsLog`). */
export function dropBranches(git: GitCall, names: readonly string[], { keepsLog = false } = {}): void {
  const { checkout, world } = git;
  const { repository, shared } = checkout;
  const earlier = [...world.effects].filter(({ chain }) => chain !== git.chain);
  const isSavedByCall = (name: string): boolean =>
    earlier.some((effect) => {
      if (effect.kind === "push") return effect.branch === name && !effect.delete;
      if (effect.kind !== "run" || effect.program !== "git" || !SAVING.test(effect.operands[0] ?? "")) return false;
      const [verb, ...rest] = effect.operands;
      // These only save a branch when they start another from it.
      const named = /^(branch|tag)$/.test(verb ?? "") ? rest.slice(1) : rest;
      const isPlainSwitch =
        /^(checkout|switch)$/.test(verb ?? "") && !effect.options.some((one) => /^-[bBcC]$/.test(one));
      return named.includes(name) && !isPlainSwitch && !effect.options.includes("--delete");
    });
  const existing = names.filter(
    (name) => isKnown(name) && !shared.refs.has(`refs/heads/${name}`) && hasRef(world, checkout, `refs/heads/${name}`),
  );
  for (const name of names) shared.refs.set(`refs/heads/${name}`, false);
  if (existing.length === 0) return;
  const gone = [...shared.refs].flatMap(([ref, exists]) => (exists ? [] : ref));
  const unpushed = [...shared.deleted].map((pair) => `refs/remotes/${pair.replace(" refs/heads/", "/")}`);
  const others = [...[...gone, ...unpushed, "refs/stash"].map((ref) => `--exclude=${ref}`), "--glob=refs/*"];
  const unmerged = lazy(() =>
    existing.filter(
      (name) =>
        records(repository.git(["rev-list", "-1", `refs/heads/${name}`, "--not", ...others, "--"]))?.length !== 0,
    ),
  );
  const isLost = (name: string): boolean =>
    !isSavedByCall(name) &&
    !wasDeletedUpstream(git, name) &&
    !isMergedByContent(repository, `refs/heads/${name}`, others);
  emit(git, {
    kind: "discard-work",
    repository,
    linked: false,
    lost: lazy(() => (keepsLog ? [] : unmerged()).filter(isLost).map((name) => `the branch ${name}`)),
    refs: () => unmerged().map((name) => `refs/heads/${name}`),
  });
}
