import type { Command } from "commander";
import { askedCall, plainWrite } from "../../../analysis/decide/asked-call.ts";
import { type CallDecision, decideCall } from "../../../analysis/decide/decide-call.ts";
import type { Action } from "../../../effects/action.ts";
import { absolutePath } from "../../../host/home.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import type { HookOutcomes } from "../../../knowledge/agents/decision.ts";
import type { Session, ToolCall } from "../../../knowledge/agents/session.ts";
import { exceptedRules } from "../../../knowledge/policy/local-state.ts";
import type { Policy } from "../../../knowledge/policy/policy.ts";
import { isRecord, parseJson } from "../../../syntax/formats/json.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { explanationJson, explanationText } from "../../report/explanation.ts";
import { print, printJson } from "../../report/terminal.ts";
import { withHooksRun } from "../../subprocess/run-hook.ts";
import { addSessionOptions, knownMode, otherAgentsHint, type SessionOptions, sessionFrom } from "../session-options.ts";

interface Options extends SessionOptions {
  readonly read?: string;
  readonly write?: string;
  readonly tool?: string;
  readonly input?: string;
  readonly runHooks?: boolean;
  readonly json?: boolean;
}

function inputFrom(text: string): ToolCall["input"] {
  const { value, error } = parseJson(text);
  if (error) throw new UserError(`--input is not JSON: it has ${error.cause}.`);
  if (!isRecord(value)) throw new UserError(`--input must be a JSON object, such as '{"file_path": ".env"}'.`);
  return value;
}

export function callFrom(
  agent: Agent,
  { host, cwd }: Session,
  words: readonly string[],
  { read, write, tool, input }: Options,
): ToolCall {
  const command = (words.length > 1 ? words.map(quoteWord) : words).join(" ");
  // No shell expands the `~` of `--read=~/file`.
  const withHome = (path: string): string => (path.startsWith("~") ? absolutePath(host, cwd, path) : path);
  const actions: Action[] = [];
  if (command.trim() !== "") actions.push({ kind: "shell", command });
  if (read !== undefined) actions.push({ kind: "read", path: withHome(read) });
  if (write !== undefined) actions.push(plainWrite(host, cwd, withHome(write)));
  if (input !== undefined && tool === undefined) throw new UserError("--input needs --tool.");
  if (tool !== undefined) actions.push({ kind: "tool", name: tool, input: inputFrom(input ?? "{}") });
  const [action, second] = actions;
  if (!action || second)
    throw new UserError("Give one call: a shell command in quotes, --read FILE, --write FILE, or --tool with --input.");
  const call = askedCall(agent, action, cwd);
  if (!call) throw new UserError(`${agent.title} has no tool for that.`);
  return call;
}

async function explain(words: readonly string[], options: Options, command: Command): Promise<void> {
  const agent = agentNamed(options.agent);
  const session = sessionFrom({ ...options, mode: knownMode(agent, options.mode) });
  const call = callFrom(agent, session, words, options);
  const excepted = (policy: Policy): Set<string> => exceptedRules(session.host, policy, Date.now());
  const ask = (outcomes?: HookOutcomes): CallDecision => decideCall(agent, session, call, { outcomes, excepted });
  const decision = options.runHooks ? await withHooksRun(ask) : ask();
  if (options.json) printJson(explanationJson(decision, session));
  else {
    const text = explanationText({ agent, session, call, decision, ranHooks: options.runHooks === true });
    print([text, ...otherAgentsHint(command, session, agent)].join("\n\n"));
  }
}

export function configure(command: Command): void {
  addSessionOptions(command)
    .argument("[command...]", "a shell command, in quotes or after --; it is never run")
    .option("--read <file>", "explain reading this file instead")
    .option("--write <file>", "explain writing this file instead")
    .option("--tool <name>", "explain a call of this tool instead")
    .option("--input <json>", "the input of that call")
    .option("--mode <name>", "the permission mode that the agent starts in")
    .option("--run-hooks", "run the hooks that the call would meet, on this machine")
    .option("--json", "print JSON")
    .showHelpAfterError("Put the whole shell command in quotes: cerrojo explain 'git push -f'")
    .action(explain);
}
