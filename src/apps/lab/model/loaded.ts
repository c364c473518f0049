import { memoize } from "../../../host/lazy.ts";
import { memoryHost } from "../../../host/memory.ts";
import { basename, dirname, isInside } from "../../../host/paths.ts";
import { memoizeRecent } from "../../../host/recent.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { outsideExtensionFolder } from "../../../knowledge/agents/all.ts";
import type { ContextFile, ContextRequest, SkippedFile } from "../../../knowledge/agents/context.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { tokensIn } from "../../../syntax/formats/tokens.ts";
import { costKey, type Snapshot } from "../snapshot/snapshot.ts";
import type { World } from "../snapshot/world.ts";

/** `listed`: only its description. `gone`: it arrived with a read, and compaction drops it. */
export type Arrival = "start" | "listed" | "read" | "gone";

export interface LoadedFile extends ContextFile {
  readonly arrival: Arrival;
  readonly tokens: number;
  /** The snapshot does not hold its text, and `text` is only an outline. */
  readonly isWithheld: boolean;
}

export interface Loaded {
  readonly agent: Agent;
  readonly files: readonly LoadedFile[];
  readonly tokens: number;
  readonly skipped: readonly SkippedFile[];
}

const tokensOf = memoizeRecent(tokensIn, 8_000_000);

/** The main session, in which each withheld instruction file loads as its outline. */
export const contextSession = memoize(
  ({ host, snapshot: { outlines, cwd, managedDir } }: World): Session => ({
    ...{ cwd, managedDir },
    host: outlines.length > 0 ? memoryHost(new Map(outlines), host) : host,
  }),
);

const costsIn = memoize(({ costs }: Snapshot) => new Map(costs));

/** The page shows the repository alone, so of a file outside it the engine can only say that it is missing. */
function withTrueReason({ root, machine }: Snapshot, file: SkippedFile): SkippedFile {
  const why = "It is outside the repository, so it is not counted here. `cerrojo lab --machine` shows it.";
  return machine || isInside(root, file.path) ? file : { ...file, why };
}

export function loadedBy({ host, snapshot }: World, agent: Agent, session: Session, request: ContextRequest): Loaded {
  const { start, listed, onDemand, skipped } = agent.context(session, request);
  const before = request.afterCompaction ? agent.context(session, { touch: request.touch }).onDemand : [];
  const gone = before.filter(({ path }) => !onDemand.some((kept) => kept.path === path));
  const files = Object.entries({ start, listed, read: onDemand, gone }).flatMap(([arrival, some]) =>
    some.map((file) => ({
      ...{ ...file, arrival: arrival as Arrival },
      tokens: costsIn(snapshot).get(costKey(agent.name, file.path)) ?? tokensOf(file.text),
      isWithheld: snapshot.outlines.some(([path]) => path === host.realPath(file.path)),
    })),
  );
  return {
    ...{ agent, files },
    tokens: files.reduce((sum, { arrival, tokens }) => sum + (arrival === "gone" ? 0 : tokens), 0),
    skipped: skipped
      .filter(({ path }) => !gone.some((file) => file.path === path))
      .map((file) => withTrueReason(snapshot, file)),
  };
}

/** The everyday tools, and whether the subagent at work in `session` is offered each. */
export const toolsOf = (agent: Agent, session: Session): (readonly [string, boolean])[] =>
  (agent.subagents?.everydayTools ?? []).map((tool) => [
    tool,
    agent.decide(session, { tool, input: {} }).cause.kind !== "not-offered",
  ]);

const READS_AT_ONCE = 100;

/** Puts one file of each extension and folder first, since a pattern that matches one usually matches the rest. */
function samplesFirst(files: readonly string[], top: string): string[] {
  const samples = new Map<string, string>();
  for (const file of files) {
    const name = file.slice(top.length);
    const kind = `${dirname(name).split("/", 4).join("/")} ${name.match(/\.[^/]*$/)?.[0]}`;
    if (!samples.has(kind) && !/\/\./.test(name)) samples.set(kind, file);
  }
  return [...new Set([...samples.values(), ...files])];
}

/** One of `files` whose reading brings `waiting`. They are tried many at a time. */
export function fileThatBrings(
  agent: Agent,
  session: Session,
  waiting: string,
  files: readonly string[],
): string | undefined {
  function brings(touch: readonly string[]): boolean {
    const context = agent.context(session, { touch });
    return context[basename(waiting) === "SKILL.md" ? "listed" : "onDemand"].some(({ path }) => path === waiting);
  }
  const holder = dirname(waiting).replace(/\/\.[\w-]+\/(rules|skills|instructions)(\/.*)?$/, "");
  const folder = outsideExtensionFolder(holder);
  // A rule of the user's or the organisation's is about the project's files too.
  const top = files.some((file) => file.startsWith(`${folder}/`)) ? folder : session.cwd;
  const ordered = samplesFirst(
    files.filter((file) => file !== waiting && file.startsWith(`${top}/`)),
    top,
  );
  for (let start = 0; start < ordered.length; start += READS_AT_ONCE) {
    const some = ordered.slice(start, start + READS_AT_ONCE);
    if (brings(some)) return some.find((file) => brings([file]));
  }
  return undefined;
}
