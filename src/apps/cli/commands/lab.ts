import { setTimeout as wait } from "node:timers/promises";
import { type Command, InvalidArgumentError } from "commander";
import { isFolder } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { askGitAhead } from "../../../host/machine/git-process.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import { dirname, resolve } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { openInBrowser } from "../../lab/browser.ts";
import { type Captured, type CaptureOptions, captureSnapshot, untrackedAgentFiles } from "../../lab/capture/capture.ts";
import { relocated } from "../../lab/capture/relocate.ts";
import { dataOf, programOf } from "../../lab/document.ts";
import { exampleSnapshot } from "../../lab/example.ts";
import type { Questions } from "../../lab/model/questions.ts";
import { keptDraft } from "../../lab/served/kept-draft.ts";
import { servePage } from "../../lab/server.ts";
import { paragraph, print, printableLine, printUnmasked } from "../../report/terminal.ts";
import { wholeNumber } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

interface Options extends CaptureOptions {
  readonly agent?: string;
  readonly export?: string;
  readonly untracked?: boolean;
  readonly port?: number;
  readonly open: boolean;
}

const EARLY_SNAPSHOT_MS = 5000;
const PAUSE_MS = 5;
const MAX_NAMED = 10;

async function snapshotOf(folder: string, { machine, managedDir, agent, trackedOnly }: Options): Promise<Captured> {
  const host = diskHost();
  const repository = host.repository(folder);
  const options = {
    machine,
    trackedOnly,
    managedDir: managedDir && resolve(managedDir),
    askAhead: askGitAhead,
    pause: () => wait(PAUSE_MS),
  };
  const { snapshot, check } = await (repository
    ? captureSnapshot(host, repository, folder, options)
    : exampleSnapshot());
  return { snapshot: { ...snapshot, agent }, check };
}

async function exportPage(name: string, folder: string, options: Options): Promise<void> {
  const [host, path] = [diskHost(), resolve(name)];
  if (isFolder(host, path)) throw new UserError(`${name} is a folder. Name a file, such as lab.html.`);
  if (host.stat(path)?.size && !/\.html?$/i.test(path))
    throw new UserError(`${name} exists and is no HTML file, so it is left alone. Name a file such as lab.html.`);
  const taken = await snapshotOf(folder, { ...options, trackedOnly: !options.untracked });
  const text = [programOf(false), ...dataOf(relocated(taken))].join("");
  const destination = host.realPath(path) ?? path;
  applyEdits([{ kind: "write", path: destination, text }], dirname(destination));
  print(`Wrote ${printableLine(name)}, which works offline.`);
  const repository = host.repository(folder);
  if (!repository) return;
  const whose = options.machine ? ", those in your home folder too" : "";
  print(`It holds the names of your files, and your instructions, settings and scripts${whose}, with secrets masked.`);
  if (options.untracked) return;
  const names = untrackedAgentFiles(host, repository, folder);
  const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
  const among = names.length > 0 ? `, among them ${listed([...names.slice(0, MAX_NAMED), ...more])}` : "";
  print(paragraph(`Left out: personal files and all that git does not track${among}. --untracked puts them in.`));
}

async function lab(directory: string | undefined, options: Options): Promise<void> {
  const folder = existingFolder(diskHost(), directory);
  const isExample = !diskHost().repository(folder);
  if (isExample) print("This is no git repository, so the page shows a built-in example.");
  if (options.export !== undefined) return exportPage(options.export, folder, options);
  let early: Promise<Captured> | undefined;
  let answers: (() => Promise<Questions>) | undefined;
  async function* page(): AsyncGenerator<string> {
    const pending = early;
    early = undefined;
    yield programOf(!isExample);
    const taken = await (pending ?? snapshotOf(folder, options));
    const disk = diskHost();
    // The first verdict does not wait for this code to load.
    answers = lazy(async () => (await import("../../lab/served/answers.ts")).answersFor(disk, taken.snapshot));
    yield* dataOf(taken, isExample ? undefined : keptDraft(disk, taken.snapshot.cwd));
  }
  const questions = new Map(
    (["call", "keep", "policy", "review"] as const).map((name) => [
      `/${name}`,
      async (question: never) => (await answers?.())?.[name](question),
    ]),
  );
  const address = await servePage({ page, questions }, options.port ?? 0);
  printUnmasked(`The lab is at ${address}\nReload it to see changes to the repository. Ctrl-C ends it.`);
  if (options.open)
    openInBrowser(address, () => printUnmasked(`No browser could be started. Open ${address} yourself.`));
  // The first snapshot is taken while the browser starts. If it fails, the visit is told why.
  early = snapshotOf(folder, options);
  const expire = (): unknown => setTimeout(() => (early = undefined), EARLY_SNAPSHOT_MS);
  early.then(expire, expire);
}

function portNumber(typed: string): number {
  if (wholeNumber(typed) > 65535) throw new InvalidArgumentError("The highest port is 65535.");
  return Number(typed);
}

export function configure(command: Command): void {
  command
    .argument("[folder]", "the folder that the agent starts in")
    .option("--agent <name>", "the agent that the page opens on", (name: string) => agentNamed(name).name)
    .option("--export <file>", "write the page as one file that works offline, and serve nothing")
    .option("--untracked", "also export personal files, and those that git ignores or does not track")
    .option("--port <number>", "serve on this port, not on any that is free", portNumber)
    .option("--no-open", "print the address, and start no browser")
    .option("--machine", "also show your own and the organisation's agent settings, and your git aliases")
    .option("--managed-dir <folder>", "where the organisation's files are")
    .action(lab);
}
