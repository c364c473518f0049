import process from "node:process";
import type { Command } from "commander";
import { type Host, readText } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { join } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { agents } from "../../../knowledge/agents/all.ts";
import { policiesAround, stateRootOf } from "../../../knowledge/policy/binding.ts";
import { requirePolicy } from "../../../knowledge/policy/load.ts";
import type { Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import { approve } from "../../guard/approvals.ts";
import { parseDuration, requirePerson, setException } from "../../guard/exceptions.ts";
import { approvalReport, exceptionReport } from "../../report/allow.ts";
import { paragraph, print } from "../../report/terminal.ts";
import { ruleNamed } from "../rule-named.ts";
import { existingFolder } from "../session-options.ts";

/** What `sync` writes for the rule in each agent's own format, where it is really in the file. */
function nativeRulesOf(host: Host, { root }: Policy, rule: Rule): string[] {
  const placements = agents.flatMap((agent) => agent.locks.nativeRules?.(rule) ?? []);
  return placements.flatMap((placement) => {
    const text = readText(host, join(root, placement.file)) ?? "";
    const written = "value" in placement ? [JSON.stringify(placement.value)] : placement.text.split("\n");
    return written
      .filter((line) => line.trim() !== "" && !line.startsWith("#") && text.includes(line))
      .map((line) => `${placement.file}:${lineFinder(text)(text.indexOf(line))}  ${line}`);
  });
}

function approveOnce(host: Host, folder: string, code: string, options: { for: string; end?: boolean }): void {
  const until = options.end ? undefined : Date.now() + parseDuration(options.for);
  if (until) requirePerson(host.env, process.stdin.isTTY === true);
  const roots = policiesAround(host, folder).map((binding) => stateRootOf(host, binding));
  for (const root of new Set([...roots, host.home ?? folder])) {
    const request = approve(host, root, code, until);
    if (!request) continue;
    print(until ? approvalReport(request, until) : paragraph("The approval is withdrawn."));
    return;
  }
  throw new UserError(
    `No refused call waits under the code ${code} here. Run this in the agent's project, or have it repeat the call.`,
  );
}

export function configure(command: Command): void {
  command
    .argument("<rule-or-code>", "the rule's id or, with --once, the code that a refusal gave")
    .option("--once", "approve the one call that was refused with this code")
    .option("--for <time>", "how long it lasts, up to 24h", "10m")
    .option("--end", "end the exception now")
    .on("option:once", () => command.showHelpAfterError("Example: cerrojo allow --once CODE"))
    .action((id: string, options: { for: string; end?: boolean; once?: boolean }) => {
      const host = diskHost();
      const folder = existingFolder(host);
      if (options.once) return approveOnce(host, folder, id, options);
      const policies = policiesAround(host, folder).flatMap(({ policy }) => policy ?? []);
      const rule = ruleNamed(
        policies.length > 0 ? policies.flatMap(({ rules }) => rules) : requirePolicy(host, folder).rules,
        id,
      );
      const policy = policies.find(({ rules, level }) => level !== "organisation" && rules.includes(rule));
      if (!policy) throw new UserError(`${rule.id} is a rule of your organisation, so no exception can be made here.`);
      const now = Date.now();
      if (options.end) {
        setException(host, policy.root, rule.id, now);
        print(paragraph(`${rule.id} holds again.`));
        return;
      }
      const until = now + parseDuration(options.for);
      requirePerson(host.env, process.stdin.isTTY === true);
      setException(host, policy.root, rule.id, now, until);
      print(exceptionReport(rule, until, nativeRulesOf(host, policy, rule)));
    });
}
