import process from "node:process";
import { text as wholeText } from "node:stream/consumers";
import type { Command } from "commander";
import { type Host, readText } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { claude, setting, subagentAtWork, subagentNameFor } from "../../../knowledge/agents/claude/runtime.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { type Ending, MAIN, type RunEvent } from "../../report/run/events.ts";
import { progressPrinter } from "../../report/run/progress.ts";
import { questionText, trustText } from "../../report/run/questions.ts";
import { bySentences } from "../../report/run/sentences.ts";
import { printJson } from "../../report/terminal.ts";
import { givenSubagents } from "../../run/given-subagents.ts";
import { keyShield } from "../../run/keys.ts";
import { liveHost } from "../../run/live-host.ts";
import { configuredModels } from "../../run/models/choice.ts";
import { type ModelFlags, modelConfig } from "../../run/models/config.ts";
import type { ModelChoice } from "../../run/models/model.ts";
import { scriptedModels } from "../../run/models/script.ts";
import { runAgent } from "../../run/run.ts";
import { isStartable } from "../../run/subagents.ts";
import { openTerminal, type Terminal } from "../../run/terminal.ts";
import { TOOLS } from "../../run/tools/index.ts";
import { newTranscript, resumedTranscript } from "../../run/transcript.ts";
import { awaitingTrust, hasTrust, rememberTrust } from "../../run/trust.ts";
import type { Limits } from "../../run/worker.ts";
import { collect, wholeNumber } from "../option-values.ts";
import { knownMode, type SessionOptions, sessionFrom } from "../session-options.ts";

interface Options extends Omit<SessionOptions, "agent">, ModelFlags, Limits {
  readonly agent?: string;
  readonly agents?: string;
  readonly script?: string;
  readonly resume?: string;
  readonly trust?: boolean;
  readonly json?: boolean;
}

const INTERRUPTED = 130;
const STATUS: Partial<Record<Ending, number>> = { done: 0, error: 2, interrupted: INTERRUPTED };
const UNTRUSTED =
  "This folder is not trusted, so its hooks, MCP servers, checks, variables and allow rules are left out. --trust lets them in.";

function scriptFrom(host: Host, { script = "", window }: Options): ModelChoice {
  const text = readText(host, resolve(script));
  if (text === undefined) throw new UserError(`The script ${script} cannot be read.`);
  return scriptedModels(script, text, window);
}

/** The first signal stops the run tidily. A second does not wait. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(name, () => (controller.signal.aborted ? process.exit(INTERRUPTED) : controller.abort()));
  return controller.signal;
}

async function settleTrust(
  session: Session,
  options: Options,
  terminal?: Terminal,
): Promise<"trusted" | "untrusted" | "withheld"> {
  if (!options.untrusted && (options.trust || hasTrust(session))) return "trusted";
  const awaiting = awaitingTrust({ ...session, untrusted: false });
  if (awaiting.length === 0) return "untrusted";
  if (
    options.untrusted ||
    !(await terminal?.confirm(trustText(session.cwd, awaiting), "Trust this folder from now on?"))
  )
    return "withheld";
  rememberTrust(session);
  return "trusted";
}

function wholeSessionAgent(session: Session, typed: string | undefined): string | undefined {
  const name = subagentNameFor(session, typed ?? String(setting(session, ["agent"])?.value ?? ""));
  return typed !== undefined || isStartable(session, name) ? name : undefined;
}

async function promptFrom(words: readonly string[], session: Session, isResumed: boolean): Promise<string> {
  const piped = words.includes("-") ? await wholeText(process.stdin) : "";
  const typed = `${words.filter((word) => word !== "-").join(" ")}\n\n${piped}`.trim();
  const opening = isResumed ? undefined : subagentAtWork(session)?.fields.initialPrompt;
  const prompt = [typeof opening === "string" ? opening : "", typed].join("\n\n").trim();
  if (!prompt && !isResumed) throw new UserError('Give a prompt, such as: cerrojo run "review the last commit"');
  return prompt || "Go on from where you stopped.";
}

const printJsonLine = (event: RunEvent): void => printJson(event, 0);

async function run(words: readonly string[], options: Options): Promise<void> {
  const machine = diskHost();
  const config = modelConfig(machine, options);
  const models = options.script ? scriptFrom(machine, options) : configuredModels(config, machine.env);
  const keys = keyShield(machine.env, config);
  const { host, forgetGit } = liveHost(keys.env);
  const asked: Session = {
    ...sessionFrom({ ...options, agent: claude.name, mode: knownMode(claude, options.mode) }, host),
    ownRuntime: true,
    givenSubagents: options.agents === undefined ? undefined : givenSubagents(options.agents),
  };
  const resumed = options.resume === undefined ? undefined : resumedTranscript(host, asked.cwd, options.resume);
  const subagent = wholeSessionAgent(asked, options.agent ?? resumed?.asAgent);
  const prompt = await promptFrom(words, { ...asked, subagent }, resumed !== undefined);

  const signal = interruption();
  const terminal = openTerminal(signal);
  const trust = await settleTrust(asked, options, terminal);
  if (signal.aborted) process.exit(INTERRUPTED);
  const show = bySentences(options.json ? printJsonLine : progressPrinter(host.home, terminal !== undefined));
  // A reader that leaves early ends the run, and that is no success.
  process.exitCode = STATUS.error;
  // Progress that cannot be shown, as after a hang-up, must not keep the run from tidying up.
  process.stderr.on("error", () => {});
  const { ending } = await runAgent(
    {
      ...{ models, keys, signal, forgetGit, tools: TOOLS, limits: options },
      session: { ...asked, subagent, untrusted: trust !== "trusted" },
      transcript: resumed ?? newTranscript(host, asked.cwd, subagent),
      ask: terminal && ((question) => terminal.confirm(questionText(question, asked.cwd), "Allow it?")),
      emit(event) {
        if (terminal) terminal.whenFree(() => show(event));
        else show(event);
        if (event.type === "start" && trust === "withheld") show({ type: "notice", agent: MAIN, text: UNTRUSTED });
      },
    },
    prompt,
  );
  process.exitCode = STATUS[ending] ?? 1;
}

export function configure(command: Command): void {
  command
    .argument("[prompt...]", "the task; a - adds standard input to it")
    .option("--model <name>", "an alias such as sonnet, or PROVIDER/MODEL")
    .option("--base-url <url>", "an OpenAI-compatible endpoint that has the model")
    .option("--alias <name=model>", "what haiku, sonnet or opus stands for; repeat it for more", collect)
    .option("--window <tokens>", "the size of the model's context window", wholeNumber)
    .option("--max-output-tokens <count>", "the most tokens of one reply, reasoning included", wholeNumber)
    .option("--script <file>", "play a scripted model, with no key")
    .option("--agent <name>", "run this subagent as the whole session")
    .option("--agents <json>", "define subagents for this run")
    .option("--mode <name>", "the permission mode")
    .option("--trust", "let the repository's hooks, MCP servers, checks and allow rules in, for this run")
    .option("--untrusted", "keep them out, even of a folder that is trusted")
    .option("--resume <id>", "go on with an earlier run of this folder, or the `last` one")
    .option("--max-turns <count>", "the most replies of each agent", wholeNumber, 200)
    .option("--max-tokens <count>", "the most tokens of all agents together", wholeNumber)
    .option("--max-subagents <count>", "the most subagents at work at once", wholeNumber, 8)
    .option("--max-depth <count>", "how deep subagents may start others", wholeNumber, 2)
    .option("--cwd <folder>", "the folder to work in")
    .option("--setting-sources <list>", "only these of user,project,local")
    .option("--managed-dir <folder>", "where the organisation's files are")
    .option("--json", "print events, one JSON object to a line")
    .action(run);
}
