import { pathAndTargets } from "../../../../host/link-targets.ts";
import type { Answer } from "../../decision.ts";
import { alwaysAsks, byMode, free, notAllowed, type Ruling } from "../../shared/decision.ts";
import { says } from "../messages.ts";
import { isInWorkingFolders } from "../permissions/folders.ts";
import { pathRuleAmong } from "../permissions/paths.ts";
import { blockedRead, blockedWrite } from "./outside.ts";
import { protectedName } from "./protected.ts";
import { byRule, patternRules, type Setup, shown, wholeToolRule } from "./ruling.ts";

export function pathRuling(setup: Setup, list: Answer, tool: "Read" | "Edit", path: string): Ruling | undefined {
  const rule = pathRuleAmong(setup.session, patternRules(setup, list, tool), path);
  return rule && byRule(rule, shown(setup, path));
}

export function protection(setup: Setup, path: string): Ruling | undefined {
  const name = pathAndTargets(setup.session.host, path).map(protectedName).find(Boolean);
  return name ? alwaysAsks(says.protectedPath(name, shown(setup, path))) : undefined;
}

/** For a read that nothing denies. */
export function readPermission(setup: Setup, path: string): Ruling {
  if (isInWorkingFolders(setup.session, path)) return free(says.readInside(shown(setup, path)));
  return (
    pathRuling(setup, "allow", "Read", path) ??
    pathRuling(setup, "allow", "Edit", path) ??
    notAllowed(says.readOutside(shown(setup, path)))
  );
}

export const acceptsEdits = ({ mode }: Setup): boolean => mode === "acceptEdits" || mode === "auto";

/** For a write that nothing denies or protects. */
export function writePermission(setup: Setup, path: string): Ruling {
  const isInside = isInWorkingFolders(setup.session, path);
  const name = shown(setup, path);
  if (isInside && acceptsEdits(setup)) return byMode("allow", setup.mode, says.editAccepted(name, setup.mode));
  return pathRuling(setup, "allow", "Edit", path) ?? notAllowed(says.writeNotAllowed(name, isInside));
}

export const readToolRuling = (setup: Setup, path: string): Ruling =>
  pathRuling(setup, "deny", "Read", path) ??
  blockedRead(setup, path) ??
  pathRuling(setup, "ask", "Read", path) ??
  (setup.mode === "auto" ? byMode("allow", "auto", says.readInAuto) : readPermission(setup, path));

export function editToolRuling(setup: Setup, path: string): Ruling {
  const noReading = wholeToolRule(setup, "deny", "Read");
  return (
    pathRuling(setup, "deny", "Edit", path) ??
    pathRuling(setup, "deny", "Read", path) ??
    (noReading && byRule(noReading, says.everyFile)) ??
    blockedWrite(setup, path) ??
    pathRuling(setup, "ask", "Edit", path) ??
    protection(setup, path) ??
    (setup.mode === "plan" ? byMode("ask", "plan", says.writeInPlan) : writePermission(setup, path))
  );
}
