import { instructionFiles, instructionsAmong } from "../../../analysis/checks/instruction-files.ts";
import { openProject } from "../../../analysis/checks/project.ts";
import { decideCall } from "../../../analysis/decide/decide-call.ts";
import { plainCommand } from "../../../analysis/prove/plain-calls.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { dirname, join } from "../../../host/paths.ts";
import { recordingHost } from "../../../host/recording.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { policiesAround } from "../../../knowledge/policy/binding.ts";
import { firstDraft, withPolicy } from "../model/draft.ts";

const TASKS =
  /(^|\/)(package\.json|pnpm-workspace\.yaml|(GNU)?[Mm]akefile|\.?[Jj]ustfile|\.gitignore)$|\.(sh|bash|zsh|mk)$/;
const NO_EXTENSION = /(^|\/)[^./]+$/;

/** The paths that the engine asked about. */
interface Visited extends Omit<ReturnType<typeof recordingHost>, "host"> {
  /** The engine remembers what it worked out for this session. */
  readonly session: Session;
  /** Reading these brings every nested instruction file. */
  readonly touch: readonly string[];
}

/** Does what the page will do, to learn which instructions and settings that takes, wherever they are. */
export function askedByEngine(start: Session, { root, files }: Repository, untracked: readonly string[] = []): Visited {
  const { host, ...asked } = recordingHost(start.host);
  const session = { ...start, host };
  const nested = [...instructionsAmong(files() ?? []), ...instructionsAmong(untracked)];
  for (const file of nested) asked.read.add(join(root, file));
  const touch = [...new Set(nested.map((file) => join(root, dirname(file), "file")))];
  for (const agent of agents) {
    // Copying the context runs its lazy getters, which read further files.
    Object.assign({}, agent.context(session, { touch }));
    const call = plainCommand(agent, session.cwd);
    if (call) decideCall(agent, session, call);
  }
  policiesAround(session.host, session.cwd);
  const draft = firstDraft(session.host, { cwd: session.cwd, root });
  withPolicy(session.host, draft.file, draft.text, agents);
  // The page takes its offers from these files. Reading their sentences here as well would delay the first verdict.
  const project = openProject(session.host, dirname(draft.file));
  instructionFiles(project);
  for (const { locks } of agents) locks.intendedRules?.(project.session);
  return { ...asked, session, touch };
}

/** The files and folders in which the agents and the guard look for their settings. */
export function settingsSought(start: Session): string[] {
  const { host, ...asked } = recordingHost(start.host);
  const session = { ...start, host };
  for (const agent of agents) {
    agent.context(session);
    const call = plainCommand(agent, session.cwd);
    if (call) decideCall(agent, session, call);
  }
  return [...asked.read, ...asked.listed];
}

/** What a command may lead into: manifests, scripts and git's hooks, shallowest first. */
export function scriptsOf(host: Host, repository: Repository): string[] {
  const { root, commonDir } = repository;
  const isScript = (file: string): boolean =>
    TASKS.test(file) || (NO_EXTENSION.test(file) && host.stat(join(root, file))?.executable === true);
  const depth = (file: string): number => file.split("/").length;
  const scripts = (repository.files() ?? []).filter(isScript).sort((a, b) => depth(a) - depth(b));
  const hooks = [join(commonDir, "hooks"), join(root, ".husky"), join(root, ".husky/_")].flatMap((folder) =>
    host.list(folder).flatMap(({ name }) => (name.endsWith(".sample") ? [] : join(folder, name))),
  );
  return [...hooks, ...scripts.map((file) => join(root, file))];
}
