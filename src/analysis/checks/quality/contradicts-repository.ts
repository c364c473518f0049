import { join, relative } from "../../../host/paths.ts";
import { taskCalls } from "../../../knowledge/content/tasks/calls.ts";
import { writtenCommands } from "../../../syntax/markdown/commands.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { InstructionFile } from "../instruction-files.ts";
import { concerns, filesNamed, type Manifest, manifestsOf } from "../manifests.ts";
import type { Project } from "../project.ts";
import { type Hedge, hedgesAt } from "../stale/hedges.ts";
import { isBelow, nameOf, parentOf } from "../stale/tree.ts";
import { standingFiles } from "../standing-files.ts";
import { PACKAGE_MANAGER, stancesOf } from "./stances.ts";

const LOCKFILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$/;
const EXCUSES: readonly Hedge[] = ["negated", "example", "elsewhere", "gone", "optional", "conditional", "unread"];
const ORDERS = /(?:^|[:|]|\b(?:run|use|with|ejecutar?|usar?|con))[*\s]*`$/i;
const SAYS_ABSENT = /\b(?:there(?: is|'s) (?:\w+ )?no|no (?:hay|existe)(?: (?:un|el|script))*) `$/i;

const managerOf = (lockfile: string): string =>
  nameOf(lockfile)
    .replace(/[-.].*/, "")
    .replace("package", "npm");

/** The one package manager of all the packages around `base`, with its lockfile. */
function soleManager(project: Project, base: string): { name: string; lockfile: string } | undefined {
  const lockfiles = filesNamed(project, LOCKFILE).filter((file) => concerns(project, base, file));
  const [lockfile] = lockfiles;
  if (lockfile === undefined) return undefined;
  const name = managerOf(lockfile);
  const agrees = ({ file, fields: { packageManager = name } }: Manifest): boolean =>
    String(packageManager).startsWith(name) && lockfiles.some((lock) => isBelow(parentOf(lock), file));
  const manifests = manifestsOf(project).filter(({ file }) => concerns(project, base, file));
  return lockfiles.every((file) => managerOf(file) === name) && manifests.every(agrees)
    ? { name, lockfile }
    : undefined;
}

/** A place that has the agent use a package manager. */
interface Use {
  readonly manager: string;
  readonly said: string;
  readonly start: number;
  /** The text around it, which may offer another. */
  readonly among: string;
}

function installsIn({ markdown }: InstructionFile): Use[] {
  return writtenCommands(markdown).flatMap(({ words: [program, verb, ...rest], block, after }) => {
    if (!program || !verb || !/^(?:p?npm|yarn|bun) (?:install|i|ci)$/.test(`${program.value} ${verb.value}`)) return [];
    // With a name it may be a global tool, or advice for the package's users.
    if (after.length > 0 || !rest.every(({ value }) => /^--[^g]/.test(value))) return [];
    const before = markdown.text.slice(Math.max(block.start, program.start - 40), program.start);
    // Inside a component's tags, it is the text of a sample page.
    if (block.kind !== "code" && (!ORDERS.test(before) || /^<[A-Z]/.test(block.text))) return [];
    const hedges = hedgesAt(markdown, block, program.start);
    if (EXCUSES.some((hedge) => hedges.has(hedge))) return [];
    const said = `\`${program.value} ${verb.value}\``;
    return { manager: program.value, said, start: program.start, among: block.text };
  });
}

function wrongManager(project: Project, file: InstructionFile): Claim[] {
  if (!/\b(?:p?npm|yarn|bun)\b/i.test(file.markdown.text)) return [];
  const stated = stancesOf(file)
    .filter(({ topic }) => topic === PACKAGE_MANAGER)
    .map(
      ({ answer, alsoFits, sentence }): Use => ({
        manager: answer,
        said: answer,
        start: sentence.start,
        among: alsoFits.join(" "),
      }),
    );
  const uses = [...stated, ...installsIn(file)];
  const real = uses.length > 0 ? soleManager(project, file.base) : undefined;
  if (!real) return [];
  return uses
    .filter(({ manager, among }) => manager !== real.name && !new RegExp(`\\b${real.name}\\b`).test(among))
    .map(({ said, start }) => ({
      at: { file: file.path, line: file.markdown.lineAt(start) },
      message: `This says to use ${said}, but the lockfile is ${real.lockfile}, so the agent ignores it and writes a second lockfile.`,
      severity: file.base === project.root ? undefined : "info",
      cause: real.lockfile,
      fix: `write \`${real.name}\`.`,
    }));
}

function* scriptsSaidToBeMissing(project: Project, { markdown, path, base }: InstructionFile): Generator<Claim> {
  for (const command of writtenCommands(markdown)) {
    const start = command.words[0]?.start ?? 0;
    const [call] = SAYS_ABSENT.test(markdown.text.slice(Math.max(0, start - 40), start)) ? taskCalls(command) : [];
    if (call?.runner.kindOfFile !== "package.json") continue;
    const own = manifestsOf(project).find(({ file }) => file === join(relative(project.root, base), "package.json"));
    // "There is no `npm test` in the worker" is about another package.
    const isElsewhere = /^[^`]*`(?: script)? (?:in|for|en|para) (?!this|the (?:root|repo)|este)/.test(
      markdown.text.slice(start, start + 120),
    );
    if (!own || isElsewhere || !Object.hasOwn(own.scripts, call.name.value)) continue;
    yield {
      at: { file: path, line: markdown.lineAt(start) },
      message: `This says that there is no \`${call.text}\`, but ${own.file} defines it.`,
      fix: "remove the sentence or the script. If it must not be run, say that.",
    };
  }
}

const onPnpm = (text: string): ExampleFiles => ({
  "package.json": '{ "scripts": { "dev": "vite" } }',
  "pnpm-lock.yaml": "",
  "CLAUDE.md": text,
});

export const contradictsRepository = defineCheck({
  code: "contradicts-repository",
  severity: "warning",
  what: "An instruction names another package manager than the repository's lockfile, or says that a script does not exist when it does.",
  why: "The agent believes the instruction over the files. With the wrong package manager it installs other versions and leaves a second lockfile.",
  fix: "Correct the sentence.",
  find: (project) =>
    standingFiles(project).flatMap((file) => [
      ...wrongManager(project, file),
      ...scriptsSaidToBeMissing(project, file),
    ]),
  fires: {
    "an install": onPnpm("```sh\nnpm ci\n```"),
    "a stated manager": onPnpm("Usa siempre yarn."),
    "a script said not to exist": onPnpm("There is no `pnpm dev` script in this repo."),
  },
  quiet: {
    forbidden: onPnpm("Do not run `npm install`."),
    "forbidden in another script": onPnpm("- `npm install` は使用しない"),
    "only described": onPnpm("A wrong version makes our users' builds fail at `npm install`."),
    "npm's workspaces under Yarn": { "package.json": "{}", "yarn.lock": "", "CLAUDE.md": "Uses npm workspaces." },
    "a global tool": onPnpm("Run `npm install -g vercel`."),
    "another folder's lockfile": { "a/CLAUDE.md": "Run `npm install`.", "a/package.json": "{}", "b/yarn.lock": "" },
    "two lockfiles": { ...onPnpm("Run `npm install`."), "site/package-lock.json": "" },
  },
});
