import { type Command, Option } from "commander";
import { readText } from "../../../host/host.ts";
import { join, resolve, shortPath } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentNamed, agents } from "../../../knowledge/agents/all.ts";
import type { ContextRequest, LoadLog } from "../../../knowledge/agents/context.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { comparisonText } from "../../report/context/comparison.ts";
import { contextJson } from "../../report/context/json.ts";
import { observedText } from "../../report/context/observed.ts";
import { contextAsSent, contextText } from "../../report/context/text.ts";
import { print, printJson } from "../../report/terminal.ts";
import { versionHint } from "../../report/version-hint.ts";
import type { Show } from "../../report/viewpoint.ts";
import { collect } from "../option-values.ts";
import { addSessionOptions, otherAgentsHint, type SessionOptions, sessionFrom } from "../session-options.ts";

interface Options extends SessionOptions {
  readonly touch?: string[];
  readonly text?: boolean;
  readonly afterCompaction?: boolean;
  readonly asAgent?: string;
  readonly observed?: string | true;
  readonly all?: boolean;
  readonly json?: boolean;
}

function showObserved(loadLog: LoadLog, session: Session, { observed, json }: Options, show: Show): void {
  const log = typeof observed === "string" ? resolve(observed) : join(session.cwd, loadLog.file);
  const observation = loadLog.compare(session, readText(session.host, log) ?? "");
  if (!observation)
    throw new UserError(
      `${show(log)} has no report from a session that started in this folder.\n${loadLog.howToRecord}`,
    );
  if (json) printJson(observation);
  else print(observedText(observation, show));
}

function showAll(session: Session, request: ContextRequest, { json, text = false }: Options, show: Show): void {
  if (text && !json) throw new UserError("--text shows one agent's text. Name it with --agent, or add --json.");
  const contexts = new Map(agents.map((agent) => [agent, agent.context(session, request)]));
  if (json)
    printJson(Object.fromEntries([...contexts].map(([{ name }, context]) => [name, contextJson(context, text)])));
  else print(comparisonText(session.host, contexts, show));
}

function onlyFor(subject: string, isAble: (agent: Agent) => unknown): UserError {
  const able = agents.filter(isAble).map(({ name }) => `--agent ${name}`);
  return new UserError(`${subject} for ${listed(able)}.`);
}

function run(options: Options, command: Command): void {
  const session = sessionFrom(options);
  const { afterCompaction, asAgent, text = false } = options;
  const request = { touch: options.touch?.map((file) => resolve(session.cwd, file)), afterCompaction, asAgent };
  const show: Show = (path) => shortPath(path, session.cwd, session.host.home);
  const agent = options.agent.toLowerCase() === "all" ? undefined : agentNamed(options.agent);
  if (options.observed && !agent?.loadLog) throw onlyFor("--observed is", ({ loadLog }) => loadLog);
  if ((options.subagent || asAgent || afterCompaction) && !agent?.subagents)
    throw onlyFor("--subagent, --as-agent and --after-compaction are", (one) => one.subagents);
  if (!agent) showAll(session, request, options, show);
  else if (options.observed && agent.loadLog) showObserved(agent.loadLog, session, options, show);
  else {
    const context = agent.context(session, request);
    if (options.json) printJson(contextJson(context, text));
    else if (text) print(contextAsSent(context, show));
    else
      print(
        [
          contextText(agent.title, context, show, options),
          ...versionHint(session, agent),
          ...otherAgentsHint(command, session, agent),
        ].join("\n\n"),
      );
  }
}

export function configure(command: Command): void {
  addSessionOptions(command)
    .option("--touch <file>", "a file that the agent then reads, from the start folder; repeat for more", collect)
    .option("--text", "show the text that the model receives")
    .option("--after-compaction", "show what is left when the conversation is compacted after the reads")
    .addOption(new Option("--as-agent <name>", "the subagent that runs as the whole session").conflicts("subagent"))
    .addOption(
      new Option("--observed [log]", "compare with what an InstructionsLoaded hook recorded").conflicts([
        "touch",
        "text",
        "afterCompaction",
        "asAgent",
        "subagent",
      ]),
    )
    .option("--all", "list every file of a long list")
    .option("--json", "print JSON")
    .addHelpText("after", "\n--agent all shows a table of files against agents.")
    .action(run);
}
