name: cerrojo
description: Check a coding agent's instructions and locks, prove that the rules hold, and show what a pull request lets it do.
branding:
  icon: lock
  color: gray-dark
inputs:
  directory:
    description: The project's folder.
    default: .
  commands:
    description: Which of check, test and diff to run. `test` runs the repository's own hooks.
    default: check test diff
  base:
    description: The revision that `diff` compares with. Without one, as outside a pull request or a merge queue, `diff` is skipped.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  baseline:
    description: A baseline file, so that only new findings fail the job.
    default: ""
  fail-on-weaker:
    description: Fail when the change lets the agent do more than before.
    default: "false"
runs:
  using: composite
  steps:
    - name: Build cerrojo
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent build
    - name: Run cerrojo
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        DIRECTORY: ${{ inputs.directory }}
        COMMANDS: ${{ inputs.commands }}
        BASE: ${{ inputs.base }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON_WEAKER: ${{ inputs.fail-on-weaker }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
