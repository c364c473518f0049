// Decision records in the MADR and adr-tools layouts, read as they are.
import type { Note, Status } from "./note.ts";

const FOLDER =
  /^(adrs?|decisions?|decisiones|(architecture|architectural)[-_]decisions?([-_]records?)?|decision[-_]records?)$/i;
const FILE = /^(?:adr[-_ ]?)?(\d{1,14})(?:[-_ .].*)?\.md$/i;

export const isRecordFolder = (name: string): boolean => FOLDER.test(name);

/** 12 for `0012-use-queues.md` and `ADR-012.md`. Undefined for an index or a template. */
export function recordNumber(fileName: string): number | undefined {
  const digits = /(^|[-_ ])template\.md$/i.test(fileName) ? undefined : fileName.match(FILE)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** adr-tools wrote "Superceded" for years. */
const SUPERSEDED_BY =
  /(?<!(?:partly|partially|in part) )(?:super[sc]eded|replaced|reemplazad[ao]|sustituid[ao])\**(?: by| por)?([^;\n]*)/gi;
const SUPERSEDES = /(?<!(?:partly|partially|in part) )(?:super[sc]edes|replaces|reemplaza a|sustituye a)([^;\n]*)/gi;
/** A template's field that was left empty: `Superseded by: none`. */
const EMPTY_FIELD = /super[sc]eded by[:*_ ]*(?:none\b|nothing\b|n\/a\b|[—–-]+ *$)/gim;
const OTHER_STATUSES: readonly (readonly [RegExp, Status])[] = [
  [/^\W*(rejected|rechazad)/i, "rejected"],
  [/^\W*(deprecated|obsolet)/i, "deprecated"],
  [/^\W*(proposed|draft|pending|propuest|borrador)/i, "proposed"],
];

function statusText(body: string): string {
  const section = body.match(/^#{2,3} +(?:Status|Estado)[ \t]*\n((?:(?!#).*\n?){1,20})/im)?.[1];
  return section ?? body.match(/^(?:[*-] )?\**(?:Status|Estado)\**:(.*)/im)?.[1] ?? "";
}

function references(text: string, phrase: RegExp): string[] {
  return [...text.matchAll(phrase)].flatMap(([, rest = ""]) => {
    const links = Array.from(rest.matchAll(/\]\(([^)]+)\)/g), ([, target = ""]) => target);
    return links.length > 0 ? links : (rest.match(/(?<![\d-])(?:adr[-_ ]?)?\d+(?![\d-])/gi) ?? []);
  });
}

/** A record's status and what it supersedes, from its frontmatter or its text. */
export function recordStatus(
  stated: string | undefined,
  body: string,
): Pick<Note, "status" | "supersedes" | "supersededBy"> {
  const text = (stated ?? statusText(body)).slice(0, 2000).replace(EMPTY_FIELD, "");
  const other = OTHER_STATUSES.find(([pattern]) => pattern.test(text))?.[1];
  return {
    status: text.search(SUPERSEDED_BY) >= 0 ? "superseded" : (other ?? "current"),
    supersedes: references(text, SUPERSEDES),
    supersededBy: references(text, SUPERSEDED_BY),
  };
}
