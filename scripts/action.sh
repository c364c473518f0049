#!/usr/bin/env bash
# The body of action.yml. Each command runs even when an earlier one fails, and the worst status is the job's.
set -uo pipefail

cli="$(cd "$(dirname "$0")/.." && pwd)/dist/cli.cjs"
worst=0
cerrojo() { NO_COLOR=1 node "$cli" "$@"; }
note() { if (($1 > worst)); then worst=$1; fi; }

# Indented, a repository's text is code to Markdown, whatever it holds.
as_code() { sed 's/^/    /'; }
summarise() { { printf '\n## cerrojo %s\n\n' "$1" && cat; } >>"$GITHUB_STEP_SUMMARY"; }

run_check() {
  local args=(check)
  [ -z "$BASELINE" ] || args+=(--baseline "$BASELINE")
  cerrojo "${args[@]}" --format github -- "$DIRECTORY"
  note $?
  cerrojo "${args[@]}" -- "$DIRECTORY" 2>&1 | as_code | summarise check
}

run_test() {
  local output
  output=$(cd -- "$DIRECTORY" && cerrojo test 2>&1)
  note $?
  printf '%s\n' "$output"
  as_code <<<"$output" | summarise test
}

run_diff() {
  [ -n "$BASE" ] || return 0
  local args=(diff --markdown)
  [ "$FAIL_ON_WEAKER" != true ] || args+=(--fail-on-weaker)
  (cd -- "$DIRECTORY" && cerrojo "${args[@]}" -- "$BASE") | summarise diff
  note "${PIPESTATUS[0]}"
}

read -ra commands <<<"${COMMANDS//[,$'\n']/ }"
# The bash 3.2 of macOS takes an empty array for an unset variable.
for command in ${commands[@]+"${commands[@]}"}; do
  case $command in
    check | test | diff) "run_$command" ;;
    *) echo "cerrojo: the input 'commands' takes check, test and diff." >&2 && note 2 ;;
  esac
done
exit "$worst"
