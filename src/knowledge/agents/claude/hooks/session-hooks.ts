import { memoize } from "../../../../host/lazy.ts";
import type { Session } from "../../session.ts";
import { claudePlugins, subagentAtWork } from "../plugins.ts";
import { skillHandlers } from "../skills-in-use.ts";
import { type ClaudeHandler, hooksOfMarkdown, settingsHooks } from "./handlers.ts";
import { matcherFires } from "./matcher.ts";

function subagentHandlers(session: Session): readonly ClaudeHandler[] {
  const subagent = subagentAtWork(session);
  return subagent ? hooksOfMarkdown(session, subagent, { kind: "subagent", scope: subagent.scope }).handlers : [];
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
