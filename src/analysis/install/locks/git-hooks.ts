import { type Host, type Repository, readText } from "../../../host/host.ts";
import { join, relative } from "../../../host/paths.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER, GUARD_PROGRAM } from "../../../knowledge/policy/installed-files.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { isRecord } from "../../../syntax/formats/json.ts";
import { parseYaml } from "../../../syntax/formats/yaml.ts";
import type { Notice } from "../plan.ts";
import {
  activation,
  type GitHook,
  type HookManager,
  hookManager,
  hooksFolder,
  managerRuns,
  neededGitHooks,
} from "./hook-manager.ts";
import { gitHookCommand } from "./launcher.ts";

const LEFTHOOK_FILE = `${GUARD_FOLDER}/lefthook.yml`;

const SCRIPTS: Readonly<Record<GitHook, string>> = {
  "pre-commit": `${gitHookCommand("pre-commit")} || exit 1`,
  // Git's own hooks stay when the branch changes, and an older branch may hold a guard that would refuse this argument.
  "commit-msg": `! grep -qs commit-msg ${GUARD_PROGRAM} || ${gitHookCommand("commit-msg")} "$1" || exit 1`,
  // Git sends the refs once, and the rest of the script may want them too.
  "pre-push": `cerrojo_refs=$(cat)
printf '%s\\n' "$cerrojo_refs" | ${gitHookCommand("pre-push")} "$@" || exit 1
[ -z "$cerrojo_refs" ] || exec <<CERROJO
$cerrojo_refs
CERROJO`,
};

const LEFTHOOK_ARGUMENT = { "pre-commit": "", "commit-msg": ' \\"{1}\\"', "pre-push": " {1}" };

// Lefthook skips a command when it sees no changed file, as in a push that rewinds a branch. `files` always names one.
const lefthookHook = (hook: GitHook): string => `${hook}:
  commands:
    cerrojo:
      run: "sh ${GUARD_LAUNCHER} ${hook}${LEFTHOOK_ARGUMENT[hook]} # {files}"
      files: echo ${POLICY_FILE}
${hook === "pre-push" ? "      use_stdin: true\n" : ""}`;

const preCommitHook = (hook: GitHook): string => `
    - id: cerrojo-${hook}
      name: cerrojo
      # yamllint disable-line rule:line-length
      entry: ${gitHookCommand(hook)}
      language: system
      stages: [${hook}]
      always_run: true
      pass_filenames: ${hook === "commit-msg"}`;

const scriptsIn = (folder: string, hooks: readonly GitHook[]): Placement[] =>
  hooks.map((hook) => ({ kind: "script", file: join(folder, hook), text: SCRIPTS[hook] }));

function placementsFor({ name, place }: HookManager, hooks: readonly GitHook[]): Placement[] {
  if (name === "pre-commit")
    return [
      {
        kind: "yaml-item",
        file: place,
        key: "repos",
        text: `- repo: local\n  hooks:${hooks.map(preCommitHook).join("")}`,
      },
    ];
  if (name !== "lefthook") return scriptsIn(place, hooks);
  const text = `# Written by \`cerrojo sync\`.\n${hooks.map(lefthookHook).join("")}`;
  const settings: Placement = { kind: "file", file: LEFTHOOK_FILE, text };
  if (/\.ya?ml$/.test(place))
    return [settings, { kind: "yaml-item", file: place, key: "extends", text: `- ${LEFTHOOK_FILE}` }];
  if (place.endsWith(".toml")) return [settings];
  return [settings, { kind: "json-item", file: place, at: ["extends"], value: LEFTHOOK_FILE, comments: true }];
}

export interface GitHookPlacements {
  readonly project: readonly Placement[];
  /** Relative to git's own folder. Absent where a manager has been switched on: it may have moved those files. */
  readonly clone?: readonly Placement[];
}

export function gitHookPlacements(host: Host, root: string): GitHookPlacements {
  const repository = host.repository(root);
  if (repository?.root !== root) return { project: [], clone: [] };
  const manager = hookManager(host, repository);
  const hooks = neededGitHooks(host, root);
  // A file is left alone if a person has made it call the guard, or if it is a link to a script with other uses.
  const isWritable =
    (base: string) =>
    ({ kind, file }: Placement): boolean => {
      const text = readText(host, join(base, file)) ?? "";
      const isByHand =
        !text.includes("cerrojo:begin") && (text.includes(GUARD_LAUNCHER) || text.includes(LEFTHOOK_FILE));
      if (kind === "script") return !isByHand && host.linkTarget(join(base, file)) === undefined;
      return kind !== "yaml-item" || !isByHand;
    };
  const isOwnFolder = hooksFolder(host, repository) === join(repository.commonDir, "hooks");
  // Until a person switches the manager on in this clone, git's own hooks run the guard, and nothing else of the team's.
  const idle = hooks.filter((hook) => isOwnFolder && !(manager && managerRuns(host, repository, manager, hook)));
  const isManaged =
    manager &&
    hooks.some((hook) => managerRuns(host, repository, manager, hook)) &&
    hooks.every((hook) => gitHookState(host, repository, hook).active);
  return {
    project: manager ? placementsFor(manager, hooks).filter(isWritable(root)) : [],
    clone: isManaged ? undefined : scriptsIn("hooks", idle).filter(isWritable(repository.commonDir)),
  };
}

export interface GitHookState {
  /** The file that starts the guard, or would. */
  readonly file: string;
  /** That file calls the guard. */
  readonly wired: boolean;
  /** Git runs it in this clone. */
  readonly active: boolean;
  /** The manager's own settings run this hook only some of the time. */
  readonly conditional: boolean;
}

function isConditional(settings: string, hook: GitHook): boolean {
  const yaml = parseYaml(settings);
  const section = "value" in yaml && isRecord(yaml.value) ? yaml.value[hook] : undefined;
  return isRecord(section) && Boolean(section.only || section.skip);
}

export function gitHookState(host: Host, repository: Repository, hook: GitHook): GitHookState {
  const manager = hookManager(host, repository);
  const isSettings = manager?.name === "lefthook" || manager?.name === "pre-commit";
  const place = manager ? join(repository.root, manager.place) : hooksFolder(host, repository);
  const file = isSettings ? place : join(place, hook);
  const text = readText(host, file) ?? "";
  const isLefthook = manager?.name === "lefthook";
  const extended =
    isLefthook && text.includes(LEFTHOOK_FILE) ? readText(host, join(repository.root, LEFTHOOK_FILE)) : "";
  const settings = `${text}${extended}`;
  // One file of settings serves all hooks, and may date from before there was a rule on messages.
  const wired =
    settings.includes(GUARD_LAUNCHER) &&
    (!isSettings || hook !== "commit-msg" || settings.includes(`${GUARD_LAUNCHER} ${hook}`));
  const runs = manager ? managerRuns(host, repository, manager, hook) : host.stat(file)?.executable === true;
  const gitsOwn = join(hooksFolder(host, repository), hook);
  const runsDirectly = host.stat(gitsOwn)?.executable && readText(host, gitsOwn)?.includes(GUARD_LAUNCHER);
  if (runsDirectly && !(wired && runs)) return { file: gitsOwn, wired: true, active: true, conditional: false };
  return { file, wired, active: wired && runs, conditional: isLefthook && isConditional(text, hook) };
}

/** `host` shows the project after the edits. */
export function gitHookNotices(host: Host, root: string): Notice[] {
  const repository = host.repository(root);
  const note = (text: string): Notice[] => [{ level: "note", text }];
  if (!repository) return note("This is no git repository, so there are no git hooks.");
  if (repository.root !== root)
    return note("The policy is not at the top of the repository, so no git hooks are written.");
  const manager = hookManager(host, repository);
  const hooks = neededGitHooks(host, root);
  const notices = hooks.flatMap((hook): Notice[] => {
    const { file, wired, active, conditional } = gitHookState(host, repository, hook);
    const step = (text: string): Notice[] => [{ level: "step", text }];
    if (!wired && manager?.place.endsWith(".toml"))
      return step(`Add "${LEFTHOOK_FILE}" to \`extends\` in ${manager.place}.`);
    if (!wired) return step(`Make ${file} run: sh ${GUARD_LAUNCHER} ${hook} "$@"`);
    const isInert = !manager || (manager.name === "core.hooksPath" && !host.stat(file)?.executable);
    if (!active && isInert) return step(`Git cannot run ${relative(root, file)}. Give it the run bit: chmod +x.`);
    return [
      ...(active || !manager
        ? []
        : step(`Git's hooks are not switched on in this clone. Run \`${activation(manager, hooks)}\`.`)),
      ...(conditional
        ? note(`\`only\` or \`skip\` on ${hook} in ${manager?.place} also holds for cerrojo's hook.`)
        : []),
    ];
  });
  return [...new Map(notices.map((notice) => [notice.text, notice])).values()];
}
