import { readText } from "../../../host/host.ts";
import { memoryHost } from "../../../host/memory.ts";
import { join } from "../../../host/paths.ts";
import { parseJson, stringsOf, valueAt } from "../../../syntax/formats/json.ts";
import type { Placement } from "../locks.ts";
import type { Session } from "../session.ts";
import { type PermissionRule, rulesInForce } from "./permissions/rules.ts";
import { shadowOf } from "./permissions/shadow.ts";
import { SETTINGS_FILE } from "./templates.ts";

const LISTS = ["allow", "ask", "deny"] as const;

const isRuleOf = (list: string, placement: Placement): placement is Placement & { value: unknown } =>
  "at" in placement && placement.at.join(".") === `permissions.${list}`;

/** Drops our rules that a stricter rule would shadow, and those that would shadow one of the team's. */
export function withoutClashes({ host, cwd }: Session, placements: readonly Placement[]): Placement[] {
  const path = join(cwd, SETTINGS_FILE);
  const { value: settings } = parseJson(readText(host, path) ?? "{}");
  const teamRules = (list: string): string[] => stringsOf(valueAt(settings, ["permissions", list]));
  const ourRules = (list: string): unknown[] => placements.flatMap((one) => (isRuleOf(list, one) ? [one.value] : []));
  const permissions = Object.fromEntries(LISTS.map((list) => [list, [...teamRules(list), ...ourRules(list)]]));
  const session = { host: memoryHost(new Map([[path, JSON.stringify({ permissions })]])), cwd };
  const { allow, ask, deny } = rulesInForce(session);

  const ofTeam = new Map(LISTS.map((list) => [list, new Set(teamRules(list))]));
  const isOurs = ({ list, text }: PermissionRule): boolean => !ofTeam.get(list)?.has(text);
  const [ourAsks, ourDenies] = [ask.filter(isOurs), deny.filter(isOurs)];
  const shadowsOne = (ours: PermissionRule, softer: readonly PermissionRule[]): boolean =>
    softer.some((rule) => !isOurs(rule) && shadowOf(session, rule, [ours]));
  const droppedDenies = ourDenies.filter((ours) => shadowsOne(ours, [...allow, ...ask]));
  const keptDenies = deny.filter((rule) => !droppedDenies.includes(rule));
  const droppedAsks = ourAsks.filter((ours) => shadowsOne(ours, allow) || shadowOf(session, ours, keptDenies));
  const dropped = [...droppedDenies, ...droppedAsks];
  return placements.filter((one) => !dropped.some(({ list, text }) => isRuleOf(list, one) && one.value === text));
}
