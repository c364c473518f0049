import { type Host, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { basename, dirname, isInside, resolve } from "../../../host/paths.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import type { ContextFile, SkippedFile } from "../context.ts";

export interface ImportMention {
  readonly target: string;
  /** The offset of its `@`. */
  readonly start: number;
}

/** How one client replaces `@path` with the file's text. */
export interface ImportRules {
  find(text: string): readonly ImportMention[];
  readonly maxHops: number;
  /** How many imports one file may bring, those of its imports included. */
  readonly maxImports?: number;
  /** Nothing outside this folder is imported. */
  readonly boundary: string;
  /** `never`: a file arrives once, and its own imports start from where its link leads. Otherwise only cycles end. */
  readonly repeats: "never" | "unless-cycle";
  /** Each file's text comes before what it imports, and not around it. */
  readonly flat?: boolean;
}

/** Files that import each other many times over multiply without bound, in the client too. */
const MAX_IMPORTS = 5000;
const looksLikeFile = (target: string): boolean => /\.(?:md|mdc|txt)[.,:;)]?$/i.test(target);

/** A file and what it imports, in the order in which their text first reaches the model. */
export function withImports(host: Host, top: ContextFile, rules: ImportRules, skipped: SkippedFile[]): ContextFile[] {
  const once = rules.repeats === "never";
  const seen = new Set([host.realPath(top.path)]);
  const boundary = host.realPath(rules.boundary) ?? rules.boundary;
  let count = 0;

  function refusal(path: string, hops: number): Pick<SkippedFile, "reason" | "why"> | undefined {
    if (!isInside(boundary, host.realPath(path) ?? path))
      return { reason: "outside", why: `Imports do not leave ${basename(boundary)}/.` };
    if (readText(host, path) === undefined) return { reason: "missing", why: "There is no such file." };
    if (hops >= rules.maxHops) return { reason: "too-deep", why: `Imports are followed for ${rules.maxHops} hops.` };
    const { maxImports = MAX_IMPORTS } = rules;
    return count < maxImports
      ? undefined
      : { reason: "too-many", why: `A file brings in ${maxImports} others at most.` };
  }

  function expand(file: ContextFile, chain: readonly string[]): ContextFile[] {
    const folder = dirname(once && chain.length > 0 ? (host.realPath(file.path) ?? file.path) : file.path);
    const lineAt = lazy(() => lineFinder(file.text));
    const [before, after]: [ContextFile[], ContextFile[]] = [[], []];
    let ownTextAt: number | undefined = rules.flat ? undefined : 0;
    for (const { target, start } of rules.find(file.text)) {
      const [path, importedAt] = [resolve(folder, target), { file: file.path, line: lineAt()(start) }];
      const isLeading: boolean = ownTextAt !== undefined && file.text.slice(ownTextAt, start).trim() === "";
      ownTextAt = isLeading ? start + target.length + 1 : undefined;
      if (once ? seen.has(host.realPath(path) ?? path) : chain.includes(path)) continue;
      const refused = refusal(path, chain.length);
      if (refused) {
        if (looksLikeFile(target)) skipped.push({ path, ...refused, cause: importedAt });
        continue;
      }
      count++;
      seen.add(host.realPath(path));
      const [text, why] = [readText(host, path) ?? "", `imported by ${basename(file.path)}`];
      const imported = expand({ path, kind: "import", scope: file.scope, why, text, importedAt }, [...chain, path]);
      (isLeading ? before : after).push(...imported);
    }
    // A file of nothing but imports stands before them.
    const hasOwnText = ownTextAt === undefined || file.text.slice(ownTextAt).trim() !== "";
    return hasOwnText ? [...before, file, ...after] : [file, ...before];
  }
  return expand(top, []);
}
