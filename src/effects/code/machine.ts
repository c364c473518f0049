import type { Flow, Origin } from "../flow.ts";
import type { Call } from "../program.ts";
import type { CommandLine } from "./command-line.ts";
import type { Value } from "./values.ts";

export interface Invocation {
  /** With what stands before it: `os.path.join`. */
  readonly path: string;
  readonly name: string;
  /** The value that a method is called on. */
  readonly self: Value;
  readonly args: readonly Value[];
  /** Keyword arguments, and the keys of object literals. */
  readonly named: ReadonlyMap<string, Value>;
}

/** The running program. */
export interface Machine {
  call: Call;
  /** The code is an existing file of the project, not inline code or a file that this call wrote. */
  readonly isProjectFile: boolean;
  readonly commandLine: CommandLine;
  /** The origins of the values that have been evaluated so far, latest last. */
  readonly touched: Origin[];
  readonly output: Flow[];
  /** Real paths. */
  readonly written: Set<string>;
  readonly loaded: Set<string>;
  /** Whether an operand is known well enough to say what happens to it. */
  counts(operand: string): boolean;
}
