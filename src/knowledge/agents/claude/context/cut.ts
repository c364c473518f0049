import type { ContextFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { setting } from "../settings/files.ts";
import { variable } from "./environment.ts";

export const ON_DEMAND_CHARACTERS = { usual: 150_000, smallWindow: 40_000 };
const [AGENTS_MD_CHARACTERS, AGENTS_MD_PREVIEW] = [100_000, 2000];
/** Models with a window of 200,000 tokens. */
const SMALL_WINDOW = /claude-3|-4(?:-[0-6])?(?:-\d{8}|@|$)/;

export function wholeLinesWithin(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf("\n", limit);
  return text.slice(0, lineEnd > 0 ? lineEnd : limit);
}

const withText = (file: ContextFile, text: string): ContextFile =>
  text === file.text ? file : { ...file, text, cut: true };

/** A CLAUDE file, rule or import as it arrives after a read. */
export function cutOnDemand(session: Session, file: ContextFile): ContextFile {
  const model = variable(session, "ANTHROPIC_MODEL") ?? String(setting(session, ["model"])?.value ?? "");
  const limit = SMALL_WINDOW.test(model) ? ON_DEMAND_CHARACTERS.smallWindow : ON_DEMAND_CHARACTERS.usual;
  return withText(file, wholeLinesWithin(file.text, limit));
}

/** A nested AGENTS.md, or its import. The limit counts the heading that the client puts above it. */
export function cutNestedAgentsMd(file: ContextFile): ContextFile {
  const fits = `Contents of ${file.path}:\n\n`.length + file.text.length <= AGENTS_MD_CHARACTERS;
  return fits ? file : withText(file, file.text.slice(0, AGENTS_MD_PREVIEW));
}
