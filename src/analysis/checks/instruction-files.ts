import { filesMatching, folderRuns } from "../../host/file-list.ts";
import { memoize } from "../../host/lazy.ts";
import { basename, dirname, join, relative } from "../../host/paths.ts";
import type { InstructionPlace } from "../../knowledge/agents/agent.ts";
import { agentNamed, agents, defaultAgent, EXTENSION_FOLDERS } from "../../knowledge/agents/all.ts";
import { importsIn, importTarget } from "../../syntax/markdown/imports.ts";
import { type Markdown, readMarkdown } from "../../syntax/markdown/markdown.ts";
import type { Project } from "./project.ts";

type InstructionKind = InstructionPlace[1] | "import";

/** A place where an agent looks. The file may be unreadable, or a link that leads nowhere. */
export interface InstructionPath {
  /** Absolute. */
  readonly path: string;
  readonly kind: InstructionKind;
  /** Whose file it is, by its name. `shared` is AGENTS.md and `.agents/`. */
  readonly agent: string;
  /** The folder that it applies to: its own, or the one that holds its `.claude`. An import takes its importer's. */
  readonly base: string;
}

export interface InstructionFile extends InstructionPath {
  /** The real path, so that a finding names the file to edit. */
  readonly path: string;
  /** Where the agent finds it: `path`, or a link to it. */
  readonly foundAs: string;
  readonly markdown: Markdown;
  /** The file that imports it, if any. */
  readonly importedBy?: InstructionFile;
}

const SHARED_PLACES: readonly InstructionPlace[] = [
  [new RegExp(`(?:^|/)(?:(?:${EXTENSION_FOLDERS.join("|").replaceAll(".", "\\.")})/)?AGENTS\\.md$`), "instructions"],
  [/(?:^|\/)\.agents\/skills\/[^/]+\/SKILL\.md$/, "skill"],
];

const PLACES = [...agents, { name: "shared", instructionPlaces: SHARED_PLACES }].flatMap(
  ({ name, instructionPlaces }) => instructionPlaces.map((place) => [...place, name] as const),
);

const ANY_PLACE = new RegExp(PLACES.map(([place]) => place.source).join("|"));

const NOT_THIS_PROJECT =
  /(?:^|\/)(?:[^/]*[-_.])?(?:templates?|plantillas?|fixtures?|examples?|ejemplos?|samples?|testdata|test-data|snapshots|scaffolds?|stubs|boilerplates?|vendors?|vendored|third[-_]party|node_modules|archived?|backups?)_*(?:\/|$)|(?:^|\/)(?:\.[a-z]+\/(?:worktrees|plugins|overrides)|skills\/[^/]+|tests?\/(?:[^/]+\/)*(?:cases|data|resources|mocks?(?:[-_][^/]+)?)|presets|starters|skeletons?|blueprints)(?:\/|$)/i;

/** Whether a folder (relative to the root) holds templates, fixtures or others' code, whose instructions are not this project's. */
export const isSampleFolder = (folder: string): boolean => NOT_THIS_PROJECT.test(folder);

// Remembered by the list of files, which the language server keeps between runs.
const basesAmong = memoize((files: readonly string[]) =>
  memoize((name: string): string[] => {
    const inner = `/${name}/`;
    const folders = folderRuns(files).filter(({ folder }) => folder.includes(name));
    const nested = folders.map(({ folder }) => folder.slice(0, Math.max(0, `${folder}/`.indexOf(inner))));
    return [...new Set(["", ...nested])].filter((base) => !isSampleFolder(base));
  }),
);

/** The files at which some agent looks for instructions. */
export const instructionsAmong = (files: readonly string[]): readonly string[] => filesMatching(files, ANY_PLACE);

/** The project's folders with this name, such as `.claude`, the root's first. */
export const foldersNamed = (project: Project, name: string): string[] =>
  basesAmong(project.files())(name).map((base) => join(project.root, base, name));

/** The files that git lists, plus ignored files at the top and files behind linked folders. */
function candidates(project: Project): Set<string> {
  const { host, root } = project;
  const supports = agents.flatMap((agent) => agent.extensions ?? []);
  const top = [root, ...supports.map(({ folder }) => join(root, folder))].flatMap((folder) =>
    host.list(folder).map(({ name }) => join(folder, name)),
  );
  const extensions = supports.flatMap(({ folder: name, filesIn }) =>
    foldersNamed(project, name).flatMap((folder) => filesIn(host, folder)),
  );
  return new Set([
    ...[...top, ...extensions].map((path) => relative(root, path)),
    ...instructionsAmong(project.files()),
  ]);
}

export const instructionPaths = memoize((project: Project): readonly InstructionPath[] =>
  [...candidates(project)].flatMap((file) => {
    for (const [place, kind, agent] of PLACES) {
      const base = place.exec(file)?.index;
      if (base === undefined) continue;
      if (isSampleFolder(file.slice(0, base))) return [];
      return { path: join(project.root, file), kind, agent, base: join(project.root, file.slice(0, base)) };
    }
    return [];
  }),
);

const isReadme = (path: string): boolean => /^(?:readme|index|changelog)\b/i.test(basename(path));

const OTHER_AGENTS = [...agents.filter((agent) => agent !== defaultAgent).map(({ name }) => name), "jules"];
const titleNames = (body: string, names: readonly string[], end = ""): boolean =>
  new RegExp(String.raw`^\s*#.*\b(?:${names.join("|")})\b${end}`, "i").test(body);

/** Its title addresses an agent other than the default one, so it differs from the other files on purpose. */
export const isForOneAgent = ({ markdown: { body } }: InstructionFile): boolean =>
  titleNames(body, OTHER_AGENTS, "(?!\\.md)") && !titleNames(body, [defaultAgent.name]);

export const takesImports = ({ kind, agent }: InstructionPath): boolean =>
  ["instructions", "rule", "import"].includes(kind) && (agent === "shared" || !!agentNamed(agent).loading);

/**
 * Every file of the project that tells an agent what to do, once each: nested ones, Markdown imports, rules, skills,
 * subagents, commands and other agents' files. Templates, fixtures and a README beside subagents are left out.
 */
export const instructionFiles = memoize((project: Project): readonly InstructionFile[] => {
  const { host } = project;
  const files = new Map<string, InstructionFile>();
  function add(found: InstructionPath, importedBy?: InstructionFile): void {
    const path = host.realPath(found.path);
    const markdown = path === undefined || files.has(path) ? undefined : readMarkdown(host, path);
    if (path === undefined || !markdown || markdown.text.includes("\0")) return;
    files.set(path, { ...found, path, foundAs: found.path, markdown, importedBy });
  }
  const paths = instructionPaths(project).filter(
    ({ kind, path }) => !((kind === "subagent" || kind === "command") && isReadme(path)),
  );
  // If a file is found under two names, keep its real name; but keep the name at which Claude Code finds a skill.
  const rank = ({ path, kind, agent }: InstructionPath): number =>
    Number(kind === "instructions" ? host.realPath(path) !== path : agent !== defaultAgent.name);
  for (const found of paths.toSorted((a, b) => rank(a) - rank(b))) add(found);
  for (const file of files.values()) {
    for (const { target } of takesImports(file) ? importsIn(file.markdown) : []) {
      const path = importTarget(host, dirname(file.path), target);
      if (path?.endsWith(".md")) add({ path, kind: "import", agent: file.agent, base: file.base }, file);
    }
  }
  return [...files.values()];
});
