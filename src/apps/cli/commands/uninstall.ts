import { type Command, Option } from "commander";
import { editsOf } from "../../../analysis/install/plan.ts";
import { agentEdits } from "../../../analysis/install/policy-agents.ts";
import { planEditsThenSync } from "../../../analysis/install/sync.ts";
import { planUninstall, planUserUninstall } from "../../../analysis/install/uninstall.ts";
import { type Host, isFile } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { ancestors, join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { agentsNamed } from "../../../knowledge/agents/all.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER } from "../../../knowledge/policy/installed-files.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { print } from "../../report/terminal.ts";
import { carryOut, guardFiles } from "../install-run.ts";
import { existingFolder } from "../session-options.ts";

/** The policy may have been deleted already. The copy in HOME belongs to no project. */
function projectRoot(host: Host): string {
  const folder = existingFolder(host);
  const home = host.home && host.realPath(host.home);
  const isRoot = (above: string): boolean =>
    above !== home && (isFile(host, join(above, POLICY_FILE)) || host.stat(join(above, GUARD_FOLDER)) !== undefined);
  return ancestors(folder).find(isRoot) ?? host.repository(folder)?.root ?? folder;
}

interface Options {
  readonly agent?: string;
  readonly dryRun?: boolean;
  readonly user?: boolean;
}

function uninstallAgents(names: string, { dryRun }: Options): void {
  const host = diskHost();
  const policy = requirePolicy(host, existingFolder(host));
  const edits = agentEdits(host, policy, { remove: agentsNamed(names) });
  if (edits.length === 0) print(`${POLICY_FILE} does not lock that agent.`);
  else carryOut(host, planEditsThenSync(host, policy.root, edits, guardFiles()), { dryRun });
}

function uninstallAll({ dryRun, user }: Options): void {
  const host = diskHost();
  const root = projectRoot(host);
  if (!user && host.home && root === host.realPath(host.home))
    throw new UserError("This is your home folder. `cerrojo uninstall --user` removes the guard that is kept here.");
  const plan = user ? planUserUninstall(host) : planUninstall(host, root);
  if (editsOf(plan).length + plan.notices.length === 0) print("cerrojo has no locks here, so nothing was removed.");
  carryOut(host, plan, { dryRun });
  if (!dryRun && !user && editsOf(plan).length > 0 && isFile(host, join(root, POLICY_FILE)))
    print(`\n${POLICY_FILE} is yours, so it stays. \`cerrojo sync\` puts the locks back.`);
  if (!dryRun && !user && editsOf(plan).length > 0 && host.home && isFile(host, join(host.home, GUARD_LAUNCHER)))
    print("The guard in your home folder stays for other projects. `cerrojo uninstall --user` removes it.");
}

export function configure(command: Command): void {
  command
    .addOption(new Option("--agent <names>", "take these agents out of the policy, with their locks").conflicts("user"))
    .option("--dry-run", "show the diff, and remove nothing")
    .option("--user", "remove the copy in HOME, and leave the project alone")
    .action((options: Options) =>
      options.agent === undefined ? uninstallAll(options) : uninstallAgents(options.agent, options),
    );
}
