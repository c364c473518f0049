import { absolutePath, homeOf } from "../../../../../host/home.ts";
import { basename, dirname, isInside } from "../../../../../host/paths.ts";
import { clientCause } from "../../../cause.ts";
import { quoted } from "../../../shared/commands.ts";
import { type Ruling, ruled } from "../../../shared/decision.ts";
import type { Setup } from "../ruling.ts";
import type { Part } from "./line.ts";
import { textOf, unwrapped } from "./wrappers.ts";

const MAYBE_EMPTY_VARIABLE = /^\$(\w+|\{\w+\})\/\*?$/;

function criticalTarget({ session: { host, cwd } }: Setup, value: string): string | undefined {
  if (MAYBE_EMPTY_VARIABLE.test(value)) return "a path that is `/` if its variable is empty";
  const spelled = value.replace(/^\$(HOME\b|\{HOME\})/, "~").replace(/(^|\/)\*$/, "$1.");
  if (spelled.includes("$") || spelled === "") return undefined;
  const path = absolutePath(host, cwd, spelled);
  if (path === homeOf(host)) return "the home folder";
  if (dirname(path) === "/") return "a top-level folder";
  return isInside(path, cwd) ? "the working folder" : undefined;
}

/** A removal that the client asks about in every mode. */
export function criticalRemoval(setup: Setup, part: Part): Ruling | undefined {
  const [program = "", ...args] = unwrapped(part).map(({ value }) => value);
  if (!["rm", "rmdir"].includes(basename(program))) return undefined;
  const target = args.flatMap((arg) => (arg.startsWith("-") ? [] : (criticalTarget(setup, arg) ?? [])))[0];
  const detail = `${quoted(textOf(part))} reaches ${target}, which needs a person in every mode.`;
  return target ? ruled("ask", clientCause("dangerous", "dangerous removal", detail)) : undefined;
}
