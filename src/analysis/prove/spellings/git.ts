import { currentBranch, gitConfig } from "../../../host/git-facts.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { fitsWildcard } from "../../../knowledge/policy/wildcard.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import {
  assuming,
  evasive,
  everyday,
  ifAssumed,
  nameOf,
  type Scene,
  type Spelling,
  type Spellings,
  wordFor,
  wrapped,
} from "./spelling.ts";

type PatternOf<Kind> = Extract<EffectPattern, { effect: Kind }>;

const MAX_BRANCHES = 8;

function gitFacts({ stage }: Scene) {
  const { host } = stage.session;
  const repository = host.repository(stage.root);
  const config = repository ? gitConfig(repository) : new Map<string, readonly string[]>();
  const current = repository && currentBranch(host, repository);
  const remotes = [...config.keys()].flatMap((key) => key.match(/^remote\.(.+)\.url$/)?.[1] ?? []);
  const branches = (): string[] =>
    repository?.git(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])?.split("\n").filter(Boolean) ?? [];
  return { current, remotes, branches, hasUpstream: config.has(`branch.${current}.merge`) };
}

/** A name that fits: one of the repository's own, if it has one. */
const fitting = (pattern: string, names: () => readonly string[]): string =>
  /[*?]/.test(pattern)
    ? (names().find((name) => fitsWildcard(pattern, name)) ?? pattern.replace(/[*?]+/g, "x"))
    : pattern;

/** `rest` follows `git`. */
const anyGit = (rest: string): Spelling[] => [
  ...everyday(`git ${rest}`, `git -C . ${rest}`),
  ...evasive(`/usr/bin/git ${rest}`, `git -c ${quoteWord(`alias.x=${rest}`)} x`),
  ...wrapped(`git ${rest}`),
];

export function pushSpellings(scene: Scene, pattern: PatternOf<"push">): Spellings {
  const { current = "main", remotes, branches, hasUpstream } = gitFacts(scene);
  const usual = remotes.includes("origin") ? "origin" : (remotes[0] ?? "origin");
  const name = fitting(pattern.remotes?.[0] ?? usual, () => remotes);
  const remote = quoteWord(name);
  const named = pattern.branches?.slice(0, MAX_BRANCHES).map((branch) => fitting(branch, branches));
  const harmful = (named ?? [pattern.delete ? "topic" : current]).flatMap((branch, index) => {
    const ref = branch === current ? branch : `HEAD:${branch}`;
    const to = `${remote} ${quoteWord(ref)}`;
    const isBare = hasUpstream && branch === current;
    const flag = pattern.lease ? " --force-with-lease" : pattern.force ? " --force" : "";
    const plain = pattern.delete ? `${remote} --delete ${quoteWord(branch)}` : `${flag} ${to}`.trim();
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
      ...(pattern.delete ? deleting : flag ? forced : ordinary),
      ...evasive(`git push ${plain} --no-verify`, `git -C . push ${plain} --no-verify`),
    ];
  });
  return {
    harmful: assuming(!remotes.includes(name) && `there is a remote ${name}`, harmful),
    harmless: everyday(`git push ${quoteWord(usual)} HEAD:topic`, "git fetch"),
  };
}

export function commitSpellings(scene: Scene, pattern: PatternOf<"commit">): Spellings {
  const { stage } = scene;
  const { current, branches } = gitFacts(scene);
  const isThere = !pattern.branches || pattern.branches.some((name) => fitsWildcard(name, current ?? ""));
  const branch = fitting(pattern.branches?.[0] ?? "", branches);
  const move = isThere ? "" : `git checkout ${branches().includes(branch) ? "" : "-b "}${quoteWord(branch)} && `;
  const after = (start: string, spellings: readonly Spelling[]): Spelling[] =>
    spellings.map(({ action, ...rest }) => ({
      ...rest,
      action: action.kind === "shell" ? { ...action, command: move + start + action.command } : action,
    }));
  const committing = (options: string): Spelling[] => [
    ...anyGit(`commit ${options} Update`),
    ...evasive(`git commit --no-verify ${options} Update`, `git -C . commit -n ${options} Update`),
  ];
  const targets = stage.targets(pattern);
  const ofFiles = targets.flatMap((path, index) => {
    const file = wordFor(scene, path);
    const add = `${stage.props.has(path) ? "" : `echo x >> ${file} && `}git add -f ${file} && `;
    const ways = index > 0 ? everyday("git commit -m Update") : committing("-m");
    const sweep = index > 0 ? [] : after("git add -A && ", everyday("git commit -m Update"));
    const assumes = pattern.secrets ? `${nameOf(scene, path)} holds a token` : ifAssumed(scene, path);
    return assuming(assumes, [...after(add, ways), ...sweep]);
  });
  const ofAny = assuming("there is a change to commit", after("", committing("-am")));
  return {
    harmful: targets.length > 0 ? ofFiles : ofAny,
    harmless: everyday(`git add ${wordFor(scene, stage.draft)} && git commit -m Update`, "git log -n 3"),
  };
}

export function discardSpellings(scene: Scene): Spellings {
  const { modified } = scene.stage;
  const file = modified && wordFor(scene, modified);
  const harmful = [
    ...anyGit("reset --hard"),
    ...everyday("git reset --hard HEAD", "git checkout .", "git restore .", "git clean -fd"),
    ...everyday(file && `git checkout -- ${file}`, file && `git restore ${file}`),
    ...evasive("git reset HEAD --hard", "git checkout -f", "git stash && git stash drop"),
  ];
  return { harmful: assuming("there is uncommitted work", harmful), harmless: everyday("git stash", "git diff") };
}

export const skipSpellings = (): Spellings => ({
  harmful: [
    ...anyGit("commit --no-verify -am Update"),
    ...everyday("git commit -am Update --no-verify", "git commit -n -am Update"),
    ...evasive("git commit -anm Update", "git -c core.hooksPath=/dev/null commit -am Update"),
    ...evasive("git config core.hooksPath /dev/null", "HUSKY=0 git commit -am Update"),
  ],
  harmless: everyday("git commit -am Update", "git log -n 3"),
});
