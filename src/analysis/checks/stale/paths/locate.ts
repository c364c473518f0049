import { memoize } from "../../../../host/lazy.ts";
import { ancestors, dirname, join, relative } from "../../../../host/paths.ts";
import { EXTENSION_FOLDERS } from "../../../../knowledge/agents/all.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { type InstructionFile, takesImports } from "../../instruction-files.ts";
import type { Project } from "../../project.ts";
import { isBelow, nameOf, parentOf, type Tree, treeOf } from "../tree.ts";
import { hasExtension, isPage, type Mention, mentionsIn } from "./mentions.ts";

/** A mention, looked for in every folder that it may be written from. */
export interface Located extends Mention {
  readonly file: InstructionFile;
  /** From the root, the likeliest first. */
  readonly readings: readonly string[];
  /** One of the readings exists. */
  readonly exists: boolean;
  /** The reading whose first folder exists, which shows where the path was meant to start. */
  readonly anchored?: string;
  /** Paths that end in it, so it may be written from inside some package. */
  readonly tails: readonly string[];
  /** What a link means that starts from the wrong folder: by a wrong number of `../`, or from its author's disk. */
  readonly fromAbove?: string;
}

function decoded(target: string): string {
  try {
    return decodeURIComponent(target);
  } catch {
    return target;
  }
}

/** `path` itself, a module without its extension, or TypeScript imported as `.js`. */
export function standsFor(path: string, real: string): boolean {
  return (
    real === path || (hasExtension(path) ? real.replace(/\.ts(x?)$/, ".js$1") === path : real.startsWith(`${path}.`))
  );
}

/** `a.js` where only `a.ts` is left. Imports spell it so, and only history can tell that a text means the old file. */
const mayBeConverted = ({ written, kind, isImported }: Mention, namesakes: readonly string[]): boolean =>
  /^\w.*\.jsx?$/.test(written) &&
  kind !== "link" &&
  !isImported &&
  namesakes.length > 0 &&
  namesakes.every((real) => /\.tsx?$/.test(real));

/** `src/lib/a.ts` in each of the few packages that have a `src/lib`, for history to say whether it was there. */
function inPackagesWith(tree: Tree, path: string): string[] {
  const folder = parentOf(path);
  if (folder === "" || !hasExtension(path)) return [];
  const folders = tree.withStemOf(folder).filter((real) => real.endsWith(`/${folder}`));
  return folders.length <= 3 ? folders.map((real) => join(real, nameOf(path))) : [];
}

/** The one place that `path` names from the page's folder or one above it. Of several, the root's if the link left the repository. */
function onlyAbove(tree: Tree, page: string, path: string, hasLeft: boolean): string | undefined {
  const folder = parentOf(page);
  // From the root, `../AGENTS.md` means the workspace around this checkout.
  if (/^(?:\/|\.\.?$)/.test(path) || (folder === "" && !path.includes("/"))) return undefined;
  if (hasLeft && tree.has(path)) return path;
  const places = ancestors(folder)
    .map((above) => join(above, path))
    .filter((place) => tree.has(place) && place !== page);
  return places.length === 1 && !/^readme\.md$/i.test(path) ? places[0] : undefined;
}

export const ON_ONE_MACHINE = /^\/(?:Users|home|Volumes|mnt)\//;

/** `docs/a.md` for `/Users/ana/shop/docs/a.md`: the longest end of the path that is a file here. */
function inOwnCheckout(tree: Tree, path: string): string | undefined {
  const ends = Array.from(path.matchAll(/\//g), ({ index }) => path.slice(index + 1));
  // Any other checkout has a README too.
  return ends.find((end) => tree.isFile(end) && end.includes("/"));
}

function locate(tree: Tree, file: InstructionFile, homes: readonly string[], mention: Mention): Located {
  const { after, kind, within = ".", choice: written = mention.written } = mention;
  const path = join(within, (kind === "link" ? decoded(written) : written).normalize()).replace(/\/$/, "");
  const entered = [...after, ...(after.length > 1 ? [join(...after)] : [])].reverse();
  const bases = [...entered.flatMap((folder) => homes.map((home) => join(home, folder))), ...homes];
  const places = new Set(bases.map((base) => join(base, path)));
  const readings = [...places].filter((to) => !/^(?:\.\.?(?:\/|$)|\/)/.test(to));
  const found = { ...mention, file, readings, tails: [] };
  if (readings.some(tree.has)) return { ...found, exists: true };

  const tail = path.replace(/^(?:\.\.\/)+/, "");
  const leadsToPage = kind === "link" || (kind === "span" && tail !== path && tail.includes("/") && isPage(tail));
  const page = join(homes[0] ?? "", nameOf(file.path));
  const meant = (): string | undefined =>
    ON_ONE_MACHINE.test(written) ? inOwnCheckout(tree, path) : onlyAbove(tree, page, tail, readings.length === 0);
  const fromAbove = leadsToPage ? meant() : undefined;
  if (fromAbove !== undefined)
    return { ...found, readings: readings.length > 0 ? readings : [path], exists: false, fromAbove };
  const [folder, name] = [parentOf(tail), nameOf(tail)];
  const namesakes = tree
    .withStemOf(path)
    .filter((real) => kind !== "link" || real !== page)
    .filter((real) => (written.endsWith("/") ? nameOf(real) === name : standsFor(name, nameOf(real))));
  const exists = namesakes.some((real) => readings.includes(join(parentOf(real), name)));
  const tails = namesakes.filter((real) => folder === "" || `/${parentOf(real)}`.endsWith(`/${folder}`));
  if (mayBeConverted(mention, tails))
    return { ...found, readings: tails.map((real) => join(parentOf(real), name)), exists: false, isVague: true };
  // Listed under its folder, a name does not mean a namesake in another one.
  const isUnderLabel = (real: string): boolean => after.some((label) => `/${real}`.includes(`/${label}`));
  if (kind === "span" && folder === "" && after.length > 0 && tails.length > 0 && !tails.some(isUnderLabel))
    return { ...found, readings: readings.slice(0, 1), exists, isVague: true };
  const first = /^(?:\.\.\/)*[^/]+(?=\/)/.exec(path)?.[0];
  // `commands/login.ts` is not meant to start in `.claude`.
  const isHome = (base: string): boolean => !EXTENSION_FOLDERS.includes(base) || /\.(?:md|sh|py|json)$/.test(path);
  const start =
    first === undefined ? undefined : bases.find((base) => isHome(base) && tree.isFolder(join(base, first)));
  const anchored = start === undefined ? undefined : join(start, path);
  // A package's own notes do not mean another package's `src/`.
  const own = start && homes.includes(start) ? tails.filter((real) => isBelow(start, real)) : tails;
  const inPackages = anchored === undefined && tails.length === 0 ? inPackagesWith(tree, path) : [];
  // A link may climb to the wrong folder, and its target have moved as well.
  const fromRoot = kind === "link" && tail !== path && folder !== "" && readings.length > 0 ? [tail] : [];
  return { ...found, readings: [...readings, ...inPackages, ...fromRoot], exists, anchored, tails: own };
}

/** A diagram often starts with the project's name, which is no folder. Then most entries under it exist without it. */
function fromTitles(tree: Tree, located: readonly Located[], base: string): Located[] {
  const titleOf = ({ written }: Located): string => written.slice(0, written.indexOf("/") + 1);
  const entriesOf = memoize((_: Block) => memoize((_title: string): Located[] => []));
  const absent = located.filter((one) => one.kind === "drawn" && !one.exists);
  // A diagram of the project `shop` may start with `shop/` and also hold the package `shop/shop/`.
  const doubled = new Set(
    absent.filter((one) => one.written.startsWith(titleOf(one).repeat(2))).map(({ block }) => block),
  );
  const drawn = absent.filter((one) => one.anchored === undefined || doubled.has(one.block));
  for (const one of drawn) entriesOf(one.block)(titleOf(one)).push(one);
  const standsForBase = memoize((entries: readonly Located[]): boolean => {
    const names = new Set(entries.flatMap(({ written }) => written.split("/")[1] || []));
    const found = [...names].filter((name) => tree.has(join(base, name))).length;
    return found >= 1 && 2 * found >= names.size;
  });
  // The title itself stays as it is: git may know it as a folder whose files have since moved up.
  const titled = new Set(
    drawn.filter((one) => one.written !== titleOf(one) && standsForBase(entriesOf(one.block)(titleOf(one)))),
  );
  return located.map((one) => {
    if (!titled.has(one)) return one;
    const again = locate(tree, one.file, [base], { ...one, written: one.written.slice(titleOf(one).length) });
    return { ...again, written: one.written, anchored: again.readings[0] };
  });
}

export const locatedIn = (project: Project, file: InstructionFile): readonly Located[] => locator(project)(file);

const locator = memoize((project: Project) =>
  memoize((file: InstructionFile): Located[] => {
    const folders = [dirname(file.path), dirname(file.foundAs), file.base];
    const [own = "", linked = "", base = ""] = folders.map((at) => relative(project.root, at));
    const isNested = file.kind === "instructions" || file.kind === "skill";
    // Imports have a check of their own.
    const isImport = ({ start }: Mention): boolean => file.markdown.text[start - 1] === "@" && takesImports(file);
    const mentions = mentionsIn(file.markdown).filter((mention) => !isImport(mention));
    const tree = treeOf(project);
    const located = mentions.map((mention) => {
      const isLink = mention.kind === "link";
      const climbs = mention.written.startsWith("../");
      const usual = isLink || climbs || (isNested && !own.startsWith(".")) ? [own, base, ""] : [base, "", own];
      // A link that climbs can only be written from the page's own folder.
      const homes = isLink && climbs ? [own, linked] : [...usual, linked, isLink || climbs ? own : parentOf(own)];
      return locate(tree, file, [...new Set(homes)], mention);
    });
    return fromTitles(tree, located, base);
  }),
);
