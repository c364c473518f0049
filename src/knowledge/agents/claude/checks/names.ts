import { nearestName } from "../../../../syntax/formats/nearest.ts";
import { words } from "../../shared/words.ts";
import { TOOLS } from "../names.ts";

/** One form for `allowedTools`, `allowed-tools` and `allowed_tools`. */
export const squeezed = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");

/** Tools of older clients. Other tools do their work now, so naming them is harmless clutter. */
export const FORMER_TOOLS = words(
  "MultiEdit LS NotebookRead TodoRead BashOutput AgentOutput KillShell KillBash SlashCommand MCPSearch",
);

/** What other agents, or a guess, call each tool: in lower case, with no `_` or `-`. */
const OTHER_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    Bash: "shell terminal exec execute run command runcommand runcommands runshellcommand runterminalcmd",
    Read: "view readfile",
    Write: "create writefile createfile",
    Edit: "multiedit update delete replace strreplace editfile editfiles applypatch",
    Grep: "search searchfiles grepsearch codebase",
    WebFetch: "fetch",
  }).flatMap(([tool, names]) => words(names).map((name) => [name, tool] as const)),
);

/** The tool that an unknown name was meant for. Undefined for a name that a newer or an older client may have. */
export const toolMeantBy = (name: string): string | undefined =>
  FORMER_TOOLS.includes(name) ? undefined : (OTHER_NAMES.get(squeezed(name)) ?? nearestName(name, TOOLS));

/** JSON has no comments, so people use keys for them. */
export const isCommentKey = (key: string): boolean => /^[_$/#]|^(comment|note)s?$/i.test(key);

/** Whether a newer client may know this name: it is written like the known ones, and is no misspelling of one. */
export function mayBeNewer(name: unknown, known: readonly string[]): boolean {
  const style = /^[A-Z]/.test(known[0] ?? "") ? /^[A-Z][A-Za-z]+$/ : /^[a-z][a-zA-Z_]*$/;
  return typeof name === "string" && style.test(name) && !known.some((one) => squeezed(one) === squeezed(name));
}
