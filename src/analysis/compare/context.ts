import { readText } from "../../host/host.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { tokensIn } from "../../syntax/formats/tokens.ts";
import { onBoth, type Sides } from "./sides.ts";

/** `start`: in every session. `listed`: only its description is. `on-demand`: after the right read. */
export type Loading = "start" | "listed" | "on-demand";

export interface Load {
  readonly loads: Loading;
  readonly tokens: number;
}

/** A side is absent where the agent does not get the file. */
export interface FileChange extends Partial<Sides<Load>> {
  readonly path: string;
  /** Why a file that is still there no longer loads. */
  readonly why?: string;
}

export interface ContextChange {
  /** What every session starts with. */
  readonly tokens: Sides<number>;
  readonly files: readonly FileChange[];
}

function contextOf(agent: Agent, session: Session) {
  const { start, listed, skipped } = agent.context(session);
  const waiting = skipped.filter(({ reason }) => reason === "waiting");
  const entries = (loads: Loading, files: readonly { path: string; text?: string }[]) =>
    files.map(({ path, text = readText(session.host, path) ?? "" }) => {
      // Git may give the working tree other line ends than the commit has.
      return [path, { loads, text: text.replaceAll("\r\n", "\n") }] as const;
    });
  const files = new Map([...entries("on-demand", waiting), ...entries("listed", listed), ...entries("start", start)]);
  return { files, skipped };
}

export function contextChange(agent: Agent, sides: Sides): ContextChange | undefined {
  const contexts = onBoth(sides, (session) => contextOf(agent, session));
  const paths = new Set([...contexts.after.files.keys(), ...contexts.before.files.keys()]);
  const files = [...paths].flatMap((path): FileChange | [] => {
    const got = onBoth(contexts, (context) => context.files.get(path));
    if (got.before?.loads === got.after?.loads && got.before?.text === got.after?.text) return [];
    const why = got.after ? undefined : contexts.after.skipped.find((file) => file.path === path)?.why;
    return { path, why, ...onBoth(got, (file) => file && { loads: file.loads, tokens: tokensIn(file.text) }) };
  });
  if (files.length === 0) return undefined;
  const tokens = onBoth(contexts, (context) =>
    [...context.files.values()].reduce((sum, { loads, text }) => sum + (loads === "on-demand" ? 0 : tokensIn(text)), 0),
  );
  return { tokens, files };
}
