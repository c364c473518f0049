import { lazy } from "../../host/lazy.ts";
import { basename, dirname } from "../../host/paths.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { type Layer, parseLayer } from "./layer.ts";
import { packRules } from "./packs.ts";
import { parsePin, pinFileOf } from "./pin.ts";
import type { LoadedPolicy, PolicyError, Rule } from "./policy.ts";
import { toolFrom } from "./programs.ts";
import { notASource, type Source, sourceName, sourceOf } from "./source.ts";

/** A policy, and those that it extends. */
interface Family extends Layer {
  readonly source?: string;
  readonly pinned?: string;
  readonly parents: readonly Family[];
}

function familyOf(top: Layer, file: string, pinText: () => string | undefined, errors: PolicyError[]): Family {
  const pin = lazy(() => parsePin(pinText(), pinFileOf(file)));
  const known = new Map<string, Family>();

  /** `trail` names the policies that lead here. Errors go to `blamed`, an item of the top policy's `extends`. */
  function parentsOf(layer: Layer, from: Source | undefined, trail: readonly string[], blamed?: () => Place): Family[] {
    return (layer.written.extends ?? []).flatMap((typed, index) => {
      const at = blamed ?? (() => layer.at(["extends", index]));
      const fail = (message: string): [] => {
        errors.push({ at: at(), message, isInComposition: true });
        return [];
      };
      const source = sourceOf(typed, from);
      if (!source) return fail(notASource(typed));
      const name = sourceName(source);
      if (trail.includes(name))
        return fail(`These policies extend each other in a cycle: ${[...trail, name].join(" → ")}.`);
      const seen = known.get(name);
      if (seen) return seen;
      const { policies, error } = pin();
      if (error && !errors.includes(error)) errors.push(error);
      const entry = policies.find((one) => one.source === name);
      if (!entry) return error ? [] : fail(`${name} is not pinned yet. \`cerrojo sync\` pins it.`);
      const parsed = parseLayer(entry.text, entry.placeOf, name);
      for (const { at, message } of parsed.errors ?? []) fail(`${name}:${at.line - entry.placeOf(0).line}: ${message}`);
      if (!parsed.layer) return [];
      const parents = parentsOf(parsed.layer, source, [...trail, name], at);
      const family = { ...parsed.layer, source: name, pinned: entry.pinned, parents };
      known.set(name, family);
      return family;
    });
  }
  return { ...top, parents: parentsOf(top, undefined, [basename(file)]) };
}

/** Nearest first, and each once. */
function membersOf(top: Family): Family[] {
  const members = new Set([top]);
  for (const { parents } of members) for (const parent of parents) members.add(parent);
  return [...members];
}

/** The effective policy. Only `off` takes a rule away: a second rule with its id is an error, never a replacement. */
export function compose(layer: Layer, file: string, pinText = (): string | undefined => undefined): LoadedPolicy {
  const errors: PolicyError[] = [];
  const top = familyOf(layer, file, pinText, errors);
  const members = membersOf(top);
  const settings = members.map(({ written }) => written);
  const stated = (key: "protected-branches" | "shared-env-files" | "committed-env-files"): string[] | undefined =>
    settings.some((written) => written[key])
      ? [...new Set(settings.flatMap((written) => written[key] ?? []))]
      : undefined;
  const facts = {
    protectedBranches: stated("protected-branches"),
    sharedEnvFiles: stated("shared-env-files"),
    committedEnvFiles: stated("committed-env-files"),
  };
  const inheritedBy = (family: Family): Rule[] => [
    ...(family.written.use ?? []).flatMap((pack, index) => packRules(pack, facts, () => family.at(["use", index]))),
    ...family.parents.flatMap(rulesOf),
  ];
  const composed = new Map<Family, readonly Rule[]>();
  const switchedOff = new Set<string>();

  function rulesOf(family: Family): readonly Rule[] {
    const known = composed.get(family);
    if (known) return known;
    const off = new Map(family.written.off?.map(({ rule, via }) => [rule, via]));
    const inherited = inheritedBy(family);
    if (family === top) for (const { id } of inherited) if (off.has(id)) switchedOff.add(id);
    const kept = inherited.flatMap((rule): Rule | [] => {
      const via = off.get(rule.id);
      return via ? { ...rule, unlessVia: [...rule.unlessVia, ...via] } : off.has(rule.id) ? [] : rule;
    });
    const byId = new Map<string, Rule>();
    for (const rule of [...kept, ...family.rules]) {
      const first = byId.get(rule.id);
      if (!first) byId.set(rule.id, rule);
      else if (first.origin !== rule.origin) errors.push(clash(first, rule, layer));
    }
    const rules = [...byId.values()];
    composed.set(family, rules);
    return rules;
  }

  const rules = rulesOf(top);
  if (errors.length > 0) return { errors };
  const { use, extends: parents, off, mode, notes } = layer.written;
  const inherits = (use ?? parents ?? off) && {
    packs: [...new Set(settings.flatMap((written) => written.use ?? []))],
    parents: members.flatMap(({ source, pinned }) => (source ? { source, pinned } : [])),
    off: (off ?? []).map((one, index) => ({
      ...one,
      isIdle: !switchedOff.has(one.rule),
      at: () => layer.at(["off", index]),
    })),
    protectedBranches: facts.protectedBranches,
  };
  return {
    policy: {
      ...{ file, root: dirname(file), rules, inherits },
      agents: settings.find(({ agents }) => agents)?.agents ?? [],
      // A parent in watch mode must not switch off the rules of all that extend it.
      mode: mode ?? "enforce",
      unknown: settings.find(({ unknown }) => unknown)?.unknown ?? "pass",
      programs: settings.some(({ program }) => program)
        ? settings.flatMap(({ program = [] }) => program.map(toolFrom))
        : undefined,
      check: { ignore: settings.flatMap(({ check }) => check?.ignore ?? []) },
      notes: { stores: notes?.stores ?? [] },
    },
  };
}

function clash(first: Rule, second: Rule, top: Layer): PolicyError {
  const isOwn = second.origin === undefined;
  const remedy = isOwn
    ? `Give this one another id or, to replace that one, add \`off = [{ rule = "${first.id}", because = "…" }]\`.`
    : "Rename one of them, or switch both off and write your own.";
  const message = `Two rules have the id \`${first.id}\`: one from ${first.origin}, and one ${isOwn ? "here" : `from ${second.origin}`}. ${remedy}`;
  return { at: isOwn ? second.at : top.at(["extends"]), message, isInComposition: true };
}
