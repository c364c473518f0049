import { lazy } from "../../../host/lazy.ts";
import { isOnWindows } from "../../windows-shells.ts";
import { bind, type Declared, declare, type Given } from "../parameters.ts";
import type { Scope } from "../scope.ts";
import { textOf } from "../values.ts";
import type { Cmdlet } from "./cmdlet.ts";
import { content } from "./content.ts";
import { files } from "./files.ts";
import { listing } from "./listing.ts";
import { objects } from "./objects.ts";
import { session } from "./session.ts";

const byName = lazy(() => {
  const all = new Map<string, Cmdlet & { name: string }>();
  for (const cmdlet of [content, files, listing, objects, session].flat())
    for (const names of cmdlet.names.split(/,\s+/).map((group) => group.split(" ")))
      for (const alias of names) all.set(alias.toLowerCase(), { ...cmdlet, name: names[0] ?? alias });
  return all;
});

/** Aliases on Windows, and programs elsewhere. */
const ALSO_PROGRAMS = /^(ls|rm|rmdir|cp|mv|cat|mkdir|sort|tee|diff|ps|sleep|curl|wget)$/;

function isMeantForProgram(scope: Scope, name: string, parameters: Declared[], args: readonly Given[]): boolean {
  if (name === "sc") return /^(query|start|stop|config|create|delete|qc)/i.test(textOf(args[0]?.value));
  if (!ALSO_PROGRAMS.test(name)) return false;
  const { named, unknownParameters, rest } = bind(parameters, args);
  if (args.some(({ parameter = "" }) => /^[A-Z][a-z]{2}/.test(parameter))) return false;
  const hasUnixOption = args.some(
    ({ parameter, value }) => /^[fin]$/.test(parameter ?? "") || (!parameter && /^--/.test(textOf(value))),
  );
  if (unknownParameters.length > 0 || rest.length > 0 || hasUnixOption || /^(curl|wget)$/.test(name)) return true;
  // The program `rmdir` removes only empty folders.
  return !isOnWindows(scope) && /^(rmdir|diff)$/.test(name) && !named.has("recurse");
}

/** The cmdlet that a name or an alias stands for. */
export function cmdletFor(
  scope: Scope,
  typed: string,
  args: readonly Given[],
): (Cmdlet & { name: string; parameters: Declared[] }) | undefined {
  const cmdlet = byName().get(typed.toLowerCase());
  const parameters = declare(cmdlet?.takes ?? "");
  return cmdlet && !isMeantForProgram(scope, typed.toLowerCase(), parameters, args)
    ? { ...cmdlet, parameters }
    : undefined;
}
