import { absolutePath } from "../../../../host/home.ts";
import { isAbsolute, join } from "../../../../host/paths.ts";
import { readMarkdown } from "../../../../syntax/markdown/markdown.ts";
import { modelText } from "../../../../syntax/markdown/model-text.ts";
import type { ContextFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { dashed } from "../../shared/folder-names.ts";
import { setting } from "../settings/files.ts";
import { userFolder } from "../settings/folders.ts";
import { projectFolder } from "./admission.ts";
import { wholeLinesWithin } from "./cut.ts";
import { isSwitchedOn } from "./environment.ts";

const [MAX_LINES, MAX_CHARACTERS] = [200, 25_000];

function memoryFolder(session: Session): string | undefined {
  const chosen = setting(session, ["autoMemoryDirectory"])?.value;
  if (typeof chosen === "string" && (isAbsolute(chosen) || chosen.startsWith("~/"))) {
    return absolutePath(session.host, session.cwd, chosen);
  }
  const user = userFolder(session);
  return user && join(user, "projects", dashed(projectFolder(session)), "memory");
}

/** The index in a memory folder. It imports nothing. */
export function memoryIndex({ host }: Session, folder: string, why: string): ContextFile[] {
  const path = join(folder, "MEMORY.md");
  const markdown = readMarkdown(host, path);
  const whole = markdown ? modelText(markdown) : "";
  const text = wholeLinesWithin(whole.split("\n", MAX_LINES).join("\n"), MAX_CHARACTERS);
  return text === "" ? [] : [{ path, kind: "memory", scope: "user", why, text, ...(text !== whole && { cut: true }) }];
}

export function autoMemory(session: Session): ContextFile[] {
  const isOff =
    isSwitchedOn(session, "CLAUDE_CODE_DISABLE_AUTO_MEMORY") ||
    setting(session, ["autoMemoryEnabled"])?.value === false;
  const folder = isOff ? undefined : memoryFolder(session);
  return folder ? memoryIndex(session, folder, "auto memory") : [];
}
