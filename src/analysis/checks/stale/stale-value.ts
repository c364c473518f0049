import type { ChangedFile } from "../../../host/history.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { Project } from "../project.ts";
import { filesInUse } from "./files-in-use.ts";
import { hedgesAt } from "./hedges.ts";
import { changedSettings } from "./names/values.ts";
import { placeOf } from "./paths/claim.ts";
import { type Located, locatedIn } from "./paths/locate.ts";
import { pointsOfHedges } from "./score.ts";
import { isBelow, nameOf, parentOf, treeOf } from "./tree.ts";
import { outdatedVersions } from "./versions/outdated.ts";
import { changesSinceWritten } from "./when-written.ts";

const COUNT =
  /(?<![\w.,~+<>≤-])(?<!(?:least|most|over|about|than|to|max|first|last|top|needs|requires|plus) )(\d{1,4}) (?:[A-Za-z-]+ ){0,2}?([a-z]+)s\b/g;
const KIND_OF_FILE = /^(?:file|module|script|page|component|package|folder)$/;
/** In a longer text, a count is more often part of some account than a description of the folder. */
const LONGEST_DESCRIPTION = 300;

/** The ways to count what a folder holds: its files, those of one extension, with and without subfolders, its entries. */
function countsOf(folder: string, files: readonly string[]): Map<string, number> {
  const counts = new Map([["entries", new Set(files.map((file) => file.slice(folder.length + 1).split("/")[0])).size]]);
  for (const file of files) {
    const kinds = ["files", `${/\.\w+$/.exec(file)?.[0]} files`];
    for (const kind of parentOf(file) === folder ? [...kinds, ...kinds.map((one) => `top ${one}`)] : kinds)
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
  }
  return counts;
}

function filesThen(now: readonly string[], folder: string, changes: readonly ChangedFile[]): string[] {
  const changed = (how: ChangedFile["change"]) =>
    changes.filter(({ path, change }) => change === how && isBelow(folder, path)).map(({ path }) => path);
  const added = new Set(changed("added"));
  return [...now.filter((file) => !added.has(file)), ...changed("deleted")];
}

/** "12 files in `src/`", which was right when it was written. History shows what was being counted. */
function* changedCounts(project: Project, paths: readonly Located[]): Generator<Claim> {
  const stated = paths.flatMap((mention) => {
    const { block, start, readings, written } = mention;
    const folder = readings.find(treeOf(project).isFolder);
    if (!folder || (block.kind !== "code" && block.text.length > LONGEST_DESCRIPTION)) return [];
    const at = start - block.start;
    const from = Math.max(block.text.lastIndexOf("\n", at) + 1, at - 60);
    const [around = ""] = block.text.slice(from, at + written.length + 60).split("\n");
    return Array.from(around.matchAll(COUNT))
      .filter(({ 2: noun = "" }) => KIND_OF_FILE.test(noun) || nameOf(folder).toLowerCase().startsWith(noun))
      .map(({ 0: said, 1: count }) => ({ ...mention, folder, said, count: Number(count) }));
  });
  const texts = stated.map(({ said }) => said);
  const changesSince = changesSinceWritten(project, texts);
  for (const one of stated) {
    const { folder, said, count } = one;
    const changes = changesSince(said)[0];
    if (!changes || pointsOfHedges(hedgesAt(one.file.markdown, one.block, one.start), true) < 0) continue;
    const files = project.files().filter((file) => isBelow(folder, file));
    const today = countsOf(folder, files);
    const counts = [...countsOf(folder, filesThen(files, folder, changes))]
      .filter(([, then]) => then === count)
      .map(([kind]) => today.get(kind) ?? 0);
    if (counts.length === 0 || counts.includes(count) || counts.includes(0)) continue;
    const now = Math.min(...counts);
    // A count that is off by a little misleads nobody, and in a diagram or a table it is only a hint of size.
    const isHint = one.block.kind === "code" || one.block.kind === "row";
    const severity = isHint || Math.abs(now - count) * 4 < count ? "info" : undefined;
    const message = `This says ${said}, but ${folder}/ now has ${now}.`;
    yield { at: placeOf(one), message, severity, fix: `write ${now}, or leave the count out.` };
  }
}

const afterRaising = (text: string): ExampleFiles[] => [
  { "AGENTS.md": text, "src/retry.rs": "const MAX_RETRIES: u32 = 3;\n" },
  { "src/retry.rs": "const MAX_RETRIES: u32 = 5;\n" },
];
const afterAdding = (text: string): ExampleFiles[] => [
  { "AGENTS.md": text, "jobs/a.py": "a", "jobs/b.py": "b", "jobs/README.md": "" },
  { "jobs/c.py": "c" },
];

export const staleValue = defineCheck({
  code: "stale-value",
  severity: "warning",
  what: "An instruction quotes the value of a constant or key, or the number of files in a folder, and git shows that it has changed since. A count in a diagram or a table is a suggestion.",
  why: "The agent reasons from the old value, and may write it back into the code or its tests.",
  fix: "Write the present value, or leave it out: the agent can read it where it is set.",
  *find(project) {
    const paths = filesInUse(project).flatMap((file) => locatedIn(project, file).filter(({ exists }) => exists));
    // A manifest's key may hold a version, which `stale-version` reports.
    const versions = outdatedVersions(project).filter(({ severity }) => severity === "warning");
    const taken = new Set(versions.map(({ at }) => `${at.file}:${at.line}`));
    yield* [...changedSettings(project)].filter(({ at }) => !taken.has(`${at.file}:${at.line}`));
    yield* changedCounts(project, paths);
  },
  fires: {
    "a constant": afterRaising("Jobs stop after `MAX_RETRIES` (3) tries."),
    "a default": afterRaising("- `MAX_RETRIES`: how often to try (default: `3`)"),
    "a count": afterAdding("There are 2 Python files in `jobs/`."),
  },
  quiet: {
    "the present value": afterRaising("`MAX_RETRIES = 5`"),
    "a value that the code never had": afterRaising("To debug, set `MAX_RETRIES = 0`."),
    "an example": afterRaising("- `MAX_RETRIES`: how often to try, e.g. `3`"),
    "a floor": afterAdding("There are at least 2 files in `jobs/`."),
    "a count of something else": afterAdding("Each of `jobs/` writes 7 files."),
  },
});
