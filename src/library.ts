// The package's entry for programs. Its types name nothing of the engine's, so the engine is free to change.

import { openProject } from "./analysis/checks/project.ts";
import { runChecks } from "./analysis/checks/run.ts";
import { decideCall } from "./analysis/decide/decide-call.ts";
import { describeCause, nameCause } from "./analysis/decide/wording.ts";
import { existingFolder, knownMode, sessionFrom } from "./apps/cli/session-options.ts";
import { reportOf } from "./apps/report/findings/report.ts";
import { diskHost } from "./host/machine/disk.ts";
import { resolve } from "./host/paths.ts";
import { UserError } from "./host/user-error.ts";
import { agentNamed } from "./knowledge/agents/all.ts";
import { DEFAULT_AGENT } from "./knowledge/policy/known-agents.ts";
import { exceptedRules } from "./knowledge/policy/local-state.ts";
import { maskerFor } from "./syntax/formats/secrets.ts";

export interface Finding {
  code: string;
  severity: "error" | "warning" | "info";
  /** Relative to the checked folder. */
  file: string;
  line: number;
  message: string;
  fix: string;
}

export interface AgentOptions {
  /** `claude` (the default), `codex`, `gemini`, `copilot`, `cursor`, `aider` or `opencode`. */
  agent?: string;
  /** The folder that the agent starts in. By default, the current one. */
  cwd?: string;
  /** Nobody has trusted the folder yet. */
  untrusted?: boolean;
  subagent?: string;
  /** Where the organisation's files are, if not in the client's usual folder. */
  managedDir?: string;
}

export interface LoadedFile {
  path: string;
  /** What the model receives of it, with secrets masked. */
  text: string;
  /** It arrives in part. */
  cut: boolean;
}

export interface Context {
  start: LoadedFile[];
  onDemand: LoadedFile[];
  skipped: { path: string; reason: string; why: string }[];
}

export interface Explanation {
  decision: "allow" | "ask" | "deny";
  by: string;
  /** False where a classifier, a mod or a hook has the last word. */
  certain: boolean;
  steps: { says: string; at?: { file: string; line: number } }[];
}

/** What is broken, stale or only looks enforced in a folder. It writes nothing and runs nothing of the repository's. */
export function check(folder = "."): { findings: Finding[] } {
  const host = diskHost();
  const project = openProject(host, existingFolder(host, folder));
  const { findings, failures } = reportOf(folder, project, runChecks(project));
  if (failures[0]) throw new Error(`The check ${failures[0].code} failed: ${failures[0].message}`);
  return {
    findings: maskerFor(host, resolve(folder))
      .data(findings)
      .map(({ code, severity, file, line, message, fix }) => ({
        code,
        severity,
        file,
        line,
        message,
        fix,
      })),
  };
}

/** What an agent loads on this machine, in order. `touch` lists files that it goes on to read. */
export function context({
  touch = [],
  agent = DEFAULT_AGENT,
  ...options
}: AgentOptions & { touch?: string[] } = {}): Context {
  const session = sessionFrom({ ...options, agent });
  const { start, onDemand, skipped } = agentNamed(agent).context(session, {
    touch: touch.map((file) => resolve(session.cwd, file)),
  });
  const masker = maskerFor(session.host, session.cwd);
  const loaded = (files: typeof start): LoadedFile[] =>
    files.map(({ path, text, cut = false }) => ({ path, text: masker.file(text, path), cut }));
  return {
    start: loaded(start),
    onDemand: loaded(onDemand),
    skipped: skipped.map(({ path, reason, why }) => ({ path, reason, why })),
  };
}

/** What happens to a shell command, or to a call in the agent's own terms. Neither it nor any hook is run. */
export function explain(
  call: string | { tool: string; input: Record<string, unknown> },
  { agent: name = DEFAULT_AGENT, mode, ...options }: AgentOptions & { mode?: string } = {},
): Explanation {
  const agent = agentNamed(name);
  const session = sessionFrom({ ...options, agent: name, mode: knownMode(agent, mode) });
  const made = typeof call === "string" ? agent.callFor({ kind: "shell", command: call }, session.cwd) : call;
  if (!made) throw new UserError(`${agent.title} has no tool for that.`);
  const { decision, cause, certain, steps } = decideCall(agent, session, made, {
    excepted: (policy) => exceptedRules(session.host, policy, Date.now()),
  });
  const explanation = {
    decision,
    by: nameCause(cause),
    certain,
    steps: steps.map((step) => ({ says: describeCause(step.cause), at: step.at })),
  };
  return maskerFor(session.host, session.cwd).data(explanation);
}
