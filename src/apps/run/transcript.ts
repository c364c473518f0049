import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { Host } from "../../host/host.ts";
import { appendFileSync, readFileSync } from "../../host/machine/fs.ts";
import { dirname, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { jsonIn } from "../../syntax/formats/record.ts";
import { type Masker, maskerFor } from "../../syntax/formats/secrets.ts";
import { makePrivateFolder } from "../guard/private-files.ts";
import { MAIN } from "../report/run/events.ts";
import { shaped } from "./document.ts";
import { type Message, messageSchema } from "./message.ts";
import { ownFolder } from "./own-folder.ts";

export interface Transcript {
  readonly id: string;
  readonly path: string;
  /** The main conversation of earlier runs, from its last summary on. */
  readonly history: readonly Message[];
  /** The prompt that began it, if it is resumed. */
  readonly firstPrompt?: string;
  /** The subagent that ran as the whole session. */
  readonly asAgent?: string;
  append(agent: string, message: Message): void;
}

const headSchema = v.object({ version: v.literal(1), cwd: v.string(), asAgent: v.optional(v.string()) });
const lineSchema = v.object({ agent: v.string(), message: messageSchema });

const folderFor = (host: Host, cwd: string): string =>
  join(ownFolder(host), "runs", cwd.replace(/[^A-Za-z0-9]/g, "-").slice(-200));

/** Ids and signatures stay as they are, since the provider wants them back. */
function masked(message: Message, masker: Masker): Message {
  const text = masker.text(message.text);
  if (message.role !== "assistant") return { ...message, text };
  return {
    ...message,
    text,
    calls: message.calls.map((call) => ({ ...call, input: masker.file(call.input, "input.json") })),
    reasoning: message.reasoning?.map((part) => ({ ...part, text: masker.text(part.text) })),
  };
}

/** `before` is written with the first message, so a run that never starts leaves nothing. */
function appender(path: string, before: string, masker: Masker): Transcript["append"] {
  let pending = before;
  return (agent, message) => {
    if (pending) makePrivateFolder(dirname(path));
    const line = JSON.stringify({ agent, time: new Date().toISOString(), message: masked(message, masker) });
    appendFileSync(path, `${pending}${line}\n`, { mode: 0o600 });
    pending = "";
  };
}

export function newTranscript(host: Host, cwd: string, asAgent: string | undefined): Transcript {
  const id = randomUUID();
  const path = join(folderFor(host, cwd), `${id}.jsonl`);
  const head = JSON.stringify({ version: 1, id, cwd, asAgent, started: new Date().toISOString() });
  return { id, path, history: [], asAgent, append: appender(path, `${head}\n`, maskerFor(host, cwd)) };
}

/** A provider refuses a conversation in which a call has no result, as after a crash. */
function withEveryResult(messages: readonly Message[]): Message[] {
  const whole: Message[] = [];
  let open: { id: string; tool: string }[] = [];
  const close = (): void => {
    const text = "The run ended before this call returned. It may or may not have taken effect.";
    whole.push(...open.splice(0).map(({ id, tool }): Message => ({ role: "tool", id, tool, text, isError: true })));
  };
  for (const message of messages) {
    if (message.role === "tool") open = open.filter(({ id }) => id !== message.id);
    else close();
    if (message.role === "assistant") open = [...message.calls];
    whole.push(message);
  }
  close();
  return whole;
}

/** Anthropic binds signed reasoning to the system prompt and tools before it, which a later run builds anew. */
const withoutSignedReasoning = (message: Message): Message =>
  message.role === "assistant"
    ? { ...message, reasoning: message.reasoning?.filter(({ provider }) => !provider?.anthropic) }
    : message;

/** Leaves out a line that a crash or a full disk cut short. */
const entriesOf = (text: string): (readonly [line: number, value: unknown])[] =>
  text
    .split("\n")
    .map((line, index) => [index + 1, jsonIn(line)] as const)
    .filter(([, value]) => value !== undefined);

function readTranscript(host: Host, path: string, id: string, cwd: string): Transcript | undefined {
  const text = readFileSync(path, "utf8");
  const [first, ...entries] = entriesOf(text);
  const head = shaped(headSchema, first?.[1]);
  if ("problem" in head) throw new UserError(`${path}:1: this cerrojo cannot read that transcript: ${head.problem}.`);
  if (head.output.cwd !== cwd) return undefined;
  const messages = entries.flatMap(([line, value]) => {
    const entry = shaped(lineSchema, value);
    if ("problem" in entry) throw new UserError(`${path}:${line}: the transcript is damaged: ${entry.problem}.`);
    return entry.output.agent === MAIN ? entry.output.message : [];
  });
  const lastSummary = messages.findLastIndex(({ role }) => role === "summary");
  const history = withEveryResult(messages.slice(Math.max(0, lastSummary))).map(withoutSignedReasoning);
  const append = appender(path, text.endsWith("\n") ? "" : "\n", maskerFor(host, cwd));
  return { id, path, history, firstPrompt: messages[0]?.text, asAgent: head.output.asAgent, append };
}

/** The run of this folder whose id starts with `wanted`, or the `last` one. */
export function resumedTranscript(host: Host, cwd: string, wanted: string): Transcript {
  const folder = folderFor(host, cwd);
  const changed = (name: string): number => host.stat(join(folder, name))?.modified ?? 0;
  const names = host
    .list(folder)
    .map(({ name }) => name)
    .filter((name) => name.endsWith(".jsonl") && (wanted === "last" || name.startsWith(wanted)));
  if (wanted !== "last" && names.length > 1)
    throw new UserError(`Several runs start with "${wanted}". Give more of the id.`);
  for (const name of names.sort((a, b) => changed(b) - changed(a))) {
    const transcript = readTranscript(host, join(folder, name), name.slice(0, -".jsonl".length), cwd);
    if (transcript) return transcript;
  }
  const which = wanted === "last" ? "" : ` "${wanted}"`;
  throw new UserError(`There is no run${which} to resume in ${cwd}. --resume takes the id of a run, or \`last\`.`);
}
