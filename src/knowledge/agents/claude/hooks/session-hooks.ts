import { memoize } from "../../../../host/lazy.ts";
import type { KeyPath, Place } from "../../../../syntax/formats/place.ts";
import type { Session } from "../../session.ts";
import { claudePlugins, subagentAtWork } from "../plugins.ts";
import { skillHandlers } from "../skills-in-use.ts";
import { type ClaudeHandler, registerHooks, settingsHooks } from "./handlers.ts";
import { matcherFires } from "./matcher.ts";

function subagentHandlers(session: Session): readonly ClaudeHandler[] {
  const subagent = subagentAtWork(session);
  if (!subagent) return [];
  const { path: file, markdown, fields, scope } = subagent;
  const placeOf = (path: KeyPath): Place => ({ file, line: markdown.frontmatter.lineOf(["hooks", ...path]) });
  return registerHooks(session, fields.hooks, { kind: "subagent", scope, placeOf }).handlers;
}

/** From settings, plugins, the subagent at work and the skills in use. */
const sessionHandlers = memoize((session: Session): readonly ClaudeHandler[] => [
  ...settingsHooks(session).handlers,
  ...claudePlugins(session).flatMap(({ hooks }) => hooks.handlers),
  ...subagentHandlers(session),
  ...skillHandlers(session),
]);

/** The handlers of an event whose matcher takes `subject`; those that are off too. Some events have no subject. */
export const handlersFor = (session: Session, event: string, subject?: string): ClaudeHandler[] =>
  sessionHandlers(session).filter(
    (handler) => handler.event === event && (subject === undefined || matcherFires(handler.matcher, subject)),
  );
