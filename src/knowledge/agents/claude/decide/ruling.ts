import { shortPath } from "../../../../host/paths.ts";
import type { Answer } from "../../decision.ts";
import type { Session } from "../../session.ts";
import type { Ruling } from "../../shared/decision.ts";
import type { Message } from "../../shared/message.ts";
import { namesTool } from "../permissions/rule.ts";
import type { PermissionRule } from "../permissions/rules.ts";

/** What a call is judged against. */
export interface Setup {
  readonly session: Session;
  readonly mode: string;
  readonly rules: Readonly<Record<Answer, readonly PermissionRule[]>>;
}

export const shown = ({ session }: Setup, path: string): string => shortPath(path, session.cwd, session.host.home);

export const byRule = (rule: PermissionRule, subject: string | Message): Ruling => ({
  rung: "permission",
  answer: rule.list,
  cause: { kind: "rule", rule, subject },
  at: rule.at,
});

export const wholeToolRule = ({ rules }: Setup, list: Answer, tool: string): PermissionRule | undefined =>
  rules[list].find((rule) => rule.pattern === undefined && namesTool(rule.tool, tool));

export const patternRules = ({ rules }: Setup, list: Answer, tool: string): (PermissionRule & { pattern: string })[] =>
  rules[list].filter((rule): rule is PermissionRule & { pattern: string } => rule.tool === tool && !!rule.pattern);
