import process from "node:process";
import { type Command, Option } from "commander";
import { MANAGED_FOLDER, managedSettings, planUserSync, planUserUpgrade } from "../../../analysis/install/elsewhere.ts";
import type { Choices } from "../../../analysis/install/files/record.ts";
import { editsOf, type Plan } from "../../../analysis/install/plan.ts";
import { agentEdits } from "../../../analysis/install/policy-agents.ts";
import { planEditsThenSync } from "../../../analysis/install/sync.ts";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { agentNamed, agents, agentsNamed } from "../../../knowledge/agents/all.ts";
import { loadPolicy, requirePolicy } from "../../../knowledge/policy/load.ts";
import { changeLines, printNotices } from "../../report/plan.ts";
import { print } from "../../report/terminal.ts";
import { carryOut, guardFiles } from "../install-run.ts";
import { existingFolder } from "../session-options.ts";

interface SyncOptions extends Choices {
  readonly agent?: string;
  readonly dryRun?: boolean;
  readonly check?: boolean;
  readonly user?: boolean;
  readonly managed?: string | true;
}

function printManaged(name: string): void {
  const { file, text } = managedSettings(agentNamed(name));
  process.stdout.write(text);
  process.stderr.write(
    `Deploy this as ${file} (on Linux), or merge it into the file that is there.\n` +
      `Copy a project's .cerrojo folder to ${MANAGED_FOLDER}/.cerrojo, where only an administrator can write.\n`,
  );
}

/** Git's own hooks folder is not cloned, so hooks that this clone never had are no drift. */
function reportDrift(host: Host, plan: Plan): void {
  const isNew = ({ scope, wasInstalled }: Plan["changes"][number]): boolean => scope === "clone" && !wasInstalled;
  const drifted = plan.changes.filter((changes) => !isNew(changes)).flatMap(({ edits }) => edits);
  const problems = plan.notices.filter(({ level }) => level === "problem");
  if (drifted.length > 0)
    print(["The locks have drifted from the policy. `cerrojo sync` would:", ...changeLines(host, drifted)].join("\n"));
  else if (problems.length === 0) print("The locks match the policy.");
  if (editsOf(plan).length > drifted.length) print("This clone has no git hooks yet. `cerrojo sync` adds them.");
  printNotices(host, problems);
  if (drifted.length + problems.length > 0) process.exitCode = 1;
}

function projectPlan(host: Host, folder: string, { agent, sandbox, mcp, workflow }: SyncOptions): Plan {
  const policy = requirePolicy(host, folder);
  const edits = agent === undefined ? [] : agentEdits(host, policy, { add: agentsNamed(agent) });
  return planEditsThenSync(host, policy.root, edits, guardFiles(), { sandbox, mcp, workflow });
}

function userPlan(host: Host, folder: string, { agent }: SyncOptions): Plan {
  const named = agent === undefined ? loadPolicy(host, folder)?.policy?.agents.map(agentNamed) : agentsNamed(agent);
  return planUserSync(host, guardFiles(), named?.length ? named : agents.slice(0, 1), agents);
}

function sync(options: SyncOptions): void {
  const { agent = "claude", dryRun, check, user, managed } = options;
  if (managed) {
    printManaged(managed === true ? agent : managed);
    return;
  }
  const host = diskHost();
  const folder = existingFolder(host);
  const plan = (user ? userPlan : projectPlan)(host, folder, options);
  if (check) reportDrift(host, plan);
  else if (editsOf(plan).length > 0 || plan.notices.some(({ level }) => level === "problem"))
    carryOut(host, plan, { dryRun });
  else {
    print("The locks match the policy. Nothing to change.");
    printNotices(host, plan.notices);
  }
  const upgrade = check || dryRun ? undefined : planUserUpgrade(diskHost(), guardFiles(), agents);
  if (upgrade) carryOut(diskHost(), upgrade);
}

export function configure(command: Command): void {
  const choices = ["sandbox", "mcp", "workflow"];
  command
    .option("--agent <names>", "lock these agents too, and add them to the policy")
    .option("--dry-run", "show the diff, and write nothing")
    .addOption(new Option("--check", "fail if a lock has drifted or was removed").conflicts("dryRun"))
    .option("--sandbox", "also write sandbox settings, from now on")
    .option("--no-sandbox", "take them out")
    .option("--mcp", "also register `cerrojo mcp` with each agent, from now on")
    .option("--no-mcp", "take it out")
    .option("--workflow", "write the GitHub Actions workflow, even where another CI is in use")
    .option("--no-workflow", "take it out")
    .addOption(
      new Option("--user", "register a copy in HOME, which also guards a start in a subfolder").conflicts(choices),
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
