/** Fits the paths of a lock to the repository's files. */
import { isGeneratedName, saysGenerated } from "../../../effects/loss/worth.ts";
import { isIgnoredByGit, trackedFiles } from "../../../host/git-facts.ts";
import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { basename, dirname, extname, join } from "../../../host/paths.ts";
import { MANIFESTS } from "../../../knowledge/content/dependencies/manifests.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { MIGRATIONS } from "../../../knowledge/policy/prohibitions/deeds.ts";
import { combined, type Where } from "../../../knowledge/policy/prohibitions/place.ts";
import { escapeGitignore, gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import { instructionsAmong } from "../../checks/instruction-files.ts";
import type { Project } from "../../checks/project.ts";
import { isGrown } from "../borne-out.ts";
import type { Objection } from "./objection.ts";

type OnFiles = EffectPattern & Where & Required<Pick<Where, "paths">>;

const NOTHING_TO_GUARD: Objection = { kind: "nothing-to-guard" };
/** A rule with a longer list of exceptions no longer says what its sentence does. */
const MOST_SPARED = 5;
const MOST_READ = 200;

/** These are what a team commits on purpose, where its secrets and local files stay out. */
const HARMLESS_COPY =
  /(?:^|[/.])(?:tests?|testdata|fixtures?|e2e|examples?|samples?|templates?|ci)(?:[/.]|$)|\/\.git\w+$/;

function filesIn(project: Project, { paths = ["*"], except = [] }: Where): string[] {
  const [isNamed, isSpared] = [gitignoreMatcher(paths), gitignoreMatcher(except)];
  return project.files().filter((name) => isNamed(name) && !isSpared(name));
}

const exactly = (name: string): string => `/${escapeGitignore(name)}`;
const sparing = (pattern: OnFiles, names: readonly string[]): EffectPattern => ({
  ...pattern,
  ...combined(pattern, { except: names.map(exactly) }),
});

/** "Never commit `.env` files" is not about the `tests/.env` that the team tracks, unless it names that very file. */
function sparingTracked(project: Project, pattern: OnFiles): EffectPattern | Objection {
  const named = pattern.paths.length === 1 ? pattern.paths[0]?.replace(/^\/|\*+$/g, "") : undefined;
  const isNamed = (name: string): boolean => name === named || (!!named?.endsWith("/") && name.startsWith(named));
  const tracked = project.repository && trackedFiles(project.repository);
  const files = filesIn(project, pattern).filter((name) => tracked?.has(name));
  // A `.gitkeep` holds its folder's place.
  const others = files.filter((name) => !isNamed(name) || basename(name).startsWith(".git"));
  if (others.length > MOST_SPARED) return { kind: "broken-today", files };
  // Any other tracked file may be the very leak that the sentence is about, so it stays in the evidence.
  return sparing(
    pattern,
    others.filter((name) => HARMLESS_COPY.test(name)),
  );
}

/** A migration, or its folder, starts with its place in the order. Alembic's start with a hash. */
const MIGRATION =
  /^(.*?(?:migrations?|migrate|drizzle|alembic)\/(?:[^/]+\/)*?)(?:m?\d{2}|\d_|V[\d._]+__|Version\d|[\da-f]{12}_)(?!.*\.mdx?$)/i;

/** The folders that hold the repository's migrations, without the code that runs them. */
function onRealMigrations(project: Project, pattern: OnFiles): EffectPattern | Objection {
  const migrations = project.files().filter((name) => MIGRATION.test(name));
  if (migrations.length === 0) return NOTHING_TO_GUARD;
  const usual = pattern.paths.filter((path) => migrations.some(gitignoreMatcher([path])));
  const isUsual = gitignoreMatcher(usual);
  const folders = migrations.flatMap((name) => (isUsual(name) ? [] : `${exactly(MIGRATION.exec(name)?.[1] ?? "")}**`));
  const placed = { ...pattern, paths: [...usual, ...new Set(folders)] };
  const others = filesIn(project, placed).filter((name) => !MIGRATION.test(name) && extname(name) !== ".sql");
  return others.length > MOST_SPARED ? { kind: "hand-written", files: others } : sparing(placed, others);
}

const isNotes = (name: string): boolean => basename(name) === "README.md" || instructionsAmong([name]).length > 0;

/** Where a generator marks its files, one of the same kind without the mark is someone's own. So is a lone README. */
function onGeneratedOnly(project: Project, pattern: OnFiles, files: readonly string[]): EffectPattern | Objection {
  const isMarked = memoize((name: string) => saysGenerated(readText(project.host, join(project.root, name)) ?? ""));
  const some = files.filter((_, at) => at % Math.ceil(files.length / MOST_READ) === 0);
  const kinds = new Set(some.filter(isMarked).map(extname));
  const own = some.filter((name) => kinds.has(extname(name)) && !isGeneratedName(name) && !isMarked(name));
  if (own.length > 0 && !kinds.has(".md")) return { kind: "hand-written", files: own };
  const notes = files.filter((name) => isNotes(name) && !isMarked(name));
  const hasDocuments = notes.length === files.length || files.some((name) => name.endsWith(".md") && !isNotes(name));
  return hasDocuments || notes.length > MOST_SPARED ? pattern : sparing(pattern, notes);
}

function onEditedFiles(project: Project, pattern: OnFiles, isGenerated: boolean): EffectPattern | Objection {
  const { host, root, repository } = project;
  const [path = "", ...more] = pattern.paths;
  const files = filesIn(project, pattern);
  const isLoneName = more.length === 0 && /^[\w.-]+\/?$/.test(path);
  const isNestedFolder = more.length === 0 && /^\w[\w.-]*\/[\w./-]+\/$/.test(path);
  const isIgnored = (): boolean => isIgnoredByGit(repository, join(root, path, path.endsWith("/") ? "file" : ""));
  const isAbsent = (): boolean => files.length === 0 && isGrown(project) && !host.stat(join(root, path));
  const atTop = { ...pattern, paths: [`/${path}`] };
  // Git ignores the bundle `mocha.js` at the top, and `bin/mocha.js` is someone's source.
  if (isLoneName && isIgnored()) return files.some((name) => !name.startsWith(path)) ? atTop : pattern;
  // A `.env` and what a tool makes may be missing from a fresh clone.
  if (isLoneName && isAbsent() && !isGenerated && !path.startsWith(".env")) return NOTHING_TO_GUARD;
  // Output that is neither here nor ignored lies in some other folder than the sentence gives.
  if (isNestedFolder && isAbsent() && !isIgnored()) return NOTHING_TO_GUARD;
  return isGenerated ? onGeneratedOnly(project, pattern, files) : pattern;
}

function guardsDependencies(project: Project, { text, folder }: Sentence): boolean {
  // Where the repository has packages of its own, "a new package" may be one more of those.
  const hasOwn = filesIn(project, { paths: ["/packages/", "/crates/"] }).length > 0;
  if (hasOwn && !/dep|install|npm|external|third/i.test(text)) return false;
  // A project whose build system we cannot read may still have a `package.json` for its website, further down.
  const beside = project.files().filter((name) => dirname(`/${name}`) === `/${folder}`);
  return beside.some((name) => MANIFESTS.some(({ files }) => files.test(`/${name}`)));
}

/** Go imports `pgx` as `github.com/jackc/pgx`, so the short name that people write would match nothing. */
function inFull(project: Project, name: string): string[] {
  if (!/^[\w-]+$/.test(name)) return [name];
  const required = filesIn(project, { paths: ["go.mod"] }).flatMap(
    (file) =>
      readText(project.host, join(project.root, file))?.match(/(?<![\w./-])[\w./-]+(?= v\d\S*[ \t\r]*$)/gm) ?? [],
  );
  return [name, ...new Set(required.filter((path) => path.replace(/\/v\d+$/, "").endsWith(`/${name}`)))];
}

/** In a folder of documents, a ban on some code is about their samples, which no lock reads. */
function isAboutDocuments(project: Project, { paths }: Where): boolean {
  const files = paths && isGrown(project) ? filesIn(project, { paths }) : [];
  return files.filter((name) => /\.(?:mdx?|rst|adoc)$/.test(name)).length > files.length / 2;
}

interface Sentence {
  readonly text: string;
  /** That of its instruction file, from the root. */
  readonly folder: string;
  /** Its paragraph says that a tool makes the files. */
  readonly isGenerated: boolean;
}

/** The pattern as the repository's files narrow it, or why it does not fit them. */
export function fitted(project: Project, pattern: EffectPattern, sentence: Sentence): EffectPattern | Objection {
  if (pattern.effect === "dependency" && !pattern.names && isGrown(project))
    return guardsDependencies(project, sentence) ? pattern : NOTHING_TO_GUARD;
  if (pattern.effect === "import") {
    const named = { ...pattern, modules: pattern.modules.flatMap((name) => inFull(project, name)) };
    return isAboutDocuments(project, named) ? NOTHING_TO_GUARD : named;
  }
  if (!("paths" in pattern) || !pattern.paths) return pattern;
  const onFiles = { ...pattern, paths: pattern.paths };
  if (pattern.paths === MIGRATIONS.paths && isGrown(project)) return onRealMigrations(project, onFiles);
  switch (pattern.effect) {
    case "commit":
      return sparingTracked(project, onFiles);
    case "write":
      return onEditedFiles(project, onFiles, sentence.isGenerated);
    case "add":
      return isAboutDocuments(project, onFiles) ? NOTHING_TO_GUARD : pattern;
    default:
      return pattern;
  }
}
