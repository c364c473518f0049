import { memoize } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import { clipped } from "../../knowledge/policy/refusal.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";
import type { Exchange } from "./conversation.ts";
import type { RecordedCall } from "./result.ts";

const MAX_TEXT = 4000;
/** More is masked than is kept, because what marks a value as secret may follow it. */
const MAX_MASKED = 6000;

/** The command, or the tool and what it acts on. Not masked. */
function subjectOf({ call, actions, cwd, conversation }: Exchange): string {
  const subjects = actions.flatMap((action) => {
    if (action.kind === "tool") return [];
    return "path" in action
      ? shortPath(action.path, conversation.start ?? cwd)
      : action.kind === "shell"
        ? action.command
        : action.url;
  });
  return (actions.some(({ kind }) => kind === "shell") ? subjects : [call.tool, ...new Set(subjects)]).join(" ");
}

/** A copy, since a part of a long string would keep all of it in memory. */
const cut = <Data>(data: Data, length: number): Data =>
  JSON.parse(JSON.stringify(data, (_, value) => (typeof value === "string" ? clipped(value, length) : value)));

function keptOf(exchange: Exchange, masker: Masker): RecordedCall {
  const { conversation, time, cwd, subagent, line, result } = exchange;
  const texts = { call: subjectOf(exchange), toolCall: exchange.call, cwd, subagent };
  return {
    agent: conversation.client,
    time: new Date(time).toISOString(),
    ...cut(masker.data(cut(texts, MAX_MASKED)), MAX_TEXT),
    transcript: { file: conversation.file.path, line },
    outcome: result?.outcome ?? "unknown",
    asked: result?.asked,
  };
}

const keptBy = memoize((masker: Masker) => memoize((exchange: Exchange) => keptOf(exchange, masker)));

/** What is kept of an exchange: masked, and short. Several lists share it. */
export const recorded = (exchange: Exchange, masker: Masker): RecordedCall => keptBy(masker)(exchange);

export const oldestFirst = <T extends { readonly time: string }>(items: readonly T[]): T[] =>
  items.toSorted((a, b) => (a.time < b.time ? -1 : Number(a.time > b.time)));
