import { type Host, isFolder } from "../../../host/host.ts";
import { basename, join } from "../../../host/paths.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { RULES_WORKFLOW } from "../../../knowledge/policy/installed-files.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { projectCommands } from "../init/commands.ts";
import type { Notice } from "../plan.ts";
import { CI_SCRIPT, ciCommand } from "./launcher.ts";

export const CHECKS_WORKFLOW = ".github/workflows/cerrojo-checks.yml";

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

const workflow = (name: string, why: string, event: string, steps: string): string => `# Written by \`cerrojo sync\`.
# ${why}
name: ${name}
on: ${event}
permissions:
  contents: read
jobs:
  ${name}:
    runs-on: ubuntu-latest
    env:
      BASE: origin/\${{ github.base_ref }}
      HEAD: \${{ github.event.pull_request.head.sha }}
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
  "GitHub takes this workflow from the base, so a change cannot edit it. The branch is only read, never checked out or run.",
  "pull_request_target",
  `      - run: git fetch --no-tags origin "$HEAD"\n${judge('--head "$HEAD" --only rules')}`,
);

export function workflowPlacements(host: Host, { root, rules }: Policy): Placement[] {
  const placements: Placement[] = [{ kind: "file", file: RULES_WORKFLOW, text: RULES }];
  if (!rules.some(({ check, when }) => check && when.includes("ci"))) return placements;
  const { cleanInstall } = projectCommands(host, root);
  const steps = `          persist-credentials: false\n${cleanInstall ? `      - run: ${cleanInstall}\n` : ""}${judge("--only checks")}`;
  const why = "The rules' checks run the branch's code, so they have a workflow of their own, without secrets.";
  return [
    ...placements,
    { kind: "file", file: CHECKS_WORKFLOW, text: workflow("cerrojo-checks", why, "pull_request", steps) },
  ];
}

/** A job that fails stops no merge until a person requires it. Each of these files has one job, of its own name. */
export function workflowNotices(files: readonly string[]): Notice[] {
  const jobs = files.map((file) => `\`${basename(file, ".yml")}\``);
  const text = `On GitHub, make the ${jobs.length > 1 ? "checks" : "check"} ${listed(jobs)} required for merging.`;
  return jobs.length > 0 ? [{ level: "step", text }] : [];
}
