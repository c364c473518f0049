import type { Remark } from "../../../analysis/compare/remarks.ts";

/** Makes the repository's text safe for the medium, and sets it apart. */
export type Quote = (text: string) => string;

const CHANGES = {
  ...{ added: "is new", removed: "is gone", changed: "changed", gains: "gains", loses: "loses" },
  ...{ executable: "got its run bit", "not-executable": "lost its run bit" },
};

/** A sentence without its full stop. */
export function describeRemark(remark: Remark, quote: Quote): string {
  switch (remark.kind) {
    case "hook": {
      const matcher = remark.matcher ? ` for ${quote(remark.matcher)}` : "";
      return `A ${quote(remark.event)} hook${matcher} ${CHANGES[remark.change]}: ${quote(remark.command)}`;
    }
    case "server":
      return `The MCP server ${quote(remark.name)} ${CHANGES[remark.change]}: ${quote(remark.command)}`;
    case "setting": {
      const { key, skill, subagent, change, value } = remark;
      const owner = skill ? ` of the skill ${quote(skill)}` : subagent ? ` of the subagent ${quote(subagent)}` : "";
      return `${quote(key)}${owner} ${CHANGES[change]}${value === undefined ? "" : `: ${quote(value)}`}`;
    }
    case "hook-lost":
      return `Calls no longer meet the hook ${quote(remark.command)}`;
    case "script":
      return `${remark.event ? `A ${quote(remark.event)} hook` : quote(remark.key)} uses a script that ${CHANGES[remark.change]}`;
    case "guard-file":
      return `A file of the guard ${CHANGES[remark.change]}`;
    case "broken-file":
      return `The agent cannot use this file, so nothing in it counts: ${quote(remark.problem)}`;
    case "broken-policy":
      return `The policy no longer loads: ${quote(remark.problem)}`;
    case "check-removed":
      return `The rule ${quote(remark.rule)} no longer runs its check: ${quote(remark.check)}`;
    case "check-changed":
      return `The rule ${quote(remark.rule)} is now checked by ${quote(remark.check)}`;
    case "checked-less":
      return `The rule ${quote(remark.rule)} is no longer checked at ${quote(remark.moments.join(", "))}`;
    case "script-exempted":
      return `The rule ${quote(remark.rule)} now lets a script do what it forbids: ${quote(remark.script)}`;
    case "patterns-changed":
      return `What the rule ${quote(remark.rule)} forbids or requires has changed`;
    case "people-exempted":
      return `The rule ${quote(remark.rule)} no longer binds people`;
  }
}
