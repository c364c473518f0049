name: Follow the clients

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  follow:
    strategy:
      fail-fast: false
      matrix:
        agent: [claude, codex, gemini, copilot]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Set up the jail
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap jq make ripgrep
          # Ubuntu denies bubblewrap the user namespace that it needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci && npm run build
      - name: Compare with the newest client
        shell: bash
        env:
          AGENT: ${{ matrix.agent }}
        run: tools/follow-clients --write --agent "$AGENT" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Keep the new recordings
        if: failure()
        run: git diff > recordings.patch
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: ${{ matrix.agent }}
          path: recordings.patch
