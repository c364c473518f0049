import { isFile, readText } from "../../host/host.ts";
import { basename, dirname, extname, join } from "../../host/paths.ts";
import { walk } from "../../host/walk.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Hook } from "../../knowledge/agents/decision.ts";
import { guardRegistration } from "../../knowledge/agents/guard-registration.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { NOTABLE } from "./candidates.ts";
import { onBoth, type Sides, unmatched } from "./sides.ts";

/** The hooks that a call met before, and that no other replaces. */
export function lostHooks(agent: Agent, sides: Sides): Hook[] {
  const lost = NOTABLE.flatMap((action) => {
    const call = agent.callFor(action, sides.after.cwd);
    if (!call) return [];
    const decisions = onBoth(sides, (session) => agent.decide(session, call));
    if (decisions.after.decision === "deny") return [];
    const met = onBoth(decisions, ({ hooks }) => hooks);
    const { before, after } = unmatched(met, ({ command }) => command);
    // The guard's answers are computed, so its loss shows as the calls that it no longer stops.
    const isOwn = ({ command }: Hook): boolean => !guardRegistration(sides.before.host, command, sides.before.cwd);
    return after.some(isOwn) ? [] : before.filter(isOwn);
  });
  return groupsOf(lost, ({ command }) => command).map(([first]) => first);
}

const SCRIPT = /\.(?:sh|bash|zsh|[cm]?[jt]s|py|rb|pl|ps1)$|(?:^|\/)[\w-]+$/;
const COMMENT = /^[ \t]*(?:#|\/\/).*/gm;
const MAX_FOLLOWED = 200;

function filesNamedIn({ host, cwd }: Session, text: string, folder: string): string[] {
  const words = new Set(text.replace(/\$\{?\w+\}?/g, " ").match(/[\p{L}\p{N}_./-]+/gu));
  return [...words]
    .filter((word) => /\w[./]\w/.test(word) && SCRIPT.test(word))
    .flatMap((word) => [join(cwd, word), join(folder, word)])
    .filter((path) => isFile(host, path));
}

/** In a folder of hooks, the modules that a script may import: those whose name, without its ending, it holds. */
function modulesNamedIn({ host }: Session, code: string, folder: string): string[] {
  if (basename(folder) !== "hooks") return [];
  const words = new Set(code.match(/[\w-]+/g));
  return [...walk(host, folder)].filter((path) => SCRIPT.test(path) && words.has(basename(path, extname(path))));
}

/** The scripts that a command names, and those that they name in turn. */
export function scriptsOf(session: Session, command: string): string[] {
  const scripts = new Set(filesNamedIn(session, command, session.cwd));
  for (const script of scripts) {
    if (scripts.size > MAX_FOLLOWED) break;
    const [code, folder] = [readText(session.host, script)?.replace(COMMENT, "") ?? "", dirname(script)];
    for (const named of [...filesNamedIn(session, code, folder), ...modulesNamedIn(session, code, folder)])
      scripts.add(named);
  }
  return [...scripts];
}

export type ScriptChange = "added" | "removed" | "changed" | "executable" | "not-executable";

export function scriptChange(sides: Sides, path: string): ScriptChange | undefined {
  const { before, after } = onBoth(sides, ({ host }) => ({
    text: readText(host, path)?.replaceAll("\r\n", "\n"),
    runs: host.stat(path)?.executable,
  }));
  if (before.text !== after.text)
    return after.text === undefined ? "removed" : before.text === undefined ? "added" : "changed";
  if (before.runs === after.runs) return undefined;
  return after.runs ? "executable" : "not-executable";
}
