import { readFileSync } from "node:fs";
import { ifPossible } from "../../host/if-possible.ts";
import type { ParseCache } from "../../knowledge/policy/parse-cache.ts";
import { cacheFolder, isOwnFile } from "./cache-folder.ts";
import { saveInCache } from "./save-in-cache.ts";

/** Only tells files apart. What a file is for is decided by comparing the whole text. */
function sampleOf(text: string): number {
  let sum = 0;
  const step = 1 + (text.length >> 7);
  for (let at = 0; at < text.length; at += step) sum = (sum * 31 + text.charCodeAt(at)) & 0xffffff;
  return sum;
}

/** Parsed policies are as good as rules, so they are kept where compiled code is, and on the same terms. */
export function policyCache(program: string, build: string): ParseCache | undefined {
  const folder = cacheFolder(program);
  if (folder === undefined) return undefined;
  const nameFor = (text: string): string => `policy-${build.slice(0, 12)}-${text.length}-${sampleOf(text)}`;
  return {
    get: (text) =>
      ifPossible(() => {
        const file = `${folder}/${nameFor(text)}`;
        const kept = isOwnFile(file) ? readFileSync(file, "utf8") : "";
        return kept.slice(0, text.length) === text ? JSON.parse(kept.slice(text.length)) : undefined;
      }),
    set: (text, value) => saveInCache(folder, nameFor(text), () => text + JSON.stringify(value)),
  };
}
