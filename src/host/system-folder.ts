import type { Host } from "./host.ts";

/** A folder that each system keeps in another place. */
export type SystemFolder = Readonly<Record<"linux" | NonNullable<Host["system"]>, string>>;

export const folderOn = ({ system }: Pick<Host, "system">, folder: SystemFolder): string => folder[system ?? "linux"];
