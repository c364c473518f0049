import { below } from "../../effects/below.ts";
import { lazy } from "../../host/lazy.ts";
import { basename, dirname, relative } from "../../host/paths.ts";
import { languageOf } from "../../syntax/source/lex.ts";
import { fitsWildcard } from "../policy/wildcard.ts";
import { IMPORT_LANGUAGES } from "./imports/all.ts";
import { type ImportLanguage, MAX_NAME, type Project } from "./imports/language.ts";
import type { Breach, Source, Surroundings, Versions } from "./source.ts";

/** A rule's `modules`, both as names of packages and as paths. */
export interface Modules {
  readonly names: readonly string[];
  has(path: string): boolean;
  mayHold(folder: string): boolean;
}

const importLanguageOf = (path: string): ImportLanguage | undefined =>
  IMPORT_LANGUAGES.find(({ languages }) => languages.includes(languageOf(path)?.name ?? ""));

export const hasImports = (path: string): boolean => importLanguageOf(path) !== undefined;

/** The shortest start of `name` that one of the patterns names. */
function packageOf(name: string, patterns: readonly string[], separator: string): string | undefined {
  // Rust spells the crate `serde-json` as `serde_json`, and Python does the same.
  const isIdentifier = separator !== "/";
  const plain = (text: string): string => (isIdentifier ? text.replaceAll("-", "_") : text.replace(/^node:/, ""));
  const wanted = patterns.map((pattern) => plain(pattern).replace(/^\\|(\/\*\*|[.:\\]+\*+)$/g, ""));
  const parts = plain(name).split(separator);
  return parts
    .map((_, last) => parts.slice(0, last + 1).join(separator))
    .find((start) => wanted.some((pattern) => fitsWildcard(pattern, start)));
}

export function newImports({ old, now }: Versions, modules: Modules, around: Surroundings): Breach[] {
  const language = importLanguageOf(now.path);
  const [had, has] = [old, now].map((source) => language?.importsIn(source) ?? []);
  const kept = new Set(dirname(old.path) === dirname(now.path) ? had?.map(({ name }) => name) : []);
  const fresh = has?.filter(({ name }) => !kept.has(name) && kept.add(name)) ?? [];
  if (!language || fresh.length === 0) return [];
  const { root, disk } = around;
  const nearModules = lazy(() =>
    [...below(disk, root, modules.mayHold)].flatMap(({ path, kind }) => (kind === "file" ? path : [])),
  );
  const project: Project = { root, disk, nearModules };
  // A rule may leave out the extension, as an import does.
  const isNamed = (file: string): boolean => modules.has(file) || modules.has(file.replace(/(\.d)?\.\w+$/, ""));
  const forbidden = (written: string, source: Source): string[] => {
    const { name, files } = language.resolve(written.slice(0, MAX_NAME), source, project);
    const named = files.filter((file) => file !== source.path && isNamed(file)).map((file) => relative(root, file));
    return [(name && packageOf(name, modules.names, language.separator)) || [], named].flat();
  };
  const imported = lazy(() => new Set(had?.flatMap(({ name }) => forbidden(name, old))));
  // A file that moves keeps its imports, though it may have to spell them anew.
  const moved = new Set(old.path === now.path ? [] : had?.map(({ name }) => basename(name)));
  return fresh.flatMap(({ name, offset }) => {
    const keys = forbidden(name, now);
    const isNew = keys.length > 0 && !keys.some((key) => imported().has(key)) && !moved.has(basename(name));
    return isNew ? { what: `import ${name.replace(/^\.\/+(?=\.)/, "")}`, source: now, offset, keys } : [];
  });
}
