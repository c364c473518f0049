import process from "node:process";
import { type Command, Option } from "commander";
import { withEdits } from "../../../analysis/install/edits.ts";
import { managedSettings, planUserSync, planUserUpgrade } from "../../../analysis/install/elsewhere.ts";
import type { Choices } from "../../../analysis/install/files/record.ts";
import { type Pinning, planPin } from "../../../analysis/install/pin-parents.ts";
import { combined, editsOf, type Plan } from "../../../analysis/install/plan.ts";
import { driftOf, hasProblem, projectState } from "../../../analysis/install/project-state.ts";
import { planProjectSync } from "../../../analysis/install/project-sync.ts";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { dirname, shortPath } from "../../../host/paths.ts";
import type { SystemFolder } from "../../../host/system-folder.ts";
import { UserError } from "../../../host/user-error.ts";
import { toWindows } from "../../../host/windows-paths.ts";
import { agentNamed, agents, agentsNamed } from "../../../knowledge/agents/all.ts";
import { policiesAround, standInNotice } from "../../../knowledge/policy/binding.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { MANAGED_FOLDER, personalFiles } from "../../../knowledge/policy/levels.ts";
import { describeErrors, loadPolicy, readPolicy, requirePolicy } from "../../../knowledge/policy/load.ts";
import { PIN_FILE, POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { effectivePolicyText } from "../../report/effective-policy.ts";
import { nextLine } from "../../report/next-step.ts";
import { changeLines, printNotices } from "../../report/plan.ts";
import { projectsTable } from "../../report/projects.ts";
import { print, warn } from "../../report/terminal.ts";
import { policyFetcher } from "../../subprocess/fetch-policy.ts";
import { inEachProject } from "../each-project.ts";
import { carryOut, guardFiles, saveLastGood } from "../install-run.ts";
import { pinChanges } from "../pin-changes.ts";
import { existingFolder } from "../session-options.ts";
import { verifyGuard } from "../verify-guard.ts";

interface SyncOptions extends Choices, Pinning {
  readonly agent?: string;
  readonly dryRun?: boolean;
  readonly check?: boolean;
  readonly show?: boolean;
  readonly verify?: boolean;
  readonly user?: boolean;
  readonly managed?: string | true;
}

function printManaged(name: string): void {
  const { folder, file, text } = managedSettings(agentNamed(name));
  const onEach = ({ linux, macos, windows }: SystemFolder, below: string): string =>
    `  Linux    ${linux}/${below}\n  macOS    ${macos}/${below}\n  Windows  ${toWindows(windows)}/${below}\n`;
  process.stdout.write(text);
  process.stderr.write(
    `Deploy this, or merge it into the file that is there:\n${onEach(folder, file)}` +
      `Copy a project's .cerrojo folder to where only an administrator can write:\n${onEach(MANAGED_FOLDER, ".cerrojo")}` +
      `A ${POLICY_FILE} beside that folder, with its ${PIN_FILE} if it has one, holds in every project.\n`,
  );
}

function show(folder: string): void {
  const host = diskHost();
  const all = policiesAround(host, folder);
  if (all.length === 0) requirePolicy(host, folder);
  for (const { standsIn } of all) if (standsIn) warn(standInNotice(standsIn));
  print(
    effectivePolicyText(
      all.flatMap(({ policy }) => policy ?? []),
      (path) => shortPath(path, folder, host.home),
    ),
  );
  const errors = all.flatMap((loaded) => loaded.errors ?? []);
  if (errors.length > 0) throw new UserError(describeErrors(errors));
}

function reportDrift(host: Host, plan: Plan): void {
  const drifted = driftOf(plan);
  if (drifted.length > 0)
    print(["The locks have drifted from the policy. `cerrojo sync` would:", ...changeLines(host, drifted)].join("\n"));
  else if (!hasProblem(plan)) print("The locks match the policy.");
  if (editsOf(plan).length > drifted.length) print("This clone has no git hooks yet. `cerrojo sync` adds them.");
  printNotices(
    host,
    plan.notices.filter(({ level }) => level === "problem"),
  );
  if (drifted.length > 0 || hasProblem(plan)) process.exitCode = 1;
}

function userPlan(host: Host, folder: string, options: SyncOptions): Plan {
  const files = personalFiles(host).filter((file) => host.stat(file));
  const pins = files.map((file): Plan => {
    const { edits, notices } = planPin(host, file, options);
    const root = dirname(host.realPath(dirname(file)) ?? file);
    return { changes: [{ scope: "user", root, edits, wasInstalled: true }], notices };
  });
  const pinned = withEdits(host, pins.flatMap(editsOf));
  const policies = [loadPolicy(host, folder), ...files.map((file) => readPolicy(pinned, file))];
  const stated = policies.flatMap((loaded) => loaded?.policy?.agents ?? []).map(agentNamed);
  const named = options.agent === undefined ? stated : agentsNamed(options.agent);
  return combined(...pins, planUserSync(pinned, guardFiles(), named.length > 0 ? named : agents.slice(0, 1), agents));
}

/** Gives what is still to be done there. */
function syncFolder(folder: string, options: SyncOptions, isOneOfMany = false): Plan {
  const { agent, dryRun, check, user } = options;
  const host = diskHost();
  const add = agent === undefined ? undefined : agentsNamed(agent);
  const plan = user
    ? userPlan(host, folder, options)
    : planProjectSync(host, folder, guardFiles(), { ...options, add });
  for (const text of pinChanges(host, plan, { calls: !isOneOfMany && !user })) print(`${text}\n`);
  if (check) reportDrift(host, plan);
  else if (editsOf(plan).length > 0 || hasProblem(plan)) carryOut(host, plan, { dryRun });
  else {
    print("The locks match the policy. Nothing to change.");
    if (!user && !dryRun) saveLastGood(requirePolicy(host, folder).root);
    printNotices(host, plan.notices);
  }
  return check || dryRun ? plan : { changes: [], notices: plan.notices };
}

async function sync(directories: readonly string[], given: SyncOptions): Promise<void> {
  const { agent = DEFAULT_AGENT, dryRun, check, update, user, managed } = given;
  if (directories.length > 1 && (user || managed || given.show || given.verify))
    throw new UserError("--user, --managed, --show and --verify take one folder.");
  if (managed) return printManaged(managed === true ? agent : managed);
  if (given.show) return show(existingFolder(diskHost(), directories[0]));
  if (given.verify) return verifyGuard(diskHost(), existingFolder(diskHost(), directories[0]));
  const options = { ...given, fetch: check && !update ? undefined : policyFetcher(diskHost()) };
  const isOne = directories.length <= 1;
  if (isOne) syncFolder(existingFolder(diskHost(), directories[0]), options);
  else {
    const rows = await inEachProject(directories, (directory) => {
      const folder = existingFolder(diskHost(), directory);
      const pending = syncFolder(folder, options, true);
      return projectState(diskHost(), folder, guardFiles(), pending);
    });
    print(projectsTable(rows));
  }
  const upgrade = check || dryRun ? undefined : planUserUpgrade(diskHost(), guardFiles(), agents);
  if (upgrade) carryOut(diskHost(), upgrade);
  if (isOne && !check && !dryRun && !user && !process.exitCode) print(`\n${nextLine("cerrojo test")}`);
}

export function configure(command: Command): void {
  const choices = ["sandbox", "mcp", "workflow", "guardPackage"];
  command
    .argument("[folders...]", "the projects (default: this one)")
    .option("--update", "fetch the policies that it extends again, and pin them")
    .addOption(
      new Option("--show", "print every rule in force, with its origin").conflicts([
        "check",
        "dryRun",
        "update",
        "user",
        "managed",
        "agent",
        ...choices,
      ]),
    )
    .option("--agent <names>", "lock these agents too, and add them to the policy")
    .option("--dry-run", "show the diff, and write nothing")
    .addOption(new Option("--check", "fail if a lock has drifted or was removed").conflicts("dryRun"))
    .option("--sandbox", "also write sandbox settings, from now on")
    .option("--no-sandbox", "take them out")
    .option("--mcp", "also register `cerrojo mcp` with each agent, from now on")
    .option("--no-mcp", "take it out")
    .option("--workflow", "write the GitHub Actions workflow, even where another CI is in use")
    .option("--no-workflow", "take it out")
    .option("--guard-package [source]", "commit a short starter, and take the guard from the npm package")
    .option("--no-guard-package", "commit the guard, even where cerrojo is a development dependency")
    .addOption(
      new Option("--verify", "fail unless the committed guard is this release's, byte for byte").conflicts([
        ...["check", "dryRun", "update", "show", "user", "managed", "agent"],
        ...choices,
      ]),
    )
    .addOption(
      new Option(
        "--user",
        "register a copy in HOME, for your personal policy and for a start in a subfolder",
      ).conflicts(choices),
    )
    .addOption(
      new Option("--managed [agent]", "print what an organisation deploys").conflicts([
        ...choices,
        "user",
        "check",
        "dryRun",
      ]),
    )
    .action(sync);
}
