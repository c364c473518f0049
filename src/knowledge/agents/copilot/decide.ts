import { isRecord, valueAt } from "../../../syntax/formats/json.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { type SimpleCommand, simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import { fitsWildcard } from "../../policy/wildcard.ts";
import type { Agent } from "../agent.ts";
import type { Step } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { onlyLooks, staysWithin, valuesOf } from "../shared/commands.ts";
import { type ConfigFile, placeIn, pooled, setting } from "../shared/config-file.ts";
import {
  brokenFiles,
  byMode,
  conclude,
  firmest,
  free,
  notAllowed,
  note,
  type Ruling,
  ruled,
} from "../shared/decision.ts";
import { folderKey } from "../shared/folder-names.ts";
import { type Fields, textsOf } from "../shared/payload.ts";
import { copilotHooks } from "./hooks.ts";
import { says } from "./messages.ts";
import { copilotProtocol } from "./protocol.ts";
import { copilotFiles, copilotFolders, isBorrowed, userFile } from "./settings.ts";

const READERS = "cat cd cut diff echo find grep head ls pwd rg sort stat tail tr uniq wc which".split(" ");
const READING_TOOLS = ["view", "grep", "rg", "glob"];

const ONLY_READS = free(says.onlyReads);

/** Copilot's own settings: it takes nothing but hooks from Claude Code's. */
export const copilotOwnFiles = (session: Session): ConfigFile[] =>
  copilotFiles(session).filter((file) => !isBorrowed(file));

/** An approval that the user once chose to keep for this project. */
function saved(session: Session, covers: (approval: Fields) => boolean): Ruling | undefined {
  const [file] = userFile(session, "permissions-config.json");
  const path = ["locations", folderKey(copilotFolders(session).root, file?.value?.locations), "tool_approvals"];
  const index = [valueAt(file?.value, path)].flat().findIndex((approval) => isRecord(approval) && covers(approval));
  if (!file || index === -1) return undefined;
  return ruled("allow", "setting", says.savedApproval, placeIn(file, [...path, index]));
}

const isNear = ({ host, cwd }: Session, paths: readonly string[]): boolean =>
  staysWithin(host, cwd, paths, [cwd, "/tmp"]);

function commandRuling(session: Session, command: SimpleCommand): Ruling {
  const words = valuesOf(command);
  // The client does not see that `~` leads out of the start folder.
  const paths = words.slice(1).filter((word) => !word.startsWith("~"));
  if (!isNear(session, paths)) return notAllowed(says.outside);
  const writes = command.node.redirects.some(
    (redirect) =>
      redirect.type === "Redirect" && redirect.operator.endsWith(">") && redirect.target?.value !== "/dev/null",
  );
  if (writes) return notAllowed(says.redirects);
  if (onlyLooks(words, READERS) || /^git branch \w\S*$/.test(words.join(" "))) return ONLY_READS;
  const stems = [words[0], words.slice(0, 2).join(" "), words.slice(0, 3).join(" ")];
  const approval = saved(session, ({ commandIdentifiers }) =>
    textsOf(commandIdentifiers).some((stem) => stems.includes(stem)),
  );
  return approval ?? notAllowed(says.unapproved(words[0]));
}

/** An entry without a scheme means https. Only the user's lists count. */
function listing(session: Session, key: string, url: string): Place | undefined {
  const origin = /^\w+:\/\/[^/:?#]+/.exec(url.toLowerCase())?.[0] ?? "";
  return pooled(userFile(session, "settings.json"), key).find(({ text }) => {
    const entry = text.includes("://") ? text : `https://${text}`;
    return fitsWildcard(entry.toLowerCase(), origin) || url === entry || url.startsWith(`${entry.replace(/\/$/, "")}/`);
  })?.at;
}

function rulingFor(session: Session, call: ToolCall): Ruling {
  const actions = copilotProtocol.actions(call);
  const commands = actions.flatMap((action) =>
    action.kind === "shell" ? simpleCommands(parseShell(action.command).script) : [],
  );
  const urls = [
    ...actions.flatMap((action) => (action.kind === "fetch" ? action.url : [])),
    ...commands.flatMap(valuesOf),
  ];
  const denied = urls.map((url) => listing(session, "deniedUrls", url)).find(Boolean);
  if (denied) return ruled("deny", "setting", says.urlListed("deniedUrls"), denied);

  const mode = session.mode ?? setting(userFile(session, "settings.json"), "defaultPermissionMode")?.value;
  if (mode === "allow-all") return byMode("allow", mode, says.allowsAll);
  if (commands.length > 0) return firmest(commands.map((command) => commandRuling(session, command))) ?? ONLY_READS;
  const changed = actions.flatMap((action) => (action.kind === "write" || action.kind === "delete" ? action.path : []));
  if (!isNear(session, [...changed, ...textsOf(call.input.paths ?? call.input.path)])) return notAllowed(says.outside);
  if (READING_TOOLS.includes(call.tool)) return ONLY_READS;
  if (changed.length > 0) return saved(session, ({ kind }) => kind === "write") ?? notAllowed(says.changesFile);
  const at = urls[0] === undefined ? undefined : listing(session, "allowedUrls", urls[0]);
  if (at) return { ...ruled("allow", "setting", says.urlListed("allowedUrls"), at), doubtful: true };
  return { ...notAllowed(says.unapproved(call.tool)), doubtful: true };
}

export const copilotDecide: Agent["decide"] = (session, call, outcomes) => {
  const notes: Step[] = session.untrusted ? [note(says.untrusted)] : [];
  const broken = brokenFiles("Copilot", copilotFiles(session));
  return conclude(rulingFor(session, call), copilotHooks(session, call), outcomes, [...notes, ...broken]);
};
