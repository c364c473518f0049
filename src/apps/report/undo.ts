import { firstOf, plural } from "../../syntax/formats/wording.ts";
import type { Copy } from "../guard/undo/copies.ts";
import { COPY_LIMITS } from "../guard/undo/limits.ts";
import type { Restored } from "../guard/undo/restore.ts";
import { localTime } from "./log.ts";
import { colour, printableLine } from "./terminal.ts";
import type { Show } from "./viewpoint.ts";

const MAX_NAMES = 5;
const MAX_RESTORED = 20;

const refName = (name: string): string => name.replace(/^refs\/heads\//, "the branch ");

const some = (names: readonly string[], most: number): string[] => firstOf(names, most, (count) => `and ${count} more`);

function copyLines({ id, time, agent, call, entries, refs }: Copy, show: Show): string {
  const files = entries.filter(({ kind }) => kind !== "folder").map(({ path }) => show(path));
  const held = some([...refs.map(({ name }) => refName(name)), ...files], MAX_NAMES).join(", ");
  const head = [colour.bold(id), colour.dim(localTime(time)), printableLine(agent), printableLine(call)];
  return `${head.join("  ")}\n  ${printableLine(held)}`;
}

export function copiesReport(copies: readonly Copy[], earlier: number, show: Show): string {
  const [newest] = copies;
  if (!newest)
    return `There are no copies. The guard makes one before an agent deletes or replaces files, and keeps it for ${COPY_LIMITS.days} days.`;
  const footer = [
    ...(earlier > 0 ? [`${plural(earlier, "earlier copy", "earlier copies")}: --last shows more.`] : []),
    `\`cerrojo undo ${newest.id}\` restores the newest. Add paths to restore only those.`,
  ];
  return [...copies.toReversed().map((copy) => copyLines(copy, show)), footer.join("\n")].join("\n\n");
}

export function restoredReport({ paths, unchanged, replacedIn, refs }: Restored, show: Show): string {
  const refLine = ({ was, name }: Restored["refs"][number]): string =>
    name === undefined
      ? `Git no longer has the commits of ${refName(was)}.`
      : `Restored ${refName(was)}${name === was ? "" : ` as ${refName(name)}`}.`;
  return [
    ...(paths.length > 0 ? [`Restored ${plural(paths.length, "file")}:`] : []),
    ...some(paths.map(show), MAX_RESTORED).map((name) => `  ${name}`),
    ...(unchanged > 0 ? [`${plural(unchanged, "file is", "files are")} already as in the copy.`] : []),
    ...refs.map(refLine),
    ...(replacedIn ? [`What was there instead is kept: \`cerrojo undo ${replacedIn}\` brings it back.`] : []),
  ]
    .map(printableLine)
    .join("\n");
}
