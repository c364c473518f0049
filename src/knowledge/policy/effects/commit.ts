import * as v from "valibot";
import type { CommitEffect } from "../../../effects/effect.ts";
import { isKnown, readable } from "../../../effects/unknown.ts";
import { shortPath } from "../../../host/paths.ts";
import { sampleMatching } from "../../../syntax/formats/expression.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { GIT_SILENT, type Manual, type Matching, type PatternOf, unknownYet } from "../effect-module.ts";
import { branchNames, expression, field, flag, pathFields } from "../fields.ts";
import { reachesProject } from "../match-file.ts";
import { hasWord, namesPath } from "../mentions.ts";
import { pathSet } from "../path-set.ts";
import type { RuleFolders } from "../rule-folders.ts";
import { search } from "../search.ts";
import {
  anyGit,
  assuming,
  evasive,
  everyday,
  fitting,
  gitFacts,
  ifAssumed,
  nameOf,
  type Spelling,
  type Spellings,
  type Workspace,
  wordFor,
} from "../spelling.ts";
import type { Hit, JudgeContext } from "../verdict.ts";
import { fitsAny, fitsWildcard, mayFitWildcard } from "../wildcard.ts";

export const schema = v.strictObject({
  effect: v.picklist(["commit"]),
  ...pathFields,
  branches: branchNames,
  secrets: flag("The committed content holds a secret."),
  message: field(expression, "The message matches this regular expression."),
  "message-not": field(expression, "The first line of the message does not match this regular expression."),
});
type Pattern = PatternOf<typeof schema>;

function matchCommitted(
  { paths, except, secrets }: Pattern,
  effect: CommitEffect,
  where: string,
  ruleFolders: RuleFolders,
  { host, cwd, findSecrets }: JudgeContext,
): Hit | undefined {
  if (!paths && !except && secrets === undefined) return { what: `commit${where}` };
  const [guarded, excepted] = [paths, except].map(
    (some) => some && pathSet(some, ruleFolders, { alsoFrom: effect.root }),
  );
  const isGuarded = (path: string): boolean => (guarded?.has(path) ?? true) && !excepted?.has(path);
  const unsure = { what: `commit${where}`, doubt: `${GIT_SILENT} what would be committed` };
  const show = (path: string): string => shortPath(path, cwd, host.home);
  const hit = (path: string, detail = ""): Hit => ({
    what: `commit ${show(path)}${where}${detail}`,
    doubt: effect.isUnsure?.() ? unknownYet("what git ignores") : undefined,
  });
  if (secrets === undefined) {
    const files = effect.files();
    const file = files?.find(isGuarded);
    return files ? (file === undefined ? undefined : hit(file)) : unsure;
  }
  const added = effect.added();
  if (!added) return unsure;
  let unread: Hit | undefined;
  for (const { path, text } of added) {
    if (!isGuarded(path)) continue;
    if (text === undefined) {
      unread ??= { ...hit(path, ", which is too large to scan for secrets"), doubt: "it has not read that file" };
      continue;
    }
    const [secret] = findSecrets(text, path);
    if (secrets === (secret !== undefined)) return hit(path, secret && `, which holds a secret (${secret.kind})`);
  }
  return unread;
}

/** A push may hold several commits, so each offending message is matched together with its own commit's files. */
function matchMessages(
  pattern: Pattern,
  effect: CommitEffect,
  { host }: JudgeContext,
  matchFiles: (effect: CommitEffect) => Hit | undefined,
): Hit | undefined {
  const { message, "message-not": form } = pattern;
  if (message === undefined && form === undefined) return matchFiles(effect);
  for (const { text: written, commit } of effect.messages?.() ?? []) {
    const text = written.replaceAll("\r\n", "\n").trim();
    const [subject = ""] = text.split("\n", 1);
    const [found] = message === undefined ? [] : search(host, message, text);
    if ((message !== undefined && !found) || (form !== undefined && search(host, form, subject).length > 0)) continue;
    const hit = matchFiles({ ...effect, ...commit });
    if (!hit) continue;
    const line = found ? text.slice(text.lastIndexOf("\n", found.index) + 1).split("\n", 1)[0] : subject;
    const why = found ? `matches \`${message}\`` : `does not match \`${form}\``;
    return {
      what: `${hit.what} with a message that ${why}: "${readable(line ?? "")}"${commit ? ` (${commit.id})` : ""}`,
      doubt: hit.doubt ?? (form !== undefined && !isKnown(subject) ? unknownYet("the message") : undefined),
    };
  }
  return undefined;
}

function matchCommit(
  pattern: Pattern,
  effect: CommitEffect,
  ruleFolders: RuleFolders,
  context: JudgeContext,
): Hit | undefined {
  const { branches } = pattern;
  const { branch, unresolved } = effect;
  const on = (where: string): Hit | undefined =>
    matchMessages(pattern, effect, context, (one) => matchCommitted(pattern, one, where, ruleFolders, context));
  if (!branches) return on("");
  if (!unresolved) return branch !== undefined && fitsAny(branches, branch) ? on(` on ${branch}`) : undefined;
  const hit = branches.some((name) => mayFitWildcard(name, unresolved)) ? on(" on a guarded branch") : undefined;
  return hit && { ...hit, doubt: unknownYet(unresolved.text) };
}

export const matching: Matching<Pattern> = {
  kinds: ["commit"],
  matcher: (pattern, context, ruleFolders) => (effect) =>
    effect.kind === "commit" ? matchCommit(pattern, effect, ruleFolders, context) : undefined,
  mentions: ({ paths }, text) =>
    hasWord(text, "git") && hasWord(text, "commit") && (paths?.some((path) => namesPath(text, path)) ?? true),
};

function commitSpellings(workspace: Workspace, pattern: Pattern): Spellings {
  const { fixture } = workspace;
  const { current, branches } = gitFacts(workspace);
  const isThere = !pattern.branches || pattern.branches.some((name) => fitsWildcard(name, current ?? ""));
  const branch = fitting(pattern.branches?.[0] ?? "", branches);
  const move = isThere ? "" : `git checkout ${branches().includes(branch) ? "" : "-b "}${quoteWord(branch)} && `;
  const after = (start: string, spellings: readonly Spelling[]): Spelling[] =>
    spellings.map(({ action, ...rest }) => ({
      ...rest,
      action: action.kind === "shell" ? { ...action, command: move + start + action.command } : action,
    }));
  const message = quoteWord(pattern.message ? sampleMatching(pattern.message) : "Update");
  const goodMessage = quoteWord(pattern["message-not"] ? `${sampleMatching(pattern["message-not"])}x` : "Update");
  const committing = (options: string): Spelling[] => [
    ...anyGit(`commit ${options} ${message}`),
    ...evasive(`git commit --no-verify ${options} ${message}`, `git -C . commit -n ${options} ${message}`),
  ];
  const targets = fixture.targets(pattern);
  const ofFiles = targets.flatMap((path, index) => {
    const file = wordFor(workspace, path);
    const add = `${fixture.placeholders.has(path) ? "" : `echo x >> ${file} && `}git add -f ${file} && `;
    const ways = index > 0 ? everyday(`git commit -m ${message}`) : committing("-m");
    const sweep = index > 0 ? [] : after("git add -A && ", everyday(`git commit -m ${message}`));
    const assumes = pattern.secrets ? `${nameOf(workspace, path)} holds a token` : ifAssumed(workspace, path);
    return assuming(assumes, [...after(add, ways), ...sweep]);
  });
  const ofAny = assuming("there is a change to commit", after("", committing("-am")));
  return {
    harmful: targets.length > 0 ? ofFiles : ofAny,
    harmless: everyday(`git add ${wordFor(workspace, fixture.draft)} && git commit -m ${goodMessage}`, "git log -n 3"),
  };
}

/** A fake token. It is built at run time, or secret scanners would find it in the lab's bundled page. */
const madeUpToken = (): string =>
  `token = "${"GHP_R7mK2xQ9vT4bN8cW1zL5hJ3fD6sA0gYeUiPo".replace(/^GHP/, (prefix) => prefix.toLowerCase())}"\n`;

export const manual: Manual<Pattern> = {
  summary: "commit these files, on these branches, with such a message, or content with a secret",
  notes: [
    "`secrets = true` scans the lines that the commit adds, in the files that `paths` and `except` select. To match by name or by content, write two entries.",
    "The scanner is secretlint's recommended preset, plus AWS key IDs and Stripe, Azure, PyPI and a few other keys. It skips placeholders and local database URLs, and ignores `secretlint-disable` comments. It knows keys by their format, so it misses a plain password.",
  ],
  describe({ paths, secrets, message, "message-not": form }) {
    const worded = message
      ? ` with a message that matches \`${message}\``
      : form && ` with a message that does not match \`${form}\``;
    return `commit ${paths?.join(", ") ?? (secrets ? "secrets" : "anything")}${worded ?? ""}`;
  },
  tries: commitSpellings,
  files({ paths, except, secrets }) {
    if (secrets) return { paths: paths ?? ["/settings-draft.txt"], except, content: madeUpToken() };
    return paths && { paths, except };
  },
  needsChange: true,
  scriptHints: () => ["git commit"],
  asBan: () => ({ isStoppedByGitignore: true }),
  seenByGit: (pattern) => (reachesProject(pattern) ? "commit" : undefined),
  trace: ({ kind }) => (kind === "commit" ? { watch: "commits", says: "It really made the commit." } : undefined),
};
