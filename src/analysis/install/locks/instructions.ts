import { confinedHost } from "../../../host/confined.ts";
import { destinationOf } from "../../../host/destination.ts";
import type { FileEdit } from "../../../host/file-edit.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { dirname, join, relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../../knowledge/agents/all.ts";
import type { ContextFile } from "../../../knowledge/agents/context.ts";
import type { InstructionRequest, Placement } from "../../../knowledge/agents/locks.ts";
import { slug, withUniqueIds } from "../../../knowledge/policy/draft.ts";
import type { Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { placeOfSentence } from "../../adopt/drafts.ts";
import { withEdits } from "../edits.ts";
import { sameJson } from "../files/json.ts";
import { appended } from "../files/marked.ts";
import { editsOf, type Notice } from "../plan.ts";
import { reconcile } from "../reconcile.ts";
import { projectSite } from "../site.ts";
import { RULES_HEADING, ruleItem, ruleList, sharedRules } from "./rule-sentences.ts";
import { shareOut } from "./sharing-out.ts";

export const SHARED_INSTRUCTIONS = "AGENTS.md";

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
  rules: readonly Rule[],
  agents: readonly Agent[],
  lacks: (agent: Agent, rule: Rule) => boolean,
): Placement[] {
  const shared = sharedRules(rules, agents);
  const named = withUniqueIds(rules.map((rule) => ({ id: `cerrojo-${slug(rule.id)}`, rule })));
  return named.flatMap(({ id, rule }) => {
    const text = `<!-- Written by cerrojo sync: edit cerrojo.toml. -->\n\n${ruleItem(rule, { showScope: false })}\n`;
    const untold = shared.includes(rule) ? [] : agents.filter((agent) => lacks(agent, rule));
    return untold.flatMap((agent) => agent.locks.scopedRule?.(id, rule.scope, text) ?? []);
  });
}

/** Without the list of the repository's files, which is slow to make, and serves only to name what an agent skips. */
function startView(host: Host, root: string): Host {
  const confined = confinedHost(host, root);
  const unlisted = memoize((repository: Repository): Repository => ({ ...repository, files: () => [] }));
  return {
    ...confined,
    repository(path) {
      const repository = confined.repository(path);
      return repository && unlisted(repository);
    },
  };
}

const startFiles = memoize((host: Host) =>
  memoize((root: string) => {
    const session = { host: startView(host, root), cwd: root };
    return memoize((agent: Agent) => agent.context(session).start);
  }),
);

/** What an agent started at the root loads from the repository alone, so that every clone gets the same locks. */
export const loadedAtStart = (host: Host, root: string, agent: Agent): readonly ContextFile[] =>
  startFiles(host)(root)(agent);

const namesLoaded = (host: Host, root: string, agent: Agent): string[] =>
  loadedAtStart(host, root, agent).map(({ path }) => relative(root, host.realPath(path) ?? path));

const realTargetOf = (host: Host, root: string, file: string): string =>
  destinationOf(host, join(root, file)) ?? join(root, file);

/** If an agent's file is a link, some clients resolve its imports from the link's folder and some from the target's. Both are tried. */
function ownPlacements(
  host: Host,
  root: string,
  agent: Agent,
  request: Omit<InstructionRequest, "pathFrom">,
): readonly Placement[] {
  const from = (place: (file: string) => string): readonly Placement[] =>
    agent.locks.instructions?.({
      ...request,
      pathFrom: (file) => relative(dirname(place(file)), join(root, request.shared)),
    }) ?? [];
  const [fromLink, fromTarget] = [from((file) => join(root, file)), from((file) => realTargetOf(host, root, file))];
  if (sameJson(fromLink, fromTarget)) return fromLink;
  const arrives = (placements: readonly Placement[]): boolean => {
    const edits = placements.flatMap((one): FileEdit[] => {
      const path = join(root, one.file);
      return one.kind === "block"
        ? [{ kind: "write", path, text: appended(readText(host, path) ?? "", one.text) }]
        : [];
    });
    return loadsRules(withEdits(host, edits), root, agent);
  };
  const spelledOut = fromLink.map((one) => (one.kind === "block" ? { ...one, text: request.text } : one));
  return [fromLink, fromTarget].find(arrives) ?? spelledOut;
}

/** No import path works for agents that reach one file from different folders, so such a file gets the text itself. */
function withoutRivalImports(host: Host, root: string, placements: readonly Placement[]): Placement[] {
  return groupsOf(placements, ({ file }) => realTargetOf(host, root, file)).flatMap((group): readonly Placement[] => {
    const [{ file }] = group;
    const paths = new Set(group.map((one) => join(root, one.file)));
    const folders = new Set([realTargetOf(host, root, file), ...paths].map(dirname));
    return paths.size > 1 && folders.size > 1 ? [{ kind: "block", file, text: BLANK }] : group;
  });
}

/** Whether one of the team's own files holds the sentence from which a rule was adopted, or a copy of it. */
function isStatedIn(host: Host, { root, file }: Policy, rule: Rule, path: string): boolean {
  if (rule.from === undefined) return false;
  // A reworded sentence still counts, and `check` reports it. That of an inherited rule stands in another repository.
  const isSource = rule.at.file === file && host.realPath(join(root, rule.from)) === (host.realPath(path) ?? path);
  return isSource || placeOfSentence(host, root, { ...rule, from: path }) !== undefined;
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

/** Stands for a block's text until we know which rules go there. */
const BLANK = RULES_HEADING;
const isBlank = (placement: Placement): boolean => placement.kind === "block" && placement.text === BLANK;

/** The file for every agent's rules, and the project once that file has text. */
function sharedFile(host: Host, root: string, agents: readonly Agent[]): { shared: string; world: Host } {
  const path = join(root, SHARED_INSTRUCTIONS);
  if (host.stat(path)?.size) return { shared: SHARED_INSTRUCTIONS, world: host };
  const world = withEdits(host, [{ kind: "write", path, text: BLANK }]);
  // Where an agent falls back on another file, a new AGENTS.md would displace it. That file is then the shared one.
  const [displaced] = agents.flatMap((agent) =>
    namesLoaded(host, root, agent).filter((file) => !namesLoaded(world, root, agent).includes(file)),
  );
  return displaced ? { shared: displaced, world: host } : { shared: SHARED_INSTRUCTIONS, world };
}

/** Fills the blank blocks among `places`, by trying out which agent would load which. The first is the shared file's. */
function filled(host: Host, policy: Policy, rules: readonly Rule[], agents: readonly Agent[], places: Placement[]) {
  const { root } = policy;
  const targetOf = ({ file }: Placement): string => realTargetOf(host, root, file);
  const blanks = groupsOf(places.filter(isBlank), targetOf).map(([first]) => first);
  const imports = places.filter((one) => !isBlank(one));
  const markOf = (file: string): string => `The block of ${file} ends here.`;
  const marked = blanks.map(({ file }): Placement => ({ kind: "block", file, text: markOf(file) }));
  const tried = withEdits(host, editsOf(reconcile(host, projectSite(host, root), [...imports, ...marked])));
  const readers = agents.map((agent) => {
    const loaded = loadedAtStart(tried, root, agent);
    return {
      knows: memoize((rule: Rule) => knows(host, policy, rule, loaded)),
      loads: memoize((file: string) => loaded.filter(({ text }) => text.includes(markOf(file))).length),
    };
  });
  const filesOpenTo = (rule: Rule): string[] =>
    blanks.filter((one) => !isStatedIn(host, policy, rule, targetOf(one))).map(({ file }) => file);
  const { rulesIn, repeats } = shareOut(rules, filesOpenTo, readers);
  const blocks = [...rulesIn].map(
    ([file, some]): Placement => ({ kind: "block", file, text: ruleList(RULES_HEADING, some) }),
  );
  const shared = blanks[0]?.file ?? SHARED_INSTRUCTIONS;
  const hasShared = rulesIn.has(shared) || host.stat(join(root, shared)) !== undefined;
  return { repeats, placements: [...(hasShared ? imports : []), ...blocks] };
}

/** The rules as sentences, where each agent will load them. `host` shows the project without our earlier placements, and `now` with them. */
export function instructionPlacements(host: Host, now: Host, policy: Policy, agents: readonly Agent[]): Placement[] {
  const { root } = policy;
  const all = rulesToTell(host, policy, agents);
  const lacks = (agent: Agent, rule: Rule): boolean => !knows(host, policy, rule, loadedAtStart(host, root, agent));
  const scoped = scopedPlacements(all, agents, lacks);
  const rules = sharedRules(all, agents).filter((rule) => agents.some((agent) => lacks(agent, rule)));
  if (rules.length === 0) return scoped;
  const { shared, world } = sharedFile(host, root, agents);
  const real = relative(root, world.realPath(join(root, shared)) ?? shared);
  const isNew = host.stat(join(root, shared)) === undefined;

  function placesOf(agent: Agent, importsNew: boolean): readonly Placement[] {
    const files = loadedAtStart(world, root, agent).filter(({ kind }) => kind === "instructions");
    const request = { shared, text: BLANK, loaded: files.map(({ path }) => relative(root, path)) };
    const own = ownPlacements(world, root, agent, { ...request, holdsOnlyRules: false });
    if (namesLoaded(world, root, agent).includes(real)) return own.filter(isBlank);
    // An import that an earlier run wrote stays, or the agent would lose what people have added to the file since.
    const holdsOnlyRules = isNew ? importsNew : namesLoaded(now, root, agent).includes(real);
    if (!holdsOnlyRules) return rules.some((rule) => lacks(agent, rule)) ? own : [];
    return [...ownPlacements(world, root, agent, { ...request, holdsOnlyRules }), ...own.filter(isBlank)];
  }
  function plan(importsNew: boolean) {
    const own = withoutRivalImports(
      host,
      root,
      agents.flatMap((agent) => placesOf(agent, importsNew)),
    );
    return filled(host, policy, rules, agents, [{ kind: "block", file: shared, text: BLANK }, ...own]);
  }
  // A new shared file is imported, unless an agent would then load more sentences twice.
  const importing = plan(true);
  const apart = isNew && importing.repeats > 0 ? plan(false) : importing;
  return [...(apart.repeats < importing.repeats ? apart : importing).placements, ...scoped];
}

/** Whether the rules that `sync` wrote reach the agent at the start of a session. */
export const loadsRules = (host: Host, root: string, agent: Agent): boolean =>
  loadedAtStart(host, root, agent).some(({ text, cut }) => !cut && text.includes(RULES_HEADING));

/** `host` shows the project after the edits. */
export function instructionNotices(host: Host, policy: Policy, agents: readonly Agent[]): Notice[] {
  const rules = sharedRules(rulesToTell(host, policy, agents), agents);
  return agents
    .filter((agent) => !rules.every((rule) => knows(host, policy, rule, loadedAtStart(host, policy.root, agent))))
    .filter((agent) => !loadsRules(host, policy.root, agent))
    .map((agent) => ({
      level: "note",
      text: `${agent.title} will not receive the rules as instructions here. \`cerrojo context --agent ${agent.name}\` says why.`,
    }));
}
