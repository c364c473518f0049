import { absolutePath, homeOf } from "../../../../../host/home.ts";
import { basename, dirname, isInside } from "../../../../../host/paths.ts";
import { type Ruling, ruled } from "../../../shared/decision.ts";
import type { Message } from "../../../shared/message.ts";
import { says } from "../../messages.ts";
import type { Setup } from "../ruling.ts";
import type { Part } from "./line.ts";
import { textOf, unwrapped } from "./wrappers.ts";

const MAYBE_EMPTY_VARIABLE = /^\$(\w+|\{\w+\})\/\*?$/;

function criticalTarget({ session: { host, cwd } }: Setup, value: string): ((command: string) => Message) | undefined {
  if (MAYBE_EMPTY_VARIABLE.test(value)) return says.removesVariable;
  const spelled = value.replace(/^\$(HOME\b|\{HOME\})/, "~").replace(/(^|\/)\*$/, "$1.");
  if (spelled.includes("$") || spelled === "") return undefined;
  const path = absolutePath(host, cwd, spelled);
  if (path === homeOf(host)) return says.removesHome;
  if (dirname(path) === "/") return says.removesTopLevel;
  return isInside(path, cwd) ? says.removesWorkingFolder : undefined;
}

/** A removal that the client asks about in every mode. */
export function criticalRemoval(setup: Setup, part: Part): Ruling | undefined {
  const [program = "", ...args] = unwrapped(part).map(({ value }) => value);
  if (!["rm", "rmdir"].includes(basename(program))) return undefined;
  const target = args.flatMap((arg) => (arg.startsWith("-") ? [] : (criticalTarget(setup, arg) ?? [])))[0];
  return target && ruled("ask", "dangerous", target(textOf(part)));
}
