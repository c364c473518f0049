import type { Effect } from "../../effects/effect.ts";
import { relative, shortPath } from "../../host/paths.ts";
import { judgeEffects } from "./judge.ts";
import { lastGoodPolicy } from "./last-good.ts";
import type { Policy, PolicyError } from "./policy.ts";
import { NO_PERSON } from "./refusal.ts";
import type { JudgeContext, Refusal } from "./verdict.ts";

const READ_ONLY =
  /^(cat|cd|cut|diff|echo|file|find|grep|head|jq|ls|nl|printf|pwd|rg|sed|sort|stat|tail|tree|true|wc|git (status|diff|log|show|blame)|cerrojo (check|explain|context|log))( |$)/;
const MAX_ERRORS_SHOWN = 3;

function onlyReads(effect: Effect): boolean {
  if (effect.kind === "run") return READ_ONLY.test(`${effect.program} ${effect.operands[0] ?? ""}`);
  // What an MCP tool does is not known; the client's own tools come with effects of their own.
  return effect.kind === "read" || (effect.kind === "tool" && !/^mcp|-/i.test(effect.name));
}

/** A commit with a broken policy may come up in a bisect, a rebase or a look at another branch. */
function switchesCommit(effect: Effect): boolean {
  if (effect.kind !== "run" || effect.program !== "git") return false;
  const [command = "", next] = effect.operands;
  if (command === "bisect") return next !== "run";
  return command === "switch" || command === "checkout" || effect.options.includes("--abort");
}

/** Under a policy that does not load, the agent may read, go to another commit, and ask to repair it. Nothing else runs. */
export function judgeBroken(
  file: string,
  errors: readonly PolicyError[],
  effects: readonly Effect[],
  context: JudgeContext,
): Omit<Refusal, "match"> | undefined {
  const others = effects.filter((effect) => !onlyReads(effect));
  const lastGood = (): Policy | undefined => lastGoodPolicy(context.host, file);
  if (others.length === 0 || (others.every(switchesCommit) && lastGood())) {
    const policy = lastGood();
    return policy && judgeEffects(policy, effects, context).refusal;
  }
  const real = context.host.realPath(file) ?? file;
  const isRepair = (effect: Effect): boolean =>
    effect.kind === "discard-work"
      ? effect.lost()?.join() === relative(effect.repository.root, real)
      : effect.kind === "write" && effect.path === real;
  const repairs = others.some(isRepair) && others.every((effect) => isRepair(effect) || effect.kind === "run");
  const answer = repairs && context.canAsk !== false ? "ask" : "deny";
  const name = shortPath(file, context.cwd, context.host.home);
  const lines = [
    answer === "ask"
      ? "cerrojo needs a person to approve this repair of its policy, which is broken."
      : "cerrojo refused this call, because its policy is broken.",
    ...errors
      .slice(0, MAX_ERRORS_SHOWN)
      .map(({ at, message }) => `${shortPath(at.file, context.cwd, context.host.home)}:${at.line}: ${message}`),
    repairs
      ? answer === "deny" && NO_PERSON
      : `Until it is repaired, you can only read files, switch branches and edit ${name}, which a person approves.`,
  ];
  return { answer, ...(repairs && answer === "deny" && { wouldAsk: true }), reason: lines.filter(Boolean).join("\n") };
}
