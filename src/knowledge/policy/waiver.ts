import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { type Host, readText } from "../../host/host.ts";
import { resolve } from "../../host/paths.ts";

/** Starts the line with which a reviewer lifts a rule for one pull request. */
export const WAIVE = "cerrojo waive";

const CLIENTS = ["gh", "curl", "wget", "http", "https", "xh"];

/** An agent may hold a reviewer's login. It can ask for a waiver in a comment, but must not put one in a review. */
export function givesWaiver(
  host: Host,
  effect: Effect,
  effects: readonly Effect[],
  actions: readonly Action[],
): boolean {
  const reviews =
    effect.kind === "run"
      ? CLIENTS.includes(effect.program) &&
        ((effect.operands[0] === "pr" && effect.operands[1] === "review") ||
          effect.args.some((arg) => /\/reviews\b|PullRequestReview\b/.test(arg)))
      : effect.kind === "tool" && effect.name.toLowerCase().startsWith("mcp") && /review/i.test(effect.name);
  if (!reviews) return false;
  const named =
    effect.kind === "run" ? effect.args.map((arg) => resolve(effect.cwd ?? "/", arg.replace(/^.*[=@]/, ""))) : [];
  const files = [...named, ...effects.flatMap((other) => (other.kind === "read" ? other.path : []))];
  const texts = [JSON.stringify(actions), ...files.map((file) => readText(host, file) ?? "")];
  return texts.some((text) => text.toLowerCase().includes(WAIVE));
}
