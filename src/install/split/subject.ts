import { ancestors } from "../../host/paths.ts";
import { fileName } from "../scaffold.ts";
import type { Section } from "./sections.ts";

/** The project below the instruction file's folder. Paths are relative to that folder. */
export interface Layout {
  readonly files: ReadonlySet<string>;
  /** How many files each folder holds, at any depth. */
  readonly folders: ReadonlyMap<string, number>;
}

const foldersAbove = (path: string): string[] => ancestors(path).slice(1, -1);

export function layoutOf(files: readonly string[]): Layout {
  const folders = new Map<string, number>();
  for (const folder of files.flatMap(foldersAbove)) folders.set(folder, (folders.get(folder) ?? 0) + 1);
  return { files: new Set(files), folders };
}

/** What any task may need, whichever folders it names. */
const GENERAL =
  /\b(?:overview|about|introduction|commands?|structure|layout|stack|quick|getting started|git|commits?|security|important|critical|descripci[oó]n|comandos|estructura|seguridad)\b/i;
const PROCEDURE =
  /^\W*(?:\d+\W+)?(?:how|c[oó]mo|add(?:ing)?|creat(?:e|ing)|writing|running|updating|upgrading|a[ñn]adir|agregar|crear)\b|\b(?:releas\w+|deploy\w*|publish\w*|procedure|steps|runbook|checklist|set ?up|troubleshooting|despliegue|publicar|pasos|procedimiento)\b/i;
const EVERY_TASK = /\b(?:before|after|every|each|session|commit\w*|antes|cada|sesi[oó]n)\b/i;
const [MIN_STEPS, AGREEMENT, MOST_OF_THE_PROJECT] = [3, 0.75, 0.8];

/** Steps for one kind of task, which the model can ask for by name. */
export function isProcedure({ heading, blocks, children }: Section): boolean {
  const lists = new Set(blocks.flatMap((block) => (block.heading === heading && block.item?.list) || []));
  const hasSteps =
    [...lists].some(({ ordered, items }) => ordered && items.length >= MIN_STEPS) ||
    children.filter((child) => /^(?:step|paso|\d)/i.test(child.heading.text)).length >= MIN_STEPS;
  return hasSteps && PROCEDURE.test(heading.text) && !EVERY_TASK.test(heading.text);
}

/** The folders that a text names, or in which the files that it names lie. A file at the top counts as ".". */
function foldersNamed(text: string, { files, folders }: Layout): string[] {
  return (text.match(/[\p{L}\d_.@-]{1,200}(?:\/[\p{L}\d_.@-]{0,200}){1,20}/gu) ?? []).flatMap((word) => {
    const path = word.replace(/^\.\//, "").replace(/[./]+$/, "");
    if (folders.has(path)) return path;
    return files.has(path) || path.includes("/") ? (foldersAbove(path).find((above) => folders.has(above)) ?? []) : [];
  });
}

const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The one folder that a section is about, with the evidence. */
export function folderOf({ heading, blocks }: Section, layout: Layout): { folder: string; why: string } | undefined {
  const isPart = (folder: string): boolean =>
    !folder.startsWith(".claude") &&
    !/^(?:src|docs?|scripts?|bin)$/.test(folder) &&
    (layout.folders.get(folder) ?? 0) < layout.files.size * MOST_OF_THE_PROJECT;
  const [inHeading, another] = foldersNamed(heading.text, layout);
  if (inHeading && !another && isPart(inHeading)) return { folder: inHeading, why: "its heading names that folder" };
  if (GENERAL.test(heading.text)) return undefined;

  const mentions = blocks.flatMap(({ text }) => foldersNamed(text, layout));
  const share = (folder: string): number => mentions.filter((path) => isWithin(folder, path)).length / mentions.length;
  const words = fileName(heading.text).split("-");
  const isNamesake = (folder: string): boolean => words.includes(fileName(folder.slice(folder.lastIndexOf("/") + 1)));
  const candidates = [...new Set(mentions.flatMap((path) => [path, ...foldersAbove(path)]))].filter(isPart);
  const agreed = candidates.filter((folder) => share(folder) >= AGREEMENT).sort((a, b) => b.length - a.length);
  const folder = agreed.find(isNamesake) ?? (mentions.length >= 2 ? agreed[0] : undefined);
  if (folder) return { folder, why: "the paths that it names lie there" };
  if (mentions.length > 0 || words.length > 2) return undefined;
  const namesakes = [...layout.folders.keys()].filter((one) => one.split("/").length <= 2 && isNamesake(one));
  const [namesake] = namesakes.length === 1 ? namesakes.filter(isPart) : [];
  return namesake ? { folder: namesake, why: "its heading names that folder" } : undefined;
}
