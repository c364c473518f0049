import type { SyntaxNode } from "unbash";
import type { Host } from "../host/host.ts";
import { MAX_PATH_LENGTH } from "../host/paths.ts";
import { driveOf, fromWindowsCall } from "../host/windows-paths.ts";
import type { Changes } from "./changes.ts";
import type { Disk } from "./disk.ts";
import type { BareEffect, Effect, Step } from "./effect.ts";
import type { Flow, Origin } from "./flow.ts";
import type { Interpreter } from "./follow.ts";
import type { Checkout } from "./git/checkout.ts";
import type { Change } from "./git/work-tree.ts";
import type { Tool } from "./systems/tool.ts";
import { isKnown, readable } from "./unknown.ts";

/** The state that all the shells and programs of one tool call share. */
export interface World {
  readonly host: Host;
  readonly interpreter: Interpreter;
  readonly disk: Disk;
  /** The folder in which the call starts. */
  readonly start: string;
  readonly effects: Set<Effect>;
  readonly changes: Changes;
  /** By the top of their work tree. */
  readonly checkouts: Map<string, Checkout>;
  /** Where git looks for hooks, by the top of the work tree. */
  readonly hooksFolders: Map<string, string>;
  /** What was written, staged or stashed, in order. Replayed over git's answers only when a rule needs them. */
  readonly history: Change[];
  /** The programs that the policy describes. */
  readonly tools: readonly Tool[];
  /** The context, workspace or project that an earlier command switched to, by the keys of `Tool.selects`. */
  readonly selected: Map<string, string>;
  /** Commands followed so far. */
  steps: number;
  /** A rough measure of all other work, such as folder entries listed and text parsed. See `spend`. */
  work: number;
}

export interface Variable {
  readonly values: readonly string[];
  readonly origins: readonly Origin[];
  readonly exported: boolean;
}

/** Shell text, and the file that holds it. */
export interface Source {
  readonly text: string;
  place?(offset: number): Step;
}

/** The state of one shell process. */
export interface Shell {
  cwd: string;
  folders: readonly string[];
  /** The variables that this call set. `lookUp` takes the others from the host's environment. */
  variables: Map<string, Variable>;
  functions: ReadonlyMap<string, { readonly body: SyntaxNode; readonly source: Source }>;
  /** `$0`, `$1`, … */
  args: readonly string[];
  /** The options of `set` and `shopt` that are on, such as `allexport` and `dotglob`. */
  settings: readonly string[];
  traps: readonly string[];
  /** The variables that a function's `local` shadows. They are restored when it returns. */
  hidden?: Map<string, Variable | undefined>;
  jump?: "exit" | "return" | "break" | "continue";
}

export interface Context {
  readonly world: World;
  readonly shell: Shell;
  /** The commands and scripts that led to this point, as reports show them. */
  readonly chain: readonly Step[];
  readonly source: Source;
  readonly stdin: Flow;
  /** The files, secrets and downloads whose text is in the current command's words, as after `$(cat .env)`. */
  readonly carried: Origin[];
  /** The scripts, functions and wrappers being followed, to notice one that calls itself. */
  readonly stack: readonly string[];
}

/** Ends the simulation of a call. Its message names the limit. */
export class PastLimit extends Error {
  override readonly name = "PastLimit";
}

const MAX_STEPS = 8000;
const MAX_WORK = 400_000;
const MAX_DEPTH = 40;

export function spend(world: World, steps: number, work = 0): void {
  world.steps += steps;
  world.work += work;
  if (world.steps > MAX_STEPS) throw new PastLimit("more than 8,000 commands");
  if (world.work > MAX_WORK) throw new PastLimit("too many words or files");
}

/** From here on, loops and searches summarise their remaining items, so that only runaway input reaches the limits. */
export const isNearBudget = (world: World): boolean => world.steps > MAX_STEPS / 2 || world.work > MAX_WORK / 4;

export function deeper<T extends Context>(context: T, key: string): T {
  if (context.stack.length >= MAX_DEPTH) throw new PastLimit("scripts and wrappers nested more than 40 deep");
  return { ...context, stack: [...context.stack, key] };
}

export function emit(context: Context, effect: BareEffect): void {
  context.world.effects.add({ chain: context.chain, ...effect });
}

/** Call this when text reaches the agent, a file or the network. It records a read of each source file. */
export function reveal(context: Context, { origins }: Pick<Flow, "origins">): void {
  for (const origin of origins) if (origin.kind === "file") context.world.effects.add(origin.effect);
}

export function withStep<T extends Context>(context: T, step: Step | string): T {
  if (typeof step !== "string") return { ...context, chain: [...context.chain, step] };
  if (step.length <= 160 && !step.includes("\n")) return withStep(context, { text: readable(step) });
  const line =
    readable(step.slice(0, 200))
      .replace(/\s*\\\n\s*/g, " ")
      .split("\n", 1)[0] ?? "";
  return withStep(context, { text: line.length > 160 || /[^\\]\n./.test(step) ? `${line.slice(0, 160)}…` : line });
}

/** Adds the statement between two offsets of the current source to the chain, with its place in a script. */
export function withStatement<T extends Context>(context: T, start: number, end: number): T {
  const { text, place } = context.source;
  const placed = place ? withStep(context, place(start)) : context;
  return withStep(placed, text.slice(start, Math.min(end, start + 400)).trim());
}

export function subshell<T extends Context>(context: T): T {
  const { shell } = context;
  return { ...context, shell: { ...shell, variables: new Map(shell.variables), traps: [], hidden: undefined } };
}

export function lookUp({ shell, world }: Context, name: string): Variable | undefined {
  const own = shell.variables.get(name);
  if (own) return own.values.length > 0 ? own : undefined;
  const value = name === "PWD" ? shell.cwd : name === "HOME" ? world.host.home : world.host.env[name];
  return typeof value === "string" ? { values: [value], origins: [], exported: true } : undefined;
}

/** What a program started here finds in its environment. */
export function environment(context: Context, name: string): string | undefined {
  const variable = lookUp(context, name);
  return variable?.exported ? variable.values[0] : undefined;
}

export function assign(
  context: Context,
  name: string,
  values: readonly string[],
  { origins = [], exported = false }: Partial<Variable> = {},
): void {
  const stays = (context.shell.variables.get(name) ?? lookUp(context, name))?.exported;
  const all = context.shell.settings.includes("allexport");
  context.shell.variables.set(name, { values, origins, exported: exported || stays || all });
}

/** Git Bash's `/tmp` is the user's temporary folder. */
function onWindows({ shell, world }: Context, operand: string): string {
  const path = fromWindowsCall(operand, driveOf(shell.cwd) ? shell.cwd : world.start);
  return path.replace(/^\/tmp(?=\/|$)/, (tmp) => world.host.env.TEMP ?? tmp);
}

/** `operand` from the current folder. `..` is left in, since it means something else after a link. */
export function absolute(context: Context, operand: string): string {
  if (!isKnown(operand.charAt(0))) return operand;
  const path = context.world.host.system === "windows" ? onWindows(context, operand) : operand;
  return path.startsWith("/") ? path : `${context.shell.cwd}/${path}`;
}

/** Where `operand` leads on the simulated disk, with links followed. */
export const realPath = (context: Context, operand: string, followLast = true): string =>
  context.world.disk.real(absolute(context, operand).slice(0, MAX_PATH_LENGTH), followLast);

export function pushFolder({ shell }: Context): void {
  shell.folders = [shell.cwd, ...shell.folders];
}

/** `context` with another current folder, as for `git -C`. The caller's own folder stays as it is. */
export function inFolder<T extends Context>(context: T, folder: string | undefined): T {
  if (!folder) return context;
  const path = absolute(context, folder);
  return { ...context, shell: { ...context.shell, cwd: isKnown(path) ? context.world.disk.real(path) : path } };
}
