import { plainWrite } from "../../../analysis/decide/asked-call.ts";
import type { Action } from "../../../effects/action.ts";
import { absolutePath } from "../../../host/home.ts";
import { shortPath } from "../../../host/paths.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { isRecord, parseJson } from "../../../syntax/formats/json.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";

export type CallKind = "shell" | "read" | "write" | "edit" | "fetch" | "tool";

/** A call as it stands in the page's boxes. */
export interface TypedCall {
  readonly kind: CallKind;
  /** The command, the path, the address or the tool's name. */
  readonly text: string;
  /** What a write or an edit puts into the file, or a tool's input as JSON. */
  readonly content?: string;
  /** What an edit replaces. Without it, the edit adds to the end. */
  readonly old?: string;
  /** The state in which a spelling was tried, where the repository may not be in it. It follows "Suppose that". */
  readonly assumes?: string;
  readonly isAssumed?: boolean;
}

/** Undefined where a tool's input is no JSON object. */
export function actionOf(
  { kind, text, content = "", old = "" }: TypedCall,
  { host, cwd }: Session,
): Action | undefined {
  const name = text.trim();
  const path = name.startsWith("~") ? absolutePath(host, cwd, name) : name;
  switch (kind) {
    case "shell":
      return { kind, command: text };
    case "read":
      return { kind, path };
    case "write":
      return content === "" ? plainWrite(host, cwd, path) : { kind, path, content };
    case "edit":
      return { kind: "write", path, edits: [{ old, new: content }] };
    case "fetch":
      return { kind, url: name };
    case "tool": {
      const { value, error } = parseJson(content.trim() || "{}");
      return !error && isRecord(value) ? { kind, name, input: value } : undefined;
    }
  }
}

/** Undefined for an action that the boxes cannot hold, such as a search or several edits at once. */
export function typedFrom(action: Action, { host, cwd }: Pick<Session, "host" | "cwd">): TypedCall | undefined {
  const short = (path: string): string => shortPath(path, cwd, host.home);
  switch (action.kind) {
    case "shell": {
      const move = action.cwd && action.cwd !== cwd ? `cd ${quoteWord(shortPath(action.cwd, cwd))} && ` : "";
      const isUnix = action.dialect === undefined || (action.dialect === "system" && host.shell === undefined);
      return isUnix ? { kind: "shell", text: move + action.command } : undefined;
    }
    case "read":
      return { kind: "read", text: short(action.path) };
    case "write": {
      const [edit, second] = action.edits ?? [];
      const isVague = action.fragment !== undefined && !edit && action.content === undefined;
      if (second || edit?.all || action.from || isVague) return undefined;
      return edit
        ? { kind: "edit", text: short(action.path), old: edit.old, content: edit.new }
        : { kind: "write", text: short(action.path), content: action.content };
    }
    case "fetch":
      return { kind: "fetch", text: action.url };
    default:
      return undefined;
  }
}
