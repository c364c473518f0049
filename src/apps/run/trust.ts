import * as v from "valibot";
import { type Host, readText } from "../../host/host.ts";
import { isInside, join } from "../../host/paths.ts";
import {
  AFTER_CALL_EVENTS,
  allowedTools,
  BEFORE_CALL_EVENTS,
  claudeSkills,
  claudeSubagents,
  HOOK_EVENTS,
  handlersFor,
  sessionServers,
  settingItems,
  settingValues,
  subagentServers,
  wasTrusted,
} from "../../knowledge/agents/claude/runtime.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { bindingPolicies } from "../../knowledge/policy/binding.ts";
import { checkedAt } from "../../knowledge/policy/rule-checks.ts";
import { parseJson, stringsOf } from "../../syntax/formats/json.ts";
import { replaceFile } from "../guard/private-files.ts";
import { checkedDocument } from "./document.ts";
import { ownFolder } from "./own-folder.ts";

const trustFile = (host: Host): string => join(ownFolder(host), "trusted.json");

const GUARD_EVENTS: Readonly<Record<string, readonly string[]>> = {
  tool: BEFORE_CALL_EVENTS,
  after: AFTER_CALL_EVENTS,
  stop: ["Stop"],
};

const trustSchema = v.object({ version: v.literal(1), folders: v.array(v.string()) });

/** Throws if the file is damaged or from a later release, so that trusting a folder never overwrites it. */
function trustedFolders(host: Host): string[] {
  const text = readText(host, trustFile(host));
  return text === undefined ? [] : checkedDocument(trustSchema, trustFile(host), parseJson(text)).folders;
}

/** Whether the user has trusted this folder or one above it, in cerrojo or in Claude Code. */
export const hasTrust = (session: Session): boolean =>
  trustedFolders(session.host).some((folder) => isInside(folder, session.cwd)) || wasTrusted(session);

export const rememberTrust = ({ host, cwd }: Session): void =>
  replaceFile(trustFile(host), `${JSON.stringify({ version: 1, folders: [...trustedFolders(host), cwd] }, null, 2)}\n`);

/** What the repository would run or allow once it is trusted, a line for each. Pass a trusted `session`. */
export function awaitingTrust(session: Session): string[] {
  const scopes = ["project", "local"] as const;
  const subagents = claudeSubagents(session).active.filter(({ scope }) => scope === "project");
  const skills = claudeSkills(session).active.filter(({ scope }) => scope === "project");
  const hooks = [
    { ...session, skillsInUse: skills },
    ...subagents.flatMap(({ name, fields }) => (fields.hooks ? { ...session, subagent: name } : [])),
  ]
    .flatMap((one) => HOOK_EVENTS.flatMap((event) => handlersFor(one, event)))
    .filter(({ off, source }) => !off && scopes.some((scope) => scope === source.scope))
    // The run does the guard's work itself, and never starts these.
    .filter(
      ({ event, command }) =>
        !GUARD_EVENTS[guardRegistration(session.host, command, session.cwd)?.moment ?? ""]?.includes(event),
    );
  const serversOf = (one: Session) =>
    [...sessionServers(one), ...subagents.flatMap((subagent) => subagentServers(one, subagent))].filter(
      ({ off }) => !off,
    );
  const anyway = serversOf({ ...session, untrusted: true }).map(({ name }) => name);
  const servers = serversOf(session).filter(({ name }) => !anyway.includes(name));
  const checks = bindingPolicies(session.host, [session.cwd]).flatMap(({ policy }) =>
    policy ? [...new Set([...checkedAt(policy, "edit"), ...checkedAt(policy, "stop")])] : [],
  );
  const listed = (key: string): string[] =>
    settingItems(session, ["permissions", key], scopes).map(({ value }) => value);
  const lines = [
    ...hooks.map(({ event, command, args = [] }) => `${event} hook: ${[command, ...args].join(" ")}`),
    ...servers.map(
      ({ name, config }) =>
        `MCP server ${name}: ${stringsOf([config.command ?? config.url, config.args].flat()).join(" ")}`,
    ),
    ...checks.map(({ id, check }) => `check of ${id}: ${check}`),
    ...settingValues(session, ["env"], scopes).flatMap(({ value }) =>
      Object.keys(value ?? {}).map((name) => `variable ${name}`),
    ),
    ...listed("allow").map((rule) => `allow rule ${rule}`),
    ...skills.flatMap((skill) =>
      allowedTools(skill).length > 0 ? `allow rules of the skill ${skill.name}: ${allowedTools(skill).join(", ")}` : [],
    ),
    ...settingItems(session, ["sandbox", "filesystem", "allowWrite"], scopes).map(
      ({ value }) => `sandbox may write ${value}`,
    ),
    ...settingItems(session, ["sandbox", "network", "allowedDomains"], scopes).flatMap(({ value }) =>
      value === "*" ? "sandbox may use the network" : [],
    ),
    ...listed("additionalDirectories").map((folder) => `working folder ${folder}`),
  ];
  return [...new Set(lines)];
}
