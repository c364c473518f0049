import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../../knowledge/policy/installed-files.ts";

/** The bundles of the guard by file name, as they are to be committed. */
export type GuardFiles = Readonly<Record<string, string>>;

export const CI_SCRIPT = `${GUARD_FOLDER}/ci.sh`;

// Several clients let a call through on any status but 2, so every failure becomes 2. At the stop moment a 2 would keep
// the agent going for ever, so there it is 1.
const LAUNCHER = `#!/bin/sh
# Written by \`cerrojo sync\`. Starts the guard, also where a version manager keeps Node off the PATH.
case $0 in */*) here=\${0%/*} ;; *) here=. ;; esac
[ "$1" = stop ] && refuse=1 || refuse=2
fail() {
  printf 'cerrojo: %s\\n' "$1" >&2
  exit $refuse
}

[ -s "$here/guard.cjs" ] ||
  fail "$here/guard.cjs is missing, so nothing can be judged. A person can restore it: run 'cerrojo sync' or 'git restore .cerrojo' in a terminal."

node=$(command -v node)
case $node in "" | */v1[0-9].* | */1[0-9].*)
  data=\${XDG_DATA_HOME:-$HOME/.local/share}
  for found in /usr/bin/node /usr/local/bin/node /opt/homebrew/bin/node "\${VOLTA_HOME:-$HOME/.volta}"/bin/node \\
    "\${NVM_DIR:-$HOME/.nvm}"/versions/node/v[2-9][0-9]*/bin/node \\
    "\${FNM_DIR:-$data/fnm}"/node-versions/v[2-9][0-9]*/installation/bin/node \\
    "$HOME/Library/Application Support/fnm"/node-versions/v[2-9][0-9]*/installation/bin/node \\
    "\${ASDF_DATA_DIR:-$HOME/.asdf}"/installs/nodejs/[2-9][0-9]*/bin/node \\
    "\${MISE_DATA_DIR:-$data/mise}"/installs/node/[2-9][0-9]*/bin/node \\
    "\${NODENV_ROOT:-$HOME/.nodenv}"/versions/[2-9][0-9]*/bin/node; do
    [ -x "$found" ] && node=$found
  done
  ;;
esac
[ -n "$node" ] ||
  fail "the guard needs Node 20 or later, and there is none on the PATH or under nvm, fnm, Volta, asdf, mise or nodenv. Install Node, then try again."

"$node" "$here/guard.cjs" "$@"
status=$?
case $status:$1 in 0:* | 2:* | 1:pre-commit | 1:pre-push | 1:ci) exit $status ;; esac
fail "the guard stopped with status $status. It needs Node 20 or later, and ran under $node. If its files are damaged, a person can restore them: run 'cerrojo sync' in a terminal."
`;

export const ciCommand = (base: string): string =>
  `sh -c "$(git show ${base}:./${CI_SCRIPT} || echo exit 2)" ci ${base}`;

const CI = `#!/bin/sh
# Written by \`cerrojo sync\`. Judges a branch by the guard and the policy of its base, so that it cannot approve itself.
# Take this script from the base too, in a clone with the history of both:
#   ${ciCommand("origin/main")}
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

/** The guard and what starts it. */
export const guardPlacements = (bundles: GuardFiles): Placement[] => [
  ...Object.entries(bundles).map(([name, text]) => own(name, text)),
  { kind: "file", file: GUARD_LAUNCHER, text: LAUNCHER },
];

/** What only a committed copy needs. */
export const committedPlacements: readonly Placement[] = [
  { kind: "file", file: CI_SCRIPT, text: CI },
  own(".gitattributes", "* text eol=lf\n*.cjs linguist-generated\n"),
  // A project's own pattern, such as `*secret*` or `*.cjs`, would otherwise keep a part of the guard out of clones.
  own(".gitignore", "!*\nlocal/\n"),
];

/**
 * The command that an agent runs, in any shell. It holds the message for a missing launcher itself, since then nothing
 * else can say how to repair it.
 */
export function hookCommand(folder: string, moment: "tool" | "stop", args: string): string {
  const advice = "cerrojo: the guard is missing. A person can restore it by running cerrojo sync in a terminal.";
  const script = `[ -f "$0" ] && . "$0"; echo "${advice}" >&2; exit ${moment === "stop" ? 1 : 2}`;
  return `sh -c '${script}' "${folder}/${GUARD_LAUNCHER}" ${moment === "stop" ? "stop " : ""}${args}`;
}
