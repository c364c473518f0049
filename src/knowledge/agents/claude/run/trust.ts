import { stringsOf } from "../../../../syntax/formats/json.ts";
import { guardRegistration } from "../../guard-registration.ts";
import type { Session } from "../../session.ts";
import { sandboxPaths } from "../decide/sandbox.ts";
import { commandLineOf } from "../hooks/config.ts";
import { handlersFor } from "../hooks/session-hooks.ts";
import { sessionServers, subagentServers } from "../mcp-servers.ts";
import { AFTER_CALL_EVENTS, BEFORE_CALL_EVENTS, HOOK_EVENTS } from "../names.ts";
import { settingItems, settingValues } from "../settings/files.ts";
import { claudeSkills } from "../skills.ts";
import { allowedTools } from "../skills-in-use.ts";
import { claudeSubagents } from "../subagents.ts";

const GUARD_EVENTS: Readonly<Record<string, readonly string[]>> = {
  tool: BEFORE_CALL_EVENTS,
  after: AFTER_CALL_EVENTS,
  stop: ["Stop"],
};

/** What the project's own files run or allow once trusted, a line for each. `otherRuns` are the caller's lines. */
export function grantedByTrust(session: Session, otherRuns: readonly string[]): string[] {
  const scopes = ["project", "local"] as const;
  const isOwn = ({ scope }: { scope: string }): boolean => scope === "project" || scope === "local";
  const subagents = claudeSubagents(session).active.filter(({ scope }) => scope === "project");
  const skills = claudeSkills(session).active.filter(({ scope }) => scope === "project");
  const hooks = [
    { ...session, skillsInUse: skills },
    ...subagents.flatMap(({ name, fields }) => (fields.hooks ? { ...session, subagent: name } : [])),
  ]
    .flatMap((one) => HOOK_EVENTS.flatMap((event) => handlersFor(one, event)))
    .filter(({ off, source }) => !off && isOwn(source))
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
  const listed = (key: string): string[] =>
    settingItems(session, ["permissions", key], scopes).map(({ value }) => value);
  return [
    ...hooks.map((hook) => `${hook.event} hook: ${commandLineOf(hook)}`),
    ...servers.map(
      ({ name, config }) =>
        `MCP server ${name}: ${stringsOf([config.command ?? config.url, config.args].flat()).join(" ")}`,
    ),
    ...otherRuns,
    ...settingValues(session, ["env"], scopes).flatMap(({ value }) =>
      Object.keys(value ?? {}).map((name) => `variable ${name}`),
    ),
    ...listed("allow").map((rule) => `allow rule ${rule}`),
    ...skills.flatMap((skill) =>
      allowedTools(skill).length > 0 ? `allow rules of the skill ${skill.name}: ${allowedTools(skill).join(", ")}` : [],
    ),
    ...sandboxPaths(session, "allowWrite")
      .filter(({ file }) => isOwn(file))
      .map(({ written }) => `sandbox may write ${written}`),
    ...settingItems(session, ["sandbox", "network", "allowedDomains"], scopes).flatMap(({ value }) =>
      value === "*" ? "sandbox may use the network" : [],
    ),
    ...listed("additionalDirectories").map((folder) => `working folder ${folder}`),
  ];
}
