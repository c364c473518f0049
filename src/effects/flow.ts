import { lazy } from "../host/lazy.ts";
import type { Effect } from "./effect.ts";
import { hole } from "./unknown.ts";

type ReadEffect = Extract<Effect, { kind: "read" | "delete" }>;

/** Where text came from. A file becomes a `read` only when its text reaches the agent, another file or the network. */
export type Origin =
  | { readonly kind: "file"; readonly effect: ReadEffect }
  | { readonly kind: "download" }
  /** A variable or a stored secret. It counts only when its text reaches the agent. */
  | { readonly kind: "secret"; readonly effect: Extract<Effect, { kind: "secret" }> }
  /** Git gave the names of changed files, committed content or a diff. `covers` takes an absolute path. */
  | { readonly kind: "git-names" | "git-content" | "git-diff"; covers(path: string): boolean };

/** Text on its way through pipes, variables and files. It is worked out only when something needs it. */
export interface Flow {
  text(): string;
  readonly origins: readonly Origin[];
}

/** What a command prints, and whether it succeeds, where that is known. */
export interface Result extends Flow {
  readonly ok?: boolean;
}

const MAX_TEXT = 8 * 1024 * 1024;

export const bounded = (text: string): string => (text.length > MAX_TEXT ? hole("a long text") : text);

export function flow(text: string | (() => string), origins: readonly Origin[] = []): Flow {
  return { text: typeof text === "string" ? () => text : lazy(() => bounded(text())), origins };
}

export const SILENT: Result = flow("");
export const SUCCESS: Result = { ...SILENT, ok: true };
export const status = (ok: boolean | undefined): Result => ({ ...SILENT, ok });

export const unknownFlow = (label: string, origins: readonly Origin[] = []): Flow => flow(() => hole(label), origins);
export const originsOf = (flows: readonly Pick<Flow, "origins">[]): Origin[] => [
  ...new Set(flows.flatMap(({ origins }) => origins)),
];
export const isDownload = ({ origins }: Pick<Flow, "origins">): boolean =>
  origins.some(({ kind }) => kind === "download");

export function joined(flows: readonly Flow[]): Flow {
  const parts = flows.filter((part) => part.text !== SILENT.text || part.origins.length > 0);
  if (parts.length <= 1) return { text: (parts[0] ?? SILENT).text, origins: parts[0]?.origins ?? [] };
  return flow(
    () => parts.reduce((text, part) => (text.length > MAX_TEXT ? text : text + part.text()), ""),
    originsOf(parts),
  );
}

export const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\n$/, "").split("\n"));
/** The items of a list that is separated by line breaks or by NULs, as `find -print0` gives it. */
export const recordsOf = ({ text }: Flow): string[] => linesOf(text().replaceAll("\0", "\n"));
export const fromLines = (lines: readonly string[], end = "\n"): string => lines.map((line) => line + end).join("");

/** Limits file origins to the paths that pass `keeps`, which is called only once a rule has matched the path. */
export function narrowed(origins: readonly Origin[], keeps: (path: string) => boolean): Origin[] {
  return origins.map((origin) => {
    if (origin.kind !== "file") return origin;
    const find: ReadEffect["find"] = (matches, mayHold) =>
      origin.effect.find((path) => matches(path) && keeps(path), mayHold);
    return { kind: "file", effect: { ...origin.effect, find } };
  });
}
