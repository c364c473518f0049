import process from "node:process";
import { type Command, Option } from "commander";
import { isSampleFolder } from "../../../analysis/checks/instruction-files.ts";
import { projectState } from "../../../analysis/install/project-state.ts";
import { agentsInUse } from "../../../analysis/install/sync.ts";
import { fixtureFor } from "../../../analysis/prove/fixture.ts";
import { failsTest, type TestResult } from "../../../analysis/prove/result.ts";
import { policyFolders, type RuleSet, rulesToTest, subfolderRules } from "../../../analysis/prove/rules.ts";
import type { Host } from "../../../host/host.ts";
import { writeFileSync } from "../../../host/machine/fs.ts";
import { relative } from "../../../host/paths.ts";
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
import { testRules } from "../../subprocess/test-rules.ts";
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

function chosenAgents(host: Host, { root, policy }: RuleSet, typed: string | undefined): readonly Agent[] {
  if (typed?.toLowerCase() === "all") return allAgents;
  const names = typed === undefined ? (policy?.agents ?? []) : namesIn(typed);
  return names.length > 0 ? [...new Set(names.map(agentNamed))] : agentsInUse(host, root);
}

/** `results[0]` is that of the tested folder. */
const joined = (results: readonly [TestResult, ...TestResult[]], more: TestResult["warnings"]): TestResult => ({
  fixture: results[0].fixture,
  rules: results.flatMap(({ rules }) => rules),
  agents: [...new Set(results.flatMap(({ agents }) => agents))],
  proofs: results.flatMap(({ proofs }) => proofs),
  drills: results.flatMap(({ drills }) => drills),
  warnings: groupsOf([...results.flatMap(({ warnings }) => warnings), ...more], (one) => one).map(([first]) => first),
});

/** Prints the text report and sets the exit status. The other formats are left to the caller. */
async function testFolder(folder: string | undefined, options: Options) {
  const session = sessionFrom({ ...options, agent: DEFAULT_AGENT, cwd: folder });
  const { host } = session;
  const own = rulesToTest(host, session.cwd);
  const subfolders = policyFolders(host, own.root)
    .filter((root) => !isSampleFolder(relative(own.root, root)))
    .map((root) => subfolderRules(host, own.root, root));
  const ids = options.rule === undefined ? undefined : namesIn(options.rule.toLowerCase());
  const choose = (rules: readonly Rule[]): readonly Rule[] =>
    rules.filter(({ id }) => ids?.includes(id.toLowerCase()) ?? true);
  const agents = chosenAgents(host, own, options.agent);
  if (options.live) checkLive(host, agents);
  const progress = progressLine();
  const common = { guard: guardFiles(), progress: progress.show };
  function run(rules: RuleSet): Promise<TestResult> {
    // A subfolder that shares the top's locks has the top's agents, and the drills would only repeat the top's.
    const isProject = (rules.start ?? rules.root) === rules.root;
    const fixture = fixtureFor({ ...session, hooksTrusted: options.trusted }, rules);
    const chosen = isProject ? chosenAgents(host, rules, options.agent) : agents;
    return testRules(host, fixture, chosen, { ...options, ...common, choose, drills: options.drills && isProject });
  }
  const prove = async () => {
    const top = await run(own);
    for (const id of ids ?? [])
      ruleNamed(
        [top.fixture, ...subfolders].flatMap(({ rules }) => rules),
        id,
      );
    const below: TestResult[] = [];
    for (const one of subfolders) if (choose(one.rules).length > 0) below.push(await run(one));
    const broken = subfolders.flatMap(({ error }) =>
      error ? { at: error.at, says: `This policy does not load, so its rules were not tried. ${error.message}` } : [],
    );
    const live = options.live ? await runLive(host, top, { ...common, everyCall: ids !== undefined }) : undefined;
    return { result: joined([top, ...below], broken), live };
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
