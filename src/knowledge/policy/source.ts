// What an item of `extends` names.

import type { Host } from "../../host/host.ts";
import { dirname, join, normalize, resolve } from "../../host/paths.ts";
import { POLICY_FILE } from "./policy.ts";

/** `file` starts at the policy's folder for a path, and else at the top of the package or repository. */
export type Source = { readonly file: string } & (
  | { readonly kind: "path" }
  | { readonly kind: "npm"; readonly name: string; readonly range?: string }
  | { readonly kind: "git"; readonly url: string; readonly ref?: string }
);

/** Only a package of the registry: for a folder or a git address, npm would run the package's scripts. */
const NPM = /^npm:((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w^~<>=*][\w^~<>=*|.+ -]*))?(?::(.+))?$/;
const GIT = /^git\+([^-#\s][^#]*)(?:#(\w[^:\s]*)?(?::(.+))?)?$/;

const fileIn = (path: string): string => (/\.toml$/i.test(path) ? normalize(path) : join(path, POLICY_FILE));

const atPath = (typed: string): Source => ({ kind: "path", file: fileIn(typed.replaceAll("\\", "/")) });

function written(typed: string): Source | undefined {
  if (!typed.includes(":") && !typed.toLowerCase().startsWith("git")) return atPath(typed);
  const [, name, range, inPackage = "."] = NPM.exec(typed) ?? [];
  if (name) return { kind: "npm", name, range, file: fileIn(inPackage) };
  const [, url, ref, inRepository = "."] = GIT.exec(typed) ?? [];
  if (url) return { kind: "git", url, ref, file: fileIn(inRepository) };
  return /^(git\+|git@|[a-z]{2,}:)/i.test(typed) ? undefined : atPath(typed);
}

/** `from` is the extended policy in which `typed` stands. Undefined for what is none of the three kinds, or leaves its package. */
export function sourceOf(typed: string, from?: Source): Source | undefined {
  const own = written(typed.trim());
  const isRelative = own?.kind === "path" && !/^~?\//.test(own.file);
  if (own?.kind === "path" && !isRelative) return !from || from.kind === "path" ? own : undefined;
  const source = isRelative && from ? { ...from, file: join(dirname(from.file), own.file) } : own;
  return source?.kind !== "path" && /^(\.\.)?\//.test(source?.file ?? "") ? undefined : source;
}

/** The file that a path names, for the policy in `folder`. */
export const pathOfSource = ({ home }: Host, { file }: Source, folder: string): string =>
  file.startsWith("~/") ? join(home ?? "/", file.slice(2)) : resolve(folder, file);

/** One spelling for each source, in the syntax of `extends`. The pin and messages use it. */
export function sourceName(source: Source): string {
  if (source.kind === "path") return source.file;
  const file = source.file === POLICY_FILE ? "" : `:${source.file}`;
  if (source.kind === "npm") return `npm:${source.name}${source.range ? `@${source.range}` : ""}${file}`;
  return `git+${source.url}${source.ref || file ? `#${source.ref ?? ""}` : ""}${file}`;
}

export const notASource = (typed: string): string =>
  `\`${typed}\` cannot be extended. Write a path, npm:NAME or git+URL#REF. A path in a package or repository stays inside it.`;
