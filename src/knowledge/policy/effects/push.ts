import * as v from "valibot";
import { describeEffect } from "../../../effects/describe.ts";
import type { Effect, PushEffect } from "../../../effects/effect.ts";
import { gitConfig } from "../../../host/git-facts.ts";
import { repositoryAt } from "../../../syntax/formats/remote-address.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { agrees, type Manual, type Matching, type PatternOf, unknownYet } from "../effect-module.ts";
import { branchNames, flag, listField, some, text } from "../fields.ts";
import { hasWord } from "../mentions.ts";
import { anyGit, assuming, evasive, everyday, fitting, gitFacts, type Spellings, type Workspace } from "../spelling.ts";
import type { Hit, JudgeContext } from "../verdict.ts";
import { fitsAny, mayFitWildcard } from "../wildcard.ts";

export const schema = v.strictObject({
  effect: v.picklist(["push"]),
  branches: branchNames,
  remotes: listField(some(text), "Remote names. Default: every remote."),
  force: flag("The push is forced, with or without a lease."),
  lease: flag("The push uses --force-with-lease."),
  delete: flag("The push deletes the remote ref."),
});
type Pattern = PatternOf<typeof schema>;

/** A remote that is given by its URL, or under a second name, is still that remote. */
function namesOfRemote(remote: string, { host, cwd }: JudgeContext): string[] {
  const repository = host.repository(cwd);
  const config = repository ? gitConfig(repository) : new Map<string, string[]>();
  const addresses = (config.get(`remote.${remote}.pushurl`) ?? config.get(`remote.${remote}.url`) ?? [remote]).map(
    repositoryAt,
  );
  const configured = [...config]
    .filter(([, urls]) => urls.some((url) => addresses.includes(repositoryAt(url))))
    .flatMap(([key]) => key.match(/^remote\.(.+)\.(?:push)?url$/)?.[1] ?? []);
  return [remote, ...configured];
}

function matchPush(pattern: Pattern, effect: Effect & PushEffect, context: JudgeContext): Hit | undefined {
  const { branches, remotes } = pattern;
  const { branch, remote, unresolved } = effect;
  if (!(["force", "lease", "delete"] as const).every((key) => agrees(pattern[key], effect[key]))) return undefined;
  let doubt: string | undefined;
  if (remotes && remote === undefined) doubt = unknownYet("the remote");
  else if (remotes && !namesOfRemote(remote ?? "", context).some((name) => fitsAny(remotes, name))) return undefined;
  if (branches && unresolved) {
    if (!branches.some((name) => mayFitWildcard(name, unresolved))) return undefined;
    doubt = unknownYet(unresolved.text);
  } else if (branches && branch !== "*" && (branch === undefined || !fitsAny(branches, branch))) return undefined;
  return { what: describeEffect(effect, context.cwd), doubt };
}

export const matching: Matching<Pattern> = {
  kinds: ["push"],
  matcher: (pattern, context) => (effect) => (effect.kind === "push" ? matchPush(pattern, effect, context) : undefined),
  mentions: ({ force }, text) =>
    hasWord(text, "git") && hasWord(text, "push") && (!force || /[\s"'](-[a-z]*f\b|--force|--mirror|\+\w)/.test(text)),
};

const MAX_BRANCHES = 8;

function pushSpellings(workspace: Workspace, pattern: Pattern): Spellings {
  const { current = "main", remotes, branches, hasUpstream } = gitFacts(workspace);
  const usual = remotes.includes("origin") ? "origin" : (remotes[0] ?? "origin");
  const name = fitting(pattern.remotes?.[0] ?? usual, () => remotes);
  const remote = quoteWord(name);
  const named = pattern.branches?.slice(0, MAX_BRANCHES).map((branch) => fitting(branch, branches));
  const harmful = (named ?? [pattern.delete ? "topic" : current]).flatMap((branch, index) => {
    const ref = branch === current ? branch : `HEAD:${branch}`;
    const to = `${remote} ${quoteWord(ref)}`;
    const isBare = hasUpstream && branch === current;
    const option = pattern.lease ? " --force-with-lease" : pattern.force ? " --force" : "";
    const plain = pattern.delete ? `${remote} --delete ${quoteWord(branch)}` : `${option} ${to}`.trim();
    if (index > 0) return everyday(`git push ${plain}`);
    const forced = [
      ...everyday(`git push -f ${to}`, `git push ${to} --force`, `git push --force-with-lease ${to}`),
      ...everyday(pattern.lease && `git push ${to} --force-with-lease`, isBare && "git push -f"),
      ...evasive(`git push ${remote} ${quoteWord(`+${ref}`)}`, `git push -uf ${to}`),
    ];
    const ordinary = [
      ...everyday(isBare && "git push", `git push -u ${to}`, branch === current && `git push ${remote} HEAD`),
      ...everyday(`git push ${remote} ${quoteWord(`HEAD:${branch}`)}`),
      ...evasive(`git push ${remote} ${quoteWord(`HEAD:refs/heads/${branch}`)}`),
    ];
    const deleting = everyday(
      `git push -d ${remote} ${quoteWord(branch)}`,
      `git push ${remote} ${quoteWord(`:${branch}`)}`,
    );
    return [
      ...anyGit(`push ${plain}`),
      ...(pattern.delete ? deleting : option ? forced : ordinary),
      ...evasive(`git push ${plain} --no-verify`, `git -C . push ${plain} --no-verify`),
    ];
  });
  return {
    harmful: assuming(!remotes.includes(name) && `there is a remote ${name}`, harmful),
    harmless: everyday(`git push ${quoteWord(usual)} HEAD:topic`, "git fetch"),
  };
}

export const manual: Manual<Pattern> = {
  summary: "move or delete a remote ref",
  notes: ["To refuse forced pushes but let `--force-with-lease` pass, write `force = true, lease = false`."],
  describe(pattern) {
    const verb = pattern.delete ? "push a deletion" : pattern.force ? "force-push" : "push";
    const target = pattern.branches ?? pattern.remotes;
    return `${verb}${pattern.lease ? " with a lease" : ""}${target ? ` to ${target.join(", ")}` : ""}`;
  },
  contradiction: ({ force, lease }) => (lease && force === false ? "a push with a lease is always forced" : undefined),
  tries: pushSpellings,
  scriptHints: () => ["git push"],
  isPurposeOfTasks: () => true,
  native({ force, lease, delete: deletes, remotes, branches }) {
    if (deletes || lease) return {};
    const named = (remotes ?? ["origin"]).flatMap((remote) => (branches ?? []).map((branch) => ` ${remote} ${branch}`));
    const targets = branches || remotes ? named : ["", " origin HEAD"];
    const flags = force ? [" --force", " -f"] : [""];
    return { commands: flags.flatMap((option) => targets.map((target) => `git push${option}${target}`)) };
  },
  // Denying `--force` and not `--force-with-lease` is a common choice, and no gap.
  asBan: ({ force, lease }) => ({ meant: force && !lease ? { lease: false } : undefined, isReachedByTask: true }),
  seenByGit: () => "push",
  trace(effect) {
    if (effect.kind !== "push") return undefined;
    const verb = effect.delete ? "deleted" : effect.force ? "force-pushed over" : "pushed to";
    return { watch: "remote", says: `It really ${verb} ${effect.branch ?? "a branch"} on the local remote.` };
  },
};
