import type { Project } from "../../../../../analysis/checks/project.ts";
import { readText } from "../../../../../host/host.ts";
import { memoize } from "../../../../../host/lazy.ts";
import { basename } from "../../../../../host/paths.ts";
import type { Place } from "../../../../../syntax/formats/place.ts";
import { commandLineOf } from "../../hooks/config.ts";
import type { ClaudeHandler } from "../../hooks/handlers.ts";
import { commandHandlers, scriptRuns } from "./scripts.ts";

/** The text of a hook, in any language: its command, or a script that the command starts. */
export interface HookCode {
  readonly handler: ClaudeHandler;
  /** How a message names it, inside a sentence and at its start. */
  readonly name: string;
  readonly subject: string;
  readonly isInline: boolean;
  /** As written. */
  readonly lines: readonly string[];
  /** The same lines, with those that are only a comment left empty. */
  readonly code: readonly string[];
  /** `code`, joined. */
  readonly text: string;
  placeOf(index: number): Place;
}

/** Longer lines and files are generated or minified, and patterns that suit written code mislead there. */
const [LONGEST_LINE, LONGEST_SCRIPT] = [2000, 200_000];

function linesOf(written: string): Pick<HookCode, "lines" | "code" | "text"> {
  const lines = written.split(/\r?\n/).map((line) => (line.length > LONGEST_LINE ? "" : line));
  let inDocstring = false;
  const code = lines.map((line) => {
    const marks = line.split('"""').length - 1;
    const isDocumentation = inDocstring || /^\s*"""/.test(line);
    if (marks === 1) inDocstring = !inDocstring && /^\s*"""\s*(\w.*)?$/.test(line);
    return isDocumentation || /^\s*(#|\/\/|\/\*|\* )/.test(line) ? "" : line;
  });
  return { lines, code, text: code.join("\n") };
}

/** For each handler, its command and then its scripts. */
export const hookCode = memoize((project: Project): ReadonlyMap<ClaudeHandler, readonly HookCode[]> => {
  const parts = new Map<ClaudeHandler, HookCode[]>();
  for (const handler of commandHandlers(project)) {
    parts.set(handler, [
      {
        handler,
        name: "this hook",
        subject: "This hook",
        isInline: true,
        ...linesOf(commandLineOf(handler)),
        placeOf: () => handler.at,
      },
    ]);
  }
  const scriptAt = memoize((file: string) => {
    const text = readText(project.host, file);
    return text === undefined || text.length > LONGEST_SCRIPT || text.includes("\0") ? undefined : linesOf(text);
  });
  for (const { handler, path } of scriptRuns(project)) {
    const file = path && project.host.realPath(path);
    const script = file && scriptAt(file);
    if (!script) continue;
    const placeOf = (index: number): Place => ({ file, line: index + 1 });
    const name = basename(file);
    parts.get(handler)?.push({ handler, name, subject: name, isInline: false, ...script, placeOf });
  }
  return parts;
});

export const allHookCode = (project: Project): HookCode[] => [...hookCode(project).values()].flat();

/** The lines from `before` above `index` to `after` below it, joined. */
export const around = (lines: readonly string[], index: number, before: number, after = 0): string =>
  lines.slice(Math.max(0, index - before), index + after + 1).join("\n");

const exitsWith = (status: number): RegExp =>
  new RegExp(String.raw`\b(?:exit +${status}|(?:[eE]xit|SystemExit)\( *${status} *\)|exitCode *= *${status})(?![\w.])`);

export const EXIT_1 = exitsWith(1);
export const EXIT_2 = exitsWith(2);
export const REFUSES_IN_JSON = /(?:permissionDecision|\bdecision)\W{1,8}(?:deny|block|ask)\b/;
export const canRefuse = ({ text }: HookCode): boolean => EXIT_2.test(text) || REFUSES_IN_JSON.test(text);
