import { join, resolve } from "../../../host/paths.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Agent } from "../agent.ts";
import type { Session, ToolCall } from "../session.ts";
import { isListedIn, markedFolder, setting } from "../shared/config-file.ts";
import { alwaysAsks, brokenFiles, bySetting, conclude, notAllowed, type Ruling } from "../shared/decision.ts";
import { textOf } from "../shared/payload.ts";
import { aiderConfig } from "./config.ts";

function rulingFor(session: Session, { tool, input }: ToolCall): Ruling {
  const { host, cwd } = session;
  const yesAlways = setting(aiderConfig(session), "yes-always");
  const saysYes = session.mode === "yes-always" || yesAlways?.value === true;
  if (tool === "run") {
    return saysYes
      ? bySetting("deny", "yes-always", "A command needs a person's own yes.", yesAlways?.at)
      : alwaysAsks("every command is asked about", "Aider asks before it runs any command.");
  }
  const root = markedFolder(host, cwd) ?? cwd;
  const list = join(root, ".aiderignore");
  if (tool === "add" && isListedIn(host, list, resolve(cwd, textOf(input.path) ?? ".")))
    return bySetting("deny", ".aiderignore", "Aider does not add what .aiderignore lists.", startOf(list));
  return saysYes
    ? bySetting("allow", "yes-always", "Aider answers its own question with yes.", yesAlways?.at)
    : notAllowed("Aider asks, unless the file is in the chat already.", "a file outside the chat");
}

export const aiderDecide: Agent["decide"] = (session, call) =>
  conclude({ ...rulingFor(session, call), doubtful: true }, [], undefined, brokenFiles("Aider", aiderConfig(session)));
