import { cited } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { type TaskCall, taskCalls } from "../../../knowledge/content/tasks/calls.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import { writtenCommands } from "../../../syntax/markdown/commands.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import { isKit } from "../dotfiles.ts";
import type { InstructionFile } from "../instruction-files.ts";
import { filesNamed, manifestsOf, tasksOf } from "../manifests.ts";
import type { Project } from "../project.ts";
import { beforeRemoval } from "./before-removal.ts";
import { filesInUse, isGeneric, isMainPage } from "./files-in-use.ts";
import { hedgesAt } from "./hedges.ts";
import { originOf } from "./page-origin.ts";
import { causedBy, placeOf } from "./paths/claim.ts";
import { pointsOfHedges } from "./score.ts";
import { librariesRun } from "./tasks/dotnet.ts";
import { removedPackages } from "./tasks/packages.ts";
import { type TaskRemoval, taskRemovals } from "./tasks/renames.ts";
import { leavesProject, treeOf } from "./tree.ts";

interface Call extends TaskCall {
  readonly file: InstructionFile;
  readonly isKnown: boolean;
  /** Only git can show that it was meant as a task of this repository. */
  readonly needsHistory: boolean;
  /** The package.json that the command picks, when only other packages have the script. */
  readonly lackingIn?: string;
}

function packageWithout(project: Project, { runner, within, name }: TaskCall): string | undefined {
  if (within === undefined || runner.kindOfFile !== "package.json") return undefined;
  const [picked, other] = manifestsOf(project).filter(
    ({ file, fields }) => fields.name === within || file === join(within, "package.json"),
  );
  const isThere = picked && [picked.scripts, picked.dependencies].some((names) => Object.hasOwn(names, name.value));
  return isThere || other ? undefined : picked?.file;
}

/** Without a script of that name, `yarn playwright` starts the program of `@playwright/test`. */
const runsDependency = (project: Project, { mayBeProgram, name }: TaskCall): boolean =>
  mayBeProgram &&
  manifestsOf(project).some(({ dependencies }) =>
    Object.keys(dependencies).some((dependency) => dependency.split(/[@/]/).includes(name.value)),
  );

/** Some runners take each script in a folder of tasks for one. */
const runsFile = (project: Project, { mayBeProgram, name }: TaskCall): boolean =>
  mayBeProgram &&
  treeOf(project)
    .withStemOf(name.value.replace(/.*:/, ""))
    .some((path) => path.includes("tasks/"));

/** Further into a line of prose, the text may be telling what to run in some other place. */
const LONGEST_LEAD = 160;

function callsIn(project: Project, file: InstructionFile): Call[] {
  return writtenCommands(file.markdown)
    .flatMap(taskCalls)
    .filter((call) => !runsDependency(project, call) && !runsFile(project, call))
    .flatMap((call) => {
      const tasks = tasksOf(project)(call.runner);
      const needsHistory = call.mayBeProgram || filesNamed(project, call.runner.files).length === 0;
      if (!tasks?.has(call.name.value)) return tasks ? { ...call, file, isKnown: false, needsHistory } : [];
      const lackingIn = packageWithout(project, call);
      return { ...call, file, isKnown: !lackingIn, needsHistory: needsHistory || !!lackingIn, lackingIn };
    });
}

const isExcused = (project: Project, { file, command }: Call): boolean =>
  isGeneric(file) ||
  file.markdown.text.endsWith("|| ", command.words[0]?.start) ||
  leavesProject(treeOf(project), command.after);

/** `wasRight`: the root's own page had this line while the task existed. */
function isHedged({ file, command, name }: Call, wasRemoved: boolean, wasRight: boolean): boolean {
  // A task that writes or creates something still has to exist.
  const harmless = ["created", "written", ...(wasRight ? ["optional"] : [])];
  const hedges = [...hedgesAt(file.markdown, command.block, name.start)].filter(([hedge]) => !harmless.includes(hedge));
  return pointsOfHedges(hedges, wasRight) < (wasRemoved ? -7 : -4);
}

function namesAmong(calls: readonly Call[]): { known: string[]; unknown: string[] } {
  const names = (isKnown: boolean): string[] => [
    ...new Set(calls.filter((call) => call.isKnown === isKnown).map(({ name }) => name.value)),
  ];
  return { known: names(true), unknown: names(false) };
}

/** Whether the other calls show that a file was written for this project. */
function groundedBy(calls: readonly Call[]): (file: InstructionFile) => boolean {
  const origin = namesAmong(calls.filter(({ file }) => file.kind === "instructions"));
  return memoize((file: InstructionFile) => {
    const { known, unknown } = namesAmong(calls.filter((call) => call.file === file));
    if (file.kind === "instructions") {
      return known.length >= unknown.length || origin.known.length >= origin.unknown.length;
    }
    // Every project has `test` and `build`, so a borrowed skill gets those right too.
    return known.length >= 2 * unknown.length && known.filter((name) => /[:-]/.test(name)).length >= 2;
  });
}

/** Among `test:ui` and `test:e2e`, only what follows `test:` can show a misspelling. */
function likelyMeant(name: string, known: readonly string[]): string | undefined {
  const nearest = nearestName(name, known);
  const prefix = name.slice(0, name.lastIndexOf(":") + 1);
  const isClose =
    !nearest?.startsWith(prefix) || nearestName(name.slice(prefix.length), [nearest.slice(prefix.length)]);
  return isClose && nearest !== name ? nearest : undefined;
}

/** `wasNamed`: the page named the task before its removal, which is therefore the cause. */
function claimOf(project: Project, call: Call, removal: TaskRemoval | undefined, wasNamed: boolean): Claim {
  const { file, runner, name, text, lackingIn } = call;
  const tasks = tasksOf(project)(runner);
  const renamedTo = removal?.renamedTo && tasks?.has(removal.renamedTo) ? removal.renamedTo : undefined;
  const meant = renamedTo ?? likelyMeant(name.value, tasks?.names ?? []);
  const { noun, kindOfFile } = runner;
  const task = `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;
  const lack = lackingIn ? `${lackingIn} has no ${noun}` : `no ${kindOfFile} in the repository has ${task}`;
  const reason =
    removal && (wasNamed || renamedTo)
      ? `the ${noun} ${name.value} was ${renamedTo ? "renamed" : "removed"} in ${cited(removal)}`
      : `${lack} ${name.value}`;
  const edit = renamedTo && { start: name.start, end: name.start + name.value.length, text: renamedTo };
  const isInPlace = file.markdown.text.startsWith(name.value, name.start);
  return {
    at: placeOf({ file, start: name.start }),
    message: `\`${text}\` fails: ${reason}.`,
    cause: `${kindOfFile} ${name.value}`,
    fix: meant
      ? `write \`${text.slice(0, -name.value.length)}${meant}\`.`
      : `name ${task} that exists, or add this one.`,
    ...causedBy(removal, edit && isInPlace ? [{ file: file.path, edits: [edit] }] : undefined),
  };
}

function* missingTasks(project: Project): Generator<Claim> {
  const calls = filesInUse(project).flatMap((file) => callsIn(project, file));
  const unknown = calls.filter((call) => !call.isKnown && !isExcused(project, call));
  const isGrounded = groundedBy(calls.filter(({ needsHistory }) => !needsHistory));
  const removalOf = taskRemovals(project, unknown);
  const pastOf = memoize((call: Call) => {
    const removal = removalOf(call, call.lackingIn);
    return removal && { mention: { file: call.file, start: call.name.start, written: call.name.value }, removal };
  });
  const before = beforeRemoval(
    project,
    unknown.flatMap((call) => pastOf(call) ?? []),
  );
  for (const call of unknown) {
    const { file, name, needsHistory } = call;
    const [past, inMainPage] = [pastOf(call), isMainPage(project, file)];
    const isListed = name.start - file.markdown.text.lastIndexOf("\n", name.start) <= LONGEST_LEAD;
    if (!past && (needsHistory || !isListed || !isGrounded(file))) continue;
    if (isHedged(call, past !== undefined, past !== undefined && inMainPage && before.hadLine(past))) continue;
    // Any project has `test` and `build`, so a borrowed page may mean another's, and a runner may have them built in.
    const isOwnTask = (): boolean =>
      /[:-]/.test(name.value) || (!call.mayBeProgram && originOf(project, file) === "own");
    const wasNamed = past !== undefined && before.hadMention(past);
    const isProven = (past ? wasNamed || isOwnTask() : inMainPage) && !isKit(project);
    yield { ...claimOf(project, call, past?.removal, wasNamed), severity: isProven ? "warning" : "info" };
  }
}

const scripts = (named: Record<string, string>): string => JSON.stringify({ scripts: named }, null, 2);
const saying = (text: string): ExampleFiles => ({
  "CLAUDE.md": `Run \`npm run build\`.\n\n${text}`,
  "package.json": scripts({ build: "tsc" }),
});

export const missingTask = defineCheck({
  code: "missing-task",
  severity: "warning",
  what: "An instruction runs a package script, make target or just recipe that no package.json, Makefile or justfile of the repository defines. Or git shows that it runs a removed task of another runner, such as Task, Composer, mise, Rake or tox, a removed Compose service, or a workspace's package or Cargo program that is gone. Or it runs a .NET project that is a library.",
  why: "The command fails, and the agent guesses another or skips the step.",
  fix: "Write the present name. `--fix` does it where git shows the script renamed.",
  find: (project) => [...missingTasks(project), ...removedPackages(project), ...librariesRun(project)],
  fires: {
    "a renamed script": [
      { ...saying("Then `pnpm test:unit`."), "package.json": scripts({ build: "tsc", "test:unit": "vitest" }) },
      { "package.json": scripts({ build: "tsc", unit: "vitest" }) },
    ],
    "a script of Bun's, which might have been a program": [
      { "CLAUDE.md": "`bun run digest`", "package.json": scripts({ digest: "bun a.ts" }) },
      { "package.json": scripts({ start: "bun a.ts" }) },
    ],
    "a line that is younger than the removal": [
      { "tox.ini": "[testenv:lint]\n[testenv:docs]\n" },
      { "tox.ini": "[testenv:docs]\n" },
      { "CLAUDE.md": "`tox -e docs`, `tox -e lint`" },
    ],
    "a Makefile that has gone": [{ "CLAUDE.md": "`make lint`", Makefile: "lint:\n\truff\n" }, { Makefile: null }],
    "beside a prohibition of something else": saying("Don't push broken code, run `npm run lint` first."),
    "a .NET library": {
      "CLAUDE.md": "`dotnet run --project src/Shop`",
      "src/Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
    },
    "a script that never was": saying("```sh\nnpm run lint  # before a commit\n```"),
    "in a folder's notes that name no other": { ...saying(""), "web/CLAUDE.md": "Start it with `npm run dev:web`." },
    "a target of a folder's Makefile": [
      { "CLAUDE.md": "`make -C api protos`", "api/Makefile": "protos:\n\tbuf generate\n" },
      { "api/Makefile": "generate:\n\tbuf generate\n" },
    ],
    "a make target": { "CLAUDE.md": "`make build`, `make tests`", Makefile: "build:\n\tcc a.c\ntest:\n\t./a.out\n" },
    "a just recipe": { "CLAUDE.md": "`just build`, `just lint`", justfile: "build:\n  cargo build\n" },
  },
  quiet: {
    "defined in a workspace": {
      ...saying("`pnpm --filter web test:e2e`"),
      "web/package.json": scripts({ "test:e2e": "x" }),
    },
    "a subcommand, a dependency's program": saying("`pnpm install`, `pnpm supabase start`, `bun test`"),
    "a .NET program": {
      "CLAUDE.md": "`dotnet run --project src/Shop`",
      "src/Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk" />',
      "Directory.Build.props": "<OutputType>Exe</OutputType>",
    },
    "an environment in braces": [
      { "CLAUDE.md": "`tox -e docs-pdf`", "tox.ini": "[testenv:docs-pdf]\n" },
      { "tox.ini": "[testenv:docs{,-pdf}]\n" },
    ],
    "the value of an option": [
      { "CLAUDE.md": "`bun --conditions source a.ts`", "package.json": scripts({ source: "x" }) },
      { "package.json": scripts({ build: "tsc" }) },
    ],
    "a root script that is named like a removed package": [
      {
        "CLAUDE.md": "`pnpm -w docs`",
        "package.json": scripts({ docs: "x" }),
        "site/package.json": '{ "name": "docs" }',
      },
      { "site/package.json": null },
    ],
    "a crate that is now a dependency": [
      { "CLAUDE.md": "`cargo doc -p fares`", "Cargo.toml": "[workspace]\n", "a/Cargo.toml": 'name = "fares"\n' },
      { "Cargo.toml": '[dependencies]\nfares = "1"\n', "a/Cargo.toml": null },
    ],
    "a fallback": saying("`npm run build || npm run compile`"),
    "said not to exist": saying("There is no `npm run dev`."),
    "in a project that it has just made": saying("```sh\ncd my-app\nnpm run dev\n```"),
    "a target of a folder that a tool makes": {
      "CLAUDE.md": "`make all`, `make -C build docs`",
      Makefile: "all:\n\tcc\n",
    },
    "an alias": { "CLAUDE.md": "`just fmt`, `just f`", justfile: "alias f := fmt\nfmt:\n  cargo fmt\n" },
    "an included Makefile": {
      "CLAUDE.md": "`make build`, `make lint`",
      Makefile: "include $(SDK)/x.mk\nbuild:\n\tcc\n",
    },
    "a borrowed skill": { ...saying(""), ".claude/skills/a/SKILL.md": "Run `npm run build` and `npm run lint`." },
  },
});
