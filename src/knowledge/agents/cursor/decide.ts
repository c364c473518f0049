import type { Action } from "../../../effects/action.ts";
import { memoize } from "../../../host/lazy.ts";
import { join, relative, resolve } from "../../../host/paths.ts";
import { globMatcher } from "../../../syntax/formats/glob.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import { simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import { fitsWildcard } from "../../policy/wildcard.ts";
import type { Agent } from "../agent.ts";
import type { Session, ToolCall } from "../session.ts";
import { valuesOf } from "../shared/commands.ts";
import {
  below,
  type ConfigFile,
  type ConfigFormat,
  folderInHome,
  isListedIn,
  pooled,
  readConfig,
} from "../shared/config-file.ts";
import { brokenFiles, conclude, firmest, free, notAllowed, type Ruling, ruled } from "../shared/decision.ts";
import { cursorHookFiles, cursorHooks, LENIENT } from "./hooks.ts";
import { says } from "./messages.ts";
import { cursorProtocol } from "./protocol.ts";

const PERMISSIONS: ConfigFormat = {
  parse: LENIENT,
  ifBroken: "applies none of its permissions",
  strayKeys: [[["hooks"], "Move it to .cursor/hooks.json."]],
};
const SERVERS: ConfigFormat = { parse: LENIENT, ifBroken: "starts none of its servers", serversKey: "mcpServers" };

/** One thing that a call does, as a permission token would name it. */
interface Subject {
  readonly kind: string;
  fits(pattern: string): boolean;
}

const permissionFiles = memoize((session: Session): readonly ConfigFile[] => [
  ...readConfig(
    session.host,
    below(folderInHome(session, ".cursor", "CURSOR_CONFIG_DIR"), "cli-config.json"),
    "user",
    PERMISSIONS,
  ),
  ...readConfig(session.host, join(session.cwd, ".cursor/cli.json"), "project", PERMISSIONS),
]);

/** `git` names the program; `git:push*` and `git push`, its arguments too. */
function commandFits([program = "", ...args]: readonly string[], pattern: string): boolean {
  const [, base = pattern, rest] = /^([^:\s]+)[:\s](.*)$/.exec(pattern) ?? [];
  return (
    fitsWildcard(base, program) &&
    (rest === undefined || [rest, `${rest} *`].some((one) => fitsWildcard(one, args.join(" "))))
  );
}

function subjectsOf(cwd: string, action: Action): Subject[] {
  if (action.kind === "shell") {
    const commands = simpleCommands(parseShell(action.command).script);
    return commands.map((command) => ({ kind: "Shell", fits: (pattern) => commandFits(valuesOf(command), pattern) }));
  }
  if (action.kind === "tool") {
    const tool = /^MCP:(.*)/.exec(action.name)?.[1];
    return tool ? [{ kind: "Mcp", fits: (pattern) => fitsWildcard(pattern.split(":").at(-1) ?? "", tool) }] : [];
  }
  if (action.kind === "fetch") {
    const domain = /\/\/([^/:?#]+)/.exec(action.url)?.[1] ?? "";
    return [{ kind: "WebFetch", fits: (pattern) => fitsWildcard(pattern, domain) }];
  }
  const path = resolve(cwd, action.path);
  const fits = (pattern: string): boolean =>
    globMatcher([pattern])(pattern.startsWith("/") ? path : relative(cwd, path));
  return [{ kind: action.kind === "read" || action.kind === "search" ? "Read" : "Write", fits }];
}

function subjectRuling(session: Session, { kind, fits }: Subject): Ruling {
  for (const answer of ["deny", "allow"] as const) {
    const token = pooled(permissionFiles(session), "permissions", answer).find(
      ({ text }) => text.startsWith(`${kind}(`) && fits(text.slice(kind.length + 1, -1)),
    );
    if (token) return ruled(answer, "setting", says.listed(answer, token.text), token.at, token.text);
  }
  return session.mode === "force" || kind === "Read" || kind === "Write"
    ? free(says.notStopped)
    : notAllowed(says.notAllowed);
}

function rulingFor(session: Session, call: ToolCall): Ruling {
  const { host, cwd } = session;
  const actions = cursorProtocol.actions(call);
  const list = join(cwd, ".cursorignore");
  if (actions.some((action) => "path" in action && isListedIn(host, list, resolve(cwd, action.path))))
    return ruled("deny", "setting", says.ignored, startOf(list));
  const rulings = actions
    .flatMap((action) => subjectsOf(cwd, action))
    .map((subject) => subjectRuling(session, subject));
  return { ...(firmest(rulings) ?? free(says.noRuleForTool)), doubtful: true };
}

export const cursorFiles = (session: Session): ConfigFile[] => [
  ...permissionFiles(session),
  ...cursorHookFiles(session),
  ...readConfig(session.host, join(session.cwd, ".cursor/mcp.json"), "project", SERVERS),
];

export const cursorDecide: Agent["decide"] = (session, call, outcomes) =>
  conclude(rulingFor(session, call), cursorHooks(session, call), outcomes, brokenFiles("Cursor", cursorFiles(session)));
