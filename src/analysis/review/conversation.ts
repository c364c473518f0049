import type { Action } from "../../effects/action.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type {
  CallEvent,
  RecordReader,
  ResultEvent,
  TranscriptEvent,
  TranscriptFile,
  TranscriptFormat,
} from "../../knowledge/agents/transcript.ts";
import { isRecord } from "../../syntax/formats/record.ts";
import type { Moment } from "./past.ts";

export interface Instructions {
  readonly onDemand: boolean;
  /** A compaction has dropped them. */
  readonly isLost: boolean;
}

/** A call with its result, before any masking. Nothing keeps one: its texts can be large. */
export interface Exchange extends Omit<CallEvent, "kind" | "time"> {
  readonly conversation: Conversation;
  readonly actions: readonly Action[];
  readonly cwd: string;
  readonly line: number;
  readonly time: number;
  readonly seen: Moment["seen"];
  readonly result?: ResultEvent;
}

/** Takes what happens in the project's conversations, in order. Each part of a review is one. */
export interface Listener {
  exchange?(exchange: Exchange): void;
  prompt?(text: string, conversation: Conversation, line: number): void;
  /** The name of a skill or a subagent, or the path of an instruction file. */
  used?(nameOrPath: string): void;
  end?(conversation: Conversation): void;
}

export interface Scope {
  /** A folder as a transcript writes it, in the inner form. */
  folderNamed(written: string): string;
  /** Whether a conversation that starts in this folder is the project's. */
  holds(folder: string): boolean;
  readonly since: number;
  /** False for a call that another file has had already: a resumed conversation starts with a copy of the old one. */
  isFirstCopy(exchange: Exchange): boolean;
}

/** More calls than this wait for a result only if results are no longer recognised. */
const MAX_OPEN = 200;

/** Some clients record a prompt and the instructions before they say where they started. */
const MAX_EARLY = 20;

const SHELL_TOOL = /^(?:run_|local_)?(?:shell|bash|terminal|(?:shell|exec|run)_?command)$/i;

/** Pairs the calls of one transcript with their results, and keeps track of what the model has in its context. */
export class Conversation {
  readonly file: TranscriptFile;
  readonly agent: Agent;
  /** The agent's name, or that of another client with the same tools. */
  readonly client: string;
  /** By their text. */
  readonly instructions = new Map<string, Instructions>();
  readonly counts = { calls: 0, damagedLines: 0, unknownRecords: 0 };
  /** Undefined until the transcript says where it started. */
  isOurs: boolean | undefined;
  start: string | undefined;
  /** Of the last record that had one. */
  time: number;
  /** A client writes a file even where nobody goes on to say anything. */
  hasSpoken = false;
  private readonly read: RecordReader;
  private readonly scope: Scope;
  private readonly listeners: readonly Listener[];
  private readonly open = new Map<string, Exchange>();
  private readonly early: { event: TranscriptEvent; line: number }[] = [];
  private cwd = "";
  private seen: Moment["seen"];
  private readonly signs = { known: 0, paired: 0, strayResults: 0, commands: 0, unreadCommands: 0, unanswered: 0 };

  constructor(
    { file, modified }: { file: TranscriptFile; modified: number },
    format: TranscriptFormat,
    agent: Agent,
    scope: Scope,
    listeners: readonly Listener[],
  ) {
    [this.file, this.agent, this.scope, this.listeners] = [file, agent, scope, listeners];
    [this.read, this.client, this.time] = [format.reader(), format.client?.name ?? agent.name, modified];
    if (file.cwd) this.take({ kind: "place", cwd: file.cwd }, 0);
  }

  /** `record` is undefined for a line that is not JSON. */
  add(record: unknown, line: number): void {
    const events = isRecord(record) ? this.eventsIn(record) : undefined;
    if (record === undefined) this.counts.damagedLines++;
    else if (!events) this.counts.unknownRecords++;
    else if (events.length > 0) this.signs.known++;
    for (const event of events ?? []) this.take(event, line);
  }

  end(): void {
    for (const exchange of this.open.values()) this.close(exchange);
    for (const listener of this.isOurs ? this.listeners : []) listener.end?.(this);
  }

  /** A few odd lines are usual. These are the signs that the client now writes its calls in another way. */
  get isUnderstood(): boolean {
    const { known, paired, strayResults, commands, unreadCommands, unanswered } = this.signs;
    const unread = this.counts.unknownRecords + this.counts.damagedLines;
    if (this.isOurs === undefined) return this.file.mayLackFolder || (known === 0 && unread <= 1);
    return unreadCommands <= commands && (paired > 0 || (strayResults === 0 && unanswered <= 2 && unread <= known));
  }

  /** A field of a type that no client writes makes the record an unknown one, and the rest is still reviewed. */
  private eventsIn(record: Parameters<RecordReader>[0]): ReturnType<RecordReader> {
    try {
      return this.read(record);
    } catch {
      return undefined;
    }
  }

  private take(event: TranscriptEvent, line: number): void {
    if ("time" in event) this.time = Date.parse(event.time ?? "") || this.time;
    if (event.kind === "place") {
      this.cwd = this.scope.folderNamed(event.cwd);
      this.start ??= this.cwd;
      this.isOurs ??= this.scope.holds(this.cwd);
      if (event.branch) this.seen = { folder: this.start, branch: event.branch, time: this.time };
      for (const early of this.early.splice(0)) this.take(early.event, early.line);
    }
    if (this.isOurs === undefined && this.early.length < MAX_EARLY) this.early.push({ event, line });
    if (!this.isOurs) return;
    const listeners = this.time >= this.scope.since ? this.listeners : [];
    switch (event.kind) {
      case "call":
        this.begin(event, line);
        break;
      case "result": {
        const exchange = this.open.get(event.id);
        this.signs[exchange ? "paired" : "strayResults"]++;
        if (exchange) this.close({ ...exchange, result: event });
        break;
      }
      case "prompt":
        this.hasSpoken ||= this.time >= this.scope.since;
        for (const listener of listeners) listener.prompt?.(event.text, this, line);
        break;
      case "instructions":
        this.instructions.set(event.text, { onDemand: event.onDemand === true, isLost: false });
        for (const listener of listeners) listener.used?.(event.path ?? "");
        break;
      case "compaction":
        for (const [text, { onDemand }] of this.instructions)
          this.instructions.set(text, { onDemand, isLost: onDemand });
        break;
      case "used":
        for (const listener of listeners) listener.used?.(event.name);
        break;
      case "unknown":
        this.counts.unknownRecords++;
    }
  }

  private begin({ id, call, subagent }: CallEvent, line: number): void {
    const actions = this.agent.protocol?.actions(call) ?? [];
    if (SHELL_TOOL.test(call.tool))
      this.signs[actions.some(({ kind }) => kind !== "tool") ? "commands" : "unreadCommands"]++;
    const { cwd, time, seen } = this;
    subagent = this.file.subagent ?? subagent;
    this.open.set(id, { conversation: this, id, call, subagent, actions, cwd, line, time, seen });
    const [oldest] = this.open.size > MAX_OPEN ? this.open.values() : [];
    if (oldest) this.close(oldest);
  }

  private close(exchange: Exchange): void {
    this.open.delete(exchange.id);
    if (!exchange.result) this.signs.unanswered++;
    if (exchange.time < this.scope.since || !this.scope.isFirstCopy(exchange)) return;
    this.counts.calls++;
    this.hasSpoken = true;
    try {
      for (const listener of this.listeners) listener.exchange?.(exchange);
    } catch (error) {
      // An input that is nested thousands deep fills the stack.
      if (!(error instanceof RangeError)) throw error;
      this.counts.damagedLines++;
    }
  }
}
