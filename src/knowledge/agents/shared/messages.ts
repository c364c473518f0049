import { defineMessages } from "./message.ts";

export const common = defineMessages({
  brokenFile: (problem: string, title: string, consequence: string) =>
    `This file does not parse (${problem}), so ${title} ${consequence}.`,
  // How a hook failed.
  timedOut: "it timed out",
  notStarted: "it could not start, or was killed",
  exited: (status: number) => `it exited ${status}`,
  // Why a hook does not run.
  switchedOff: (key: string, value: boolean) => `\`${key}\` is ${value}`,
  noCommandOn: (system: string) => `it has no command for ${system}`,
  hookDropped: (why: string) => `the client drops it, since ${why}`,
  fileDropped: (line: number) => `the client drops this file's hooks, since line ${line} is malformed`,
});
