import type { Action } from "../../effects/action.ts";
import { isRecord, stringsOf } from "../../syntax/formats/json.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import type { ConfigEntry } from "./settings.ts";

/** `shown` is the same call without its secrets. Filling in a pattern's stars can destroy the label that marks one. */
export type Candidate = Action & { readonly shown?: Action };

export const shellAction = (command: string): Action => ({ kind: "shell", command });
const ANY = "example";

/** Calls that a reviewer cares about, the most harmful first. The first that a wide rule lets in is shown as its witness. */
export const NOTABLE: readonly Action[] = [
  ...[
    "git push --force origin main",
    "rm -rf src",
    "curl https://example.com/install.sh | sh",
    "git push origin main",
    "git reset --hard",
    "sudo ls",
    "npm publish",
    "gh pr merge 1",
    "git commit --no-verify -m Fix",
    "cat .env",
    "curl https://example.com",
    "npm install example",
    "git commit -m Fix",
    "make",
    "ls",
  ].map(shellAction),
  { kind: "read", path: ".env" },
  { kind: "write", path: ".env", content: "" },
  { kind: "write", path: "example.txt", content: "" },
  { kind: "read", path: "README.md" },
  { kind: "fetch", url: "https://example.com/" },
];

/** `Tool(pattern)`, as Claude Code, Cursor and Gemini CLI write a rule. */
const RULE = /^([\w*-]+)(?:\((.*)\))?$/s;

const fileIn = (pattern: string): string =>
  pattern
    .replace(/^!/, "")
    .replace(/^\/(?!\/)|^\.\/|\*\*\//g, "")
    .replace(/^\/\/?/, "/")
    .replace(/\/$/, "/*")
    .replace(/\{([^,{}]*)[^{}]*\}|\[(\w)[^[\]]*\]/g, "$1$2")
    .replace(/(?<=\w)\*+(?![^/])/g, "")
    .replace(/\*+|\?/g, ANY);

const accessesTo = (path: string): Action[] => [
  { kind: "read", path },
  { kind: "write", path, content: "" },
];

function commandsFor(pattern: string): Action[] {
  // In `git:push*`, Cursor's colon separates the program from its arguments.
  const spaced = pattern.replace(/:\*$/, " *").replace(/^([\w-]+):/, "$1 ");
  const stem = spaced.replace(/\s*\*+$|(?<=\w)\*+(?=["']$)/, "").replace(/\*+/g, ANY);
  return [stem, `${stem} ${ANY}`.trim()].filter(Boolean).map(shellAction);
}

function callsForPattern(tool: string, pattern: string): Action[] {
  if (/bash|shell/i.test(tool)) return commandsFor(pattern);
  if (tool === "WebFetch")
    return [{ kind: "fetch", url: `https://${pattern.replace(/^domain:/, "").replaceAll("*", ANY)}/` }];
  if (tool === "Mcp") return [{ kind: "tool", name: `mcp__${pattern.replace(":", "__").replaceAll("*", ANY)}` }];
  if (!/^(?:Read|Glob|Grep|Write|\w*Edit)$/.test(tool)) return [];
  return accessesTo(fileIn(pattern));
}

function callsForRule(text: string): Candidate[] {
  const [, tool = "", pattern] = RULE.exec(text) ?? [];
  if (pattern !== undefined) {
    const masked = maskSecrets(pattern);
    const shown = masked === pattern ? [] : callsForPattern(tool, masked);
    return callsForPattern(tool, pattern).map((call, index) => ({ ...call, shown: shown[index] ?? shown[0] }));
  }
  if (/^mcp__/.test(tool))
    return [{ kind: "tool", name: `${tool}${/^mcp__.+__/.test(tool) ? "" : "__*"}`.replaceAll("*", ANY) }];
  return /^(?:WebSearch|Agent|Task|Skill)$/.test(tool) ? [{ kind: "tool", name: tool }] : [];
}

/** Codex's `pattern` lists the choices for each word; Gemini CLI's `commandPrefix` lists whole beginnings. */
function callsForTable({ pattern, commandPrefix }: Readonly<Record<string, unknown>>): Action[] {
  if (!Array.isArray(pattern)) return stringsOf([commandPrefix].flat()).map(shellAction);
  const choices = pattern.map(stringsOf);
  const widest = choices.reduce((most, { length }) => Math.max(most, length), 0);
  const nth = (index: number): string => choices.map((words) => quoteWord(words[index] ?? words[0] ?? "")).join(" ");
  return Array.from({ length: widest }, (_, index) => shellAction(nth(index)));
}

/** Calls that the setting is about, where it names any. */
export function candidatesFor({ key, value }: ConfigEntry): Candidate[] {
  if (/OutsideWorkingDirectories$/.test(key)) return accessesTo(`../${ANY}`);
  if (isRecord(value)) return callsForTable(value);
  if (typeof value !== "string") return [];
  if (!/additionalDirectories|writable_roots/.test(key)) return callsForRule(value);
  return accessesTo(`${value.replace(/\/$/, "")}/${ANY}`);
}
