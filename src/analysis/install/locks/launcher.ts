import { toWindows } from "../../../host/windows-paths.ts";
import type { FolderInShells, HookCommand, Placement } from "../../../knowledge/agents/locks.ts";
import { stamped } from "../../../knowledge/policy/guard-integrity.ts";
import {
  ANSWERED,
  CERTIFICATES,
  CLIENT_PROCESS,
  GUARD_FOLDER,
  GUARD_LAUNCHER,
  LAUNCHED_FROM,
  RUNNING_CALLS,
  SPARE_GUARD,
  STEP_ASIDE,
} from "../../../knowledge/policy/installed-files.ts";
import { MANAGED_FOLDER } from "../../../knowledge/policy/levels.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import type { HookMoment } from "../../../knowledge/policy/registration.ts";
import { starterText } from "./starter.ts";
import { inEitherShell, inPowerShell, inPowerShellOrCmd, type Launch } from "./windows-launch.ts";

/** The bundles of the guard by file name, as they are to be committed. */
export type GuardFiles = Readonly<Record<string, string>>;

export const CI_SCRIPT = `${GUARD_FOLDER}/ci.sh`;

/** The spare guard's folder, for a shell. `project` stands inside double quotes. */
const spareFolder = (project: string): string =>
  `$(git -C "${project}" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)/${SPARE_GUARD}`;

/** A comment at the end of each line takes the carriage return, so the script also runs after a conversion to CRLF. */
const crlfProof = (script: string): string =>
  script.replace(/^(?!#)(.*)\n/gm, (_, line: string) => (line ? `${line} #\n` : "#\n"));

/** The process that started the hook. Debian's `sh -c` stays between the two, where other shells give way. */
const FIND_CLIENT = `cerrojo_client=$PPID; [ -r /proc/$PPID/stat ] && read -r _ cerrojo_name _ cerrojo_up _ </proc/$PPID/stat && [ "$cerrojo_name" = "(sh)" ] && cerrojo_client=$cerrojo_up`;

/**
 * - Several clients let a call through on any status but 2, so every failure becomes 2. At the stop moment a 2 would keep
 *   the agent going for ever, so there, and after a call, it is 1.
 * - A guard that has answered adds `ANSWERED` to its exit status. Nothing else counts as an answer.
 * - After a call there is work only if the guard left a note before it.
 * - The PATH is searched in a loop, since `command -v` would take a process.
 * - Node reads NODE_EXTRA_CA_CERTS as it starts, which takes longer than the guard's work. The guard sets it again.
 * - Node's two options save it three threads and a search for the guard's real path. An option of V8's would cost more
 *   than it saves, since Node could then not use the compiled code of its own modules.
 * - There is no `#!` line: hooks start the script with `sh`, so it needs no run bit.
 */
const LAUNCHER = crlfProof(`# shellcheck shell=sh
# Written by \`cerrojo sync\`. Finds Node, and starts the guard or, if that is missing or altered, this clone's spare copy.
# The # that ends each line lets it run with CRLF line endings too.
case $0 in */*) here=\${0%/*} ;; *) here=. ;; esac
case $1 in stop | after) refuse=1 ;; *) refuse=2 ;; esac
if [ "$1" = after ]; then
  top=$here/.. kind=json
  case $4 in --user | --managed)
    top=$PWD kind=shared
    until [ -e "$top/.git" ] || [ "$top" = "\${top%/*}" ]; do top=\${top%/*}; done ;;
  esac
  for note in "$top/.git/${RUNNING_CALLS}"/*."$kind"; do break; done
  [ -f "$note" ] || [ -f "$top/.git" ] || { [ "$kind" = json ] && [ ! -d "$top/.git" ]; } || { cat >/dev/null; exit 0; }
fi
fail() { printf 'cerrojo: %s\\n' "$1" >&2; exit $refuse; }
node='' rest=$PATH:
while [ -z "$node" ] && [ -n "$rest" ]; do
  found=\${rest%%:*}/node rest=\${rest#*:}
  [ -f "$found" ] && [ -x "$found" ] && node=$found
done
newest() { for found; do [ -x "$found" ] && node=$found; done; }
case $node in "" | */v1[0-9].* | */1[0-9].*)
  data=\${XDG_DATA_HOME:-$HOME/.local/share}
  newest /usr/bin/node /opt/local/bin/node "/c/Program Files/nodejs/node.exe"
  for brew in /usr/local /home/linuxbrew/.linuxbrew "\${HOMEBREW_PREFIX:-/opt/homebrew}"; do newest "$brew"/opt/node@[2-9][0-9]/bin/node "$brew/bin/node"; done
  newest "\${VOLTA_HOME:-$HOME/.volta}"/bin/node "\${NVM_DIR:-$HOME/.nvm}"/versions/node/v[2-9][0-9]*/bin/node
  for fnm in "\${FNM_DIR:-$data/fnm}" "$HOME/Library/Application Support/fnm"; do newest "$fnm"/node-versions/v[2-9][0-9]*/installation/bin/node; done
  newest "\${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/[2-9][0-9]*/bin/node
  newest "\${MISE_DATA_DIR:-$data/mise}"/installs/node/[2-9][0-9]*/bin/node
  newest "\${NODENV_ROOT:-$HOME/.nodenv}"/versions/[2-9][0-9]*/bin/node
  PATH=$PATH:\${node%/*}:\${HOMEBREW_PREFIX:-/opt/homebrew}/bin:/usr/local/bin ;;
esac
[ -n "$node" ] || fail "the guard needs Node 20 or later, and there is none on the PATH or under Homebrew, nvm, fnm, Volta, asdf, mise or nodenv. Install Node, then try again."
${FIND_CLIENT}
if [ -n "$NODE_EXTRA_CA_CERTS" ] && [ "$1" != ci ]; then
  export ${CERTIFICATES}="$NODE_EXTRA_CA_CERTS"
  unset NODE_EXTRA_CA_CERTS
fi
run() {
  [ -f "$1" ] || return
  answer=$(${LAUNCHED_FROM}=$here ${CLIENT_PROCESS}=$cerrojo_client "$node" --v8-pool-size=1 --preserve-symlinks-main "$@")
  status=$(($? - ${ANSWERED}))
  case $status in [012]) ;; *) return ;; esac
  [ -z "$answer" ] || printf '%s\\n' "$answer"
  exit $status
}
run "$here/guard.cjs" "$@"
run "${spareFolder(`\${here%${GUARD_FOLDER}}.`)}/guard.cjs" "$@"
fail "the guard in $here gave no answer. It needs Node 20 or later, and ran under $node. If its files are missing or changed, a person can restore them: run 'cerrojo sync' in a terminal."
`);

/** CI takes the script from the base too. It needs a clone with the history of both branches. */
export const ciCommand = (base: string): string =>
  `sh -c "$(git show ${base}:./${CI_SCRIPT} || echo exit 2)" ci ${base}`;

const CI = `# shellcheck shell=sh
# Written by \`cerrojo sync\`. Judges a branch by the guard and the policy of its base, so that it cannot approve itself.
set -eu
base=$1
shift
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
for file in $(git ls-tree --name-only "$base" ${GUARD_FOLDER}/); do
  git cat-file blob "$base:./$file" >"$copy/\${file##*/}"
done
sh "$copy/guard.sh" ci --base "$base" "$@"
`;

const own = (name: string, text: string): Placement => ({ kind: "file", file: `${GUARD_FOLDER}/${name}`, text });

/** The guard and what starts it. With a `source` to install it from, a starter stands in for the bundles. */
export const guardPlacements = (bundles: GuardFiles, source?: string): Placement[] => [
  ...Object.entries(source === undefined ? bundles : { "guard.cjs": starterText(bundles, source) }).map(
    ([name, text]) => own(name, stamped(name, text)),
  ),
  { kind: "file", file: GUARD_LAUNCHER, text: stamped(GUARD_LAUNCHER, LAUNCHER) },
];

/** What only a project needs. GitHub folds what is marked as generated, and a reviewer should read a starter. */
export const committedPlacements = (source?: string): Placement[] => [
  { kind: "file", file: CI_SCRIPT, text: CI },
  // `-merge`: in a conflict git leaves one side whole, where conflict marks would keep the guard from starting.
  own(
    ".gitattributes",
    `* text eol=lf\n*.cjs ${source === undefined ? "linguist-generated " : ""}-merge\n*.sh -merge\n`,
  ),
  // A project's own pattern, such as `*secret*` or `*.cjs`, would otherwise keep a part of the guard out of clones.
  own(".gitignore", "!*\nlocal/\n"),
];

/** Each of these lines runs a launcher, which exits, or falls through to the next. `$0` is the committed launcher. */
const OWN_LAUNCHER = '[ -f "$0" ] && . "$0"';
const SPARE_LAUNCHER = `spare="${spareFolder("${0%/*/*}")}/guard.sh"; [ -f "$spare" ] && . "$spare"`;
/** A clone that was sparse from the start has no spare. Outside a sparse checkout, git refuses this. */
const SPARSE_LAUNCHER = `git -C "\${0%/*/*}" sparse-checkout add ${GUARD_FOLDER} >/dev/null 2>&1; ${OWN_LAUNCHER}`;

/** Settings in HOME are often copied to a machine that has no guard. That must not stop work where there is no policy. */
const PASS_WITHOUT_POLICY = `until [ -f ${POLICY_FILE} ]; do [ ! . -ef .. ] && cd -P .. || exit 0; done`;

/** Git Bash has a `/usr` of its own. */
const MANAGED_ON_WINDOWS = `"${toWindows(MANAGED_FOLDER.windows)}/${GUARD_LAUNCHER}"`;
const IN_GIT_BASH = `[ -d /proc/cygdrive ] && [ -f ${MANAGED_ON_WINDOWS} ] && exec sh ${MANAGED_ON_WINDOWS} "$@"`;

/**
 * Skips the user's guard, without starting Node, while the project's answers this client: see `letUsersGuardStepAside`.
 * The note counts once, and not if the settings or the process are newer than it. Cursor needs an answer in JSON.
 * The names are unusual because Gemini CLI replaces any variable that is set.
 */
const PASS_BESIDE_PROJECTS = `${FIND_CLIENT}; cerrojo_note="$HOME/${STEP_ASIDE}/$2-$cerrojo_client"; [ -s "$cerrojo_note" ] && read -r cerrojo_file <"$cerrojo_note" && [ -f "$cerrojo_file" ] && [ "$cerrojo_note" -nt "$cerrojo_file" ] && [ ! "/proc/$cerrojo_client" -nt "$cerrojo_note" ] && true >"$cerrojo_note" && { cat >/dev/null; echo {}; exit 0; }`;

const MISSING = "cerrojo: the guard is missing. A person can restore it by running cerrojo sync in a terminal.";
const NO_ANSWER =
  "cerrojo: the guard gave no answer. It needs Node 20 or later on the PATH. A person can restore its files by running cerrojo sync in a terminal.";

/**
 * The command that an agent runs, for each shell. It holds the message for a missing launcher itself, since then nothing
 * else can say how to repair it.
 */
export function hookCommand(
  folder: FolderInShells,
  moment: HookMoment,
  agent: string,
  copy: Launch["copy"] = "project",
): HookCommand {
  const args = `${moment === "tool" ? "" : `${moment} `}--agent ${agent}${copy === "project" ? "" : ` --${copy}`}`;
  const failure = moment === "tool" ? 2 : 1;
  const worded = (advice: string): string => (copy === "user" ? advice.replace("sync", "sync --user") : advice);
  const next = { project: [SPARE_LAUNCHER, SPARSE_LAUNCHER], user: [PASS_WITHOUT_POLICY], managed: [IN_GIT_BASH] };
  const script = `${[...(copy === "user" && moment === "tool" ? [PASS_BESIDE_PROJECTS] : []), OWN_LAUNCHER, ...next[copy]].join("; ")}; echo "${worded(MISSING)}" >&2; exit ${failure}`;
  const unix = `sh -c '${script}' "${folder.unix}/${GUARD_LAUNCHER}" ${args}`;
  const launch: Launch = { args, copy, advice: worded(NO_ANSWER), failure };
  const powerShell = inPowerShell(folder.powerShell, launch);
  return {
    unix,
    windows: folder.cmd ? inPowerShellOrCmd(powerShell, folder.cmd, launch) : powerShell,
    either: inEitherShell(inPowerShell(folder.powerShell, launch, true), unix),
  };
}

/** The command that git runs. A clone that never had the guard lets people commit, and warns them if it has a policy. */
export const gitHookCommand = (hook: string): string =>
  `sh -c '${OWN_LAUNCHER}; ${SPARE_LAUNCHER}; [ ! -f ${POLICY_FILE} ] || echo "cerrojo checked nothing, because its guard is missing. Run cerrojo sync." >&2' ./${GUARD_LAUNCHER} ${hook}`;
