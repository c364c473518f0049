// A rule or a line that governs the agent, with all that is recorded about it.

import { readText } from "../../host/host.ts";
import { basename, dirname } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Rung } from "../../knowledge/agents/decision.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { citedIn } from "../../knowledge/notes/citations.ts";
import type { Note } from "../../knowledge/notes/note.ts";
import { type NoteSummary, summaryOf } from "../../knowledge/notes/summary.ts";
import { PACKS } from "../../knowledge/policy/packs.ts";
import { POLICY_FILE, type Rule } from "../../knowledge/policy/policy.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { rungsOfRule } from "../prove/installed-locks.ts";
import { type Origin, originOf } from "./origin.ts";
import type { Sources } from "./sources.ts";

/** The agent and the folder that a `why` question is about. */
export interface Inquiry {
  readonly sources: Sources;
  readonly agent: Agent;
  readonly session: Session;
}

export interface Reason extends Origin {
  /** Present for a rule of the policy. */
  readonly id?: string;
  readonly at: Place;
  /** The pack or the extended policy that the rule comes from. */
  readonly origin?: string;
  readonly says: string;
  readonly because?: string;
  readonly instead?: string;
  /** How it is enforced, weakest first. Empty if it never reaches the agent. */
  readonly rungs: readonly Rung[];
  /** The notes that it cites or that name it, current ones first. */
  readonly notes: readonly NoteSummary[];
}

const MAX_NOTES_PER_RULE = 10;

export function summaries({ library: { links } }: Sources, notes: readonly Note[], limit: number): NoteSummary[] {
  return links.currentFirst([...new Set(notes)], limit).map((note) => summaryOf(note, links));
}

export const lineAt = ({ host }: Sources, { file, line }: Place): string | undefined =>
  readText(host, file)?.split("\n")[line - 1]?.trim();

export function reasonOfRule({ sources, agent, session }: Inquiry, rule: Rule): Reason {
  const { host, library, policy, root } = sources;
  const cited = rule.note === undefined ? [] : library.links.resolve(rule.note, root).slice(0, 1);
  const naming = library.notes.filter((note) => note.rules.includes(rule.id)).reverse();
  // A pack's rule came with the pack's name, in the policy's `use`.
  const isFromPack = rule.origin !== undefined && basename(rule.at.file) === POLICY_FILE;
  const [pack] = Object.entries<readonly string[]>(PACKS).find(([, ids]) => isFromPack && ids.includes(rule.id)) ?? [];
  const byQuotedId = originOf(host, rule.at, `"${pack ?? rule.id}"`);
  return {
    id: rule.id,
    at: rule.at,
    origin: rule.origin,
    says: maskSecrets(rule.say),
    because: rule.because && maskSecrets(rule.because),
    instead: rule.instead && maskSecrets(rule.instead),
    rungs: policy ? rungsOfRule(rule, policy, agent, session) : [],
    ...(byQuotedId.uncommitted ? originOf(host, rule.at, rule.id) : byQuotedId),
    notes: summaries(sources, [...cited, ...naming], MAX_NOTES_PER_RULE),
  };
}

const BECAUSE = /\b(?:because|since|otherwise|so that|porque|ya que|para que)\b.*/i;

export function reasonOfLine({ sources }: Inquiry, at: Place, rungs: readonly Rung[]): Reason {
  const text = lineAt(sources, at) ?? "";
  const cited = citedIn(text, sources.library.links, dirname(at.file)).map(({ note }) => note);
  const says = maskSecrets(text).replace(/^(?:[-*+]|\d+\.) +/, "");
  return {
    at,
    says,
    because: says.match(BECAUSE)?.[0],
    rungs,
    // Ignore a trailing comma, which changes whenever an item is added to a JSON list.
    ...originOf(sources.host, at, text.replace(/,$/, "").slice(0, 1000)),
    notes: summaries(sources, cited, MAX_NOTES_PER_RULE),
  };
}
