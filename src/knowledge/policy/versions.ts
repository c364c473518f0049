import { type Changes, exists, type FileChange } from "../../effects/changes.ts";
import { PastLimit } from "../../effects/context.ts";
import { fillHoles, isKnown } from "../../effects/unknown.ts";
import type { FileContent } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { basename, extname } from "../../host/paths.ts";
import { decoded, plainText } from "../../host/text.ts";
import { withPlainCode } from "../../syntax/source/notebook.lazy.ts";
import { likeness, type Source } from "../content/source.ts";

const MAX_TEXT_LENGTH = 4 * 1024 * 1024;
/** Git also looks this far for a zero byte. */
const BINARY_PROBE = 8000;
const MEDIA = /\.(png|jpe?g|gif|webp|pdf|mp[34]|mov|wav|zip|gz|tgz|xz|zst|jar|wasm|bin|so|exe|db|sqlite3?|parquet)$/i;
/** As in git, a new file that is half the same as a deleted one is that file, moved. */
const SAME_FILE = 0.5;
const MAX_CANDIDATES = 200;

export const noSource = (path: string): Source => ({ path, text: "", exists: false });

function sourceOf(path: string, content: FileContent): Source | "too-large" | undefined {
  if ("problem" in content) {
    if (content.problem === "too-large" && !MEDIA.test(path)) return "too-large";
    return content.problem === "missing" ? noSource(path) : undefined;
  }
  const whole = decoded(content);
  if (whole.slice(0, BINARY_PROBE).includes("\0")) return { path, text: "", exists: true };
  if (whole.length > MAX_TEXT_LENGTH) return "too-large";
  const text = fillHoles(whole, "…");
  return { path, text: plainText(path.endsWith(".ipynb") ? withPlainCode(text) : text), exists: true };
}

type Moment = "before" | "committed" | "after";

const sources = memoize((change: FileChange) => memoize((moment: Moment) => sourceOf(change.path, change[moment]())));

/** Undefined where the text is not known or is too large. A binary file has no text. */
export function readable(change: FileChange, moment: Moment): Source | undefined {
  const source = sources(change)(moment);
  return source === "too-large" ? undefined : source;
}

/** The same, for the file that is being judged: one that is too large must not pass in silence. */
export function versionOf(change: FileChange, moment: Moment): Source | undefined {
  if (sources(change)(moment) === "too-large") throw new PastLimit(`${basename(change.path)} is larger than 4 MB`);
  return readable(change, moment);
}

/** Parts of the new text cannot be known, so nothing can be said to be gone from it. */
export function isPartial(change: FileChange): boolean {
  const after = change.after();
  return "text" in after && !isKnown(after.text);
}

/** What a file held before it was deleted, in this change or in an earlier one that is not committed. */
export const lastVersion = (change: FileChange): Source | undefined =>
  readable(change, exists(change.before()) ? "before" : "committed");

const linesOf = memoize((source: Source) => new Set(source.text.split("\n").flatMap((line) => line.trim() || [])));

function closest(
  source: Source | undefined,
  candidates: readonly FileChange[],
  textOf: (change: FileChange) => Source | undefined,
): FileChange | undefined {
  if (!source) return undefined;
  const alike = (part: (path: string) => string) => candidates.filter(({ path }) => part(path) === part(source.path));
  const scored = [...new Set([...alike(basename), ...alike(extname), ...candidates])].slice(0, MAX_CANDIDATES);
  let [best, bestScore]: [FileChange | undefined, number] = [undefined, SAME_FILE];
  for (const candidate of scored) {
    const other = textOf(candidate);
    if (other?.text === source.text) return candidate;
    const score = other ? likeness(linesOf(source), linesOf(other)) : 0;
    if (score > bestScore || (score === bestScore && !best)) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** Pairs deleted files with new ones by their content, whatever moved them. */
export const movesIn = memoize((changes: Changes) => {
  const isGone = (change: FileChange): boolean => !exists(change.after());
  const gone = lazy(() => changes.all().filter(isGone));
  const goneEarlier = lazy(() => changes.earlier().filter(isGone));
  const made = lazy(() => changes.all().filter((change) => !exists(change.before()) && !isGone(change)));
  const madeEarlier = lazy(() => changes.earlier().filter((change) => !isGone(change) && !exists(change.committed())));
  const newText = (change: FileChange): Source | undefined => readable(change, "after");
  return {
    from: memoize((change: FileChange) => {
      const source = exists(change.before()) ? readable(change, "before") : newText(change);
      return (
        closest(
          source,
          gone().filter((other) => other !== change),
          lastVersion,
        ) ?? closest(source, goneEarlier(), lastVersion)
      );
    }),
    to: memoize(
      (change: FileChange) =>
        closest(lastVersion(change), made(), newText) ?? closest(lastVersion(change), madeEarlier(), newText),
    ),
  };
});
