import { memoize } from "../../../host/lazy.ts";
import { lineOfKey } from "../../../markdown/frontmatter.ts";
import type { Session } from "../../session.ts";
import { subagentNamed } from "../subagents.ts";
import { type Handler, registerHooks, settingsHooks } from "./handlers.ts";
import { matcherFires } from "./matcher.ts";

function subagentHandlers(session: Session): readonly Handler[] {
  const subagent = session.subagent === undefined ? undefined : subagentNamed(session, session.subagent);
  if (!subagent) return [];
  const at = { file: subagent.path, line: lineOfKey(subagent.markdown.frontmatter, "hooks") };
  const scope = subagent.scope === "managed" || subagent.scope === "user" ? subagent.scope : "project";
  return registerHooks(session, subagent.fields.hooks, { kind: "subagent", scope, placeOf: () => at }).handlers;
}

/** From settings, and the subagent at work; those that are off too. */
export const sessionHandlers = memoize((session: Session): readonly Handler[] => [
  ...settingsHooks(session).handlers,
  ...subagentHandlers(session),
]);

/** The handlers of an event whose matcher takes `subject`; those that are off too. Some events have no subject. */
export const handlersFor = (session: Session, event: string, subject?: string): Handler[] =>
  sessionHandlers(session).filter(
    (handler) => handler.event === event && (subject === undefined || matcherFires(handler.matcher, subject)),
  );
