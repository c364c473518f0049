import type { Command } from "commander";
import { agentNamed } from "../../agents/all.ts";
import { readLog } from "../../guard/log.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { dirname } from "../../host/paths.ts";
import { policyFiles, requirePolicy } from "../../policy/load.ts";
import { activeExceptions, lastCalled } from "../../policy/local-state.ts";
import { AGENT_NAMES } from "../../policy/schema.ts";
import { logReport } from "../../report/log.ts";
import { print, printJson } from "../../report/terminal.ts";
import { wholeNumber } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

export function configure(command: Command): void {
  command
    .argument("[rule]", "only this rule's entries")
    .option("-n, --last <count>", "how many entries to show", wholeNumber, 20)
    .option("--agent <name>", "only this agent's calls")
    .option("--json", "print JSON")
    .action((rule: string | undefined, options: { last: number; agent?: string; json?: boolean }) => {
      const host = diskHost();
      const folder = existingFolder(host);
      // The log of a broken policy is still worth reading.
      const root = dirname(policyFiles(host, folder)[0] ?? requirePolicy(host, folder).file);
      const now = Date.now();
      const only = options.agent === undefined ? undefined : agentNamed(options.agent).name;
      const all = readLog(host, root).filter(
        (entry) => entry.rule === (rule ?? entry.rule) && entry.agent === (only ?? entry.agent),
      );
      const entries = all.slice(-options.last);
      const exceptions = activeExceptions(host, root, now);
      const calls = new Map<string, number>();
      for (const agent of only ? [only] : AGENT_NAMES) {
        const time = lastCalled(host, root, agent);
        if (time !== undefined) calls.set(agent, time);
      }
      const dated = (times: Map<string, number>): object =>
        Object.fromEntries([...times].map(([name, time]) => [name, new Date(time).toISOString()]));
      if (options.json) printJson({ entries, exceptions: dated(exceptions), lastCalled: dated(calls) });
      else print(logReport({ entries, earlier: all.length - entries.length, exceptions, calls, now }));
    });
}
