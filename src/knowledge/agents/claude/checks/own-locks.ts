import { type Ban, denyBanOf, MOST_BANS, type OwnLocks } from "../../../../analysis/checks/enforcement/ban.ts";
import { policyOf } from "../../../../analysis/checks/policy/project-policy.ts";
import type { Project } from "../../../../analysis/checks/project.ts";
import { memoize } from "../../../../host/lazy.ts";
import { commandLineOf } from "../hooks/config.ts";
import { claude } from "../index.ts";
import { denyIntents } from "../intended-rules.ts";
import { isInForce, type PermissionRule } from "../permissions/rules.ts";
import { pathScopeOf } from "../rules.ts";
import { rulesAgainst } from "./enforcement/closing.ts";
import { hookResultsFor } from "./enforcement/mute-hooks.ts";
import { allHookCode } from "./hooks/code.ts";
import { configuredHooks } from "./hooks/configured.ts";

export interface DenyBan extends Ban {
  readonly source: PermissionRule;
}

/** The deny rules in force. One that matches nothing has its own finding, and the guard backs those that `sync` wrote. */
export const denyBans = memoize((project: Project): readonly DenyBan[] => {
  if (!project.agentsInUse().includes(claude)) return [];
  const synced = policyOf(project)?.policy?.rules.flatMap((rule) => claude.locks.nativeRules?.(rule) ?? []) ?? [];
  const ours = new Set(synced.map((placement) => "value" in placement && placement.value));
  return denyIntents(project.session)
    .filter(({ source }) => isInForce(source) && !ours.has(source.text))
    .slice(0, MOST_BANS)
    .map(({ pattern, source }) => ({ ...denyBanOf(project, pattern, source.at), source }));
});

export const claudeOwnLocks: OwnLocks = {
  agent: claude,
  denyBans,
  isScoped: ({ kind, markdown }) => kind === "rule" && pathScopeOf(markdown) !== undefined,
  hookResults: hookResultsFor,
  hookTexts: (project) => [
    ...configuredHooks(project).handlers.map(commandLineOf),
    ...allHookCode(project).map(({ text }) => text),
  ],
  rulesAgainst,
};
