import { folderRuns } from "../../../host/file-list.ts";
import { memoize } from "../../../host/lazy.ts";
import { ancestors, basename, dirname } from "../../../host/paths.ts";
import { EXTENSION_FOLDERS } from "../../../knowledge/agents/all.ts";
import { ruleMatcher } from "../../../knowledge/agents/claude/templates.ts";
import { escapeGitignore } from "../../../syntax/formats/gitignore.ts";
import { fileName } from "../../../syntax/formats/names.ts";
import type { Section } from "./sections.ts";

/** The project below the instruction file's folder. Paths are relative to that folder. */
export interface Layout {
  readonly files: readonly string[];
  /** How many files each folder holds, at any depth. */
  readonly folders: ReadonlyMap<string, number>;
  /** The folders of the first two levels, each with its name as a heading would give it. */
  readonly topFolders: readonly { readonly path: string; readonly word: string }[];
}

const foldersAbove = (path: string): string[] => ancestors(path).slice(1, -1);
const wordFor = (folder: string): string => fileName(basename(folder));
const isNearTheTop = (folder: string): boolean => /^[^/]*(?:\/[^/]*)?$/.test(folder);

/** Remembered by the list, which the language server keeps from one edit to the next. */
export const layoutOf = memoize((files: readonly string[]): Layout => {
  const folders = new Map<string, number>();
  const upFrom: (folder: string) => string[] = memoize((folder) =>
    folder === "" || folder === "." ? [] : [folder, ...upFrom(dirname(folder))],
  );
  for (const run of folderRuns(files))
    for (const folder of upFrom(run.folder)) folders.set(folder, (folders.get(folder) ?? 0) + run.files.length);
  const topFolders = [...folders.keys()].filter(isNearTheTop).map((path) => ({ path, word: wordFor(path) }));
  return { files, folders, topFolders };
});

/** Headings of sections that any task may need, whichever folders they name. */
const GENERAL =
  /^\W*(?:architecture|arquitectura)|\b(?:overview|about|introduction|commands?|structure|layout|stack|quick|getting started|git|commits?|security|important|critical|descripci[oó]n|comandos|estructura|seguridad)\b/i;
const HOW_TO =
  /^\W*(?:\d+\W+)?(?:how|c[oó]mo|add(?:ing)?|creat(?:e|ing)|writing|running|updating|upgrading|a[ñn]adir|agregar|crear)\b|\b(?:procedure|process|steps|checklist|set ?up|migrations?|pasos|procedimiento|proceso)\b/i;
/** Few sessions do these, so they need no numbered steps to be worth a skill. */
const RARE_TASK =
  /\b(?:releas(?:es?|ing)|deploy(?:ing|ments?)?|publishing|runbook|troubleshooting|debugging|despliegues?|publicar|depuraci[oó]n)\b/i;
const EVERY_TASK = /\b(?:before|after|every|each|session|commit\w*|antes|cada|sesi[oó]n)\b/i;
const [MIN_STEPS, AGREEMENT, MOST_OF_THE_PROJECT] = [3, 0.75, 0.8];

/** Steps for one kind of task, which the model can ask for by name. */
export function isProcedure({ heading, blocks, children }: Section): boolean {
  const lists = new Set(blocks.flatMap((block) => (block.heading === heading && block.item?.list) || []));
  const hasSteps =
    [...lists].some(({ ordered, items }) => ordered && items.length >= MIN_STEPS) ||
    children.filter((child) => /^(?:step|paso|\d)/i.test(child.heading.text)).length >= MIN_STEPS;
  return (RARE_TASK.test(heading.text) || (hasSteps && HOW_TO.test(heading.text))) && !EVERY_TASK.test(heading.text);
}

/** The folders that a text names, or in which the files that it names lie. */
function foldersNamed(text: string, { folders }: Layout): string[] {
  return (text.match(/[\p{L}\d_.@-]{1,200}(?:\/[\p{L}\d_.@-]{0,200}){1,20}/gu) ?? []).flatMap((word) => {
    const path = word.replace(/^\.\//, "").replace(/[./]+$/, "");
    return [path, ...foldersAbove(path)].find((folder) => folders.has(folder)) ?? [];
  });
}

const isWithin = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The files that a section is about. */
export interface Subject {
  readonly patterns: readonly string[];
  /** The evidence, as a clause. */
  readonly why: string;
  readonly folder?: string;
}

function inFolder(folder: string, why: string): Subject {
  // The leading slash keeps a top folder's name from matching at any depth. Commas and braces cannot be escaped.
  const escaped = escapeGitignore(folder).replace(/[,{}]/g, "?");
  return { folder, why, patterns: [`${folder.includes("/") ? "" : "/"}${escaped}/**`] };
}

function folderOf({ heading, blocks }: Section, layout: Layout): Subject | undefined {
  const isPart = (folder: string): boolean =>
    !EXTENSION_FOLDERS.some((name) => folder.startsWith(name)) &&
    !/^(?:src|apps?|scripts?|bin)$/.test(folder) &&
    // A section points at its documents and is not about them.
    (!/^docs?\b/.test(folder) ||
      /\bdocs?\/|writing doc|\bdoc\w* (?:style|conventions|guidelines)/i.test(heading.text)) &&
    (layout.folders.get(folder) ?? 0) < layout.files.length * MOST_OF_THE_PROJECT;
  const [inHeading, another] = foldersNamed(heading.text, layout);
  if (inHeading && !another && isPart(inHeading)) return inFolder(inHeading, "its heading names that folder");
  if (GENERAL.test(heading.text)) return undefined;

  const mentions = blocks.flatMap(({ text }) => foldersNamed(text, layout));
  const share = (folder: string): number => mentions.filter((path) => isWithin(folder, path)).length / mentions.length;
  const words = fileName(heading.text).split("-");
  const isNamesake = (folder: string): boolean => words.includes(wordFor(folder));
  const candidates = [...new Set(mentions.flatMap((path) => [path, ...foldersAbove(path)]))].filter(isPart);
  const agreed = candidates.filter((folder) => share(folder) >= AGREEMENT).sort((a, b) => b.length - a.length);
  const folder = agreed.find(isNamesake) ?? (mentions.length >= 2 ? agreed.find(isNearTheTop) : undefined);
  if (folder) return inFolder(folder, "the paths that it names lie there");
  if (mentions.length > 0 || words.length > 2) return undefined;
  const namesakes = layout.topFolders.filter(({ word }) => words.includes(word)).map(({ path }) => path);
  const [namesake] = namesakes.length === 1 ? namesakes.filter(isPart) : [];
  return namesake ? inFolder(namesake, "its heading names that folder") : undefined;
}

/** Headings that name a kind of file, wherever it lies. */
const KINDS: readonly [RegExp, string][] = [
  [/\b(?:tests?|testing|pruebas)\b/i, "*.test.* *.spec.* *_test.* *_spec.* test_*.py test/ tests/ __tests__/ spec/"],
  [/\b(?:migrations?|migraciones)\b/i, "migrations/ migrate/"],
  [
    /\b(?:css|styling|tailwind\w*|react|ui|frontend|components?|componentes)\b/i,
    "*.tsx *.jsx *.vue *.svelte *.erb *.css *.scss",
  ],
  [/\bgithub actions\b/i, ".github/workflows/"],
  [/\btypescript\b/i, "*.ts *.tsx"],
  [/\bpython\b/i, "*.py"],
  [/\brust\b/i, "*.rs"],
  [/\bterraform\b/i, "*.tf"],
];

function kindOf({ heading, blocks }: Section, { files }: Layout): Subject | undefined {
  // How to run the tests is needed without opening one.
  const givesCommands = blocks.some(
    ({ language, text }) =>
      /sh$|shell|console/.test(language ?? "") ||
      /\brun\b[^.]{0,40}`|`(?:p?npm|yarn|make|cargo|pytest|go) |`[\w/.]+ test\b/i.test(text),
  );
  const all =
    givesCommands || GENERAL.test(heading.text) ? undefined : KINDS.find(([words]) => words.test(heading.text))?.[1];
  const patterns = all?.split(" ").filter((pattern) => {
    const [piece, matches] = [pattern.split("*").sort((a, b) => b.length - a.length)[0] ?? "", ruleMatcher([pattern])];
    return files.some((file) => file.includes(piece) && matches(file));
  });
  return patterns?.length ? { patterns, why: "its heading names that kind of file" } : undefined;
}

/** Undefined for a section that any task may need, or whose subsections are about different things. */
export function subjectOf(section: Section, layout: Layout): Subject | undefined {
  const own = (one: Section): Subject | undefined =>
    /\btest/i.test(one.heading.text) ? kindOf(one, layout) : (folderOf(one, layout) ?? kindOf(one, layout));
  const subject = own(section);
  const strays = (child: Section): boolean => {
    const { folder } = own(child) ?? {};
    return folder !== undefined && subject?.folder !== undefined && !isWithin(subject.folder, folder);
  };
  return section.children.some(strays) ? undefined : subject;
}
