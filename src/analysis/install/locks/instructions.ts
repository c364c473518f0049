import { confinedHost } from "../../../host/confined.ts";
import { destinationOf } from "../../../host/destination.ts";
import type { FileEdit } from "../../../host/file-edit.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { dirname, join, relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { ContextFile } from "../../../knowledge/agents/context.ts";
import type { InstructionRequest, Placement } from "../../../knowledge/agents/locks.ts";
import { slug, withUniqueIds } from "../../../knowledge/policy/draft.ts";
import type { Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { withEdits } from "../edits.ts";
import { sameJson } from "../files/json.ts";
import { appended } from "../files/marked.ts";
import type { Notice } from "../plan.ts";
import { RULES_HEADING, ruleItem, ruleList, sharedText } from "./rule-sentences.ts";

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

function scopedPlacements({ rules }: Policy, agents: readonly Agent[]): Placement[] {
  if (!agents.every((agent) => agent.locks.scopedRule)) return [];
  const named = withUniqueIds(rules.map((rule) => ({ id: `cerrojo-${slug(rule.id)}`, rule })));
  return named.flatMap(({ id, rule }) => {
    const text = `<!-- Written by cerrojo sync: edit cerrojo.toml. -->\n\n${ruleItem(rule, { showScope: false })}\n`;
    return rule.scope.length > 0 ? agents.flatMap((agent) => agent.locks.scopedRule?.(id, rule.scope, text) ?? []) : [];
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

const realNames = (host: Host, root: string, files: readonly ContextFile[]): string[] =>
  files.map(({ path }) => relative(root, host.realPath(path) ?? path));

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
function withoutRivalImports(host: Host, root: string, placements: readonly Placement[], text: string): Placement[] {
  return groupsOf(placements, ({ file }) => realTargetOf(host, root, file)).flatMap((group): readonly Placement[] => {
    const [{ file }] = group;
    const folders = new Set([realTargetOf(host, root, file), ...group.map((one) => join(root, one.file))].map(dirname));
    return group.length > 1 && folders.size > 1 ? [{ kind: "block", file, text }] : group;
  });
}

/**
 * The policy without the rules whose sentence all agents in `audience` load from the team's own files. A sentence that no
 * agent loads at the start, such as one in a subfolder, is left out too: it loads when the agent works there.
 */
function notYetStated(host: Host, policy: Policy, agents: readonly Agent[], audience = agents): Policy {
  const isStated = ({ from, at }: Rule): boolean => {
    // The sentence of an inherited rule stands in another repository.
    const file = from === undefined || at.file !== policy.file ? undefined : host.realPath(join(policy.root, from));
    const loads = (agent: Agent): boolean =>
      loadedAtStart(host, policy.root, agent).some(({ path }) => host.realPath(path) === file);
    return file !== undefined && (audience.every(loads) || !agents.some(loads));
  };
  return { ...policy, rules: policy.rules.filter((rule) => !isStated(rule)) };
}

/** The rules as sentences, where each agent will load them. `host` shows the project without our earlier placements, and `now` with them. */
export function instructionPlacements(host: Host, now: Host, whole: Policy, agents: readonly Agent[]): Placement[] {
  const policy = notYetStated(host, whole, agents);
  const { root } = policy;
  const textFor = (audience: readonly Agent[]) => sharedText(notYetStated(host, whole, agents, audience), agents);
  const text = textFor(agents);
  if (text === undefined) return scopedPlacements(policy, agents);
  const exists = host.stat(join(root, SHARED_INSTRUCTIONS)) !== undefined;
  const isEmpty = (host.stat(join(root, SHARED_INSTRUCTIONS))?.size ?? 0) === 0;
  const withShared = isEmpty ? withEdits(host, [{ kind: "write", path: join(root, SHARED_INSTRUCTIONS), text }]) : host;
  const loads = (world: Host, agent: Agent): string[] => realNames(world, root, loadedAtStart(world, root, agent));
  // Where an agent falls back on another file, a new AGENTS.md would displace it. That file is then the shared one.
  const displaced = isEmpty
    ? agents.flatMap((agent) => loads(host, agent).filter((file) => !loads(withShared, agent).includes(file)))
    : [];
  const [shared, world] = displaced[0] ? [displaced[0], host] : [SHARED_INSTRUCTIONS, withShared];
  const real = relative(root, world.realPath(join(root, shared)) ?? shared);
  const isNew = !exists && !displaced[0];
  const ways = agents.map((agent) => {
    if (loads(world, agent).includes(real)) return { agent, placements: [], readsShared: true };
    const loaded = loadedAtStart(world, root, agent).filter(({ kind }) => kind === "instructions");
    const names = loaded.map(({ path }) => relative(root, path));
    const own = textFor([agent]);
    // An import that an earlier run wrote stays, or the agent would lose what people have added to the file since.
    const holdsOnlyRules = isNew ? own === text : loads(now, agent).includes(real);
    if (own === undefined && !holdsOnlyRules) return { agent, placements: [], readsShared: false };
    const placements = ownPlacements(world, root, agent, { shared, holdsOnlyRules, text: own ?? text, loaded: names });
    return { agent, placements, readsShared: !placements.some((one) => one.kind === "block" && one.text === own) };
  });
  const readers = ways.filter(({ readsShared }) => readsShared).map(({ agent }) => agent);
  // An agent that is about to import the shared file will find the team's own sentences there too.
  const elsewhere = { ...whole, rules: whole.rules.filter(({ from, at }) => from !== real || at.file !== whole.file) };
  const common = sharedText(notYetStated(host, elsewhere, agents, readers.length > 0 ? readers : agents), agents);
  return [
    ...(common === undefined ? [] : [{ kind: "block", file: shared, text: common } as const]),
    ...withoutRivalImports(
      host,
      root,
      ways.flatMap(({ placements }) => placements),
      text,
    ),
    ...scopedPlacements(policy, agents),
  ];
}

/** Whether the rules that `sync` wrote reach the agent at the start of a session. */
export const loadsRules = (host: Host, root: string, agent: Agent): boolean =>
  loadedAtStart(host, root, agent).some(({ text, cut }) => !cut && text.includes(RULES_HEADING));

/** `host` shows the project after the edits. */
export function instructionNotices(host: Host, policy: Policy, agents: readonly Agent[]): Notice[] {
  return agents
    .filter((agent) => sharedText(notYetStated(host, policy, agents, [agent]), agents) !== undefined)
    .filter((agent) => !loadsRules(host, policy.root, agent))
    .map((agent) => ({
      level: "note",
      text: `${agent.title} will not receive the rules as instructions here. \`cerrojo context --agent ${agent.name}\` says why.`,
    }));
}
