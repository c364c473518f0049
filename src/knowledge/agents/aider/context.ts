import { absolutePath } from "../../../host/home.ts";
import { isFolder, readText } from "../../../host/host.ts";
import { walk } from "../../../host/walk.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, SkippedFile } from "../context.ts";
import { winning } from "../shared/config-file.ts";
import { contextOf, filesNamed } from "../shared/context-files.ts";
import { aiderConfig } from "./config.ts";

/** Aider loads only what `read` names. Its paths start from the start folder, not from the file that holds it. */
export const aiderContext: Agent["context"] = (session) => {
  const { host, cwd } = session;
  const skipped: SkippedFile[] = [];
  const start = winning(aiderConfig(session), "read").flatMap(({ text: written, at }) => {
    const named = absolutePath(host, cwd, written);
    return (isFolder(host, named) ? [...walk(host, named)] : [named]).flatMap((path): ContextFile | [] => {
      const text = readText(host, path);
      if (text !== undefined) return { path, kind: "instructions", scope: "project", why: "named by read", text };
      skipped.push({ path, reason: "missing", why: "There is no such file.", cause: at });
      return [];
    });
  });
  const why = "Aider loads only what `read` names in .aider.conf.yml.";
  const unnamed = filesNamed(session, ["AGENTS.md", "CONVENTIONS.md"]).map((path) => ({
    path,
    reason: "other-name",
    why,
  }));
  return contextOf(host, { start, skipped: [...skipped, ...unnamed] });
};
