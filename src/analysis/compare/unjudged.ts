import type { Agent, WrittenSettings } from "../../knowledge/agents/agent.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { isRecord } from "../../syntax/formats/json.ts";
import { type Place, startOf } from "../../syntax/formats/place.ts";
import { maskSecretsIn } from "../../syntax/formats/secrets.ts";
import { scriptChange, scriptsOf } from "./hooks.ts";
import type { ComparedRules } from "./rules.ts";
import { type ConfigEntry, commandOf, isHook, isServer } from "./settings.ts";
import { both, type Sides } from "./sides.ts";

/** A change that no call is the witness of. `says` is a sentence, with the repository's text in `quotes`, for each `{}`. */
export interface Remark {
  /** `weaker`: a lock is gone. `cant-tell`: it may matter, and only running it would show. `other`: no answer changes. */
  readonly weight: "weaker" | "cant-tell" | "other";
  readonly says: string;
  readonly quotes: readonly string[];
  /** The last quote is a setting's value, and ends the sentence. */
  readonly endsInValue?: boolean;
  readonly at: Place;
}

/** Settings that run something, or open or close what no call here is tried against. */
const MAY_MATTER =
  /hook|mcp|plugin|marketplace|sandbox|^env\.|helper|command|notify|network|environment|trust|approval|Mode$/i;
/** What a hook or a server is given there may be a secret. */
const WITHHELD = /^env\.|\.(?:env|(?:http_)?headers|set)\./;

type Entries = Sides<readonly ConfigEntry[]>;

const textOf = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

function hookRemark(setting: ConfigEntry, how: string): Remark {
  const { key, value, at } = setting;
  const matcher = isRecord(value) && typeof value.matcher === "string" && value.matcher ? [value.matcher] : [];
  const quotes = [key.slice("hooks.".length), ...matcher, commandOf(setting) ?? textOf(maskSecretsIn(value))];
  return { weight: "cant-tell", says: `A {} hook${matcher.length > 0 ? " for {}" : ""} ${how}: {}.`, quotes, at };
}

function settingRemark(setting: ConfigEntry, how: string): Remark {
  const { key, value, at, file } = setting;
  if (isHook(setting)) return hookRemark(setting, how);
  if (isServer(setting)) {
    const quotes = [key.replace(/^\w+\./, ""), commandOf(setting) ?? ""];
    return { weight: "cant-tell", says: `The MCP server {} ${how}: {}.`, quotes, at };
  }
  const weight = MAY_MATTER.test(key) || file.skill !== undefined ? "cant-tell" : "other";
  const owner = file.skill ?? file.subagent;
  const where = owner === undefined ? "" : ` of the ${file.skill ? "skill" : "subagent"} {}`;
  const shown = WITHHELD.test(key) ? [] : [textOf(maskSecretsIn(value, key.split(".")))];
  const quotes = [key, ...(owner === undefined ? [] : [owner]), ...shown];
  return {
    weight,
    says: `{}${where} ${how}${shown.length > 0 ? ": {}" : ""}.`,
    quotes,
    at,
    endsInValue: shown.length > 0,
  };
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
    `${setting.at.file} ${setting.key} ${isHook(setting) && commandOf(setting)}`;
  const counts = (settings: readonly ConfigEntry[]) =>
    new Map(groupsOf(settings, slotOf).map((group) => [slotOf(group[0]), group.length]));
  const [before, after] = [counts(all.before), counts(all.after)];
  const isEdit = (setting: ConfigEntry): boolean =>
    before.get(slotOf(setting)) === 1 && after.get(slotOf(setting)) === 1;
  const isItem = (setting: ConfigEntry, own: Map<string, number>, others: Map<string, number>): boolean =>
    !isHook(setting) && (others.has(slotOf(setting)) || (own.get(slotOf(setting)) ?? 0) > 1);
  const wider = widening(agent, changed, all);
  const remark = (setting: ConfigEntry, how: string): Remark => ({
    ...settingRemark(setting, how),
    ...(wider.includes(setting) && { weight: "weaker" }),
  });
  return [
    ...changed.after.map((one) =>
      remark(one, isEdit(one) ? "changed" : isItem(one, after, before) ? "gains" : "is new"),
    ),
    ...changed.before
      .filter((one) => !isEdit(one) || wider.includes(one))
      .map((one) => remark(one, isItem(one, before, after) ? "loses" : "is gone")),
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
    const how = scriptChange(sides, path);
    const user = isHook(setting) ? "A {} hook" : "{}";
    const quotes = isGuard ? [] : [setting.key.replace(/^hooks\./, "")];
    const says = isGuard ? `A file of the guard ${how}.` : `${user} uses a script that ${how}.`;
    return how ? { weight: "cant-tell", says, quotes, at: startOf(path) } : [];
  });
}

const guardFilesOf = ({ before: { host, cwd } }: Sides): string[] =>
  host.list(`${cwd}/.cerrojo`).flatMap(({ name }) => (name.startsWith("guard") ? `${cwd}/.cerrojo/${name}` : []));

export const brokenRemarks = ({ before, after }: Sides<readonly WrittenSettings[]>): Remark[] =>
  after.flatMap(({ path, error }): Remark | [] => {
    if (!error || before.some((file) => file.path === path && file.error)) return [];
    const says = "The agent cannot use this file, so nothing in it counts: {}.";
    return { weight: "cant-tell", says, quotes: [error.cause], at: { file: path, line: error.line } };
  });

/** What a policy says beyond calls: its checks, the scripts that it vouches for, and whom it binds. */
export function policyRemarks({ edited, broken }: ComparedRules): Remark[] {
  if (broken)
    return [{ weight: "weaker", says: "The policy no longer loads: {}", quotes: [broken.message], at: broken.at }];
  return [...new Set(both(edited).map(({ id }) => id))].flatMap((id) => {
    const [before, after] = [edited.before, edited.after].map((rules) => rules.find((rule) => rule.id === id));
    const at = (after ?? before)?.at ?? startOf("");
    const remark = (weight: Remark["weight"], says: string, ...quotes: string[]): Remark => ({
      ...{ weight, at, says: `The rule {} ${says}.`, quotes: [id, ...quotes] },
    });
    const dropped = before?.when.filter((moment) => !after?.when.includes(moment)) ?? [];
    const vouched = (before && after?.unlessVia.filter((script) => !before.unlessVia.includes(script))) || [];
    return [
      before?.check && !after?.check && remark("weaker", "no longer runs its check: {}", before.check),
      before?.check &&
        after?.check &&
        dropped.length > 0 &&
        remark("weaker", "is no longer checked at {}", dropped.join(", ")),
      after?.check &&
        after.check !== before?.check &&
        remark(before?.check ? "cant-tell" : "other", "is now checked by {}", after.check),
      ...vouched.map((script) => remark("weaker", "now lets a script do what it forbids: {}", script)),
      before?.people && after && !after.people && remark("weaker", "no longer binds people"),
    ].flatMap((one) => one || []);
  });
}
