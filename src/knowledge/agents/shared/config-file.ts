import { type Host, readText } from "../../../host/host.ts";
import { ancestors, dirname, join, relative, resolve } from "../../../host/paths.ts";
import { folderOn, type SystemFolder } from "../../../host/system-folder.ts";
import { gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import { isRecord, parseJson, valueAt } from "../../../syntax/formats/json.ts";
import { type KeyPath, lineFinder, type Place } from "../../../syntax/formats/place.ts";
import { parseToml } from "../../../syntax/formats/toml.ts";
import { parseYaml } from "../../../syntax/formats/yaml.ts";
import type { Scope } from "../context.ts";
import type { Session } from "../session.ts";
import type { HookDialect } from "./handlers.ts";
import type { Fields } from "./payload.ts";

export interface Parsed {
  readonly value: unknown;
  readonly error?: { readonly line: number; readonly cause: string };
  lineOf(path: KeyPath): number;
}

export interface Misreading {
  readonly path: KeyPath;
  readonly message: string;
  readonly fix: string;
  /** Misreadings with the same cause are reported together. */
  readonly cause: string;
  /** A newer client may know the name, or a correct copy stands beside it. */
  readonly isMinor?: boolean;
}

export interface ConfigFormat {
  parse(text: string): Parsed;
  /** What the client does when the file does not parse. It follows the client's name. */
  readonly ifBroken: string;
  /** Keys that belong elsewhere and do nothing here, each with the sentence that says what to write. */
  readonly strayKeys?: readonly (readonly [path: KeyPath, instead: string])[];
  /** Given for a file that holds hooks. */
  readonly hooks?: HookDialect;
  /** Given for a file that holds MCP servers: the key under which the client looks for them. */
  readonly serversKey?: string;
  /** Other values that are written as for another client, and that this one reads differently. */
  misreadings?(file: ConfigFile): readonly Misreading[];
}

export interface ConfigFile extends Parsed {
  readonly path: string;
  readonly scope: Scope;
  readonly format: ConfigFormat;
  /** Empty when there is an error. */
  readonly value: Fields;
}

export interface Setting {
  readonly value: unknown;
  readonly at: Place;
  readonly scope: Scope;
}

export const toml: ConfigFormat["parse"] = parseToml;

/** The options name what the client accepts beyond strict JSON. */
export const json =
  (accepts: { comments?: boolean; trailingCommas?: boolean; byteOrderMark?: boolean } = {}): ConfigFormat["parse"] =>
  (text) =>
    text.startsWith("\uFEFF") && !accepts.byteOrderMark
      ? { ...parseJson(text), error: { line: 1, cause: "a byte order mark" } }
      : parseJson(text, accepts);

export const yaml: ConfigFormat["parse"] = (text) => {
  const [parsed, lineAt] = [parseYaml(text), lineFinder(text)];
  if ("error" in parsed)
    return { value: {}, error: { line: lineAt(parsed.offset), cause: parsed.error }, lineOf: () => 1 };
  return { value: parsed.value, lineOf: (path) => lineAt(parsed.offsetOf(path)) };
};

/** The file, or nothing when it is not there. */
export function readConfig(host: Host, path: string | undefined, scope: Scope, format: ConfigFormat): ConfigFile[] {
  const text = path === undefined ? undefined : readText(host, path);
  if (path === undefined || text === undefined) return [];
  const { value, error, lineOf } = format.parse(text);
  return [{ path, scope, format, error, lineOf, value: isRecord(value) && !error ? value : {} }];
}

/** The files of a folder whose names end in `suffix`. */
export const filesIn = (host: Host, folder: string | undefined, suffix: string): string[] =>
  folder === undefined
    ? []
    : host.list(folder).flatMap(({ name }) => (name.endsWith(suffix) ? join(folder, name) : []));

export const readConfigsIn = (
  host: Host,
  folder: string | undefined,
  suffix: string,
  scope: Scope,
  format: ConfigFormat,
) => filesIn(host, folder, suffix).flatMap((path) => readConfig(host, path, scope, format));

export const placeIn = (file: ConfigFile, path: KeyPath): Place => ({ file: file.path, line: file.lineOf(path) });

/** The value in force. Later files override earlier ones. */
export function setting(files: readonly ConfigFile[], ...path: KeyPath): Setting | undefined {
  const file = files.findLast(({ value }) => valueAt(value, path) !== undefined);
  return file && { value: valueAt(file.value, path), at: placeIn(file, path), scope: file.scope };
}

/** The strings of a list that is merged from all the files, each with its place. */
export const pooled = (files: readonly ConfigFile[], ...path: KeyPath): { text: string; at: Place }[] =>
  files.flatMap((file) =>
    [valueAt(file.value, path)]
      .flat()
      .flatMap((text, index) => (typeof text === "string" ? { text, at: placeIn(file, [...path, index]) } : [])),
  );

/** The strings of a list that the last file replaces. */
export const winning = (files: readonly ConfigFile[], ...path: KeyPath): { text: string; at: Place }[] =>
  pooled(files.filter(({ value }) => valueAt(value, path) !== undefined).slice(-1), ...path);

export const below = (folder: string | undefined, name: string): string | undefined => folder && join(folder, name);

/** The client's folder in HOME, or the one that `variable` names. Undefined when only a repository is in view. */
export function folderInHome({ host, cwd }: Session, name: string, variable?: string): string | undefined {
  const moved = variable && host.env[variable];
  return moved ? resolve(cwd, moved) : below(host.home, name);
}

/** The nearest folder, from `start` upwards, that holds one of `markers`. */
export const markedFolder = (host: Host, start: string, markers: readonly string[] = [".git"]): string | undefined =>
  ancestors(start).find((folder) => markers.some((marker) => host.stat(join(folder, marker))));

/** Whether a file such as `.cursorignore` lists an absolute path. */
export const isListedIn = (host: Host, ignoreFile: string, path: string): boolean =>
  gitignoreMatcher(readText(host, ignoreFile)?.split(/\r?\n/) ?? [])(relative(dirname(ignoreFile), path));

/** The folder of the organisation's files. `usual` is where this client keeps them on each system. */
export const managedFolderOf = ({ host, managedDir }: Session, usual: SystemFolder): string =>
  managedDir ?? folderOn(host, usual);
