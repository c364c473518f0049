import type { Host } from "../../../host/host.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { AgentContext } from "../../../knowledge/agents/context.ts";
import { tokensOfAll } from "../../../syntax/formats/tokens.ts";
import { grouped } from "../../../syntax/formats/wording.ts";
import { colour, paragraph, printableLine } from "../terminal.ts";
import type { Show } from "../viewpoint.ts";

const LEGEND =
  "start: loaded at the start. read: loaded by --touch. later: waits for a read. part: cut short. skipped: see `context --agent NAME` for why. -: not this agent's.";

/** A table of files against agents. A link counts as the file that it leads to. */
export function comparisonText(host: Host, contexts: ReadonlyMap<Agent, AgentContext>, show: Show): string {
  const real = (path: string): string => host.realPath(path) ?? path;
  const columns = [...contexts].map(([agent, { start, onDemand, skipped }]) => {
    const cells = new Map<string, string>();
    for (const { path, reason, isExtension } of skipped) {
      if (!isExtension && host.stat(path)) cells.set(real(path), reason === "waiting" ? "later" : "skipped");
    }
    for (const { path, cut } of onDemand) cells.set(real(path), cut ? "part" : "read");
    for (const { path, cut } of start) cells.set(real(path), cut ? "part" : "start");
    return { name: agent.name, cells, tokens: grouped(tokensOfAll(start)) };
  });
  const loadedFirst = [...contexts.values()].flatMap(({ start }) => start.map(({ path }) => real(path)));
  const paths = [...new Set([...loadedFirst, ...columns.flatMap(({ cells }) => [...cells.keys()])])];
  if (paths.length === 0) return "No agent loads an instruction file here.";

  const row = (cells: readonly string[], name: string): string => cells.map((cell) => cell.padEnd(9)).join("") + name;
  const header = columns.map(({ name }) => name);
  const totals = columns.map(({ tokens }) => tokens);
  const cellsOf = (path: string): string[] => columns.map(({ cells }) => cells.get(path) ?? "-");
  return [
    colour.bold(row(header, "file")),
    ...paths.map((path) => row(cellsOf(path), printableLine(show(path)))),
    colour.bold(row(totals, "tokens at the start, estimated")),
    "",
    colour.dim(paragraph(LEGEND)),
  ].join("\n");
}
