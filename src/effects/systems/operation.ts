import { type Context, emit } from "../context.ts";
import type { System, Targets } from "../effect.ts";
import { readable } from "../unknown.ts";
import type { Classification } from "./tool.ts";

export function emitOperation(
  context: Context,
  system: System,
  { does, on = system, isUnsure }: Classification,
  command: string,
  targets: () => Targets,
): void {
  if (does === "local") return;
  const facts = { kind: "operate", on, command: readable(command), isUnsure, targets } as const;
  if (does === "secret") emit(context, { ...facts, does: "read" });
  else if (does === "read" || does === "change" || does === "destroy") emit(context, { ...facts, does });
  else emit(context, { ...facts, does: "change", to: does });
}
