import { basename, dirname, isInside, join } from "../../../../host/paths.ts";
import type { Place } from "../../../../syntax/formats/place.ts";
import { importsIn, importTarget } from "../../../../syntax/markdown/imports.ts";
import { type Markdown, readMarkdown } from "../../../../syntax/markdown/markdown.ts";
import { modelText } from "../../../../syntax/markdown/model-text.ts";
import type { ContextFile, Scope, SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { filesAmongRules, type PathScope, pathScopeOf } from "../rules.ts";
import { isOlderClient } from "../versions.ts";
import { denialOf, exclusionOf, type Refusal, refusalOf } from "./admission.ts";

/** One round of loading: the start, or what one read brings. Within it, a real file is looked at once. */
export interface Round {
  readonly session: Session;
  readonly seen: Set<string>;
  readonly skipped: SkippedFile[];
  /** Whether the project's files may bring in files from outside the start folder. */
  readonly outside: boolean;
}

export interface Loaded extends ContextFile {
  readonly markdown: Markdown;
}

type Origin = Pick<ContextFile, "kind" | "scope" | "why" | "importedAt">;

/** An older client treats final punctuation as part of an import's path. */
export const FINAL_PUNCTUATION = /(?<=\w)[.,:;!?)]{1,4}$/;
export const MAX_IMPORT_HOPS = 4;
const OUTSIDE: Refusal = {
  reason: "outside",
  why: "It is outside the start folder. Such a file needs approval, and then loads only at the start.",
};

export function skip(round: Round, path: string, refusal: Refusal, importedAt?: Place): never[] {
  round.skipped.push({ path, cause: importedAt, ...refusal });
  return [];
}

const mayReach = (round: Round, realPath: string, scope: Scope): boolean =>
  round.outside || scope === "user" || isInside(round.session.cwd, realPath);

function loadImports(round: Round, importer: Loaded, realPath: string, hops: number): Loaded[] {
  const { host } = round.session;
  return importsIn(importer.markdown).flatMap(({ target, line }) => {
    const written = importTarget(host, dirname(realPath), target);
    if (written === undefined) return [];
    const path = host.stat(written) || isOlderClient(round.session) ? written : written.replace(FINAL_PUNCTUATION, "");
    const [real, importedAt] = [host.realPath(path), { file: importer.path, line }];
    if (real === undefined) {
      // Most other words after an `@` are user names and package names.
      const isMeant = /\.md\b|^\.{1,2}\/|^~\//.test(target);
      return isMeant ? skip(round, path, { reason: "missing", why: "There is no such file." }, importedAt) : [];
    }
    if (round.seen.has(real)) return [];
    if (!mayReach(round, real, importer.scope)) return skip(round, path, OUTSIDE, importedAt);
    if (hops === MAX_IMPORT_HOPS) {
      return skip(
        round,
        path,
        { reason: "too-many-hops", why: "Imports are followed only four levels deep." },
        importedAt,
      );
    }
    const why = `imported by ${basename(importer.path)}:${line}`;
    return loadFile(round, path, { kind: "import", scope: importer.scope, why, importedAt }, hops + 1);
  });
}

/** A file, then what it imports, depth first. */
export function loadFile(round: Round, path: string, origin: Origin, hops = 0): Loaded[] {
  const { host } = round.session;
  const realPath = host.realPath(path);
  if (realPath === undefined ? host.linkTarget(path) === undefined : round.seen.has(realPath)) return [];
  const refuse = (refusal: Refusal): never[] => skip(round, path, refusal, origin.importedAt);
  const refusal = refusalOf(round.session, path, origin.scope);
  if (refusal) return refuse(refusal);
  const markdown = readMarkdown(host, path);
  if (!markdown || realPath === undefined) return refuse({ reason: "unreadable", why: "It cannot be read." });
  round.seen.add(realPath);
  const text = modelText(markdown);
  if (text === "") return refuse({ reason: "empty", why: "It has no text outside frontmatter and comments." });
  const file = { ...origin, path, text, markdown };
  return [file, ...loadImports(round, file, realPath, hops)];
}

export interface Rule {
  readonly file: Loaded;
  /** Each file under a rule, an import too, is scoped by its own `paths`. */
  readonly paths: PathScope | undefined;
}

/** The rules in a `.claude` folder, with their imports. Each is loaded under its real path. */
export function loadRules(round: Round, dotClaude: string, scope: Scope): Rule[] {
  const { session } = round;
  const files = filesAmongRules(session.host, join(dotClaude, "rules")).flatMap((path) => {
    if (!path.endsWith(".md")) return skip(round, path, { reason: "file-type", why: "A rule must end in .md." });
    const real = session.host.realPath(path) ?? path;
    const isOwn = real === path || mayReach(round, real, scope);
    const refusal = isOwn ? (exclusionOf(session, path, scope) ?? denialOf(session, path, scope)) : OUTSIDE;
    return refusal ? skip(round, path, refusal) : loadFile(round, real, { kind: "rule", scope, why: `${scope} rule` });
  });
  return files.map((file) => {
    const paths = pathScopeOf(file.markdown);
    return { file: paths ? { ...file, patterns: paths.patterns.map(({ written }) => written) } : file, paths };
  });
}

export const plainRules = (rules: readonly Rule[]): Loaded[] => rules.flatMap(({ file, paths }) => (paths ? [] : file));
