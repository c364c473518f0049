import type { Answer } from "../../decision.ts";
import { alwaysAsks, byMode, free, notAllowed, type Ruling } from "../../shared/decision.ts";
import { isInWorkingFolders, pathAndTargets } from "../permissions/folders.ts";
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
  const detail = `Claude Code protects ${name}, so writing ${shown(setup, path)} needs a person, whatever allows it.`;
  return name ? alwaysAsks("protected path", detail) : undefined;
}

/** For a read that nothing denies. */
export function readPermission(setup: Setup, path: string): Ruling {
  if (isInWorkingFolders(setup.session, path))
    return free(
      "read in the working folders",
      `${shown(setup, path)} is in the working folders, where reading is free.`,
    );
  return (
    pathRuling(setup, "allow", "Read", path) ??
    pathRuling(setup, "allow", "Edit", path) ??
    notAllowed(`${shown(setup, path)} is outside the working folders, and no rule allows reading it.`)
  );
}

export const acceptsEdits = ({ mode }: Setup): boolean => mode === "acceptEdits" || mode === "auto";

/** For a write that nothing denies or protects. */
export function writePermission(setup: Setup, path: string): Ruling {
  const isInside = isInWorkingFolders(setup.session, path);
  const name = shown(setup, path);
  if (isInside && acceptsEdits(setup))
    return byMode("allow", setup.mode, `${name} is in the working folders, where ${setup.mode} mode accepts edits.`);
  return (
    pathRuling(setup, "allow", "Edit", path) ??
    notAllowed(`No Edit rule allows writing ${name}${isInside ? "" : ", which is outside the working folders"}.`)
  );
}

export const readToolRuling = (setup: Setup, path: string): Ruling =>
  pathRuling(setup, "deny", "Read", path) ??
  blockedRead(setup, path) ??
  pathRuling(setup, "ask", "Read", path) ??
  (setup.mode === "auto"
    ? byMode("allow", "auto", "In auto mode reading is free anywhere.")
    : readPermission(setup, path));

export function editToolRuling(setup: Setup, path: string): Ruling {
  const noReading = wholeToolRule(setup, "deny", "Read");
  const detail = "In plan mode a file tool's write needs a person, whatever allows it.";
  return (
    pathRuling(setup, "deny", "Edit", path) ??
    pathRuling(setup, "deny", "Read", path) ??
    (noReading && byRule(noReading, "every file, and what cannot be read cannot be edited")) ??
    blockedWrite(setup, path) ??
    pathRuling(setup, "ask", "Edit", path) ??
    protection(setup, path) ??
    (setup.mode === "plan" ? byMode("ask", "plan", detail) : writePermission(setup, path))
  );
}
