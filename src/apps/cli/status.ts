import { openProject, type Project } from "../../analysis/checks/project.ts";
import { runChecks } from "../../analysis/checks/run.ts";
import { idleGitHooks, unguardedInSubfolder, userSyncCommand } from "../../analysis/install/open-ways.ts";
import { installedRungs } from "../../analysis/install/rungs.ts";
import { planSync } from "../../analysis/install/sync.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { basename } from "../../host/paths.ts";
import { defaultAgent } from "../../knowledge/agents/all.ts";
import { bindingPolicies, standInNotice } from "../../knowledge/policy/binding.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import { tokensOfAll } from "../../syntax/formats/tokens.ts";
import { listed, plural } from "../../syntax/formats/wording.ts";
import { countCauses, reportOf } from "../report/findings/report.ts";
import { describeStep } from "../report/next-step.ts";
import { colour, paragraph, print, printableLine } from "../report/terminal.ts";
import { guardFiles } from "./install-run.ts";
import { existingFolder } from "./session-options.ts";

/** A fact about the repository, and the command that it calls for. */
interface Standing {
  readonly says: string;
  readonly next?: string;
}

function agentsStanding(project: Project): Standing[] {
  const inUse = project.agentsInUse();
  // Most agents read an AGENTS.md, which so shows none of them to be in use.
  const agents = inUse.length > 0 ? inUse : [defaultAgent];
  return agents.map((agent) => {
    const { start } = project.context(agent);
    const tokens = plural(tokensOfAll(start), "token");
    const loads = start.length > 0 ? `${plural(start.length, "file")}, about ${tokens}` : "no instructions";
    return { says: `${agent.title} ${inUse.length > 0 ? "starts" : "would start"} with ${loads}.` };
  });
}

function findingsStanding(project: Project): Standing {
  const report = reportOf(".", project, runChecks(project));
  const [errors, warnings] = [countCauses(report, "error"), countCauses(report, "warning")];
  if (errors + warnings === 0) return { says: "No errors or warnings." };
  const counts = [errors > 0 ? plural(errors, "error") : [], warnings > 0 ? plural(warnings, "warning") : []];
  return {
    says: `${listed(counts.flat())}.`,
    next: describeStep("cerrojo check"),
  };
}

function policyStanding({ root }: Project): Standing {
  const host = diskHost();
  const loaded = loadPolicy(host, root);
  const standsIn = bindingPolicies(host, [root]).find((binding) => binding.standsIn)?.standsIn;
  if (standsIn) return { says: standInNotice(standsIn) };
  if (!loaded) return { says: "No policy.", next: describeStep("cerrojo init") };
  const { policy } = loaded;
  if (!policy) return { says: "The policy does not load.", next: "repair cerrojo.toml." };
  const rules = `${plural(policy.rules.length, "rule")} in the policy`;
  if (!installedRungs(host, policy.root).guard)
    return { says: `${rules}, with no locks yet.`, next: describeStep("cerrojo sync") };
  if (
    planSync(host, policy, guardFiles(), {}).changes.some(({ scope, edits }) => scope !== "clone" && edits.length > 0)
  ) {
    return { says: `${rules}, and the locks have drifted from it.`, next: describeStep("cerrojo sync") };
  }
  const state = policy.mode === "watch" ? "watched but not enforced" : "and the locks match it";
  return { says: `${rules}, ${state}.`, next: describeStep("cerrojo test") };
}

/** What the committed locks leave open in this clone and on this machine. */
function openStandings({ root }: Project): Standing[] {
  const host = diskHost();
  if (!loadPolicy(host, root)) return [];
  const [idle, open] = [idleGitHooks(host, root), unguardedInSubfolder({ host, cwd: root })];
  const standings: Standing[] = [];
  if (idle)
    standings.push({
      says: "Git's hooks do not run the guard in this clone.",
      next: `\`${idle.command}\` switches on git's hooks.`,
    });
  if (open.length > 0)
    standings.push({
      says: `A start in a subfolder leaves ${listed(open.map(({ title }) => title))} unguarded.`,
      next: `\`${userSyncCommand(open)}\` guards subfolders on this machine.`,
    });
  return standings;
}

/** `cerrojo` alone: where this repository stands, and what to do next. */
export function printStatus(): void {
  const host = diskHost();
  const folder = existingFolder(host);
  // Outside a repository this may be HOME or the top of the disk, which is not worth a walk.
  if (!host.repository(folder)) {
    print(
      paragraph(
        "This folder is in no git repository. Go to one and run `cerrojo check`, or see an example with `cerrojo lab`.",
      ),
    );
    print(paragraph("`cerrojo --help` lists the commands."));
    return;
  }
  const project = openProject(host, folder);
  const standings = [
    ...agentsStanding(project),
    findingsStanding(project),
    ...openStandings(project),
    policyStanding(project),
  ];
  const next = standings.flatMap((standing) => standing.next ?? []);
  print(colour.bold(printableLine(basename(project.root))));
  print(standings.map(({ says }) => paragraph(says, "  ")).join("\n"));
  if (next.length > 0)
    print(`\n${next.map((step, i) => paragraph(`${i === 0 ? "Next" : "Then"}: ${step}`)).join("\n")}`);
  print(colour.dim(paragraph("`cerrojo --help` lists the commands.")));
}
