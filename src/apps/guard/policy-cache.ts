import type { ParseCache } from "../../knowledge/policy/parse-cache.ts";
import { cacheFolder, readOwnFile, removeOldFiles } from "./code-cache.ts";
import { ifPossible, replaceFile } from "./private-files.ts";

/** Only tells files apart. What a file is for is decided by comparing the whole text. */
function sampleOf(text: string): number {
  let sum = 0;
  const step = 1 + (text.length >> 9);
  for (let at = 0; at < text.length; at += step) sum = (sum * 31 + text.charCodeAt(at)) >>> 0;
  return sum;
}

/** Parsed policies are as good as rules, so they are kept where compiled code is, and on the same terms. */
export function policyCache(program: string, build: string): ParseCache | undefined {
  const folder = ifPossible(() => cacheFolder(program));
  if (folder === undefined) return undefined;
  const fileFor = (text: string): string => `${folder}/policy-${build.slice(0, 12)}-${text.length}-${sampleOf(text)}`;
  return {
    get: (text) =>
      ifPossible(() => {
        const kept = readOwnFile(fileFor(text))?.toString();
        return kept?.slice(0, text.length) === text ? JSON.parse(kept.slice(text.length)) : undefined;
      }),
    set: (text, value) =>
      ifPossible(() => {
        replaceFile(fileFor(text), text + JSON.stringify(value));
        removeOldFiles(folder, "policy-");
      }),
  };
}
