import { join, resolve } from "../../../host/paths.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Agent } from "../agent.ts";
import type { Session, ToolCall } from "../session.ts";
import { isListedIn, markedFolder, setting } from "../shared/config-file.ts";
import { brokenFiles, conclude, type Ruling } from "../shared/decision.ts";
import { textOf } from "../shared/payload.ts";
import { aiderConfig } from "./config.ts";

function rulingFor(session: Session, { tool, input }: ToolCall): Ruling {
  const { host, cwd } = session;
  const yesAlways = setting(aiderConfig(session), "yes-always");
  const saysYes = session.mode === "yes-always" || yesAlways?.value === true;
  if (tool === "run") {
    return saysYes
      ? { answer: "deny", by: "yes-always", says: "A command needs a person's own yes.", at: yesAlways?.at }
      : { answer: "ask", by: "every command is asked about", says: "Aider asks before it runs any command." };
  }
  const root = markedFolder(host, cwd) ?? cwd;
  const list = join(root, ".aiderignore");
  if (tool === "add" && isListedIn(host, list, resolve(cwd, textOf(input.path) ?? ".")))
    return {
      answer: "deny",
      by: ".aiderignore",
      says: "Aider does not add what .aiderignore lists.",
      at: startOf(list),
    };
  return saysYes
    ? { answer: "allow", by: "yes-always", says: "Aider answers its own question with yes.", at: yesAlways?.at }
    : { answer: "ask", by: "a file outside the chat", says: "Aider asks, unless the file is in the chat already." };
}

export const aiderDecide: Agent["decide"] = (session, call) =>
  conclude({ ...rulingFor(session, call), doubtful: true }, [], undefined, brokenFiles("Aider", aiderConfig(session)));
