import { secretFiles } from "../../../analysis/install/init/secret-files.ts";
import { effectsOf } from "../../../effects/effects-of.ts";
import { hooksPathIn } from "../../../effects/git/config-text.ts";
import { PATCH, patchedFiles } from "../../../effects/patch.ts";
import { records, STATUS } from "../../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { join } from "../../../host/paths.ts";
import { findSecrets, type Masker } from "../../../syntax/formats/secrets.ts";
import { questionKey, REFS } from "../snapshot/snapshot.ts";

type Question = Parameters<Repository["git"]>[0];

const CONFIG: Question = ["config", "--list", "-z", "--show-scope"];
const CHANGES: Question = ["diff", ...PATCH];
/** The settings that decide what a git command does. No other is taken, so no identity, header or helper is. */
const USED_SETTING =
  /^(alias\..*|push\..*|core\.hookspath|clean\.requireforce|remote\.(pushdefault|.*\.(url|pushurl|push|mirror))|branch\..*\.(remote|pushremote|merge))$/s;
const MAX_NAMED_FILES = 200;
/** To know what these commands would lose, git must be asked more than its status. */
const DISCARDING = ["git clean -fd", "git clean -fdx", "git stash clear"];

/** A token may stand where the user's name does, or in the query. */
const withoutCredentials = (text: string): string =>
  text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^\s?]{1,500})\?\S*/g, "$1");

function usedSettings(listed: string, machine: boolean, masker: Masker): string {
  return Array.from(listed.matchAll(/([^\0]*)\0(([^\0\n]*)[^\0]*)\0/g), ([, scope = "", setting = "", key = ""]) => {
    const isInView = /^(local|worktree)$/.test(scope) || (machine && scope !== "command");
    return isInView && USED_SETTING.test(key) ? `${scope}\0${masker.text(withoutCredentials(setting))}\0` : "";
  }).join("");
}

/** A patch reduced to its file names, which is all that the rules need. Undefined if it adds a secret. */
function emptied(patch: string): string | undefined {
  const files = patchedFiles(patch);
  if (files.some(({ added, to }) => findSecrets(added.join("\n"), to).length > 0)) return undefined;
  return files.map(({ from, to }) => `--- ${from ?? "/dev/null"}\n+++ ${to ?? "/dev/null"}\n@@\n`).join("");
}

/** The patch against `base`, as `emptied` leaves it. Naming the few files that differ spares git a look at every other. */
function changesOf(repository: Repository, base: string, names: readonly string[]): string | undefined {
  if (names.length === 0) return "";
  const only = names.length > MAX_NAMED_FILES ? [] : ["--", ...names.map((name) => `:(literal)${name}`)];
  const patch = repository.git([...CHANGES, base, ...only]);
  return patch && emptied(patch);
}

/** Git's answers, of which none holds the content of a file. `ahead` is the output of `STATUS.ignored`, if already known. */
export function gitAnswers(
  host: Host,
  repository: Repository,
  machine: boolean,
  masker: Masker,
  ahead?: string,
): Map<string, string> {
  const answers = new Map<string, string>();
  function ask(question: Question, kept: (answer: string) => string | undefined = String): string | undefined {
    const answer = (question === STATUS.ignored ? ahead : undefined) ?? repository.git(question);
    const text = answer === undefined ? undefined : kept(answer);
    if (text !== undefined) answers.set(questionKey(question), text);
    return answer;
  }
  const status = ask(STATUS.ignored) ?? "";
  ask(REFS);
  ask(CONFIG, (listed) => usedSettings(listed, machine, masker));
  for (const [base, code] of Object.entries({ "--cached": /^[^?! ]/, HEAD: /^[^?!]/ })) {
    const names = (records(status) ?? []).filter((line) => code.test(line)).map((line) => line.slice(3));
    const changes = changesOf(repository, base, names);
    if (changes !== undefined) answers.set(questionKey([...CHANGES, base]), changes);
  }
  const git: Repository["git"] = (args, input) => {
    const givesNames = args.includes("--others") || (args[0].startsWith("diff") && args.includes("--name-only"));
    if (args[0] === "status") return status.replace(/(?<=^|\0)!! [^\0]*\0/g, "");
    return givesNames ? ask(args) : repository.git(args, input);
  };
  const noting = { ...repository, git };
  // The first draft protects the ignored files whose names look secret.
  secretFiles({ ...host, repository: () => noting }, repository.root);
  for (const command of DISCARDING) {
    const effects = effectsOf({ ...host, repository: () => noting }, repository.root, [{ kind: "shell", command }]);
    for (const effect of effects) if (effect.kind === "discard-work") effect.lost();
  }
  return answers;
}

/** The files in git's folder that the engine reads. Its logs and settings are cut down to what is read of them. */
export function gitFiles(host: Host, { root, gitDir, commonDir }: Repository): Map<string, string | undefined> {
  const below = (folder: string, file: string): string[] =>
    host.list(join(commonDir, folder)).map(({ name }) => join(commonDir, folder, name, file));
  const whole = [
    ...[join(root, ".git"), join(gitDir, "HEAD"), join(commonDir, "packed-refs"), join(commonDir, "info/exclude")],
    ...[...below("refs/remotes", "HEAD"), ...below("worktrees", "gitdir")],
  ];
  const [stashes, moves] = [join(commonDir, "logs/refs/stash"), join(gitDir, "logs/HEAD")];
  const lastMove = readText(host, moves)?.match(/\tcheckout: moving from \S+ to /g) ?? [""];
  const settings = join(commonDir, "config");
  const hooksPath = hooksPathIn(readText(host, settings));
  return new Map([
    [settings, `[core]\n${hooksPath === undefined ? "" : `\thooksPath = ${hooksPath}\n`}`],
    ...whole.map((path) => [path, readText(host, path)] as const),
    [stashes, readText(host, stashes)?.replace(/.+/g, "a stash")],
    [moves, lastMove.at(-1)],
  ]);
}
