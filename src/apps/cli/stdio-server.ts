import process from "node:process";
import { warn } from "../report/terminal.ts";

/** A server that a person starts by hand would seem to hang. */
export function warnIfTyped(client: string, setUp: string): void {
  if (process.stdin.isTTY) warn(`This waits for ${client} on standard input. ${setUp} Ctrl-C ends it.`);
}
