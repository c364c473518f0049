import type { Removal } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import type { Project } from "../../project.ts";
import { isShelved } from "../files-in-use.ts";
import type { Hedge } from "../hedges.ts";
import { projectRemovals } from "../removals.ts";
import { parentOf, treeOf } from "../tree.ts";
import { type BeforeRemoval, beforeRemoval, type Content, type Removed } from "./before-removal.ts";
import { isPrompt, signOfReliance } from "./evidence.ts";
import type { Located } from "./locate.ts";
import { hasExtension, isPage } from "./mentions.ts";
import { lookalikeOf, successorOf } from "./successor.ts";
import { absentPaths, hedgesOf, likeliest, suspectPaths } from "./suspects.ts";

/** A path that an instruction relies on, and that is not there. */
export interface MissingPath {
  readonly mention: Located;
  /** From the root. */
  readonly path: string;
  readonly removal?: Removal;
  /** Where it is now, or most likely is. */
  readonly now?: string;
  /** Evidence of this kind is wrong too often for a warning. */
  readonly isDoubtful: boolean;
}

/** What the instructions have the agent make, so that it comes and goes by design. */
interface AgentsWork {
  makersOf(path: string): readonly Located[];
  /** The folder of a name with a stand-in, as in `specs/<slug>.md`. */
  isFilled(path: string): boolean;
}

const MAKES_NEXT =
  /\b(?:creat\w+|genera\w*|crea(?:r|d[oa]s?)?|writes?|saves?|output|escrib(?:e|ir)|guardar?)\b[^\n.`]*`?$/i;
const WORKING_PAGE =
  /(?:^|[/_.-])(?:report|results?|summary|log|plan|todo|tasks|progress|status|handoff)(?:[_.-][^/]*)?\.md$/i;
const EXCUSES: readonly Hedge[] = ["optional", "example", "created"];

function agentsWork(absent: readonly Located[]): AgentsWork {
  const isMade = ({ kind, file, start }: Located): boolean =>
    kind === "made" || (kind !== "run" && MAKES_NEXT.test(file.markdown.text.slice(Math.max(0, start - 60), start)));
  const makers = memoize((_: string): Located[] => []);
  for (const mention of absent.filter(isMade)) for (const path of mention.readings) makers(path).push(mention);
  const filled = new Set(absent.filter(({ cut }) => cut === "stand-in").flatMap(({ readings }) => readings));
  return { makersOf: makers, isFilled: (path) => filled.has(path) };
}

function comesAndGoes(work: AgentsWork, { mention: { file }, path, removal: { repeated } }: Removed): boolean {
  if (work.isFilled(path) && (repeated || file.kind === "command")) return true;
  return work.makersOf(path).some((maker) => maker.file === file || repeated || isPage(path));
}

/** Whether the agent or the program is likely to make it again, wherever the last one went. */
function mayReturn(work: AgentsWork, removed: Removed, content: Content, hasMoved: boolean): boolean {
  const { mention, path, removal } = removed;
  if (content === "source") return false;
  if (work.makersOf(path).length > 0 || work.isFilled(path) || work.isFilled(parentOf(path))) return true;
  if (hasMoved && !isShelved(removal.movedTo ?? "")) return false;
  if (!isPage(path)) return content === "data" || mention.file.kind !== "instructions";
  return removal.repeated || hedgesOf(mention).has("written") || (isPrompt(mention.file) && WORKING_PAGE.test(path));
}

/** A path that ends a tracked one is written from inside a package, unless it moved into a folder that the text never names. */
function readsFromPackage({ tails, kind, written, file }: Located, movedTo: string | undefined): boolean {
  if (tails.length === 0 || kind === "link") return false;
  if (movedTo === undefined || !tails.includes(movedTo) || !/\/./.test(written)) return true;
  const into = movedTo.slice(0, -written.replace(/\/$/, "").length);
  return into === "" || file.markdown.text.includes(into);
}

function byHistory(project: Project, work: AgentsWork, before: BeforeRemoval, removed: Removed): MissingPath[] {
  const { mention, path, removal } = removed;
  const now = successorOf(treeOf(project), path, removal);
  const hasMoved = now !== undefined && removal.movedTo !== undefined;
  const hedges = hedgesOf(mention);
  if (!hasMoved && (hedges.has("optional") || comesAndGoes(work, removed))) return [];
  const hadLine = before.hadLine(removed);
  if (readsFromPackage(mention, hasMoved && hadLine ? now : undefined)) return [];
  const isFile = hasExtension(path);
  const isUnmistakable = hadLine && (hasMoved || isFile);
  if (!isUnmistakable && EXCUSES.some((hedge) => hedges.has(hedge))) return [];
  const content = before.contentOf(removed);
  // Such an example shows a form, which it still does when the file has gone.
  const mayIllustrate = content !== "source" || (isPrompt(mention.file) && mention.kind !== "run");
  const isIllustration = mayIllustrate && (hedges.has("example") || hedges.has("optional"));
  const isExcused = mention.kind !== "link" && (isIllustration || mayReturn(work, removed, content, hasMoved));
  if (hadLine || isExcused) return [{ ...removed, now, isDoubtful: isExcused }];
  // A line that came later may mean any project's `libs/`, or be telling that this one has none.
  const isRenamed = removal.movedTo !== undefined && !isShelved(removal.movedTo);
  const isReliedOn = isRenamed || signOfReliance(project, mention, hedges, now !== undefined) !== undefined;
  return [{ ...removed, now, isDoubtful: !isReliedOn || (!isFile && mention.kind !== "link") }];
}

function withoutHistory(project: Project, work: AgentsWork, mention: Located): MissingPath[] {
  const { cut, readings } = mention;
  if (cut || readings.some((path) => work.makersOf(path).length > 0 || work.isFilled(path))) return [];
  const now = lookalikeOf(treeOf(project), mention);
  const sign = signOfReliance(project, mention, hedgesOf(mention), now !== undefined);
  return sign ? [{ mention, path: likeliest(mention), now, isDoubtful: sign === "weak" }] : [];
}

/** What a diagram draws inside a missing folder is part of the same mistake. */
function outermost(missing: readonly MissingPath[]): MissingPath[] {
  const keyOf = ({ mention }: MissingPath, path: string): string =>
    `${mention.file.path} ${mention.block.start} ${path}`;
  const drawn = new Set(missing.filter(({ isDoubtful }) => !isDoubtful).map((one) => keyOf(one, one.path)));
  return missing.filter((one) => one.mention.kind !== "drawn" || !drawn.has(keyOf(one, parentOf(one.path))));
}

export const missingPaths: (project: Project) => readonly MissingPath[] = memoize((project: Project) => {
  const suspects = suspectPaths(project);
  if (suspects.length === 0) return [];
  const removals = projectRemovals(project);
  const removed = new Map<Located, Removed>();
  for (const mention of suspects) {
    const path = mention.readings.find((reading) => removals.has(reading)) ?? "";
    const removal = removals.get(path);
    if (removal) removed.set(mention, { mention, path, removal });
  }
  const before = beforeRemoval(project, [...removed.values()]);
  const work = agentsWork(absentPaths(project));
  return outermost(
    suspects.flatMap((mention) => {
      const known = removed.get(mention);
      return known ? byHistory(project, work, before, known) : withoutHistory(project, work, mention);
    }),
  );
});
