import { lazy } from "../../host/lazy.ts";
import { shortPath } from "../../host/paths.ts";
import { lineFinder } from "../../syntax/formats/place.ts";
import { parseShell } from "../../syntax/shell/parse.ts";
import { zshAsBash } from "../../syntax/shell/zsh.lazy.ts";
import { type Context, deeper, emit, type Source, spend, subshell } from "../context.ts";
import type { Step } from "../effect.ts";
import { joined, type Result } from "../flow.ts";
import { runNode } from "../follow.ts";
import { readable } from "../unknown.ts";

/** A line of a script, a Makefile or the like, as a step of a chain. `file` is a real path. */
export function placeIn({ world }: Context, file: string, line?: number): Step {
  const text = shortPath(file, world.start, world.host.home) + (line === undefined ? "" : `:${line}`);
  return { text, script: file, rewritten: !world.disk.isUntouched(file) };
}

/** Most of what zsh is given is plain enough to need no rewriting. */
const MAY_BE_ZSH =
  /[^$\n]\(|[>&]!|&\||(^|[\s/])[=^<]|\$[=~^]|\$\{[(=~^]|\$\{?\w+[:[]| \}|\S~|\b(for|repeat|print|setopt|zargs|zf_\w+) /;
const MAX_REWRITTEN = 100_000;

/** Follows shell text in the current shell, as `eval` and `source` do. */
export function evaluate(context: Context, typed: string, file?: string): Result {
  const isZsh = context.shell.settings.includes("zsh") && typed.length < MAX_REWRITTEN && MAY_BE_ZSH.test(typed);
  const text = isZsh ? zshAsBash(typed) : typed;
  spend(context.world, 1, text.length >> 4);
  const { script, errors, pastLimit } = parseShell(text);
  const [error] = errors;
  if (error) emit(context, { kind: "unparsed", text: readable(text), reason: error.message, pastLimit });
  const lines = lazy(() => lineFinder(text));
  const source: Source = { text, place: file ? (offset) => placeIn(context, file, lines()(offset)) : undefined };
  return runNode({ ...deeper(context, "shell"), source }, script);
}

export function runTraps(context: Context, result: Result): Result {
  const output = context.shell.traps.map((trap) => {
    context.shell.jump = undefined;
    return evaluate(context, trap);
  });
  return { ...joined([result, ...output]), ok: result.ok };
}

/** An agent runs its own command in the user's shell. A program that starts a shell starts `sh`. */
const usualShell = ({ stack, world }: Context): string => (stack.length === 0 && world.host.env.SHELL) || "sh";

/** Follows shell text in a new shell, which sees only what was exported. `args` starts with `$0`, and `program` names the shell. */
export function runShell(
  context: Context,
  text: string,
  args: readonly string[] = ["bash"],
  file?: string,
  program?: string,
): Result {
  const inner = subshell(context);
  const { variables } = inner.shell;
  for (const [name, { exported }] of variables) if (!exported) variables.delete(name);
  // Some agents use bash whatever the user's shell is, so only a zsh that was named is sure not to split variables.
  const settings = (program ?? usualShell(context)).endsWith("zsh") ? ["zsh", "globstar"] : [];
  if (program?.endsWith("zsh")) settings.push("nosplit");
  Object.assign(inner.shell, { args, settings, jump: undefined });
  return runTraps(inner, evaluate(inner, text, file));
}
