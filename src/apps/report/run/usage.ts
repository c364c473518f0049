import { grouped, plural } from "../../../syntax/formats/wording.ts";
import { printableLine } from "../terminal.ts";
import { type AgentUsage, MAIN } from "./events.ts";

export function usageTable(usage: readonly AgentUsage[]): string[] {
  const rows = [
    ["agent", "model", "turns", "tokens in", "tokens out", usage.length > 1 ? "kept out" : ""],
    ...usage.map((one) => [
      ...[one.agent, one.model].map(printableLine),
      ...[one.turns, one.inputTokens, one.outputTokens].map(grouped),
      one.agent === MAIN ? "" : grouped(one.keptOutTokens),
    ]),
  ];
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const keptOut = usage.reduce((sum, one) => sum + one.keptOutTokens, 0);
  return [
    ...rows.map((row) =>
      row
        .map((cell, at) => cell[at < 2 ? "padEnd" : "padStart"](widths[at] ?? 0))
        .join("  ")
        .trimEnd(),
    ),
    ...(keptOut > 0 ? [`Subagents kept about ${plural(keptOut, "token")} out of the main context.`] : []),
  ];
}
