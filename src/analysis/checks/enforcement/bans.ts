import { memoize } from "../../../host/lazy.ts";
import { relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { isContentPattern } from "../../../knowledge/policy/policy.ts";
import { type Directive, directivesIn } from "../../../knowledge/policy/prohibitions.ts";
import { lettersOf } from "../../../syntax/formats/wording.ts";
import type { InstructionFile } from "../instruction-files.ts";
import { policyOf } from "../policy/project-policy.ts";
import type { Project } from "../project.ts";
import { directivesOf, standingFiles, startingSets } from "../standing-files.ts";
import { type Ban, banOf, denyBanOf, MOST_BANS, type OwnLocks } from "./ban.ts";
import { ownLocks } from "./of-agents.ts";

export interface ProseBan extends Ban {
  readonly directive: Directive;
  readonly file: InstructionFile;
  /** The agents in use that load the sentence at the start. */
  readonly toldAtStart: readonly Agent[];
}

export const ownLocksOf = ({ name }: Pick<Agent, "name">): OwnLocks | undefined =>
  ownLocks.find(({ agent }) => agent.name === name);

/** What an agent's deny rules are meant to stop. */
export const deniedBy = memoize((project: Project) =>
  memoize(
    (agent: Agent): readonly Ban[] =>
      ownLocksOf(agent)?.denyBans(project) ??
      (agent.locks.intendedRules?.(project.session) ?? [])
        .flatMap(({ deny, at }) => deny.map((pattern) => denyBanOf(project, pattern, at)))
        .slice(0, MOST_BANS),
  ),
);

/** A rule file that loads only after a matching file is read. */
export const isScoped = (file: InstructionFile): boolean => ownLocksOf({ name: file.agent })?.isScoped(file) ?? false;

export const proseBans = memoize((project: Project): readonly ProseBan[] =>
  standingFiles(project)
    .flatMap((file) => {
      const toldAtStart = project.agentsInUse().filter((_, index) => startingSets(project)[index]?.includes(file));
      const folder = relative(project.root, file.base);
      const owner = ownLocksOf({ name: file.agent })?.agent;
      const isLoadedLater = owner && project.agentsInUse().includes(owner) && (folder !== "" || isScoped(file));
      if (toldAtStart.length === 0 && !isLoadedLater) return [];
      const directives = folder === "" ? directivesOf(file) : directivesIn(file.markdown, file.path, folder);
      // Conventions and rules on a file's content are left to `adopt`: no permission rule can enforce them.
      return directives
        .filter(({ kind }) => kind !== "convention")
        .flatMap((directive) =>
          (["deny", "ask"] as const).flatMap((list) =>
            directive[list]
              .filter((pattern) => !isContentPattern(pattern) && !("message" in pattern))
              // "Never run x" in a folder's own file may hold for that folder only.
              .filter((pattern) => folder === "" || "paths" in pattern)
              .map((pattern) => ({ ...banOf(project, pattern, list, directive.at), directive, file, toldAtStart })),
          ),
        );
    })
    .slice(0, MOST_BANS),
);

/** The bans that the policy does not repeat. A policy rule without a lock is reported by `policy-not-synced`. */
export function bansOutsidePolicy(project: Project): ProseBan[] {
  const said = policyOf(project)?.policy?.rules.map(({ say, quote }) => lettersOf(quote ?? say)) ?? [];
  return proseBans(project).filter(({ directive }) => !said.some((say) => say.includes(lettersOf(directive.sentence))));
}
