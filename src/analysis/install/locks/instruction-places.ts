// The places where `sync` can write the rules' sentences: the file that agents share, and files of each agent's own.

import { type Host, readText } from "../../../host/host.ts";
import { join, relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { Placement } from "../../../knowledge/agents/locks.ts";
import { GUARD_FOLDER } from "../../../knowledge/policy/installed-files.ts";
import { withEdits } from "../edits.ts";
import { RULE_FILE_NOTE } from "../files/marked.ts";
import { contextAtRoot, loadedAtStart, namesLoaded } from "./loaded.ts";
import { RULES_HEADING } from "./rule-sentences.ts";

export const SHARED_INSTRUCTIONS = "AGENTS.md";

/** Gives all that must be written for a text to be loaded from one place. */
export type InstructionPlace = (text: string) => readonly Placement[];

export interface Team {
  /** The project without what `sync` wrote. */
  readonly host: Host;
  readonly root: string;
  readonly agents: readonly Agent[];
}

/** A rule file that no other of the team's agents loads. With an empty `scope`, it loads in every session. */
export function ruleFileFor(
  { agents }: Team,
  agent: Agent,
  name: string,
  scope: readonly string[],
  text: string,
): Placement[] {
  const file = agent.locks.scopedRule?.(name, scope, `${RULE_FILE_NOTE}\n\n${text}\n`);
  return file ? [agents.reduce((marked, { locks }) => locks.skipping?.(marked) ?? marked, file)] : [];
}

/** The files that an agent loads as one with `file`, because they have the same text. */
function copiesOf({ host, root, agents }: Team, file: string): string[] {
  const path = join(root, file);
  const text = readText(host, path);
  if (!text) return [];
  const changed = withEdits(host, [{ kind: "write", path, text: text + RULES_HEADING }]);
  return agents.flatMap((agent) => {
    const { start, skipped } = contextAtRoot(host, root, agent);
    const known = [...start, ...skipped.filter(({ reason }) => reason === "duplicate")];
    const same = known.filter((other) => other.path !== path && readText(host, other.path) === text);
    const areMerged = same.length > 0 && loadedAtStart(changed, root, agent).length > start.length;
    return areMerged ? same.map((other) => relative(root, other.path)) : [];
  });
}

/** Copies get the same block. If they came to differ, the agent would load the whole of each. */
function blockIn(team: Team, file: string): InstructionPlace {
  const files = [...new Set([file, ...copiesOf(team, file)])];
  return (text) => files.map((one) => ({ kind: "block", file: one, text }));
}

/** Whether the file's text has other names too. Clients that read it by those would each treat an import their own way. */
function hasOtherNames(team: Team, file: string): boolean {
  const { host, root } = team;
  const real = host.realPath(join(root, file));
  const links = host.list(root).filter(({ kind }) => kind === "link");
  return copiesOf(team, file).length > 0 || links.some(({ name }) => real && host.realPath(join(root, name)) === real);
}

/** First the agent's usual file, which others may read as well, and then one that is for this agent alone. */
export function ownPlaces(team: Team, agent: Agent): InstructionPlace[] {
  const { host, root } = team;
  const { instructionFile, scopedRule, include } = agent.locks;
  const loaded = loadedAtStart(host, root, agent).filter(({ kind }) => kind === "instructions");
  const usual = instructionFile?.(loaded.map(({ path }) => relative(root, path)));
  const places = usual === undefined ? [] : [blockIn(team, usual)];
  if (scopedRule) return [...places, (text) => ruleFileFor(team, agent, `cerrojo.${agent.name}`, [], text)];
  const file = `${GUARD_FOLDER}/instructions/${agent.name}.md`;
  const inclusion = include?.(file);
  if (!inclusion || (inclusion.kind === "block" && hasOtherNames(team, inclusion.file))) return places;
  return [...places, (text) => [inclusion, { kind: "block", file, text }]];
}

/** The import of `path` that an earlier run wrote, as `now` shows it. */
function earlierImport(now: Host, root: string, agent: Agent, path: string): Placement | undefined {
  const loaded = loadedAtStart(now, root, agent).find((file) => now.realPath(file.path) === now.realPath(path));
  if (loaded?.kind !== "import" || !loaded.importedAt) return loaded && agent.locks.include?.(relative(root, path));
  const { file, line } = loaded.importedAt;
  return { kind: "block", file: relative(root, file), text: readText(now, file)?.split(/\r?\n/)[line - 1] ?? "" };
}

interface SharedPlace {
  readonly file: string;
  readonly place: InstructionPlace;
  /** What leads agents to the team's own text in the file, whether or not it gets a sentence. */
  readonly leads: readonly Placement[];
}

/** `now` shows the project with what `sync` wrote earlier. */
export function sharedPlace(team: Team, now: Host): SharedPlace {
  const { host, root, agents } = team;
  const usual = join(root, SHARED_INSTRUCTIONS);
  const created = host.stat(usual)?.size
    ? host
    : withEdits(host, [{ kind: "write", path: usual, text: RULES_HEADING }]);
  // A new AGENTS.md displaces the file that an agent falls back on. If the agent cannot include that one, it is shared.
  const displacedFor = (agent: Agent): string[] =>
    namesLoaded(host, root, agent).filter((name) => !namesLoaded(created, root, agent).includes(name));
  const [file = SHARED_INSTRUCTIONS] = agents.filter(({ locks }) => !locks.include).flatMap(displacedFor);
  const [path, world] = [join(root, file), file === SHARED_INSTRUCTIONS ? created : host];
  const kept = agents.flatMap((agent) =>
    world === created ? displacedFor(agent).flatMap((name) => agent.locks.include?.(name) ?? []) : [],
  );

  const exists = host.stat(path) !== undefined;
  const real = relative(root, world.realPath(path) ?? path);
  const leads = agents.flatMap((agent): Placement | [] => {
    if (namesLoaded(world, root, agent).includes(real)) return [];
    // The team keeps this file from an agent that has instructions of its own, so we do not bring it in.
    if (loadedAtStart(world, root, agent).length === 0) return agent.locks.include?.(file) ?? [];
    // But an earlier import stays, or the agent would lose what people have added to the file since.
    return (exists && earlierImport(now, root, agent, path)) || [];
  });
  const block = blockIn(team, file);
  return { file, place: (text) => [...leads, ...kept, ...block(text)], leads: exists ? leads : [] };
}
