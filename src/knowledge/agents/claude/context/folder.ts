import { basename, join, shortPath } from "../../../../host/paths.ts";
import type { ContextFile, Scope } from "../../context.ts";
import { usesSource } from "../settings/files.ts";
import type { Refusal } from "./admission.ts";
import { AGENTS_NAMES, instructionMode } from "./agents-md.ts";
import { type Loaded, loadFile, type Round, skip } from "./loader.ts";

const WHY: Readonly<Record<Scope, string>> = {
  managed: "the organisation's instructions",
  user: "your own, for every project",
  project: "project instructions",
  local: "your own, for this project",
};

export const loadNamed = (round: Round, folder: string, names: readonly string[], scope: Scope): Loaded[] =>
  names.flatMap((name) => loadFile(round, join(folder, name), { kind: "instructions", scope, why: WHY[scope] }));

export function skipNamed(round: Round, folder: string, names: readonly string[], refusal: Refusal): never[] {
  for (const path of names.map((name) => join(folder, name))) {
    if (round.session.host.stat(path)) skip(round, path, refusal);
  }
  return [];
}

export const sourceIsOff = (scope: Scope): Refusal => ({
  reason: "source-off",
  why: `The setting source "${scope}" is left out.`,
});

/** Drops the files of the sources that are off. They are loaded first, because they still displace AGENTS.md. */
export const fromSourcesInUse = (round: Round, files: readonly Loaded[]): Loaded[] =>
  files.flatMap((file) =>
    usesSource(round.session, file.scope) ? file : skip(round, file.path, sourceIsOff(file.scope)),
  );

/** Why no AGENTS.md loads, given the CLAUDE file that was found, if any. */
export function agentsMdRefusal({ session }: Round, claudeFile: ContextFile | undefined): Refusal | undefined {
  const mode = instructionMode(session);
  if (!usesSource(session, "project")) return sourceIsOff("project");
  if (mode.name === "claude-md-and-agents-md") return undefined;
  if (mode.name !== "fallback") return { reason: "switched-off", why: "A setting switches it off.", cause: mode.at };
  if (!claudeFile) return undefined;
  const why = `AGENTS.md is read only in place of ${basename(claudeFile.path)}, and ${shortPath(claudeFile.path, session.cwd, session.host.home)} exists.`;
  return { reason: "shadowed", why, cause: { file: claudeFile.path, line: 1 } };
}

/** A folder's AGENTS.md files. Unlike the others, they are left out when the model already has their text. */
export function loadAgentsMd(
  round: Round,
  folder: string,
  refusal: Refusal | undefined,
  sent: readonly ContextFile[],
): Loaded[] {
  if (refusal) return skipNamed(round, folder, AGENTS_NAMES, refusal);
  return loadNamed(round, folder, AGENTS_NAMES, "project").flatMap((file) => {
    const twin = sent.find(({ text }) => text === file.text);
    if (!twin) return file;
    const cause = { file: twin.path, line: 1 };
    return skip(round, file.path, { reason: "duplicate", why: "Another file has the same text.", cause });
  });
}
