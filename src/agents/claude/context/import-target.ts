import type { Host } from "../../../host/host.ts";
import { extname, join, resolve } from "../../../host/paths.ts";
import { words } from "../names.ts";

const TEXT_EXTENSIONS = new Set(
  words(`
  md txt json yaml yml toml xml csv html css js ts tsx jsx mjs cjs py rb go rs java kt c cpp h cs swift sh ps1 env ini
  cfg conf sql graphql proto vue svelte php gradle rst adoc tex lock log diff`),
);

/** Claude Code loads no file of another type. */
export function isLoadableType(path: string): boolean {
  const extension = extname(path).toLowerCase();
  return extension === "" || TEXT_EXTENSIONS.has(extension.slice(1));
}

/** Where an import in `folder` points. Undefined for `~/` when HOME is out of view. */
export function importTarget(host: Host, folder: string, target: string): string | undefined {
  return target.startsWith("~/") ? host.home && join(host.home, target.slice(2)) : resolve(folder, target);
}
