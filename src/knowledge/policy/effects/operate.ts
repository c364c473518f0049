import * as v from "valibot";
import { describeOperation } from "../../../effects/describe.ts";
import { type OperateEffect, PURPOSES, SYSTEMS } from "../../../effects/effect.ts";
import { machineOperation } from "../../../effects/systems/system-files.ts";
import { type Manual, type Matching, type PatternOf, unknownYet } from "../effect-module.ts";
import { field, listField, some, text } from "../fields.ts";
import { hasName } from "../mentions.ts";
import { operateSpellings } from "../operate-tries.ts";
import type { Hit } from "../verdict.ts";
import { fitsAny } from "../wildcard.ts";

const lower = (name: string): string => name.trim().toLowerCase();

export const schema = v.strictObject({
  effect: v.picklist(["operate"]),
  on: field(some(v.picklist(SYSTEMS)), "Kinds of system. Default: every kind."),
  does: field(
    some(v.picklist(["read", "change", "destroy"])),
    "`destroy` loses data or resources that git cannot bring back. A dry run is a `read`. Default: all three.",
  ),
  to: field(some(v.picklist(PURPOSES)), "Only the changes that have one of these purposes."),
  targets: listField(
    some(text),
    "Names of the call's target, such as a host or a cluster's context, in which * stands for any text. One must match.",
    lower,
  ),
  except: listField(v.array(text), "Names of which none may match.", lower),
});
type Pattern = PatternOf<typeof schema>;

function matchOperation({ on, does, to, targets, except = [] }: Pattern, effect: OperateEffect): Hit | undefined {
  if ((on && !on.includes(effect.on)) || (to && !to.some((purpose) => purpose === effect.to))) return undefined;
  const isNamed = does?.includes(effect.does) ?? true;
  if (!isNamed && !(effect.isUnsure && does?.includes("destroy"))) return undefined;
  const doubt = isNamed ? undefined : unknownYet("what it is given to run");
  const what = describeOperation(isNamed ? effect : { ...effect, does: "destroy" });
  if (!targets && except.length === 0) return { what, doubt };
  const { names, unknown } = effect.targets();
  if (names.some((name) => fitsAny(except, lower(name)))) return undefined;
  const found = targets ? names.find((name) => fitsAny(targets, lower(name))) : unknown ? undefined : names[0];
  if (found) return { what: `${what} at ${found}`, doubt };
  return unknown ? { what, doubt: doubt ?? unknownYet(unknown) } : undefined;
}

export const matching: Matching<Pattern> = {
  kinds: ["operate", "write", "delete"],
  matcher:
    (pattern, { host }, ruleFolders) =>
    (effect) => {
      if (effect.kind === "operate") return matchOperation(pattern, effect);
      if (effect.kind !== "write" && effect.kind !== "delete") return undefined;
      // A project may itself be kept under /usr/src or /var/lib.
      if (
        pattern.on?.includes("machine") === false ||
        !(effect.path.startsWith("/dev/") || ruleFolders.isOutside(effect.path))
      )
        return undefined;
      const operation = machineOperation(effect, host.home);
      return operation && matchOperation(pattern, operation);
    },
  mentions: ({ targets }, text) =>
    /\b(psql|mysql|mongosh|redis-cli|kubectl|helm|aws|gcloud|az|terraform|tofu|pulumi|docker|gh)\s/.test(text) &&
    (targets?.some((name) => hasName(text, name)) ??
      /\b(drop|truncate|delete|destroy|uninstall|prune|apply|deploy)\b/i.test(text)),
};

export const manual: Manual<Pattern> = {
  summary: "act on a system outside the repository",
  notes: [
    "Where a rule has `targets` or `except` and the guard cannot tell a call's target, it asks. [Protecting production](production.md) lists the programs, and where their targets come from.",
  ],
  describe({ on, does, to, targets }) {
    const verbs = to?.map((purpose) => purpose.replace("-", " ")).join(" or ") ?? does?.join(" or ") ?? "touch";
    const things = to ? "" : ` ${on ? `anything in a ${on.join(" or ")}` : "anything outside the repository"}`;
    return `${verbs}${things}${targets ? ` at ${targets.join(", ")}` : ""}`;
  },
  contradiction: ({ does, to }) =>
    to && does && !does.includes("change") ? "`to` names purposes of a change, which `does` leaves out" : undefined,
  tries: (_, pattern) => operateSpellings(pattern),
  scriptHints: () => ["psql", "kubectl", "terraform", "aws ", "helm ", "publish", "deploy"],
  isPurposeOfTasks: () => true,
};
