import { join, resolve } from "../../../host/paths.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Agent } from "../agent.ts";
import type { Session, ToolCall } from "../session.ts";
import { isListedIn, markedFolder, setting } from "../shared/config-file.ts";
import { alwaysAsks, brokenFiles, conclude, notAllowed, type Ruling, ruled } from "../shared/decision.ts";
import { textOf } from "../shared/payload.ts";
import { aiderConfig } from "./config.ts";
import { says } from "./messages.ts";

function rulingFor(session: Session, { tool, input }: ToolCall): Ruling {
  const { host, cwd } = session;
  const yesAlways = setting(aiderConfig(session), "yes-always");
  const saysYes = session.mode === "yes-always" || yesAlways?.value === true;
  if (tool === "run") {
    return saysYes ? ruled("deny", "setting", says.commandNeedsPerson, yesAlways?.at) : alwaysAsks(says.commandAsks);
  }
  const root = markedFolder(host, cwd) ?? cwd;
  const list = join(root, ".aiderignore");
  if (tool === "add" && isListedIn(host, list, resolve(cwd, textOf(input.path) ?? ".")))
    return ruled("deny", "setting", says.ignored, startOf(list));
  return saysYes ? ruled("allow", "setting", says.answersYes, yesAlways?.at) : notAllowed(says.outsideChat);
}

export const aiderDecide: Agent["decide"] = (session, call) =>
  conclude({ ...rulingFor(session, call), doubtful: true }, [], undefined, brokenFiles("Aider", aiderConfig(session)));
