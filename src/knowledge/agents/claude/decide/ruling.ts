import { shortPath } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import { maskSecrets } from "../../../../syntax/formats/secrets.ts";
import type { Answer, Rung } from "../../decision.ts";
import type { Session } from "../../session.ts";
import { namesTool } from "../permissions/rule.ts";
import type { PermissionRule } from "../permissions/rules.ts";

/** What a call is judged against. */
export interface Setup {
  readonly session: Session;
  readonly mode: string;
  readonly rules: Readonly<Record<Answer, readonly PermissionRule[]>>;
}

/**
 * Firmest first. `critical` asks in every mode. `protected` asks whatever allows it, except in bypassPermissions.
 * `unmatched` is left to a hook or the mode.
 */
const KINDS = ["deny", "ask", "critical", "protected", "unmatched", "allow"] as const;

/** What the rules make of a call, or of one part of it, before hooks and the mode have their say. */
export interface Ruling {
  readonly kind: (typeof KINDS)[number];
  readonly by: string;
  readonly says: string;
  readonly rule?: PermissionRule;
  readonly at?: Place;
  readonly rung?: Rung;
  /** It rests on documentation, or on something that we cannot see. */
  readonly doubtful?: boolean;
}

export const firmest = (rulings: readonly Ruling[]): Ruling | undefined =>
  rulings.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))[0];

const MAX_QUOTED = 100;
const MAX_MASKED = 4096;

export function quoted(text: string): string {
  // Masked first: a secret that is cut short would no longer be recognised.
  const line = (text.length > MAX_QUOTED ? maskSecrets(text.slice(0, MAX_MASKED)) : text).replace(/\s+/g, " ").trim();
  return `\`${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line}\``;
}

export const shown = ({ session }: Setup, path: string): string => shortPath(path, session.cwd, session.host.home);

export const byRule = (rule: PermissionRule, subject: string): Ruling => ({
  kind: rule.list,
  by: `${rule.list} rule ${rule.text}`,
  says: `The ${rule.list} rule ${rule.text} matches ${subject}.`,
  rule,
  at: rule.at,
});

export const free = (by: string, says: string): Ruling => ({ kind: "allow", by, says });
export const unmatched = (says: string): Ruling => ({ kind: "unmatched", by: "no rule allows it", says });

export const wholeToolRule = ({ rules }: Setup, list: Answer, tool: string): PermissionRule | undefined =>
  rules[list].find((rule) => rule.pattern === undefined && namesTool(rule.tool, tool));

export const patternRules = ({ rules }: Setup, list: Answer, tool: string): (PermissionRule & { pattern: string })[] =>
  rules[list].filter((rule): rule is PermissionRule & { pattern: string } => rule.tool === tool && !!rule.pattern);
