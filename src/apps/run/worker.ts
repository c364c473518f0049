import { setMaxListeners } from "node:events";
import { messageOf } from "../../host/user-error.ts";
import { memoryFolderOf, subagentAtWork } from "../../knowledge/agents/claude/runtime.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import type { AgentEvent, AgentUsage, Ending, Question, RunEvent } from "../report/run/events.ts";
import { Instructions } from "./instructions.ts";
import type { KeyShield } from "./keys.ts";
import { type Message, messageText, roughTokens } from "./message.ts";
import type { Model, ModelChoice } from "./models/model.ts";
import type { Tool } from "./tools/tool.ts";
import type { Transcript } from "./transcript.ts";

export interface Limits {
  /** For each agent. */
  readonly maxTurns: number;
  /** For all agents together, input and output. */
  readonly maxTokens?: number;
  readonly maxSubagents: number;
  readonly maxDepth: number;
}

/** Everything that a run depends on. The run itself prints nothing and reads no API key. */
export interface RunSetup {
  readonly session: Session;
  readonly models: ModelChoice;
  readonly tools: readonly Tool[];
  readonly limits: Limits;
  readonly transcript: Transcript;
  readonly keys: KeyShield;
  readonly signal: AbortSignal;
  emit(event: RunEvent): void;
  /** Absent when nobody can answer. */
  ask?(question: Question): Promise<boolean>;
  /** Clears the cached git results of the session's host. */
  forgetGit(): void;
}

export interface Run extends RunSetup {
  readonly usage: AgentUsage[];
  /** The subagents at work. */
  readonly running: Set<Promise<unknown>>;
  /** Notices already shown, so that none is repeated. */
  readonly noticed: Set<string>;
}

export interface Finish {
  readonly ending: Ending;
  readonly why?: string;
}

interface Assignment {
  readonly id: string;
  readonly session: Session;
  readonly model: Model;
  readonly maxTurns: number;
  readonly parent?: Worker;
}

/** One agent at work, the main one or a subagent, with its own conversation. */
export class Worker {
  readonly id: string;
  /** The settings that its calls are judged by. */
  session: Session;
  readonly model: Model;
  readonly maxTurns: number;
  readonly parent?: Worker;
  readonly depth: number;
  readonly signal: AbortSignal;
  readonly usage: AgentUsage;
  /** The folder of its `memory`. It is the checkout's, so that it outlasts a worktree. */
  readonly memory?: string;
  readonly instructions: Instructions;
  /** Every tool that it could call. The model is shown only those that the settings allow. */
  readonly tools = new Map<string, Tool>();
  /** When each file that it has read was last changed, as of that read. */
  readonly filesRead = new Map<string, number | undefined>();
  /** For the model, after the results of this turn. */
  readonly inbox: Message[] = [];
  readonly background = new Set<Promise<void>>();
  messages: Message[] = [];
  /** The size of its next request. */
  contextTokens = 0;
  /** The size of its system prompt and tools, which no summary frees. */
  fixedTokens = 0;
  /** The size of all its messages, compacted ones too. */
  messageTokens = 0;
  /** The last thing that the model said. */
  answer = "";
  /** Set when it must not go on: a hook says so, or its transcript cannot be kept. */
  halted?: Finish;
  private readonly life = new AbortController();

  constructor(
    readonly run: Run,
    { id, session, model, maxTurns, parent }: Assignment,
  ) {
    this.id = id;
    this.session = session;
    this.model = model;
    this.maxTurns = maxTurns;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.signal = AbortSignal.any([(parent ?? run).signal, this.life.signal]);
    setMaxListeners(0, this.signal);
    this.usage = { agent: id, model: model.name, turns: 0, inputTokens: 0, outputTokens: 0, keptOutTokens: 0 };
    run.usage.push(this.usage);
    const subagent = subagentAtWork(session);
    this.memory = subagent && /^[\p{L}\w -]+$/u.test(subagent.name) ? memoryFolderOf(run.session, subagent) : undefined;
    this.instructions = new Instructions(session, parent !== undefined, this.memory);
  }

  emit(event: AgentEvent): void {
    this.run.emit({ ...event, agent: this.id });
  }

  notice(text: string): void {
    if (this.run.noticed.has(text)) return;
    this.run.noticed.add(text);
    this.emit({ type: "notice", text: this.run.keys.redact(text) });
  }

  add(given: Message): void {
    const message = { ...given, text: this.run.keys.redact(given.text) };
    const tokens = roughTokens(messageText(message));
    this.messages.push(message);
    this.contextTokens += tokens;
    this.messageTokens += tokens;
    try {
      this.run.transcript.append(this.id, message);
    } catch (error) {
      this.halted = { ending: "error", why: `The transcript cannot be written: ${messageOf(error)}.` };
    }
  }

  tell(text: string): void {
    this.inbox.push({ role: "user", text });
  }

  emptyInbox(): void {
    for (const message of this.inbox.splice(0)) this.add(message);
  }

  /** The settings are not read again, so a change to them gives the agent nothing. */
  amendSession(change: Pick<Session, "skillsInUse" | "spentHooks">): void {
    this.session = { ...this.session, ...change, origin: this.session };
  }

  /** Stops whatever it has left running, and waits for its subagents to tidy up. */
  async retire(): Promise<void> {
    this.life.abort();
    await Promise.all(this.background);
    // Store the subagents' last reports, such as the path of a kept worktree, for `--resume`.
    if (this.messages.length > 0) this.emptyInbox();
  }
}
