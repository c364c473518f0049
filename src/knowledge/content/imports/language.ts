import { ancestors, dirname, isInside, join } from "../../../host/paths.ts";
import type { Source, Surroundings } from "../source.ts";

/** A module as an import statement names it. */
export interface Import {
  readonly name: string;
  readonly offset: number;
}

export interface Project extends Pick<Surroundings, "root" | "disk"> {
  /** The files that the rule's `modules` name, and the others in the folders on the way to them. */
  nearModules(): readonly string[];
}

/** What an import stands for. */
export interface Target {
  /** Its absolute name, as for a package. Absent for a path. */
  readonly name?: string;
  /** The project's files that it may be. They need not exist yet. */
  readonly files: readonly string[];
}

export interface ImportLanguage {
  /** Names from `LANGUAGES`. */
  readonly languages: readonly string[];
  /** Between a package's name and its subpath. */
  readonly separator: string;
  importsIn(source: Source): Import[];
  resolve(name: string, source: Source, project: Project): Target;
  /** The text of a file of this name, and the names that it imports. */
  readonly example: readonly [file: string, text: string, names: readonly string[]];
}

/** Far longer than any real name. Only the start of a longer one is read, and that says which package it is in. */
export const MAX_NAME = 500;

/** The folders from that of `file` up to the project's top. */
export const foldersAbove = (file: string, { root }: Pick<Project, "root">): string[] =>
  ancestors(dirname(file)).filter((folder) => isInside(root, folder));

export const nearestFile = (name: string, file: string, project: Pick<Project, "root" | "disk">): string | undefined =>
  foldersAbove(file, project)
    .map((folder) => join(folder, name))
    .find((path) => project.disk.kind(path) === "file");

/** The string that follows each match of `opening` in `code`, where strings are blank, as `uncommented` has it. */
export function stringsAfter(opening: RegExp, { code, uncommented }: { code: string; uncommented: string }): Import[] {
  return [...code.matchAll(opening)].flatMap(({ 0: found, index }) => {
    const offset = index + found.length;
    const name = uncommented.slice(offset, offset + MAX_NAME).match(/^["'`]([^"'`\n]+)/)?.[1];
    return name ? { name, offset } : [];
  });
}

/** `a::{b, c::{d as e}}` gives `a::b` and `a::c::d`. */
export function namesInTree(tree: string): string[] {
  const names: string[] = [];
  const prefixes = [""];
  for (const [, piece = "", mark] of tree.matchAll(/([^{},]*)([{},]|$)/g)) {
    const name = piece
      .trim()
      .replace(/\sas\s+\w+$/, "")
      .replace(/^(function|const)\s+|\s/g, "");
    const whole = (prefixes.at(-1) + name).slice(0, MAX_NAME);
    if (mark === "{") prefixes.push(whole);
    else if (name !== "") names.push(whole);
    if (mark === "}") prefixes.pop();
  }
  return names;
}
