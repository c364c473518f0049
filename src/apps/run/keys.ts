import type { Host } from "../../host/host.ts";
import type { ModelConfig } from "./models/config.ts";

const ALWAYS_KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "CERROJO_API_KEY"];
/** A shorter one is a placeholder for a local server, and would match ordinary words. */
const SHORTEST_KEY = 12;

export const KEY_REMOVED = "[key removed]";

/** Keeps API keys out of child processes, prompts and the transcript. */
export interface KeyShield {
  /** For every process that a run starts: no key's variable, and no other that holds a key. */
  readonly env: Readonly<Record<string, string>>;
  /** The same for the variables that settings add. */
  withoutKeys(variables: Host["env"]): Record<string, string>;
  redact(text: string): string;
}

export function keyShield(env: Host["env"], { endpoints }: ModelConfig): KeyShield {
  const names = [...ALWAYS_KEYS, ...[...endpoints.values()].flatMap(({ keyVariable }) => keyVariable ?? [])];
  const keys = [...new Set(names.map((name) => env[name]?.trim() ?? ""))].filter(
    ({ length }) => length >= SHORTEST_KEY,
  );
  const redact = (text: string): string => keys.reduce((rest, key) => rest.replaceAll(key, KEY_REMOVED), text);
  const withoutKeys: KeyShield["withoutKeys"] = (variables) =>
    Object.fromEntries(
      Object.entries(variables).flatMap(([name, value = ""]) =>
        names.includes(name) || redact(value) !== value ? [] : [[name, value]],
      ),
    );
  return { env: withoutKeys(env), withoutKeys, redact };
}
