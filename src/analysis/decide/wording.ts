// The words for the cause of a decision or of a step. No code may branch on what these functions return.

import type { Cause, HookCause } from "../../knowledge/agents/cause.ts";
import type { Answer } from "../../knowledge/agents/decision.ts";
import { describeGuardFault } from "../../knowledge/agents/guard-registration.ts";
import { quoted } from "../../knowledge/agents/shared/commands.ts";
import { standInNotice } from "../../knowledge/policy/binding.ts";
import type { Match } from "../../knowledge/policy/verdict.ts";

/** Follows the agent's name. */
export const OUTCOMES: Readonly<Record<Answer, string>> = {
  allow: "runs it without asking",
  ask: "asks before running it",
  deny: "refuses it",
};

const EXEMPTIONS = {
  exception: "a person has made an exception for now",
  "unless-via": "it goes through a script that its `unless-via` lists",
};

function describeMatch({ rule, answer, what, doubt, excused }: Match, watching?: boolean): string {
  const does = doubt ? `may ${what}, but ${doubt}` : `would ${what}`;
  const exemption = excused ? EXEMPTIONS[excused] : watching && `in watch mode it only logs the ${answer}`;
  return `The call ${does}. The rule ${rule.id}${rule.origin ? `, from ${rule.origin},` : ""} covers that${exemption ? `, but ${exemption}.` : `: ${rule.say}`}`;
}

function hookClause(hook: HookCause): string {
  if (hook.state === "off") return `does not run: ${hook.why}`;
  if (hook.state === "skipped") return `is skipped: ${hook.condition} does not match`;
  if (hook.state === "background") return "runs in the background, so it cannot stop the call";
  if (hook.state === "not-run") return "would see the call, and was not run";
  const { answer, failure, reason, updatedInput, failsClosed } = hook.reading;
  const said = reason ? `: ${quoted(reason)}` : "";
  if (failsClosed) return `fails (${failure}), which blocks the call${said}`;
  if (failure && !answer) return `does not stop the call: ${failure}${reason ? `. It printed ${quoted(reason)}` : ""}`;
  const rewrites = updatedInput ? "rewrites the input, and " : "";
  return answer ? `${rewrites}answers ${answer}${said}` : `${rewrites}has no objection`;
}

/** A cause as a sentence: `says` in JSON. */
export function describeCause(cause: Cause): string {
  switch (cause.kind) {
    case "rule":
      return `The ${cause.rule.list} rule ${cause.rule.text} matches ${cause.subject}.`;
    case "hook":
      return `The ${cause.event ? `${cause.event} ` : ""}hook ${quoted(cause.command)} ${hookClause(cause)}.`;
    case "sandbox-stops":
      return `The sandbox should not let it ${cause.access} ${cause.path}.`;
    case "policy-rule":
      return describeMatch(cause.match, cause.watching);
    case "no-policy-rule":
      return "No rule of the policy covers what the call would do.";
    case "last-good-policy":
      return standInNotice(cause.because);
    case "no-policy":
      return "The guard finds no policy, so it has no objection.";
    case "uninstalled":
      return "`cerrojo uninstall` took this policy's locks out, so the guard ignores it. `cerrojo sync` puts them back.";
    case "broken-policy":
      return `The policy does not load, so the guard lets the agent only read and repair it. ${cause.error?.message}`;
    case "broken-guard":
      return describeGuardFault(cause.fault);
    case "guard-absent":
      return `This call does not meet cerrojo's guard, so the policy has no say. \`cerrojo sync${cause.agent ? ` --agent ${cause.agent}` : ""}\` registers it.`;
    default:
      return String(cause.message);
  }
}

const NAMES: Partial<Record<Cause["kind"], string>> = {
  "built-in": "no rule stops it",
  "not-allowed": "no rule allows it",
  "not-offered": "the tool is not offered",
  classifier: "a classifier",
};

/** A cause in a few words, to follow "Decided by": `by` in JSON. */
export function nameCause(cause: Cause): string {
  switch (cause.kind) {
    case "rule":
      return `${cause.rule.list} rule ${cause.rule.text}`;
    case "hook":
      return `${cause.event ?? "a"} hook`;
    case "sandbox-stops":
      return "the sandbox";
    case "policy-rule":
      return `policy rule ${cause.match.rule.id}`;
    case "mode":
      return cause.message.name() ?? `${cause.value} mode`;
    default:
      return ("message" in cause && cause.message.name()) || (NAMES[cause.kind] ?? cause.kind.replaceAll("-", " "));
  }
}
