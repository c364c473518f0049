import type { SyntaxNode } from "unbash";
import type { Host } from "../host/host.ts";
import type { Context, World } from "./context.ts";
import type { Result } from "./flow.ts";
import type { Program } from "./program.ts";

/**
 * Shell text starts programs, and programs run shell text. They reach each other through this object, which `effectsOf`
 * puts in the call's `World`, so that no two modules import each other.
 */
export interface Interpreter {
  runNode(context: Context, node: SyntaxNode): Result;
  start(context: Context, words: readonly string[]): Result;
  programNamed(name: string): Program | undefined;
  /** A world of its own, for a command that runs on another machine. */
  newWorld(host: Host, cwd: string, tools: World["tools"]): World;
}

export const runNode: Interpreter["runNode"] = (context, node) => context.world.interpreter.runNode(context, node);

/** Starts the program that the first word names. */
export const start: Interpreter["start"] = (context, words) => context.world.interpreter.start(context, words);

export const entryFor = ({ world }: Context, name: string): Program | undefined => world.interpreter.programNamed(name);
