import { absolutePath } from "../../../host/home.ts";
import { type Host, isFile, readText } from "../../../host/host.ts";
import { basename, dirname, join } from "../../../host/paths.ts";
import { stringsOf } from "../../../syntax/formats/json.ts";
import { startOf } from "../../../syntax/formats/place.ts";
import type { Agent } from "../agent.ts";
import type { ContextFile, SkippedFile } from "../context.ts";
import type { Session } from "../session.ts";
import { setting } from "../shared/config-file.ts";
import { contextOf, filesNamed, instructionsAt } from "../shared/context-files.ts";
import { codexSetup } from "./config.ts";

const NAMES = ["AGENTS.override.md", "AGENTS.md"];
const DEFAULT_CAP_BYTES = 32 * 1024;

/** How many bytes of the project's files, all together, reach the model. */
export function codexCap(session: Session): number {
  const cap = setting(codexSetup(session).config, "project_doc_max_bytes")?.value;
  return typeof cap === "number" ? cap : DEFAULT_CAP_BYTES;
}

const shadowedBy = (winner: string, path: string): SkippedFile => ({
  path,
  reason: "shadowed",
  why: `Codex reads one file in each folder, and ${basename(winner)} comes first.`,
  cause: startOf(winner),
});

function fromSettings(session: Session): ContextFile[] {
  const { config } = codexSetup(session);
  const inline = (key: string): ContextFile[] => {
    const found = setting(config, key);
    if (typeof found?.value !== "string") return [];
    return [{ path: found.at.file, kind: "instructions", scope: found.scope, why: `its ${key}`, text: found.value }];
  };
  const named = setting(config, "model_instructions_file");
  if (typeof named?.value !== "string") return [...inline("instructions"), ...inline("developer_instructions")];
  const path = absolutePath(session.host, dirname(named.at.file), named.value);
  const file = instructionsAt(session.host, path, "replaces the built-in instructions", named.scope);
  return [file, ...inline("developer_instructions")];
}

/** In HOME, unlike in a project, an empty override file is skipped. */
function fromUser(host: Host, folder: string | undefined, skipped: SkippedFile[]): ContextFile[] {
  const paths = folder === undefined ? [] : NAMES.map((name) => join(folder, name));
  const [path, ...others] = paths.filter((candidate) => readText(host, candidate)?.trim());
  if (path === undefined) return [];
  skipped.push(...others.map((other) => shadowedBy(path, other)));
  return [instructionsAt(host, path, "your own file", "user")];
}

const firstBytes = (text: string, count: number): string =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(new TextEncoder().encode(text).subarray(0, count));

function fromProject(session: Session, skipped: SkippedFile[]): ContextFile[] {
  const { host } = session;
  const { folders, config, distrust } = codexSetup(session);
  const fallbacks = stringsOf(setting(config, "project_doc_fallback_filenames")?.value).map((name) => name.trim());
  const names = new Set([...NAMES, ...fallbacks.filter((name) => /^[^/\\]+$/.test(name))]);
  const cap = codexCap(session);
  let room = cap;
  return folders.flatMap((folder): ContextFile | [] => {
    const [path, ...others] = [...names].map((name) => join(folder, name)).filter((one) => isFile(host, one));
    if (path === undefined) return [];
    skipped.push(...others.map((other) => shadowedBy(path, other)));
    const skip = (refusal: Omit<SkippedFile, "path">): [] => {
      skipped.push({ path, ...refusal });
      return [];
    };
    if (distrust) return skip({ reason: "untrusted", why: "The folder is marked as untrusted.", cause: distrust.at });
    if (room <= 0) return skip({ reason: "over-cap", why: `The files above it use up Codex's ${cap} bytes.` });
    const [whole, size] = [readText(host, path), host.stat(path)?.size ?? 0];
    if (whole === undefined) return skip({ reason: "unreadable", why: "It cannot be read." });
    const cut = size > room;
    const text = cut ? firstBytes(whole, room) : whole;
    if (text.trim() !== "") room -= size;
    const why = folder === session.cwd ? "in the start folder" : "above the start folder";
    return { path, kind: "instructions", scope: "project", why, text, ...(cut && { cut }) };
  });
}

export const codexContext: Agent["context"] = (session) => {
  const { host } = session;
  const skipped: SkippedFile[] = [];
  const user = fromUser(host, codexSetup(session).user, skipped);
  const start = [...fromSettings(session), ...user, ...fromProject(session, skipped)];
  const why = "Codex loads only the files from the project's root down to the folder that it starts in.";
  const elsewhere = filesNamed(session, NAMES).map((path) => ({ path, reason: "other-folder", why }));
  return contextOf(host, { start, skipped: [...skipped, ...elsewhere] });
};
