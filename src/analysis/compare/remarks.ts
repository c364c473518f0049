import type { Agent, WrittenSettings } from "../../knowledge/agents/agent.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { Rule } from "../../knowledge/policy/policy.ts";
import { guardCommand } from "../../knowledge/policy/registration.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import { type Place, startOf } from "../../syntax/formats/place.ts";
import { maskSecretsIn } from "../../syntax/formats/secrets.ts";
import { type ScriptChange, scriptChange, scriptsOf } from "./hooks.ts";
import type { ComparedRules, RuleChange } from "./rules.ts";
import { type ConfigEntry, commandOf, isHook, isServer } from "./settings.ts";
import { both, onBoth, type Sides } from "./sides.ts";

/** `gains` and `loses` are for an item of a list. */
type Change = "added" | "removed" | "changed" | "gains" | "loses";

/** A change that no call is the witness of. `apps/report/diff/remarks.ts` words it. */
export type Remark = {
  /** `weaker`: a lock is gone. `cant-tell`: it may matter, and only running it would show. `other`: no answer changes. */
  readonly weight: "weaker" | "cant-tell" | "other";
  readonly at: Place;
} & Readonly<
  | { kind: "hook"; change: Change; event: string; matcher?: string; command: string }
  | { kind: "server"; change: Change; name: string; command: string }
  | { kind: "setting"; change: Change; key: string; skill?: string; subagent?: string; value?: string }
  | { kind: "hook-lost"; command: string }
  | { kind: "script" | "guard-file"; change: ScriptChange; key: string; event?: string }
  | { kind: "broken-file" | "broken-policy"; problem: string }
  | { kind: "check-removed" | "check-changed"; rule: string; check: string }
  | { kind: "checked-less"; rule: string; moments: readonly string[] }
  | { kind: "script-exempted"; rule: string; script: string }
  | { kind: "people-exempted" | "patterns-changed"; rule: string }
>;

/** Settings that run something, or whose effect none of the tried calls would show. */
const MAY_MATTER =
  /hook|mcp|plugin|marketplace|sandbox|^env\.|helper|command|notify|network|environment|trust|approval|Mode$/i;
/** What a hook or a server is given there may be a secret. */
const WITHHELD = /^env\.|\.(?:env|(?:http_)?headers|set)\./;

type Entries = Sides<readonly ConfigEntry[]>;

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

const eventOf = ({ key }: ConfigEntry): string => key.slice("hooks.".length);

/** The command that starts the guard fills a screen, and changes with each release, so it goes by a short name. */
function shownCommand(setting: ConfigEntry): string | undefined {
  const command = commandOf(setting);
  const guard = guardCommand(command ?? "");
  return guard?.isCopy ? `cerrojo guard ${guard.moment}` : command;
}

function settingRemark(setting: ConfigEntry, change: Change): Remark {
  const {
    key,
    value,
    at,
    file: { skill, subagent },
  } = setting;
  const [common, command] = [{ weight: "cant-tell", change, at } as const, shownCommand(setting)];
  if (isHook(setting)) {
    const matcher = isRecord(value) && typeof value.matcher === "string" ? value.matcher : undefined;
    return {
      ...common,
      kind: "hook",
      event: eventOf(setting),
      matcher,
      command: command ?? textOf(maskSecretsIn(value)),
    };
  }
  if (isServer(setting)) return { ...common, kind: "server", name: key.replace(/^\w+\./, ""), command: command ?? "" };
  const weight = MAY_MATTER.test(key) || skill !== undefined ? "cant-tell" : "other";
  const shown = WITHHELD.test(key) ? undefined : textOf(maskSecretsIn(value, key.split(".")));
  return { ...common, kind: "setting", weight, key, skill, subagent, value: shown };
}

/** The entries whose removal or addition lets a sandboxed command reach more. An entry that only moved does not. */
function widening({ sandboxLists }: Agent, changed: Entries, all: Entries): ConfigEntry[] {
  if (!sandboxLists) return [];
  const unmoved = (own: readonly ConfigEntry[], others: readonly ConfigEntry[], lists: RegExp): ConfigEntry[] =>
    own.filter(
      ({ key, value }) =>
        lists.test(key) && !others.some((other) => lists.test(other.key) && textOf(other.value) === textOf(value)),
    );
  const hadSandbox = all.before.some(({ key }) => key.startsWith("sandbox."));
  return [
    ...unmoved(changed.before, all.after, sandboxLists.closing),
    ...(hadSandbox ? unmoved(changed.after, all.before, sandboxLists.opening) : []),
  ];
}

/** `changed` holds the settings that only one side has; `all`, every setting of each side. */
export function settingRemarks(agent: Agent, changed: Entries, all: Entries): Remark[] {
  const slotOf = (setting: ConfigEntry): string =>
    `${setting.at.file} ${setting.key} ${isHook(setting) && shownCommand(setting)}`;
  const counts = (settings: readonly ConfigEntry[]) =>
    new Map(groupsOf(settings, slotOf).map((group) => [slotOf(group[0]), group.length]));
  const [before, after] = [counts(all.before), counts(all.after)];
  const isEdit = (setting: ConfigEntry): boolean =>
    before.get(slotOf(setting)) === 1 && after.get(slotOf(setting)) === 1;
  const isItem = (setting: ConfigEntry, own: Map<string, number>, others: Map<string, number>): boolean =>
    !isHook(setting) && (others.has(slotOf(setting)) || (own.get(slotOf(setting)) ?? 0) > 1);
  const wider = widening(agent, changed, all);
  const remark = (setting: ConfigEntry, change: Change): Remark => ({
    ...settingRemark(setting, change),
    ...(wider.includes(setting) && { weight: "weaker" }),
  });
  return [
    ...changed.after.map((one) =>
      remark(one, isEdit(one) ? "changed" : isItem(one, after, before) ? "gains" : "added"),
    ),
    ...changed.before
      .filter((one) => !isEdit(one) || wider.includes(one))
      .map((one) => remark(one, isItem(one, before, after) ? "loses" : "removed")),
  ];
}

/** The scripts of the hooks, servers and helpers that both sides have. */
export function scriptRemarks(sides: Sides, kept: readonly ConfigEntry[]): Remark[] {
  const uses = kept.flatMap((setting) => {
    const command = commandOf(setting) ?? (/command$|helper$/i.test(setting.key) ? textOf(setting.value) : "");
    const isGuard = guardRegistration(sides.after.host, command, sides.after.cwd) !== undefined;
    const scripts = isGuard
      ? guardFilesOf(sides)
      : [sides.before, sides.after].flatMap((side) => scriptsOf(side, command));
    return scripts.map((path) => ({ path, setting, isGuard }));
  });
  return groupsOf(uses, ({ path }) => path).flatMap(([{ path, setting, isGuard }]): Remark | [] => {
    const change = scriptChange(sides, path);
    const user = isGuard ? { key: "" } : { key: setting.key, event: isHook(setting) ? eventOf(setting) : undefined };
    return change
      ? { kind: isGuard ? "guard-file" : "script", weight: "cant-tell", change, ...user, at: startOf(path) }
      : [];
  });
}

const guardFilesOf = ({ before: { host, cwd } }: Sides): string[] =>
  host.list(`${cwd}/.cerrojo`).flatMap(({ name }) => (name.startsWith("guard") ? `${cwd}/.cerrojo/${name}` : []));

export const brokenRemarks = ({ before, after }: Sides<readonly WrittenSettings[]>): Remark[] =>
  after.flatMap(({ path, error }): Remark | [] => {
    if (!error || before.some((file) => file.path === path && file.error)) return [];
    return { kind: "broken-file", weight: "cant-tell", problem: error.cause, at: { file: path, line: error.line } };
  });

function* ruleRemarks(before: Rule | undefined, after: Rule | undefined, { id: rule, at }: Rule): Generator<Remark> {
  const weaker = { weight: "weaker", rule, at } as const;
  if (before?.check && !after?.check) yield { ...weaker, kind: "check-removed", check: before.check };
  if (!after) return;
  const moments = before?.check && after.check ? before.when.filter((moment) => !after.when.includes(moment)) : [];
  if (moments.length > 0) yield { ...weaker, kind: "checked-less", moments };
  if (after.check && after.check !== before?.check)
    yield { kind: "check-changed", weight: before?.check ? "cant-tell" : "other", rule, at, check: after.check };
  for (const script of after.unlessVia)
    if (before && !before.unlessVia.includes(script)) yield { ...weaker, kind: "script-exempted", script };
  if (before?.people && !after.people) yield { ...weaker, kind: "people-exempted" };
  const patternsIn = ({ deny, ask, require: required }: Rule): string => JSON.stringify([deny, ask, required]);
  if (before && patternsIn(before) !== patternsIn(after)) yield { kind: "patterns-changed", weight: "other", rule, at };
}

/**
 * Changes to a policy that no call shows: its checks, its `unless-via` scripts, whether it binds people, and patterns
 * that changed although the rule holds as before.
 */
export function policyRemarks({ edited, broken }: ComparedRules, shown: readonly RuleChange[]): Remark[] {
  if (broken) return [{ kind: "broken-policy", weight: "weaker", problem: broken.message, at: broken.at }];
  return groupsOf(both(edited), ({ id }) => id).flatMap(([first]) => {
    const { before, after } = onBoth(edited, (rules) => rules.find(({ id }) => id === first.id));
    const remarks = [...ruleRemarks(before, after, after ?? first)];
    const isShown = shown.some(({ rule }) => rule.id === first.id);
    return remarks.filter(({ kind }) => kind !== "patterns-changed" || !isShown);
  });
}
