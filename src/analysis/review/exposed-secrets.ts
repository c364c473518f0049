import type { Host } from "../../host/host.ts";
import { clipped } from "../../knowledge/policy/refusal.ts";
import { namedSecrets } from "../../syntax/formats/masking/known-values.ts";
import { findSecrets, type Masker } from "../../syntax/formats/secrets.ts";
import type { Conversation, Listener } from "./conversation.ts";
import { recorded } from "./recorded-call.ts";
import type { ExposedSecret } from "./result.ts";

interface Sighting extends Pick<ExposedSecret, "name" | "file" | "first"> {
  readonly conversations: Set<string>;
}

/** No key is shorter, and few other words are as long. */
const SHORTEST_KEY = 20;
const MAX_CONTEXT = 100;
const MAX_LOOKED_UP = 50;
const IN_A_KEY = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+=-]/.test(String.fromCharCode(code))));
const SCRAMBLED = /\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|A[KS]IA|access_?key/;
/** Commits, checksums and ids, of which a transcript is full. */
const HEX = /^[\da-f-]+$/;

/**
 * The parts of `text` in which a key could stand. The scanner is far too slow for all of a transcript. Looking back
 * from every twentieth character finds each long word without reading most of the others.
 */
function* suspects(text: string): Generator<string> {
  if (text.includes("PRIVATE KEY")) return yield text;
  const isPart = (at: number): boolean => IN_A_KEY[text.charCodeAt(at)] === 1;
  for (let end = SHORTEST_KEY - 1; end < text.length; end += SHORTEST_KEY) {
    let start = end;
    while (start >= 0 && isPart(start)) start--;
    if (end - start < SHORTEST_KEY) {
      end = start;
      continue;
    }
    while (end < text.length && isPart(end)) end++;
    const word = text.slice(start + 1, end);
    if (!SCRAMBLED.test(word) || HEX.test(word)) continue;
    // A neighbouring key that was cut short would count as one more secret.
    let last = end + 3 * MAX_CONTEXT;
    while (last < text.length && isPart(last)) last++;
    yield text.slice(Math.max(0, start - MAX_CONTEXT), last);
  }
  if (text.includes("://"))
    for (const [address] of text.matchAll(/\b\w{2,12}(?:\+\w+)?:\/\/[^\s/:@]+:[^\s@]+@\S+/g)) yield address;
}

const textsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : typeof value === "object" && value ? Object.values(value).flatMap(textsIn) : [];

/** Collects the secrets that were sent to a model: keys by their format, and the values of `.env` files. */
export function secretCollector(host: Host, root: string, masker: Masker) {
  const known = namedSecrets(host, root);
  /** By value, which never leaves this function. */
  const sightings = new Map<string, Sighting>();

  function scan(text: string, conversation: Conversation, where: () => ExposedSecret["first"]): void {
    const found: { value: string; name: string; file?: string }[] = known.filter(({ value }) => text.includes(value));
    const parts = [...suspects(text)].join("\n");
    for (const { kind, start, end } of parts === "" ? [] : findSecrets(parts)) {
      const value = parts.slice(start, end);
      if (!known.some((one) => value.includes(one.value) || one.value.includes(value)))
        found.push({ value, name: kind });
    }
    for (const { value, name, file } of found) {
      const [earlier, first] = [sightings.get(value), where()];
      const conversations = (earlier?.conversations ?? new Set()).add(conversation.file.path);
      if (!earlier || first.time < earlier.first.time) sightings.set(value, { name, file, first, conversations });
    }
  }

  const isCommitted = (value: string): boolean => {
    const longestLine = value.split(/\\n|\n/).reduce((a, b) => (b.length > a.length ? b : a));
    // On stdin, since other users can read a process's arguments.
    return Boolean(host.repository(root)?.git(["grep", "-l", "-F", "-f", "-"], longestLine));
  };

  return {
    exchange(exchange) {
      const where = (): ExposedSecret["first"] => {
        const { agent, time, transcript, call } = recorded(exchange, masker);
        return { agent, time, transcript, call: clipped(call) };
      };
      for (const text of [...textsIn(exchange.call.input), exchange.result?.text ?? ""])
        if (text.length >= 8) scan(text, exchange.conversation, where);
    },
    prompt(text, conversation, line) {
      const { client: agent, file, time } = conversation;
      scan(text, conversation, () => ({
        agent,
        time: new Date(time).toISOString(),
        transcript: { file: file.path, line },
      }));
    },
    result: (): ExposedSecret[] =>
      [...sightings]
        .map(([value, { conversations, ...rest }], index) => ({
          ...rest,
          isCommitted: index < MAX_LOOKED_UP && isCommitted(value),
          conversations: conversations.size,
        }))
        .sort((a, b) => Number(a.isCommitted) - Number(b.isCommitted) || Number(!a.file) - Number(!b.file)),
  } satisfies Listener & Record<string, unknown>;
}
