import { type Host, isFolder } from "../../../host/host.ts";
import { basename, join } from "../../../host/paths.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { CHECKS_WORKFLOW, GUARD_FOLDER, RULES_WORKFLOW } from "../../../knowledge/policy/installed-files.ts";
import { POLICY_FILE, type Policy } from "../../../knowledge/policy/policy.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { commandsFor } from "../init/commands.ts";
import type { Notice } from "../plan.ts";
import { CI_SCRIPT, ciCommand } from "./launcher.ts";

const OTHER_CI = [
  ".gitlab-ci.yml",
  ".circleci",
  "Jenkinsfile",
  "azure-pipelines.yml",
  "bitbucket-pipelines.yml",
  ".buildkite",
  ".woodpecker.yml",
  ".drone.yml",
  ".travis.yml",
];

export const usesOtherCi = (host: Host, root: string): boolean =>
  !isFolder(host, join(root, ".github/workflows")) && OTHER_CI.some((name) => host.stat(join(root, name)));

// GitHub blocks `pull_request_target` in public repositories, and a merge queue waits for ever without `merge_group`.
// A pull request counts as `edited` when its base changes, and the new base may have another policy.
const workflow = (
  name: string,
  why: string,
  steps: string,
  permissions = "",
): string => `# Written by \`cerrojo sync\`, which keeps your edits.
# ${why}
# A pull request runs its own copy of this file, so require a code owner's review for changes to it.
name: ${name}
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  merge_group:
permissions:
  contents: read${permissions}
jobs:
  ${name}:
    runs-on: ubuntu-latest
    env:
      BASE: \${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
      HEAD: \${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
${steps}`;

/** The pull request that brings the policy has a base without one. */
const judge = (args: string): string => `      - name: Use the base branch's policy and guard
        run: |
          git cat-file -e "$BASE^{commit}"
          git cat-file -e "$BASE:${CI_SCRIPT}" || { echo "The base branch has no policy yet."; exit 0; }
          ${ciCommand('"$BASE"')} ${args}
`;

const RULES = workflow(
  "cerrojo",
  "The policy and the guard come from the base. The branch is only read, never checked out or run.",
  `          ref: \${{ github.event.merge_group.base_sha || github.base_ref }}
      - run: git fetch --no-tags origin "$HEAD"
${judge('--head "$HEAD" --only rules')}        env:
          GH_TOKEN: \${{ github.token }}
`,
  "\n  pull-requests: read # for a reviewer's waiver",
);

/** Teams choose their own runners, and bots update the versions of actions. */
const editable = (file: string, text: string): Placement => ({ kind: "file", file, text, editableAround: CI_SCRIPT });

export function workflowPlacements(host: Host, { root, rules }: Policy): Placement[] {
  const placements: Placement[] = [editable(RULES_WORKFLOW, RULES)];
  if (!rules.some(({ check, when }) => check && when.includes("ci"))) return placements;
  const installs = commandsFor(host, root, "cleanInstall").map((command) => `      - run: ${command}\n`);
  const steps = `          persist-credentials: false\n${installs.join("")}${judge("--only checks")}`;
  const why = "The rules' checks run the branch's code, so they have a workflow of their own, without secrets.";
  return [...placements, editable(CHECKS_WORKFLOW, workflow("cerrojo-checks", why, steps))];
}

/** A job that fails stops no merge until a person requires it. Each of these files has one job, of its own name. */
export function workflowNotices(files: readonly string[]): Notice[] {
  const jobs = files.map((file) => `\`${basename(file, ".yml")}\``);
  const text = `On GitHub, make the ${jobs.length > 1 ? "checks" : "check"} ${listed(jobs)} required for merging. A pull request can edit the workflow that judges it, so also list /.github/, /${GUARD_FOLDER}/ and /${POLICY_FILE} in CODEOWNERS, and require a code owner's review.`;
  return jobs.length > 0 ? [{ level: "step", text }] : [];
}
