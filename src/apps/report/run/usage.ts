import { grouped, plural } from "../../../syntax/formats/wording.ts";
import { tableLines } from "../table.ts";
import { printableLine } from "../terminal.ts";
import { type AgentUsage, MAIN } from "./events.ts";

export function usageTable(usage: readonly AgentUsage[]): string[] {
  const heading = ["agent", "model", "turns", "tokens in", "tokens out", ...(usage.length > 1 ? ["kept out"] : [])];
  const rows = usage.map((one) => [
    ...[one.agent, one.model].map(printableLine),
    ...[one.turns, one.inputTokens, one.outputTokens].map(grouped),
    one.agent === MAIN ? "" : grouped(one.keptOutTokens),
  ]);
  const keptOut = usage.reduce((sum, one) => sum + one.keptOutTokens, 0);
  return [
    ...tableLines(heading, rows, [2, 3, 4, 5]),
    ...(keptOut > 0 ? [`Subagents kept about ${plural(keptOut, "token")} out of the main context.`] : []),
  ];
}
