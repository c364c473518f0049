import { isRecord } from "./json.ts";

/** The commands of a parsed package.json, composer.json or deno.json, by name. */
export function packageScripts(manifest: unknown): Map<string, string> {
  const scripts = isRecord(manifest) ? (manifest.scripts ?? manifest.tasks) : undefined;
  const commandOf = (value: unknown): string => [isRecord(value) ? value.command : value].flat().join(" && ");
  return new Map(Object.entries(isRecord(scripts) ? scripts : {}).map(([name, value]) => [name, commandOf(value)]));
}
