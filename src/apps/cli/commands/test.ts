import process from "node:process";
import { type Command, Option } from "commander";
import { projectState } from "../../../analysis/install/project-state.ts";
import { agentsInUse } from "../../../analysis/install/sync.ts";
import { fixtureFor } from "../../../analysis/prove/fixture.ts";
import { failsTest, type TestResult } from "../../../analysis/prove/result.ts";
import { policyFolders, type RuleSet, rulesToTest, subfolderRules } from "../../../analysis/prove/rules.ts";
import type { Host } from "../../../host/host.ts";
import { writeFileSync } from "../../../host/machine/fs.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentNamed, agents as allAgents } from "../../../knowledge/agents/all.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { liveJson, liveText } from "../../real-clients/report.ts";
import { liveStatus } from "../../real-clients/result.ts";
import { checkLive, runLive } from "../../real-clients/run.ts";
import { progressLine } from "../../report/progress.ts";
import { projectsTable } from "../../report/projects.ts";
import { print, printJson } from "../../report/terminal.ts";
import { testJson, testJunit } from "../../report/test/data.ts";
import { testText } from "../../report/test/text.ts";
import { type TestOptions, testRules } from "../../subprocess/test-rules.ts";
import { inEachProject } from "../each-project.ts";
import { guardFiles } from "../install-run.ts";
import { ruleNamed } from "../rule-named.ts";
import { type SessionOptions, sessionFrom } from "../session-options.ts";

interface Options extends Pick<SessionOptions, "managedDir" | "settingSources"> {
  readonly agent?: string;
  readonly rule?: string;
  readonly hooks: boolean;
  readonly drills: boolean;
  readonly unconfined?: boolean;
  readonly trusted?: boolean;
  readonly all?: boolean;
  readonly live?: boolean;
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly junit?: string;
}

const namesIn = (list: string): string[] => [...new Set(list.split(",").map((name) => name.trim()))];

function chosenAgents(
  host: Host,
  { root, start = root, policy }: RuleSet,
  typed: string | undefined,
): readonly Agent[] {
  if (typed?.toLowerCase() === "all") return allAgents;
  const names = typed === undefined ? (policy?.agents ?? []) : namesIn(typed);
  return names.length > 0 ? [...new Set(names.map(agentNamed))] : agentsInUse(host, start);
}

const isChosen = (typed: string | undefined, { id }: Rule): boolean =>
  typed === undefined || namesIn(typed.toLowerCase()).includes(id.toLowerCase());

/** Chooses among the top's rules. It refuses a name that neither they nor those of the subfolders have. */
const ruleChooser =
  (typed: string | undefined, ofSubfolders: readonly Rule[]) =>
  (rules: readonly Rule[]): readonly Rule[] => {
    for (const id of typed === undefined ? [] : namesIn(typed)) ruleNamed([...rules, ...ofSubfolders], id);
    return rules.filter((rule) => isChosen(typed, rule));
  };

const joined = (
  { fixture }: TestResult,
  results: readonly TestResult[],
  warnings: TestResult["warnings"],
): TestResult => ({
  fixture,
  rules: results.flatMap(({ rules }) => rules),
  agents: [...new Set(results.flatMap(({ agents }) => agents))],
  proofs: results.flatMap(({ proofs }) => proofs),
  drills: results.flatMap(({ drills }) => drills),
  warnings: groupsOf([...results.flatMap((one) => one.warnings), ...warnings], (one) => one).map(([first]) => first),
});

/** Prints the text report and sets the exit status. The other formats are left to the caller. */
async function testFolder(folder: string | undefined, options: Options) {
  const session = sessionFrom({ ...options, agent: DEFAULT_AGENT, cwd: folder });
  const { host } = session;
  const ruleSet = rulesToTest(host, session.cwd);
  const subfolders = policyFolders(host, ruleSet.root).map((root) => subfolderRules(host, ruleSet.root, root));
  const agents = chosenAgents(host, ruleSet, options.agent);
  const choose = ruleChooser(
    options.rule,
    subfolders.flatMap(({ rules }) => rules),
  );
  if (options.live) checkLive(host, agents);
  const progress = progressLine();
  const common = { guard: guardFiles(), progress: progress.show };
  const run = (rules: RuleSet, chosen: readonly Agent[], more: Partial<TestOptions>) =>
    testRules(host, fixtureFor({ ...session, hooksTrusted: options.trusted }, rules), chosen, {
      ...options,
      ...common,
      choose,
      ...more,
    });
  const prove = async () => {
    const top = await run(ruleSet, agents, {});
    const results = [top];
    for (const rules of subfolders.filter((one) => one.rules.some((rule) => isChosen(options.rule, rule)))) {
      // The drills are about the locks, which a subfolder shares with the top unless it is a project by itself.
      const isProject = rules.start === rules.root;
      const chosen = isProject ? chosenAgents(host, rules, options.agent) : agents;
      const choose = (all: readonly Rule[]) => all.filter((rule) => isChosen(options.rule, rule));
      results.push(await run(rules, chosen, { choose, drills: options.drills && isProject }));
    }
    const broken = subfolders.flatMap(({ error }) =>
      error ? { at: error.at, says: `This policy does not load, so its rules were not tried. ${error.message}` } : [],
    );
    const everyCall = options.rule !== undefined;
    const live = options.live ? await runLive(host, top, { ...common, everyCall }) : undefined;
    return { result: joined(top, results, broken), live };
  };
  const { result, live } = await prove().finally(progress.clear);
  if (!options.json) print([testText(result, options.all), ...(live?.map(liveText) ?? [])].join("\n\n"));
  const fails = result.proofs.some((proof) => failsTest(proof, options.strict));
  process.exitCode = Math.max(Number(fails), liveStatus(live ?? [], options.strict));
  return { host, result, data: () => ({ ...testJson(result), live: live && liveJson(live) }) };
}

async function testMany(directories: readonly string[], options: Options): Promise<void> {
  if (options.junit !== undefined) throw new UserError("A JUnit report is for one folder.");
  const testOne = async (directory: string) => {
    const { host, result, data } = await testFolder(directory, options);
    const leaks = new Set(result.proofs.flatMap(({ verdict, rule }) => (verdict === "leaks" ? rule.id : [])));
    const state = projectState(host, result.fixture.root, guardFiles());
    return { ...state, leaks: [...leaks], report: options.json ? data() : undefined };
  };
  const rows = await inEachProject(directories, testOne, { headings: !options.json });
  if (options.json) printJson({ directories: rows });
  else print(projectsTable(rows));
}

async function test(directories: readonly string[], options: Options): Promise<void> {
  if (directories.length > 1) return testMany(directories, options);
  const { result, data } = await testFolder(directories[0], options);
  if (options.json) printJson(data());
  if (options.junit !== undefined) writeFileSync(options.junit, testJunit(result, options.strict));
}

export function configure(command: Command): void {
  command
    .argument("[folders...]", "the projects (default: this one)")
    .option("--agent <list>", "these agents, or all; by default those of the policy, or those in use")
    .option("--rule <list>", "only these rules")
    .option("--all", "leave no rule out of a long report")
    .option("--trusted", "take every hook as trusted, where a client asks for that")
    .addOption(new Option("--live", "also make the calls with the installed clients, in a sandbox").conflicts("hooks"))
    .option("--strict", 'exit 1 on "can\'t tell" too')
    .option("--no-hooks", "run nothing of the project's: neither its hooks nor the rules' checks")
    .option("--unconfined", "run them without a sandbox, with all of your rights")
    .option("--no-drills", "leave out the drills")
    .option("--setting-sources <list>", "only these of user,project,local")
    .option("--managed-dir <folder>", "where the organisation's files are")
    .option("--json", "print JSON")
    .option("--junit <file>", "also write a JUnit report")
    .action(test);
}
