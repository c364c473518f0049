import type { Block } from "../../../../syntax/markdown/blocks.ts";

const BRANCH = /(?:[ \t│├└─|`\\\p{Extended_Pictographic}-]|\uFE0F|\+(?=[ ─-])){0,80}/u;
/** A note follows a mark or a gap. After a branch and a name that is plainly a file's or a folder's, one space will do. */
const NOTE = /[ \t\r]*$|\t|:? +(?:#|←|<-|\/\/|[—–(→ \t-])|(?<=[─-] \S{1,200}(?:\/|\.[a-z]+)):? /;
const ENTRY = new RegExp(String.raw`^(${BRANCH.source})([\w.@([+][^\s,:]*)(?:${NOTE.source})`, "u");
const DIAGRAM = /[├└]─|^[| ]*[|`+]-- \w|^[\w./-]+\/(?:[ \t]+#.*)?[ \t\r]*\n {2}[\w.]/m;
/** A listing writes each folder as `/name`, indented under its parent. */
const LISTING = /^\/\w.*\r?\n +\/\w/m;
const LISTED_ENTRY = /^( {0,80})(\/[\w.@([][^\s,]*)/;

/** The paths in a diagram of folders, each joined to the entries that it is drawn under. */
export function drawnPaths({ kind, text, start }: Block): { text: string; start: number }[] {
  if (kind !== "code") return [];
  const isDiagram = DIAGRAM.test(text);
  if (!isDiagram && !LISTING.test(text)) return [];
  const paths: { text: string; start: number }[] = [];
  const open: { column: number; path: string }[] = [];
  for (const { 0: line, index } of text.matchAll(/^.+/gm)) {
    const [, branch = "", name] = (isDiagram ? ENTRY : LISTED_ENTRY).exec(line) ?? [];
    const column = name ? branch.length : line.search(/[^\s│├└─|]/);
    while (column !== -1 && (open.at(-1)?.column ?? -1) >= column) open.pop();
    if (column === -1) continue;
    // What stands under a line that is not understood has no known path.
    const path = `${open.at(-1)?.path ?? ""}${name ?? "…"}`.replace("//", "/");
    if (name && !path.includes("…")) paths.push({ text: path, start: start + index + column });
    open.push({ column, path: path.endsWith("/") ? path : `${path}/` });
  }
  return paths;
}
