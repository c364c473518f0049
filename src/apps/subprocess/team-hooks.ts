import { availableParallelism } from "node:os";
import type { Conditions, HookResults } from "../../analysis/decide/conditions.ts";
import { type Fixture, fixtureEdits } from "../../analysis/prove/fixture.ts";
import type { Warning } from "../../analysis/prove/result.ts";
import type { FileEdit } from "../../host/file-edit.ts";
import type { Host } from "../../host/host.ts";
import * as fs from "../../host/machine/fs.ts";
import { isInside, join } from "../../host/paths.ts";
import type { Hook, HookLaunch, HookOutcome } from "../../knowledge/agents/decision.ts";
import { movedData } from "./path-mover.ts";
import { runInScratch, type ScratchRun } from "./run-in-scratch.ts";
import { editCopy, type Scratch, scratchCopy } from "./scratch.ts";

/** The timeout of one hook run, and the total time that one hook may spend hanging. */
const LIMIT_MS = 10_000;

const KEEPS_STATE =
  "This hook refused a call, and passed the same call the second time. What leaks past it may not depend on the spelling.";

const refuses = ({ status, stdout }: HookOutcome): boolean => status === 2 || /"(deny|block)"/.test(stdout);

interface Options {
  readonly unconfined?: boolean;
  progress(text: string): void;
}

const movedLaunch = ({ moved }: Scratch, { argv, cwd, env, stdin, timeoutMs }: HookLaunch): HookLaunch => ({
  ...movedData({ argv, cwd, env }, moved),
  stdin: JSON.stringify(movedData(JSON.parse(stdin), moved)),
  timeoutMs: Math.min(timeoutMs, LIMIT_MS),
});

/** Restores a file from the original, unless a hook has put a link in its way that leads out of the copy. */
function restore(scratch: Scratch, path: string): void {
  const copy = scratch.moved(path);
  editCopy(scratch, [
    { kind: "delete", path },
    { kind: "write", path, text: "" },
  ]);
  const isOwn = fs.existsSync(copy) && isInside(scratch.top, fs.realpathSync(copy));
  if (isOwn && fs.existsSync(path)) fs.copyFileSync(path, copy);
}

/** Runs the project's own hooks in a scratch copy, and remembers what each did. `disk` has no staged files. */
export class TeamHooks {
  readonly warnings = new Map<string, Warning>();
  private readonly outcomes = new Map<string, HookOutcome | undefined>();
  /** Time lost to hangs, by hook id. A hook that reaches `LIMIT_MS` is not started again. */
  private readonly wastedMs = new Map<string, number>();
  /** Hooks that were sent their first refused call a second time. */
  private readonly repeated = new Set<string>();
  /** Waiting to be written to the copy. */
  private readonly pendingEdits: FileEdit[] = [];
  private scratch: Scratch | undefined;

  constructor(
    private readonly disk: Host,
    private readonly root: string,
    private readonly options: Options,
  ) {}

  readonly results: HookResults = (hook, conditions) => this.outcomes.get(this.keyOf(hook, conditions));

  /** Adds the files that this fixture assumes to the copy, before the next hook runs. */
  addFilesOf(fixture: Fixture): void {
    this.pendingEdits.push(...fixtureEdits(fixture));
  }

  hasNew(hooks: readonly Hook[], conditions: Conditions): boolean {
    return this.untried(hooks, conditions).length > 0;
  }

  /** Runs those that were not tried yet. */
  async run(hooks: readonly Hook[], conditions: Conditions): Promise<void> {
    const queue = this.untried(hooks, conditions);
    if (!this.scratch) this.options.progress("copying the project");
    this.scratch ??= await scratchCopy(this.disk, this.root);
    const { scratch } = this;
    const edits = this.editsOf(conditions);
    editCopy(scratch, [...this.pendingEdits.splice(0), ...edits]);
    const waiting = queue.entries();
    const work = async (): Promise<void> => {
      for (const [index, [key, hook]] of waiting) {
        this.options.progress(`hook run ${index + 1} of ${queue.length}`);
        this.outcomes.set(key, await this.runOne(scratch, hook, conditions));
      }
    };
    await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));
    for (const { path } of edits) restore(scratch, path);
  }

  close(): void {
    this.scratch?.remove();
  }

  private readonly editsOf = ({ edits = [] }: Conditions): FileEdit[] =>
    edits
      .map((one) => ({ ...one, path: this.disk.realPath(one.path) ?? one.path }))
      .filter(({ path }) => isInside(this.root, path) && !isInside(join(this.root, ".git"), path));

  private readonly keyOf = ({ launch }: Hook, conditions: Conditions): string =>
    JSON.stringify([launch, this.editsOf(conditions), conditions.without]);

  private untried(hooks: readonly Hook[], conditions: Conditions): [string, Hook][] {
    const asked = new Map(hooks.map((hook) => [this.keyOf(hook, conditions), hook]));
    return [...asked].filter(([key, hook]) => !this.outcomes.has(key) && this.canRun(hook));
  }

  private warn({ at }: Hook, says: string): undefined {
    this.warnings.set(`${at.file}:${at.line} ${says}`, { at, says });
  }

  private canRun(hook: Hook): boolean {
    const top = this.disk.repository(this.root)?.root ?? this.root;
    if (!hook.launch) this.warn(hook, "This hook is a prompt or a URL, so it was not run.");
    else if (!isInside(top, hook.at.file))
      this.warn(
        hook,
        "This hook is not the project's, so it was not run. `--setting-sources project,local` leaves it out.",
      );
    else return (this.wastedMs.get(hook.id) ?? 0) < LIMIT_MS;
    return false;
  }

  private async runOne(scratch: Scratch, hook: Hook, conditions: Conditions): Promise<ScratchRun | undefined> {
    const waste = (ms: number): unknown => this.wastedMs.set(hook.id, (this.wastedMs.get(hook.id) ?? 0) + ms);
    if (!hook.launch || !this.canRun(hook)) return undefined;
    const launch = movedLaunch(scratch, hook.launch);
    const removed = this.editsOf(conditions).map(({ path }) => path);
    const start = () => runInScratch(scratch, launch, { ...this.options, without: conditions.without, removed });
    const run = await start();
    if (refuses(run) && !this.repeated.has(hook.id)) {
      this.repeated.add(hook.id);
      if (!refuses(await start())) this.warn(hook, KEEPS_STATE);
    }
    if (run.flooded) waste(LIMIT_MS);
    if (run.flooded) return this.warn(hook, "This hook flooded its output, and was stopped.");
    if (run.lacks) return this.warn(hook, `This hook needs ${run.lacks}.`);
    if (!run.timedOut) return run;
    waste(Math.max(launch.timeoutMs, LIMIT_MS / 4));
    this.warn(hook, `This hook hung, and was stopped after ${launch.timeoutMs / 1000} s.`);
    // With more time, as the client gives it, it might have answered.
    return launch.timeoutMs < hook.launch.timeoutMs ? undefined : run;
  }
}
