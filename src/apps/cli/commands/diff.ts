import process from "node:process";
import { type Command, Option } from "commander";
import { openProject } from "../../../analysis/checks/project.ts";
import { changedPolicyFolders, compareRevisions } from "../../../analysis/compare/compare.ts";
import { both, onBoth } from "../../../analysis/compare/sides.ts";
import { isShallow } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { committableHost, revisionHost } from "../../../host/machine/revision.ts";
import { UserError } from "../../../host/user-error.ts";
import { agentNamed, agents } from "../../../knowledge/agents/all.ts";
import { loadPolicy } from "../../../knowledge/policy/load.ts";
import { diffMarkdown, diffText } from "../../report/diff/formats.ts";
import { diffJson, diffReport, hasDoubt, type Revisions } from "../../report/diff/report.ts";
import { print, printJson } from "../../report/terminal.ts";
import { existingFolder } from "../session-options.ts";

interface Options {
  readonly agent?: string;
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly mergeBase: boolean;
  readonly failOnWeaker?: boolean;
  readonly strict?: boolean;
}

function commitNamed(host: Host, repository: Repository, name: string): string {
  const commit = repository.git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`])?.trim();
  if (commit) return commit;
  const remote = repository
    .git(["for-each-ref", "--count=1", "--format=%(refname:short)", `refs/remotes/*/${name}`])
    ?.trim();
  const shallow = isShallow(host, repository) ? " This clone is shallow: fetch its history (`fetch-depth: 0`)." : "";
  throw new UserError(`There is no commit ${name} in this repository.${remote ? ` Did you mean ${remote}?` : shallow}`);
}

function revisionsFrom(
  host: Host,
  repository: Repository,
  names: readonly string[],
  { mergeBase }: Options,
): Revisions {
  const [base = "", head] = names.map((name) => commitNamed(host, repository, name));
  const fork = mergeBase ? repository.git(["merge-base", base, head ?? "HEAD"])?.trim() : undefined;
  return { base: fork ?? base, head };
}

function run(given: string | undefined, head: string | undefined, options: Options): void {
  // In CI, a variable that is empty would otherwise compare the checkout with itself, and pass.
  if (given === undefined && (options.failOnWeaker || options.strict))
    throw new UserError("--fail-on-weaker and --strict need a base, as in `cerrojo diff main --fail-on-weaker`.");
  const base = given ?? "HEAD";
  const world = diskHost();
  const folder = existingFolder(world);
  const repository = world.repository(folder);
  if (!repository) throw new UserError("diff compares revisions, and this folder is not in a git repository.");
  const names = head ? [base, head] : base.split(/\.{2,3}/, 2).map((name) => name || "HEAD");
  const revisions = revisionsFrom(world, repository, names, options);
  const projects = onBoth({ before: revisions.base, after: revisions.head }, (commit) =>
    openProject(commit ? revisionHost(world, repository, commit) : committableHost(world, repository), folder),
  );
  // A folder that is a project on one side only is compared as one.
  const root = [projects.before.root, projects.after.root].includes(folder) ? folder : repository.root;
  const sides = onBoth(projects, ({ session }) => ({ ...session, cwd: root }));
  const agentsIn = (host: Host, project: string): string[] => [
    ...agents.filter((agent) => agent.isUsedIn(host, project)).map(({ name }) => name),
    ...(loadPolicy(host, project)?.policy?.agents ?? []),
  ];
  const inUse = [root, ...changedPolicyFolders(sides)].flatMap((one) =>
    both(onBoth(sides, ({ host }) => agentsIn(host, one))),
  );
  // Where no agent has files of its own, AGENTS.md may still have changed.
  const used = inUse.length > 0 ? agents.filter(({ name }) => inUse.includes(name)) : agents.slice(0, 2);
  const chosen = options.agent === "all" ? agents : (options.agent?.split(",").map(agentNamed) ?? used);
  const report = diffReport(revisions, root, compareRevisions(sides, chosen));
  if (options.json) printJson(diffJson(report));
  else print((options.markdown ? diffMarkdown : diffText)(report));
  if ((options.failOnWeaker || options.strict) && report.weaker) process.exitCode = 1;
  if (options.strict && hasDoubt(report)) process.exitCode = 1;
}

export function configure(command: Command): void {
  command
    .argument("[base]", "the branch, tag or commit to compare with (default: HEAD)")
    .argument("[head]", "the revision that holds the change (default: the working tree)")
    .option("--agent <names>", "only these agents, or all (default: those in use)")
    .option("--no-merge-base", "compare with the base itself, not with where the change left it")
    .option("--fail-on-weaker", "exit 1 when the agent may do more than before")
    .option("--strict", "exit 1 on that, and on a change that cannot be judged")
    .addOption(new Option("--json", "print JSON").conflicts("markdown"))
    .option("--markdown", "print Markdown, for a pull request")
    .action(run);
}
