import { readText } from "../../host/host.ts";
import { basename, dirname, isInside, join, relative } from "../../host/paths.ts";
import type { Context } from "../context.ts";
import type { Entry } from "../disk.ts";
import { isKnown } from "../unknown.ts";
import { type Checkout, checkoutAt } from "./checkout.ts";
import { HOOKS_PATH, settingsIn } from "./config-text.ts";
import { revertFiles } from "./discard.ts";
import { configFiles, HOOK_NAME, hooksFolder, hooksIn, noticeHooksPath, skipHooks } from "./hooks.ts";

const MANAGER_SETTINGS = /^(\.?lefthook(-local)?\.(ya?ml|toml|json)|\.pre-commit-config\.ya?ml|\.overcommit\.yml)$/;

const commandsIn = (text: string): string[] =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));

/** Whether a hook that held `before` stops doing its work. A versioned hook is the project's to edit. */
function disables(before: string, after: string, versioned: boolean): boolean {
  const [old, now] = [commandsIn(before), commandsIn(after)];
  const kept = old.filter((line) => now.includes(line));
  const firstExit = now.findIndex((line) => /^(exit|return)( 0)?\b(?! [1-9$])/.test(line) && !old.includes(line));
  if (!isKnown(after) || (firstExit !== -1 && now.slice(firstExit).some((line) => kept.includes(line)))) return true;
  const idle = now.every((line) => /^(exit 0|true|:|set -|echo [^>]*$)/.test(line));
  const commentedOut = old.some((line) => !now.includes(line) && after.includes(line));
  return old.length > 0 && (idle || (versioned ? commentedOut && kept.length === 0 : kept.length < old.length));
}

/** Whether new settings of a hook manager drop a whole hook, or tell it to skip one. */
function switchesOff(before: string, after: string): boolean {
  const hooks = before.match(/^(pre-commit|pre-push|commit-msg|PreCommit|PrePush):|\bhooks:/gm) ?? [];
  const skips = (text: string): number => text.match(/\bskip: *true/g)?.length ?? 0;
  return isKnown(after) && (hooks.some((hook) => !after.includes(hook)) || skips(after) > skips(before));
}

/** The hooks that run now and lie at or below `path`. Husky keeps its launchers in `_`, below the project's hooks. */
export function hooksAt(context: Context, path: string): string[] {
  const checkout = checkoutAt(context.world, dirname(path));
  const own = checkoutAt(context.world, context.world.start);
  const folders = [checkout, own].flatMap((each) => (each ? [hooksFolder(context, each)] : []));
  return [...new Set(folders.flatMap((folder) => [folder, folder.replace(/\/_$/, "")]))]
    .filter(
      (folder) =>
        (HOOK_NAME.test(basename(path)) && dirname(path) === folder) ||
        (isInside(path, folder) && !isInside(path, checkout?.repository.root ?? own?.repository.root ?? path)),
    )
    .flatMap((folder) => hooksIn(context, folder).map((name) => join(folder, name)))
    .filter((hook) => isInside(path, hook));
}

function noticeHooks(
  context: Context,
  checkout: Checkout | undefined,
  path: string,
  entry: Entry,
  appended: boolean,
): void {
  const { disk, host } = context.world;
  const after = (): string =>
    entry.kind === "file" ? entry.content.text() : entry.kind === "host" ? (readText(host, entry.path) ?? "") : "";
  const hooks = entry.kind === "gone" || HOOK_NAME.test(basename(path)) ? hooksAt(context, path) : [];
  const changed = hooks.find((hook) => {
    if (entry.kind === "gone" || hook !== path) return entry.kind === "gone";
    return !appended && disables(disk.text(hook) ?? "", after(), !hook.includes("/.git/"));
  });
  if (changed) skipHooks(context, `${entry.kind === "gone" ? "removes" : "rewrites"} ${basename(changed)}`);
  if (
    MANAGER_SETTINGS.test(basename(path)) &&
    dirname(path) === checkout?.repository.root &&
    switchesOff(disk.text(path) ?? "", after())
  )
    skipHooks(context, `${entry.kind === "gone" ? "removes" : "rewrites"} ${basename(path)}`);
  if (!path.endsWith("config")) return;
  const affected = checkout ?? checkoutAt(context.world, context.world.start);
  if (!affected || !configFiles(context, affected).includes(path)) return;
  const [old, next] = [settingsIn(disk.text(path) ?? ""), settingsIn(after())];
  for (const [key, value] of next) if (old.get(key) !== value) affected.shared.config.set(key, [value]);
  if (next.get(HOOKS_PATH) !== old.get(HOOKS_PATH)) noticeHooksPath(context, affected, next.get(HOOKS_PATH));
}

/** `git show HEAD:a > a` puts a file back as `git restore` does. */
function noticeRestoreByWrite(context: Context, checkout: Checkout, path: string, entry: Entry): void {
  const origins = entry.kind === "file" ? entry.content.origins : [];
  if (!origins.some((origin) => origin.kind === "git-content" && origin.covers(path))) return;
  const named = [relative(checkout.repository.root, path)];
  const spec = Object.assign((other: string) => named.includes(other), { named });
  revertFiles({ ...context, checkout }, spec);
}

/** What a change to a file means to git: for its hooks, for uncommitted work, and for a later commit. */
export function noticeFileChange(context: Context, path: string, entry: Entry, appended: boolean): void {
  const checkout = checkoutAt(context.world, dirname(path));
  noticeHooks(context, checkout, path, entry, appended);
  if (checkout && !appended) noticeRestoreByWrite(context, checkout, path, entry);
  context.world.history.push({ path, entry });
}
