import { availableParallelism } from "node:os";
import type { Hook, HookLaunch, HookOutcome } from "../agents/decision.ts";
import type { FileEdit } from "../host/file-edit.ts";
import { type Host, readText } from "../host/host.ts";
import { applyEdits } from "../host/machine/write.ts";
import { isInside, join } from "../host/paths.ts";
import { UserError } from "../host/user-error.ts";
import type { Conditions, HookResults } from "../trial/conditions.ts";
import type { Warning } from "../trial/result.ts";
import type { Stage } from "../trial/stage.ts";
import { runInScratch, type ScratchRun } from "./run-in-scratch.ts";
import { type Scratch, scratchCopy } from "./scratch.ts";

/** The most that one run gets, and all that one hook may spend on hanging. */
const LIMIT_MS = 10_000;

interface Options {
  readonly unconfined?: boolean;
  progress(text: string): void;
}

/** An edit that would leave the copy, through a link, is left out. */
function edit(scratch: Scratch, edits: readonly FileEdit[]): void {
  for (const one of edits) {
    try {
      applyEdits([{ ...one, path: scratch.moved(one.path) }], scratch.top);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
}

const movedLaunch = ({ moved }: Scratch, { argv, cwd, env, stdin, timeoutMs }: HookLaunch): HookLaunch => ({
  argv: argv.map(moved),
  cwd: moved(cwd),
  env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, moved(value)])),
  stdin: JSON.stringify(JSON.parse(stdin), (_, value) => (typeof value === "string" ? moved(value) : value)),
  timeoutMs: Math.min(timeoutMs, LIMIT_MS),
});

/** Runs the project's own hooks in a scratch copy, and remembers what each did. `disk` has none of the stage's props. */
export class TeamHooks {
  readonly warnings = new Map<string, Warning>();
  private readonly outcomes = new Map<string, HookOutcome | undefined>();
  /** By hook id. A hook that has used it up is not started again. */
  private readonly wastedMs = new Map<string, number>();
  private readonly disk: Host;
  private readonly stage: Stage;
  private readonly options: Options;
  private scratch: Scratch | undefined;

  constructor(disk: Host, stage: Stage, options: Options) {
    [this.disk, this.stage, this.options] = [disk, stage, options];
  }

  readonly results: HookResults = (hook, conditions) => this.outcomes.get(this.keyOf(hook, conditions));

  /** Runs those that were not tried yet. Says whether there is anything new to know. */
  async run(hooks: readonly Hook[], conditions: Conditions): Promise<boolean> {
    const asked = new Map(hooks.map((hook) => [this.keyOf(hook, conditions), hook]));
    const queue = [...asked].filter(([key, hook]) => !this.outcomes.has(key) && this.canRun(hook));
    if (queue.length === 0) return false;
    const scratch = await this.copy();
    const edits = this.editsOf(conditions);
    edit(scratch, edits);
    const waiting = queue.entries();
    const work = async (): Promise<void> => {
      for (const [index, [key, hook]] of waiting) {
        this.options.progress(`Running hooks: ${index + 1} of ${queue.length}`);
        this.outcomes.set(key, await this.runOne(scratch, hook, conditions));
      }
    };
    await Promise.all(Array.from({ length: Math.min(availableParallelism(), 8) }, work));
    edit(
      scratch,
      edits.map(({ path }) => this.original(path)),
    );
    return true;
  }

  close(): void {
    this.scratch?.remove();
  }

  private readonly editsOf = ({ edits = [] }: Conditions): FileEdit[] =>
    edits.filter(({ path }) => isInside(this.stage.root, path) && !isInside(join(this.stage.root, ".git"), path));

  private readonly keyOf = ({ launch }: Hook, conditions: Conditions): string =>
    JSON.stringify([launch, this.editsOf(conditions), conditions.without]);

  private original(path: string): FileEdit {
    return { kind: "write", path, text: readText(this.disk, path) ?? "", executable: this.disk.stat(path)?.executable };
  }

  private warn({ id, at }: Hook, says: string): undefined {
    this.warnings.set(id, { at, says });
  }

  private canRun(hook: Hook): boolean {
    const top = this.disk.repository(this.stage.root)?.root ?? this.stage.root;
    if (!hook.launch) this.warn(hook, "This hook is a prompt or a URL, so it was not run.");
    else if (!isInside(top, hook.at.file))
      this.warn(
        hook,
        "This hook is not the project's, so it was not run. `--setting-sources project,local` leaves it out.",
      );
    else return true;
    return false;
  }

  private async copy(): Promise<Scratch> {
    if (this.scratch) return this.scratch;
    this.options.progress("Copying the project");
    const scratch = await scratchCopy(this.disk, this.stage.root);
    this.scratch = scratch;
    edit(
      scratch,
      [...this.stage.props].map(([path, text]) => ({ kind: "write", path, text })),
    );
    return scratch;
  }

  private async runOne(scratch: Scratch, hook: Hook, { without }: Conditions): Promise<ScratchRun | undefined> {
    const waste = (ms: number): unknown => this.wastedMs.set(hook.id, (this.wastedMs.get(hook.id) ?? 0) + ms);
    if (!hook.launch || (this.wastedMs.get(hook.id) ?? 0) >= LIMIT_MS) return undefined;
    const launch = movedLaunch(scratch, hook.launch);
    const run = await runInScratch(scratch, launch, { unconfined: this.options.unconfined, without });
    if (run.flooded || run.hidden) {
      waste(LIMIT_MS);
      const hidden = `This hook needs ${run.hidden}, which the sandbox hides. \`--unconfined\` runs it without one.`;
      return this.warn(hook, run.flooded ? "This hook flooded its output, and was stopped." : hidden);
    }
    if (!run.timedOut) return run;
    waste(Math.max(launch.timeoutMs, LIMIT_MS / 4));
    this.warn(hook, `This hook hung, and was stopped after ${launch.timeoutMs / 1000} s.`);
    // With more time, as the client gives it, it might have answered.
    return launch.timeoutMs < hook.launch.timeoutMs ? undefined : run;
  }
}
