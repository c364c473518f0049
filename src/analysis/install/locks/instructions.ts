import { type Host, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../../knowledge/agents/all.ts";
import type { ContextFile } from "../../../knowledge/agents/context.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { type RuleDraft, slug, withUniqueIds } from "../../../knowledge/policy/draft.ts";
import type { Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { directivesIn } from "../../../knowledge/policy/prohibitions.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { rulesCovering } from "../../adopt/covers.ts";
import { placeOfSentence } from "../../adopt/drafts.ts";
import { withEdits } from "../edits.ts";
import { editsOf, type Notice } from "../plan.ts";
import { reconcile } from "../reconcile.ts";
import { projectSite } from "../site.ts";
import { type InstructionPlace, ownPlaces, ruleFileFor, sharedPlace, type Team } from "./instruction-places.ts";
import { loadedAtStart } from "./loaded.ts";
import { RULES_HEADING, ruleItem, ruleList, sharedRules } from "./rule-sentences.ts";
import { placesFor } from "./sharing-out.ts";

/** A personal policy's sentences, in each agent's file for every project. `home` is the folder that the names start at. */
export function personalPlacements(
  host: Host,
  home: string,
  rules: readonly Rule[],
  agents: readonly Agent[],
): Placement[] {
  const text = ruleList("## Rules in every project", rules);
  return agents.flatMap(({ userInstructions: files = [] }): Placement[] => {
    const file = files.find((name) => readText(host, join(home, name))?.trim()) ?? files.at(-1);
    return file && rules.length > 0 ? [{ kind: "block", file, text }] : [];
  });
}

function scopedPlacements(
  team: Team,
  rules: readonly Rule[],
  lacks: (agent: Agent, rule: Rule) => boolean,
): Placement[] {
  const shared = sharedRules(rules, team.agents);
  const named = withUniqueIds(rules.map((rule) => ({ id: `cerrojo-${slug(rule.id)}`, rule })));
  return named.flatMap(({ id, rule }) => {
    const untold = shared.includes(rule) ? [] : team.agents.filter((agent) => lacks(agent, rule));
    return untold.flatMap((agent) => ruleFileFor(team, agent, id, rule.scope, ruleItem(rule, { showScope: false })));
  });
}

const bansIn = memoize((host: Host) =>
  memoize((path: string): RuleDraft[] => {
    const markdown = readMarkdown(host, path);
    const directives = markdown ? directivesIn(markdown, path) : [];
    return directives.map(({ sentence, deny, ask }) => ({ id: "", say: sentence, deny, ask }));
  }),
);

/** Whether one of the team's own files already says what we would write for the rule. */
function isStatedIn(host: Host, { root, file }: Policy, rule: Rule, path: string): boolean {
  const hasSentence = (): boolean => placeOfSentence(host, root, { ...rule, from: path }) !== undefined;
  if (rule.from === undefined)
    return !!readText(host, path)?.includes(ruleItem(rule).slice("- ".length)) && hasSentence();
  // A reworded sentence still counts, and `check` reports it. That of an inherited rule stands in another repository.
  const isSource = rule.at.file === file && host.realPath(join(root, rule.from)) === (host.realPath(path) ?? path);
  // Teams often give each agent the same ban in other words.
  return isSource || !!rulesCovering(rule, bansIn(host)(path))?.length || hasSentence();
}

const knows = (host: Host, policy: Policy, rule: Rule, loaded: readonly ContextFile[]): boolean =>
  loaded.some(({ path }) => isStatedIn(host, policy, rule, path));

/**
 * Without the rules from a skill or a subfolder's file, which no agent loads at the start. Away from its place, such a
 * sentence would seem to hold everywhere. An agent that never loads it learns the rule from a refusal.
 */
function rulesToTell(host: Host, policy: Policy, agents: readonly Agent[]): Rule[] {
  const isOccasional = (rule: Rule): boolean =>
    rule.from !== undefined &&
    isStatedIn(host, policy, rule, join(policy.root, rule.from)) &&
    ![...agents, ...allAgents].some((agent) => knows(host, policy, rule, loadedAtStart(host, policy.root, agent)));
  return policy.rules.filter((rule) => !isOccasional(rule));
}

/** Writes a mark into every place, in memory, to see what each agent would then load, and which marks how often. */
function tryOut({ host, root, agents }: Team, places: readonly InstructionPlace[]) {
  const markOf = (place: InstructionPlace): string => `The text of place ${places.indexOf(place)} ends here.`;
  const marked = places.flatMap((place) => place(markOf(place)));
  const tried = withEdits(host, editsOf(reconcile(host, projectSite(host, root), marked)));
  return agents.map((agent) => {
    const loaded = loadedAtStart(tried, root, agent);
    const loads = memoize(
      (place: InstructionPlace) => loaded.filter(({ text }) => text.includes(markOf(place))).length,
    );
    return { loaded, loads };
  });
}

/** The rules as sentences, where each agent will load them. `host` shows the project without our earlier placements, and `now` with them. */
export function instructionPlacements(host: Host, now: Host, policy: Policy, agents: readonly Agent[]): Placement[] {
  const { root } = policy;
  const team = { host, root, agents };
  const all = rulesToTell(host, policy, agents);
  const lacks = (agent: Agent, rule: Rule): boolean => !knows(host, policy, rule, loadedAtStart(host, root, agent));
  const scoped = scopedPlacements(team, all, lacks);
  const rules = sharedRules(all, agents).filter((rule) => agents.some((agent) => lacks(agent, rule)));
  if (rules.length === 0) return scoped;

  const shared = sharedPlace(team, now);
  const places = [shared.place, ...agents.flatMap((agent) => ownPlaces(team, agent))];
  const views = tryOut(team, places);
  const chosenFor = memoize((rule: Rule): InstructionPlace[] => {
    const readers = views.map(({ loaded, loads }) => ({ knows: knows(host, policy, rule, loaded), loads }));
    const isNews = readers.some((reader) => !reader.knows) && !isStatedIn(host, policy, rule, join(root, shared.file));
    return placesFor(readers, places, isNews ? shared.place : undefined);
  });
  const filled = places.flatMap((place) => {
    const some = rules.filter((rule) => chosenFor(rule).includes(place));
    return some.length > 0 ? place(ruleList(RULES_HEADING, some)) : [];
  });
  return [...new Set([...shared.leads, ...filled]), ...scoped];
}

/** Whether the rules that `sync` wrote reach the agent at the start of a session. */
export const loadsRules = (host: Host, root: string, agent: Agent): boolean =>
  loadedAtStart(host, root, agent).some(({ text, cut }) => !cut && text.includes(RULES_HEADING));

/** `host` shows the project without what `sync` wrote, and `after` once the edits are made. */
export function instructionNotices(host: Host, after: Host, policy: Policy, agents: readonly Agent[]): Notice[] {
  const rules = sharedRules(rulesToTell(host, policy, agents), agents);
  return agents
    .filter((agent) => !rules.every((rule) => knows(host, policy, rule, loadedAtStart(after, policy.root, agent))))
    .filter((agent) => !loadsRules(after, policy.root, agent))
    .map((agent) => ({
      level: "note",
      text: `${agent.title} will not receive the rules as instructions here. \`cerrojo context --agent ${agent.name}\` says why.`,
    }));
}
