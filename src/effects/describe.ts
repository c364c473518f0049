import { shortPath } from "../host/paths.ts";
import { shortened } from "../syntax/formats/wording.ts";
import type { Action } from "./action.ts";
import type { Effect, FileEffect, OperateEffect, PushEffect } from "./effect.ts";

const MAX_QUOTED = 60;

function describeFile(effect: FileEffect, cwd: string, home: string | undefined): string {
  if (effect.unresolved) return `${effect.kind} <unresolved ${effect.unresolved.text}>`;
  const path = shortPath(effect.path, cwd, home);
  if (effect.recursive) return `${effect.kind} ${path}/**`;
  return `${effect.kind === "write" ? effect.how(effect.path) : effect.kind} ${path}`;
}

function describePush({ remote = "a remote", branch = "a tag", unresolved, ...how }: PushEffect): string {
  const verb = how.delete ? "delete" : how.lease ? "force-push with a lease" : how.force ? "force-push" : "push";
  return `${verb} ${unresolved ? `<unresolved ${unresolved.text}>` : branch} ${how.delete ? "from" : "to"} ${remote}`;
}

export const describeLoss = (lost: readonly string[]): string =>
  `discard ${lost.slice(0, 3).join(", ")}${lost.length > 3 ? ` and ${lost.length - 3} more` : ""}`;

const SYSTEM_NAMES: Readonly<Record<OperateEffect["on"], string>> = {
  ...{ database: "a database", cluster: "a cluster", cloud: "the cloud", containers: "containers" },
  ...{ forge: "a forge", machine: "a machine", registry: "a registry" },
};

const PURPOSE_VERBS: Readonly<Record<NonNullable<OperateEffect["to"]>, string>> = {
  ...{ deploy: "deploy to", publish: "publish to", reconfigure: "reconfigure" },
  ...{ "bypass-review": "bypass review on", "open-access": "open access to" },
};

export function describeOperation({ does, to, on, command }: OperateEffect): string {
  const verb = does === "destroy" ? "destroy something in" : to ? PURPOSE_VERBS[to] : does;
  return `${verb} ${SYSTEM_NAMES[on]} (${command})`;
}

/** One line, with paths as a person in `cwd` would write them. May ask git. */
export function describeEffect(effect: Effect, cwd: string, home?: string): string {
  switch (effect.kind) {
    case "run":
      if (effect.downloaded) return `run a download with ${effect.program}`;
      return `run ${effect.program}${effect.known ? "" : " (not known)"}`;
    case "push":
      return describePush(effect);
    case "commit":
      return `commit on ${effect.unresolved ? `<unresolved ${effect.unresolved.text}>` : (effect.branch ?? "no branch")}`;
    case "discard-work": {
      const lost = effect.lost();
      if (lost?.length === 0) return "discard nothing";
      return describeLoss(lost ?? ["uncommitted work"]);
    }
    case "skip-hooks":
      return `skip git's hooks (${effect.how})`;
    case "fetch":
      return `contact ${effect.unresolved ? `<unresolved ${effect.host}>` : effect.host}`;
    case "operate": {
      const { names, unknown } = effect.targets();
      return `${describeOperation(effect)} at ${[...names, ...(unknown ? [`<unresolved ${unknown}>`] : [])].join(", ")}`;
    }
    case "secret":
      if (effect.command) return `show a secret (${effect.command})`;
      return effect.isListing ? "show variables of the environment" : `show $${effect.variables()[0]?.name}`;
    case "tool":
      return `use ${effect.name}`;
    case "unparsed":
      return `run text that was not followed (${effect.reason})`;
    default:
      return describeFile(effect, cwd, home);
  }
}

export const describeChain = (effect: Effect): string => effect.chain.map((step) => step.text).join(" → ");

/** The command, or such as `Read .env` for a tool. */
export function describeAction(action: Action, show: (path: string) => string): string {
  if (action.kind === "shell") return action.command;
  if (action.kind === "tool") return action.name;
  if (action.kind === "fetch") return `Fetch ${action.url}`;
  if (action.kind !== "write") return `Read ${show(action.path)}`;
  const { path, fragment, edits } = action;
  if (fragment === undefined) return `Write ${show(path)}`;
  const text = (fragment || edits?.[0]?.old || "").trim().replace(/\s+/g, " ");
  return `Write ${show(path)}, ${fragment ? "adding" : "removing"} ${shortened(text, MAX_QUOTED)}`;
}
