import type { Command } from "commander";
import { diskHost } from "../../../host/machine/disk.ts";
import { agentNamed, agents } from "../../../knowledge/agents/all.ts";
import { policiesAround, stateRootOf } from "../../../knowledge/policy/binding.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import { activeExceptions, hasLaterExceptions, lastCalled } from "../../../knowledge/policy/local-state.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { readLog } from "../../guard/log.ts";
import { logReport } from "../../report/log.ts";
import { print, printJson, warn } from "../../report/terminal.ts";
import { wholeNumber } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

interface Options {
  readonly last: number;
  readonly agent?: string;
  readonly json?: boolean;
}

const dated = (times: ReadonlyMap<string, number>): object =>
  Object.fromEntries([...times].map(([name, time]) => [name, new Date(time).toISOString()]));

function run(rule: string | undefined, { last, agent, json }: Options): void {
  const host = diskHost();
  const folder = existingFolder(host);
  // The log of a broken policy is still worth reading.
  const root = stateRootOf(host, policiesAround(host, folder)[0] ?? requirePolicy(host, folder));
  const now = Date.now();
  const names = (agent === undefined ? agents : [agentNamed(agent)]).map(({ name }) => name);
  const log = readLog(host, root);
  const chosen = log.entries.filter(
    (entry) => (rule === undefined || entry.rule === rule) && (agent === undefined || names.includes(entry.agent)),
  );
  const entries = chosen.slice(-last);
  const exceptions = activeExceptions(host, root, now);
  const calls = new Map<string, number>();
  for (const name of names) {
    const time = lastCalled(host, root, name);
    if (time !== undefined) calls.set(name, time);
  }
  if (log.ofLaterVersion > 0)
    warn(
      `A later cerrojo wrote ${plural(log.ofLaterVersion, "entry", "entries")} of the log. Update cerrojo to see all.`,
    );
  if (hasLaterExceptions(host, root)) warn("A later cerrojo wrote the exceptions. Update cerrojo to see them.");
  if (json) printJson({ entries, exceptions: dated(exceptions), lastCalled: dated(calls) });
  else {
    const [earlier, others] = [chosen.length - entries.length, log.entries.length - chosen.length];
    print(logReport({ entries, earlier, others, exceptions, calls, now }));
  }
}

export function configure(command: Command): void {
  command
    .argument("[rule]", "only this rule's entries")
    .option("-n, --last <count>", "how many entries to show", wholeNumber, 20)
    .option("--agent <name>", "only this agent's calls")
    .option("--json", "print JSON")
    .action(run);
}
