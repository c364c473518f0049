import type { Rule } from "../../knowledge/policy/policy.ts";
import type { ApprovalRequest } from "../guard/approvals.ts";
import { localTime } from "./log.ts";
import { paragraph, printableLine } from "./terminal.ts";

/** `native`: the agents' own rules for the same thing, each with its place. */
export function exceptionReport(rule: Rule, until: number, native: readonly string[]): string {
  const lines = [
    paragraph(`The guard lets agents past ${rule.id} in this clone until ${localTime(until)}, and logs each use.`),
    paragraph(`To end it sooner: cerrojo allow ${rule.id} --end`),
  ];
  if (native.length > 0)
    lines.push(
      "",
      paragraph("The agents' own permission rules still apply:"),
      ...native.map((one) => `  ${printableLine(one)}`),
    );
  return lines.join("\n");
}

/** The code came through the agent, so the person is shown what it really stands for. */
export const approvalReport = ({ code, agent, call, asks }: ApprovalRequest, until: number): string =>
  [
    paragraph(`${agent} may make this call once, until ${localTime(until)}:`),
    `  ${printableLine(call)}`,
    ...asks.map(({ rule, what }) => paragraph(printableLine(`It would ${what} (${rule}).`))),
    paragraph(`To withdraw that: cerrojo allow --once ${code} --end`),
  ].join("\n");
