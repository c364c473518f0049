import type { Place } from "../../syntax/formats/place.ts";
import type { Cause } from "./cause.ts";
import type { Message } from "./shared/message.ts";

export type Answer = "allow" | "ask" | "deny";
export type Rung = "instruction" | "scoped-rule" | "permission" | "hook" | "guard" | "sandbox" | "git-hook" | "ci";

export interface Step {
  readonly rung: Rung;
  readonly cause: Cause;
  readonly answer?: Answer;
  readonly at?: Place;
}

/** A process, as the client would start it. */
export interface HookLaunch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Added to the environment. */
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: string;
  readonly timeoutMs: number;
}

/** A hook that a call would meet. The engine only lists it; an app may run it. */
export interface Hook {
  /** The same for the same handler each time that a call is decided. */
  readonly id: string;
  readonly at: Place;
  /** As written in the settings. */
  readonly command: string;
  /** Absent for a handler that is no process, such as a prompt or a URL. */
  readonly launch?: HookLaunch;
}

export interface HookOutcome {
  /** Null when it could not start, or was killed. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly timedOut?: boolean;
}

/** What a client makes of a hook's run. */
export interface HookReading {
  /** `deny` blocks the call, the prompt or the stop that the event is about. */
  readonly answer?: Answer;
  /** What the hook gave as its reason. */
  readonly reason?: string;
  readonly failure?: Message;
  /** The answer is `deny` only because the hook failed. */
  readonly failsClosed?: boolean;
  readonly updatedInput?: Readonly<Record<string, unknown>>;
  /** Text for the model. */
  readonly context?: string;
  /** Text for the user. */
  readonly message?: string;
  /** The agent ends its turn. */
  readonly halts?: boolean;
}

/** By hook id. A hook with no outcome was not run. */
export type HookOutcomes = ReadonlyMap<string, HookOutcome>;

/** The sandbox that an allowed command runs in. */
export interface Confinement {
  /** The step at which the operating system would refuse this access to an absolute path. */
  stops(access: "read" | "write", path: string): Step | undefined;
}

export interface Decision {
  readonly decision: Answer;
  /** What decided. */
  readonly cause: Cause;
  readonly rung: Rung;
  readonly at?: Place;
  /** False where a classifier, a mod or a hook that was not run decides. */
  readonly certain: boolean;
  readonly steps: readonly Step[];
  readonly hooks: readonly Hook[];
  /** The client shows such a call to no hook, so registering the guard would not help. */
  readonly skipsHooks?: boolean;
  readonly confinement?: Confinement;
}
