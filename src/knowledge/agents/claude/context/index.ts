import { lazy } from "../../../../host/lazy.ts";
import type { AgentContext, ContextFile, ContextRequest, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { neverSent } from "../../shared/context-files.ts";
import { setting } from "../settings/files.ts";
import { subagentNamed } from "../subagents.ts";
import { listing } from "./listing.ts";
import { nestedFiles } from "./nested.ts";
import { contextOnDemand } from "./on-demand.ts";
import { contextAtStart } from "./start.ts";
import { MAIN_SESSION, type Role, roleOf } from "./subagent.ts";

/** Compaction reads the latest files again, and they bring their instructions with them. */
const READS_KEPT_BY_COMPACTION = 5;

function roleIn(session: Session, { asAgent }: ContextRequest): Role {
  if (session.subagent) return roleOf(session, session.subagent, true);
  const name = asAgent ?? subagentNamed(session, String(setting(session, ["agent"])?.value ?? ""))?.name;
  return name ? roleOf(session, name, false) : MAIN_SESSION;
}

export function claudeContext(session: Session, request: ContextRequest = {}): AgentContext {
  const { touch = [], afterCompaction } = request;
  const role = roleIn(session, request);
  const atStart = contextAtStart(session);
  const start = [...role.before, ...atStart.files.filter(role.keeps), ...role.after];
  const beforeCompaction = contextOnDemand(session, touch, start);
  const onDemand = afterCompaction
    ? contextOnDemand(session, touch.slice(-READS_KEPT_BY_COMPACTION), start)
    : beforeCompaction;

  // These two are lazy: checks seldom need them, and a project may have hundreds of skills.
  const offered = lazy(() => listing(session, touch));
  const listed = lazy(() => offered().listed.filter(({ kind }) => role.hasTool(kind === "skill" ? "Skill" : "Agent")));
  const skipped = lazy(() => {
    const all = (files: readonly ContextFile[], reason: string, why: string): SkippedFile[] =>
      files.map(({ path }) => ({ path, reason, why }));
    const reasons = [
      ...all(atStart.files, "not-for-subagent", "This subagent starts without it."),
      ...all(beforeCompaction.files, "compacted", "Compaction drops it until the next read that brings it."),
      ...atStart.skipped,
      ...onDemand.skipped,
      ...nestedFiles(session),
      ...offered().skipped,
    ];
    return neverSent(session.host, reasons, [...start, ...onDemand.files]);
  });
  return {
    start,
    onDemand: onDemand.files,
    get listed() {
      return listed();
    },
    get skipped() {
      return skipped();
    },
  };
}
