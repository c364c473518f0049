import { lookUp } from "../context.ts";
import { wholeEnvironment, withListedLines } from "../secrets.ts";
import { hole } from "../unknown.ts";
import type { Scope } from "./scope.ts";
import { traced, type Value } from "./values.ts";

/** Each variable with its value, so that a filter on the names decides which of them are shown. */
export function environmentEntries(scope: Scope): [string, Value][] {
  const listing = wholeEnvironment(scope);
  const inherited = listing.kind === "secret" ? listing.effect.variables().map(({ name }) => name) : [];
  return [...new Set([...inherited, ...scope.shell.variables.keys()])].map((name) => {
    const variable = lookUp(scope, name);
    const origins = [
      ...(variable?.origins ?? []),
      ...withListedLines([listing], (line) => line.startsWith(`${name}=`)),
    ];
    return [name, traced(variable?.values[0] ?? hole(`$env:${name}`), origins)];
  });
}
