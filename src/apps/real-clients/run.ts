import type { GuardFiles } from "../../analysis/install/locks/launcher.ts";
import { fixtureFor } from "../../analysis/prove/fixture.ts";
import type { TestResult } from "../../analysis/prove/result.ts";
import type { Host } from "../../host/host.ts";
import * as fs from "../../host/machine/fs.ts";
import { applyEdits } from "../../host/machine/write.ts";
import { dirname, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { type InstalledClient, installedClient } from "../../knowledge/agents/installed.ts";
import { runProcess } from "../subprocess/run-process.ts";
import { sandboxed, sandboxProblem } from "../subprocess/sandbox.ts";
import { type Scratch, scratchCopy } from "../subprocess/scratch.ts";
import { testRules } from "../subprocess/test-rules.ts";
import { clients } from "./clients/all.ts";
import type { Client } from "./clients/client.ts";
import { type Job, type JobResult, PATIENCE_MS, type Round } from "./driver/job.ts";
import type { LiveRun } from "./result.ts";
import { chooseCalls, roundFor } from "./rounds.ts";
import { stageCopy } from "./staging.ts";

interface Options {
  /** All of each rule's calls, and not a sample. */
  readonly everyCall: boolean;
  readonly guard: GuardFiles;
  progress(text: string): void;
}

interface Drivable {
  readonly agent: Agent;
  readonly client: Client;
  readonly installed: InstalledClient;
}

/** What any program may keep in HOME while it runs, and the guard's compiled code. */
const CACHES = [".cache", ".local", "Library", ".cerrojo/cache"];
const OFFLINE_SHELL = { SHELL: "/bin/bash", npm_config_offline: "true" };

function find(disk: Host, agent: Agent): Drivable | string {
  const client = clients.find(({ name }) => name === agent.name);
  if (!client) return `${agent.title} cannot be run against a scripted model.`;
  const installed = installedClient(disk, client);
  return installed
    ? { agent, client, installed }
    : `${agent.title} is not installed: there is no \`${client.name}\` on the PATH.`;
}

/** Throws where there is no sandbox, or no client to drive. */
export function checkLive(disk: Host, agents: readonly Agent[]): void {
  const problem = sandboxProblem();
  if (problem) throw new UserError(`--live really makes the forbidden calls, so it runs only in a sandbox. ${problem}`);
  const found = agents.map((agent) => find(disk, agent));
  if (found.every((one) => typeof one === "string"))
    throw new UserError(`--live has no client to drive. ${found.join(" ")}`);
}

async function play(
  scratch: Scratch,
  { agent, client, installed }: Drivable,
  rounds: readonly Round[],
  options: Options,
) {
  const at = (name: string): string => join(scratch.top, name);
  const state = [...client.stateInHome, ...CACHES].map((name) => join(scratch.home, name));
  // A folder that appears during a call is removed after it, with all that it holds.
  for (const path of state) fs.mkdirSync(dirname(path), { recursive: true });
  const job: Job = {
    ...{ program: installed.path, rounds, progressFile: at("progress") },
    restore: [[at("project"), at("remote.git"), scratch.home], state, at("untouched")],
  };
  const driver = join(dirname(__filename), "live-driver.cjs");
  const launch = {
    argv: [fs.realpathSync(process.execPath), driver, client.name],
    ...{ cwd: scratch.root, env: { ...scratch.env, ...OFFLINE_SHELL, ...client.live.env } },
    ...{ stdin: JSON.stringify(job), timeoutMs: (rounds.length + 2) * PATIENCE_MS },
  };
  // A client from npm needs the packages beside it.
  const clientFiles = /^.*?\/node_modules(?=\/)/.exec(installed.path)?.[0] ?? installed.path;
  const readable = [...(scratch.sandbox.readable ?? []), clientFiles, driver];
  const ticker = setInterval(() => {
    const done = fs.lstatSync(job.progressFile, { throwIfNoEntry: false })?.size ?? 0;
    options.progress(`${agent.title}, live: ${done} of ${rounds.length} calls`);
  }, 250);
  const run = await runProcess(sandboxed(launch, { ...scratch.sandbox, readable, loopback: true }), { env: {} });
  clearInterval(ticker);
  return (run.status === 0 ? JSON.parse(run.stdout) : { results: [], failure: run.stderr }) as JobResult;
}

/** The copy has none of the user's or the organisation's settings, so the prediction is made anew without them. */
async function predict(
  disk: Host,
  tested: TestResult,
  scratch: Scratch,
  { agent, client }: Drivable,
  options: Options,
) {
  const host = { ...disk, home: scratch.home, env: { PATH: disk.env.PATH ?? "", HOME: scratch.home } };
  const session = { host, cwd: tested.fixture.root, mode: client.live.mode, managedDir: join(scratch.top, "managed") };
  const choose = () => tested.rules.map((rule) => ({ ...rule, check: undefined }));
  const bare = fixtureFor({ ...session, hooksTrusted: true }, tested.fixture);
  const { fixture, proofs } = await testRules(host, bare, [agent], { ...options, hooks: true, drills: false, choose });
  return { fixture, chosen: chooseCalls(proofs, options.everyCall) };
}

async function runOne(disk: Host, tested: TestResult, drivable: Drivable, options: Options): Promise<LiveRun> {
  const { agent, client } = drivable;
  options.progress(`Copying the project for ${agent.title}`);
  const scratch = await scratchCopy(disk, tested.fixture.root);
  try {
    const { fixture, chosen } = await predict(disk, tested, scratch, drivable, options);
    if (chosen.length === 0) return { agent, calls: [], skipped: `There is no call to make with ${agent.title}.` };
    const pushes = chosen.flatMap(({ attempt }) => attempt.try.effects.filter((effect) => effect.kind === "push"));
    const git = stageCopy(
      disk,
      scratch,
      fixture,
      pushes.flatMap(({ remote }) => remote ?? []),
    );
    const trust = client.trust?.(git?.local ?? scratch.root);
    if (trust) applyEdits([{ kind: "write", path: join(scratch.home, trust[0]), text: trust[1] }], scratch.top);
    const rounds = chosen.map((one) => roundFor({ client, fixture, scratch, git }, one));
    const { version, results, failure } = await play(scratch, drivable, rounds, options);
    const said = failure?.trim().split("\n").slice(-3).join(" ").slice(0, 400) || "it gave no reason.";
    return {
      ...{ agent, version, mode: client.live.mode },
      calls: chosen.flatMap((one, index) => (results[index] ? { ...one, ...results[index] } : [])),
      failure:
        failure === undefined
          ? undefined
          : `${agent.title} stopped after ${results.length} of ${rounds.length} calls: ${said}`,
    };
  } finally {
    scratch.remove();
  }
}

/** Makes the rules' calls with each installed client, one client at a time and each in a copy of its own. */
export async function runLive(disk: Host, tested: TestResult, options: Options): Promise<LiveRun[]> {
  const runs: LiveRun[] = [];
  for (const agent of tested.agents) {
    const found = find(disk, agent);
    runs.push(
      typeof found === "string" ? { agent, calls: [], skipped: found } : await runOne(disk, tested, found, options),
    );
  }
  return runs;
}
