import { type Context, lookUp } from "./context.ts";
import { isDotenv } from "./disk.ts";
import type { SecretEffect, ShownVariable } from "./effect.ts";
import type { Origin } from "./flow.ts";
import { isKnown } from "./unknown.ts";

const originOf = ({ chain }: Context, facts: Omit<SecretEffect, "kind">): Origin => ({
  kind: "secret",
  effect: { kind: "secret", chain, ...facts },
});

/** A secret that `command` takes from a store. */
export const storedSecret = (context: Context, command: string): Origin =>
  originOf(context, { command, variables: () => [] });

/** The variable, if its value may come from the environment or from a `.env` file rather than from the call's own text. */
function inherited(context: Context, name: string): ShownVariable | undefined {
  const own = context.shell.variables.get(name);
  const value = lookUp(context, name)?.values[0];
  const isLoaded = own?.origins.some((origin) => origin.kind === "file" && isDotenv(origin.effect.path));
  if (own && !isLoaded && (value === undefined || value !== context.world.host.env[name])) return undefined;
  // The agent's shell may have variables that the guard lacks. By custom their names are in capitals.
  if (context.world.host.env[name] === undefined && /[a-z]/.test(name)) return undefined;
  return { name, value: value !== undefined && isKnown(value) ? value : undefined };
}

/** Where the value of a variable came from. Whether it is a secret is for the rule to say. */
export function originsOfVariable(context: Context, name: string): readonly Origin[] {
  const origins = lookUp(context, name)?.origins ?? [];
  const variable = /^(HOME|PWD|PATH|USER|SHELL|TMPDIR)$/.test(name) ? undefined : inherited(context, name);
  return variable ? [...origins, originOf(context, { variables: () => [variable] })] : origins;
}

/** What the agent's shell is taken to hold, beside the variables that the guard can see. */
const USUAL_SECRETS = ["API_TOKEN", "API_KEY", "SECRET_KEY", "DB_PASSWORD", "AWS_SECRET_ACCESS_KEY"];

/** All the variables, one to a line, as `env` prints them. */
export function wholeEnvironment(outer: Context): Origin {
  const context = { ...outer, shell: { ...outer.shell, variables: new Map(outer.shell.variables) } };
  const names = () =>
    new Set([...Object.keys(context.world.host.env), ...context.shell.variables.keys(), ...USUAL_SECRETS]);
  return originOf(context, {
    isListing: true,
    variables: () => [...names()].flatMap((name) => inherited(context, name) ?? []),
  });
}

/** Filters a listing of variables by line. `sought` are names in the pattern, which the agent's shell may have. */
export const withListedLines = (
  origins: readonly Origin[],
  keeps: (line: string) => boolean,
  sought: readonly string[] = [],
): Origin[] =>
  origins.map((origin) => {
    if (origin.kind !== "secret" || !origin.effect.isListing) return origin;
    const variables = (): ShownVariable[] =>
      [...origin.effect.variables(), ...sought.map((name): ShownVariable => ({ name }))].filter(
        ({ name, value = "x" }) => keeps(`${name}=${value}`),
      );
    return { kind: "secret", effect: { ...origin.effect, variables } };
  });

/** For the output of a program that was given a secret: we assume that it does not print the secret. */
export const withoutSecrets = (origins: readonly Origin[]): Origin[] => origins.filter(({ kind }) => kind !== "secret");

/** Call this when text reaches the agent. It records each secret that the text came from. */
export function showSecrets({ world }: Context, origins: readonly Origin[]): void {
  for (const origin of origins) if (origin.kind === "secret") world.effects.add(origin.effect);
}
