import { currentBranch, trackedFiles } from "../../../host/git-facts.ts";
import { type Host, isFile, type Repository, readText } from "../../../host/host.ts";
import { basename, join, relative } from "../../../host/paths.ts";
import { ENV_FILES, ENV_TEMPLATES, type StockFacts } from "../../../knowledge/policy/stock.ts";
import { escapeGitignore, gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import { TASK_FILES } from "../tasks.ts";
import { secretFiles } from "./secret-files.ts";

const USUAL_BRANCHES = ["main", "master", "trunk"];
const NOT_THE_PRODUCT =
  /(^|\/)(node_modules|vendor|tests?|__tests__|fixtures?|testdata|examples?|templates?|docs?|\.[^/]+)\//;
const MIGRATION =
  /^((?:.*?\/)?(?:migrations?|migrate|drizzle|alembic\/versions))\/(?:[^/]+\/)*?V?\d[^/]*(?:\/[^/]+)?\.(?:sql|py|rb|ts|js|php|go|cs|exs)$/i;
const ALEMBIC = /^((?:.*\/)?(?:alembic|migrations)\/versions)\/[^/]+\.py$/;
const GENERATED = [
  "generated/",
  "__generated__/",
  "*.generated.*",
  "*.gen.go",
  "*.gen.ts",
  "*.pb.go",
  "*_pb2.py",
  "*.g.dart",
];

export const taskFiles = (host: Host, root: string): string[] =>
  TASK_FILES.filter((file) => isFile(host, join(root, file)));

export const remoteDefaultBranch = (host: Host, { commonDir }: Repository): string | undefined =>
  readText(host, join(commonDir, "refs/remotes/origin/HEAD"))
    ?.match(/refs\/remotes\/origin\/(.+)/)?.[1]
    ?.trim();

function defaultBranch(host: Host, repository: Repository | undefined): string {
  if (!repository) return "main";
  const named = remoteDefaultBranch(host, repository);
  if (named) return named;
  const candidates = ["refs/remotes/origin", "refs/heads"].flatMap((kind) =>
    USUAL_BRANCHES.map((name) => `${kind}/${name}`),
  );
  const existing = repository.git(["for-each-ref", "--format=%(refname)", ...candidates])?.split("\n") ?? [];
  const usual = candidates.find((ref) => existing.includes(ref));
  return usual ? basename(usual) : (currentBranch(host, repository) ?? "main");
}

/** A path as a gitignore pattern that matches it alone. */
const literal = (path: string): string => `/${escapeGitignore(path)}`;

function migrations(files: readonly string[]): StockFacts["migrations"] {
  const examples = new Map<string, string>();
  for (const file of files) {
    const folder = /migrat|drizzle|alembic/i.test(file) ? (ALEMBIC.exec(file) ?? MIGRATION.exec(file))?.[1] : undefined;
    if (folder !== undefined && !examples.has(folder)) examples.set(folder, file);
  }
  const [example] = examples.values();
  if (example === undefined) return undefined;
  // The tools rewrite their own bookkeeping with each new migration.
  const bookkeeping = [
    "*.md",
    "_journal.json",
    "migration_lock.toml",
    "atlas.sum",
    "__init__.py",
    "index.*",
    "*ModelSnapshot.cs",
  ];
  const inFolders = files.filter((file) => [...examples.keys()].some((folder) => file.startsWith(`${folder}/`)));
  const except = bookkeeping.filter((pattern) => inFolders.some(gitignoreMatcher([pattern])));
  return { paths: [...examples.keys()].map((folder) => `${literal(folder)}/**`), except, example };
}

function generated(host: Host, root: string, files: readonly string[]): StockFacts["generated"] {
  const likely = files.filter((file) => /gen|\.pb\.|_pb2|\.g\./.test(file));
  const paths = GENERATED.filter((pattern) => likely.some(gitignoreMatcher([pattern])));
  const example = likely.find(gitignoreMatcher(paths));
  const tasks = taskFiles(host, root);
  // The rule exempts the project's tasks. Without any, git's hooks would refuse the generator's own output.
  return example === undefined || tasks.length === 0 ? undefined : { paths, tasks, example };
}

/** Next.js and Vite projects commit these on purpose. A `.env`, or a local or production one, may hold secrets. */
const isSharedEnv = (file: string): boolean =>
  /(^|\/)\.env\.[^/]+$/.test(file) && !/\.(local|example|sample|template|dist)$|\.env\.prod/.test(file);

const isEnvFile = gitignoreMatcher([...ENV_FILES, ...ENV_TEMPLATES.map((pattern) => `!${pattern}`)]);

export function stockFacts(host: Host, root: string): StockFacts {
  const repository = host.repository(root);
  const below = repository && repository.root !== root ? `${relative(repository.root, root)}/` : "";
  const tracked = [...((repository && trackedFiles(repository)) ?? [])];
  const files = tracked.filter((file) => file.startsWith(below)).map((file) => file.slice(below.length));
  const product = files.filter((file) => !NOT_THE_PRODUCT.test(file));
  return {
    defaultBranch: defaultBranch(host, repository),
    secretFiles: secretFiles(host, root),
    migrations: migrations(product),
    generated: generated(host, root, product),
    sharedEnvFiles: [
      ...files.filter(isSharedEnv).map(literal),
      ...(isFile(host, join(root, ".env/pyvenv.cfg")) ? ["/.env"] : []),
    ],
    committedEnvFiles: files
      .filter((file) => basename(file).startsWith(".env") && isEnvFile(basename(file)) && !isSharedEnv(file))
      .map(literal),
  };
}
