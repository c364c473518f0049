import type { Effect } from "../../../effects/effect.ts";
import { effectsOf } from "../../../effects/effects-of.ts";
import { gitConfig } from "../../../host/git-facts.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import type { Gap } from "./gaps.ts";

/** Defines the alias and sees whether the engine follows it, as git's own commands cannot be aliases. */
function mayBeAlias({ host, cwd }: Session, name: string): boolean {
  const repository = host.repository(cwd);
  if (!/^[\w-]+$/.test(name) || (repository && gitConfig(repository).has(`alias.${name.toLowerCase()}`))) return false;
  const command = `git -c 'alias.${name}=!followed' ${name}`;
  return effectsOf(host, cwd, [{ kind: "shell", command }]).some(
    (effect) => effect.kind === "run" && effect.program === "followed",
  );
}

/** The git commands among these effects whose meaning only the user's own configuration could give. */
export const aliasGaps = (session: Session, effects: readonly Effect[]): Gap[] =>
  [...new Set(effects.flatMap((one) => (one.kind === "run" && one.program === "git" ? (one.operands[0] ?? []) : [])))]
    .filter((name) => mayBeAlias(session, name))
    .map((subject) => ({ kind: "alias", subject }));
