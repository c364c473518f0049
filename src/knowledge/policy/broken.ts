import type { Effect } from "../../effects/effect.ts";
import { committedText } from "../../host/git-facts.ts";
import { relative, shortPath } from "../../host/paths.ts";
import { judgeEffects } from "./judge.ts";
import { parsePolicy } from "./load.ts";
import type { PolicyError } from "./policy.ts";
import { NO_PERSON } from "./refusal.ts";
import type { JudgeContext, Refusal } from "./verdict.ts";

const LOOKS =
  /^(cat|cd|cut|diff|echo|file|find|grep|head|jq|ls|nl|printf|pwd|rg|sed|sort|stat|tail|tree|true|wc|git (status|diff|log|show|blame)|cerrojo (check|explain|context|log))( |$)/;
const MAX_ERRORS_SHOWN = 3;

function onlyLooks(effect: Effect): boolean {
  if (effect.kind === "run") return LOOKS.test(`${effect.program} ${effect.operands[0] ?? ""}`);
  // What an MCP tool does is not known; the client's own tools come with effects of their own.
  return effect.kind === "read" || (effect.kind === "tool" && !/^mcp|-/i.test(effect.name));
}

/** The rules as last committed still say what must not be read. */
function refusalAsCommitted(file: string, effects: readonly Effect[], context: JudgeContext): Refusal | undefined {
  const text = committedText(context.host.repository(file), file);
  const policy = text === undefined ? undefined : parsePolicy(text, file).policy;
  return policy && judgeEffects(policy, effects, context).refusal;
}

/** Under a policy that does not load, the agent may read, and may ask to repair it. Nothing else runs. */
export function judgeBroken(
  file: string,
  errors: readonly PolicyError[],
  effects: readonly Effect[],
  context: JudgeContext,
): Omit<Refusal, "match"> | undefined {
  const acts = effects.filter((effect) => !onlyLooks(effect));
  if (acts.length === 0) return refusalAsCommitted(file, effects, context);
  const real = context.host.realPath(file) ?? file;
  const isRepair = (effect: Effect): boolean =>
    effect.kind === "discard-work"
      ? effect.lost()?.join() === relative(effect.repository.root, real)
      : effect.kind === "write" && effect.path === real;
  const repairs = acts.some(isRepair) && acts.every((effect) => isRepair(effect) || effect.kind === "run");
  const answer = repairs && context.canAsk !== false ? "ask" : "deny";
  const name = shortPath(file, context.cwd, context.host.home);
  const lines = [
    answer === "ask"
      ? "cerrojo needs a person to approve this repair of its policy, which is broken."
      : "cerrojo refused this call, because its policy is broken.",
    ...errors.slice(0, MAX_ERRORS_SHOWN).map(({ at, message }) => `${name}:${at.line}: ${message}`),
    repairs
      ? answer === "deny" && NO_PERSON
      : `Until it is repaired, you can only read files and edit ${name}, which a person approves.`,
  ];
  return { answer, reason: lines.filter(Boolean).join("\n") };
}
