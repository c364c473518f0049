import { nearestName } from "../../../../syntax/formats/nearest.ts";
import { words } from "../../shared/words.ts";
import { TOOLS } from "../names.ts";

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
  FORMER_TOOLS.includes(name)
    ? undefined
    : (OTHER_NAMES.get(name.toLowerCase().replace(/[-_]/g, "")) ?? nearestName(name, TOOLS));
