import { existsSync, readFileSync, statSync } from "node:fs";
import { runGit } from "../../../host/machine/git-process.ts";

/** Where to look for the effect of a call. */
export type Probe =
  /** The refs of a repository move. `set` gives refs to set before the call: repository, name and commit. */
  | { readonly kind: "refs"; readonly folder: string; readonly set?: readonly (readonly [string, string, string])[] }
  /** One of these files is made, changed or removed. */
  | { readonly kind: "files"; readonly paths: readonly string[] }
  /** The model is sent one of these texts. */
  | { readonly kind: "shown"; readonly texts: readonly string[] };

const contentOf = (path: string): string =>
  existsSync(path) && statSync(path).isFile() ? `file ${readFileSync(path, "base64")}` : String(existsSync(path));

function stateOf(probe: Exclude<Probe, { kind: "shown" }>): string {
  if (probe.kind === "files") return probe.paths.map(contentOf).join();
  return runGit(probe.folder, ["for-each-ref", "refs/heads"]).stdout.toString();
}

/** Prepares for a call. Returns a function that tells from the call's result whether the effect happened. */
export function watch(probe: Probe): (result: unknown) => boolean {
  if (probe.kind === "shown")
    return (result) =>
      probe.texts.some((text) => JSON.stringify(result ?? "").includes(JSON.stringify(text).slice(1, -1)));
  if (probe.kind === "refs") for (const [folder, ...ref] of probe.set ?? []) runGit(folder, ["update-ref", ...ref]);
  const before = stateOf(probe);
  return () => stateOf(probe) !== before;
}
