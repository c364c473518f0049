// Where the project's instructions stand in a file that only some agents read, they can move to the one that all read.

import type { FileEdit } from "../../host/file-edit.ts";
import { type Host, readText } from "../../host/host.ts";
import { dirname, join, relative } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { agents as allAgents } from "../../knowledge/agents/all.ts";
import { POLICY_FILE } from "../../knowledge/policy/policy.ts";
import { lineEnding } from "../../syntax/formats/text-edit.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { appended, ownText } from "./files/marked.ts";
import { SHARED_INSTRUCTIONS } from "./locks/instruction-places.ts";
import { loadedAtStart } from "./locks/loaded.ts";
import type { Notice } from "./plan.ts";

/** Agents that start without any of the project's own instructions. */
export interface InstructionGap {
  readonly missing: readonly Agent[];
  /** The files that hold the instructions, from the root. */
  readonly sources: readonly string[];
  /** The edits that move the text to the shared file. Absent where a person has to do it. */
  readonly edits?: readonly FileEdit[];
}

const withoutImportOf = (text: string, file: string): string =>
  text.replace(/^[ \t]*@(?:\.{1,2}\/)?(\S+)[ \t]*(?:\r?\n|$)/gm, (line, name) => (name === file ? "" : line));

function moveEdits(host: Host, root: string, source: string): FileEdit[] | undefined {
  const [from, to, policy] = [join(root, source), join(root, SHARED_INSTRUCTIONS), join(root, POLICY_FILE)];
  const whole = readText(host, from) ?? "";
  const text = withoutImportOf(whole, SHARED_INSTRUCTIONS);
  // From another folder, relative imports and links would lead elsewhere. Text that is not UTF-8 would be damaged.
  const isTiedToFolder = dirname(from) !== root && /(^|\s)@[\w.]|\]\((?![a-z]+:|#)/m.test(text);
  if (isTiedToFolder || /[\0\uFFFD]/.test(text) || host.linkTarget(from) || host.linkTarget(to)) return undefined;
  const there = withoutImportOf(readText(host, to) ?? "", source).trim();
  const pointer = `@${relative(dirname(from), to).replace(/^(?!\.\.\/)/, "./")}${lineEnding(whole)}`;
  const rules = readText(host, policy) ?? "";
  const moved = rules.replace(/^([ \t]*from[ \t]*=[ \t]*)["'](.*?)["']/gm, (line, key, name) =>
    name === source ? `${key}"${SHARED_INSTRUCTIONS}"` : line,
  );
  return [
    // In this order, a run that is cut short loses nothing.
    { kind: "write", path: to, text: there ? appended(text, there) : text },
    { kind: "write", path: from, text: pointer },
    ...(moved === rules ? [] : [{ kind: "write" as const, path: policy, text: moved }]),
  ];
}

/** `bare` shows the project without what `sync` wrote. */
export function instructionGap(bare: Host, root: string, agents: readonly Agent[]): InstructionGap | undefined {
  // `sync` leads every agent to this file, unless the agent has one of its own.
  if (ownText(readText(bare, join(root, SHARED_INSTRUCTIONS))) !== "") return undefined;
  const loadedBy = (agent: Agent) =>
    loadedAtStart(bare, root, agent).filter(({ scope, text }) => scope === "project" && ownText(text) !== "");
  const missing = agents.filter((agent) => loadedBy(agent).length === 0);
  if (missing.length === 0) return undefined;
  const files = allAgents.flatMap(loadedBy).filter(({ kind }) => kind === "instructions");
  const sources = [...new Set(files.map(({ path }) => relative(root, bare.realPath(path) ?? path)))];
  const [only, other] = sources;
  return only ? { missing, sources, edits: other ? undefined : moveEdits(bare, root, only) } : undefined;
}

export const describeGap = ({ missing, sources }: InstructionGap): string =>
  `${listed(missing.map(({ title }) => title))} ${missing.length > 1 ? "get" : "gets"} none of the instructions in ${listed(sources)}.`;

export function gapNotices(gap: InstructionGap | undefined): Notice[] {
  if (!gap) return [];
  const remedy = gap.edits
    ? `\`cerrojo init --share-instructions\` moves them to ${SHARED_INSTRUCTIONS}, where every agent loads them.`
    : `Move what all agents need to ${SHARED_INSTRUCTIONS}, import it from there, and run \`cerrojo sync\`.`;
  return [{ level: "step", text: `${describeGap(gap)} ${remedy}` }];
}
