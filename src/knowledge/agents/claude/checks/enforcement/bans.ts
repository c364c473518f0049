import type { InstructionFile } from "../../../../../analysis/checks/instruction-files.ts";
import { policyOf } from "../../../../../analysis/checks/policy/project-policy.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { directivesOf, standingFiles, startingSets } from "../../../../../analysis/checks/standing-files.ts";
import { lettersOf } from "../../../../../analysis/prove/installed-locks.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { relative } from "../../../../../host/paths.ts";
import type { Place } from "../../../../../syntax/formats/place.ts";
import { ruleFrom } from "../../../../policy/draft.ts";
import { type EffectPattern, isContentPattern, type Rule } from "../../../../policy/policy.ts";
import { type Directive, directivesIn } from "../../../../policy/prohibitions.ts";
import type { Agent } from "../../../agent.ts";
import { claude } from "../../index.ts";
import { denyIntents } from "../../intended-rules.ts";
import { isInForce, type PermissionRule } from "../../permissions/rules.ts";
import { pathScopeOf } from "../../rules.ts";

/** One effect that the team does not want, as a rule that can be tried. */
export interface Ban {
  readonly pattern: EffectPattern;
  readonly rule: Rule;
}

export interface DenyBan extends Ban {
  readonly source: PermissionRule;
}

export interface ProseBan extends Ban {
  readonly directive: Directive;
  readonly file: InstructionFile;
  /** Those in use that have it from the start. */
  readonly toldAtStart: readonly Agent[];
}

/** Of each kind. `cerrojo test` tries them all. */
const MOST_BANS = 200;

/** Bans of one effect share their rule, and so are tried once. */
const rulesOf = memoize((_: Project) => new Map<string, Rule>());

/** With a folder for an operand, which the made-up spellings lack. */
const habitsOf = (pattern: EffectPattern): string[] =>
  pattern.effect === "run" && pattern.commands?.[0] === "rm -r" ? ["rm -r build", "rm -rf build"] : [];

function banOf(project: Project, pattern: EffectPattern, list: "deny" | "ask", at: Place): Ban {
  const id = JSON.stringify([list, pattern]);
  const rule = rulesOf(project).get(id) ?? ruleFrom({ id, say: id, [list]: [pattern], stops: habitsOf(pattern) }, at);
  rulesOf(project).set(id, rule);
  return { pattern: rule[list][0] ?? pattern, rule };
}

function asChosen(pattern: EffectPattern): EffectPattern {
  // Denying `--force` and not `--force-with-lease` is a common choice, and no gap.
  if (pattern.effect === "push" && pattern.force && !pattern.lease) return { ...pattern, lease: false };
  // Without a terminal, `rm -r` removes all that `rm -rf` does.
  const isRemoval = pattern.effect === "run" && /^rm (?:-r -f|-f -r)$/.test(String(pattern.commands));
  return isRemoval ? { ...pattern, commands: ["rm -r"] } : pattern;
}

/** Claude Code's deny rules. One that does nothing has its own finding, and one that `sync` wrote has the guard. */
export const denyBans = memoize((project: Project): readonly DenyBan[] => {
  if (!project.agentsInUse().includes(claude)) return [];
  const synced = policyOf(project)?.policy?.rules.flatMap((rule) => claude.locks.nativeRules?.(rule) ?? []) ?? [];
  const ours = new Set(synced.map((placement) => "value" in placement && placement.value));
  return denyIntents(project.session)
    .filter(({ source }) => isInForce(source) && !ours.has(source.text))
    .slice(0, MOST_BANS)
    .map(({ pattern, source }) => ({ ...banOf(project, asChosen(pattern), "deny", source.at), source }));
});

/** The deny rules of the other agents in use. */
export const otherBans = memoize((project: Project): readonly Ban[] =>
  project
    .agentsInUse()
    .flatMap((agent) => (agent === claude ? [] : (agent.locks.intendedRules?.(project.session) ?? [])))
    .flatMap(({ deny, at }) => deny.map((pattern) => banOf(project, asChosen(pattern), "deny", at)))
    .slice(0, MOST_BANS),
);

/** A rule of Claude Code's that waits for a matching file. */
export const isScoped = ({ kind, agent, markdown }: InstructionFile): boolean =>
  kind === "rule" && agent === "claude" && pathScopeOf(markdown) !== undefined;

export const proseBans = memoize((project: Project): readonly ProseBan[] =>
  standingFiles(project)
    .flatMap((file) => {
      const toldAtStart = project.agentsInUse().filter((_, index) => startingSets(project)[index]?.includes(file));
      const folder = relative(project.root, file.base);
      const isLoadedLater = file.agent === "claude" && (folder !== "" || isScoped(file));
      if (toldAtStart.length === 0 && !(isLoadedLater && project.agentsInUse().includes(claude))) return [];
      const directives = folder === "" ? directivesOf(file) : directivesIn(file.markdown, file.path, folder);
      // No setting of a client can lock what a file holds, and a convention is no danger. `adopt` is for both.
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

/** Those that the policy does not have too. If one of its own lacks a lock, the cause is `policy-not-synced`. */
export function bansOutsidePolicy(project: Project): ProseBan[] {
  const said = policyOf(project)?.policy?.rules.map(({ say, quote }) => lettersOf(quote ?? say)) ?? [];
  return proseBans(project).filter(({ directive }) => !said.some((say) => say.includes(lettersOf(directive.sentence))));
}

const SECRET_NAME =
  /\.env|secret|credential|token|passw|\.(?:pem|key|p12|pfx|tfvars|netrc|npmrc|ssh|aws|gnupg)\b|id_[re]/i;

/** Reading is also denied to save tokens, and then little is lost when it happens. */
export const isAboutSecrets = (pattern: EffectPattern): boolean =>
  "paths" in pattern && !!pattern.paths?.some((path) => SECRET_NAME.test(path));

const CANNOT_BE_UNDONE = /publish|deploy|release|apply|destroy|reset/;

/** A task that merely uses a denied tool is how the team wants it used. One that pushes or publishes is a way round. */
export const isReachedByTask = (pattern: EffectPattern): boolean =>
  pattern.effect === "push" || (pattern.effect === "run" && CANNOT_BE_UNDONE.test(String(pattern.commands)));

const CAN_LOSE_WORK = /^(?:git|gh|rm|sudo|kill|pkill|killall)\b/;

/**
 * Whether it is something that an agent does in the course of its work, and that is hard to take back. "Never npm" is
 * a convention, and nobody expects `mkfs`.
 */
export function isCostly(pattern: EffectPattern): boolean {
  if (pattern.effect === "read") return isAboutSecrets(pattern);
  return pattern.effect !== "run" || isReachedByTask(pattern) || CAN_LOSE_WORK.test(String(pattern.commands));
}
