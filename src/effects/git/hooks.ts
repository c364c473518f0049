import { readText } from "../../host/host.ts";
import { join, resolve } from "../../host/paths.ts";
import { type Context, emit, environment } from "../context.ts";
import { isKnown } from "../unknown.ts";
import type { Checkout } from "./checkout.ts";
import { hooksPathIn } from "./config-text.ts";

export const HOOK_NAME = /^(pre-(commit|push|merge-commit|rebase|applypatch)|commit-msg|prepare-commit-msg)$/;

/** The variables by which hook managers are switched off, and the values that do it. */
const SWITCHES: Readonly<Record<string, RegExp>> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(1|true)$/,
  LEFTHOOK: /^(0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  SKIP_SIMPLE_GIT_HOOKS: /^(1|true)$/,
  OVERCOMMIT_DISABLE: /^[^0]/,
  PREK_SKIP: /./,
  HK: /^0$/,
  HK_SKIP_STEPS: /./,
  HK_SKIP_HOOK: /./,
};

export const skipHooks = (context: Context, how: string): void => emit(context, { kind: "skip-hooks", how });

export const userConfigFiles = (home: string): string[] => [join(home, ".gitconfig"), join(home, ".config/git/config")];

export function configFiles({ world: { host } }: Context, checkout: Checkout | undefined): string[] {
  const own = checkout ? [join(checkout.repository.commonDir, "config")] : [];
  return host.home ? [...own, ...userConfigFiles(host.home)] : own;
}

export function folderOf({ world }: Context, { repository }: Checkout, hooksPath: string | undefined): string {
  if (hooksPath === undefined) return join(repository.commonDir, "hooks");
  return resolve(repository.root, hooksPath.replace(/^~(?=\/)/, world.host.home ?? "~") || "/dev/null");
}

/** Read from the disk, since every write asks this and must not start git. */
export function hooksFolder(context: Context, checkout: Checkout): string {
  const { host, hooksFolders } = context.world;
  const { root } = checkout.repository;
  const configured = (): string | undefined =>
    configFiles(context, checkout)
      .map((file) => hooksPathIn(readText(host, file)))
      .find((path) => path !== undefined);
  const folder = hooksFolders.get(root) ?? folderOf(context, checkout, configured());
  hooksFolders.set(root, folder);
  return folder;
}

export const hooksIn = ({ world }: Context, folder: string): string[] =>
  world.disk.list(folder).flatMap(({ name }) => (HOOK_NAME.test(name) ? [name] : []));

/** Notes it if git, pointed at `hooksPath`, would miss a hook that it runs now. Installing hooks is not skipping them. */
export function noticeHooksPath(context: Context, checkout: Checkout, hooksPath: string | undefined): void {
  const [from, to] = [hooksFolder(context, checkout), folderOf(context, checkout, hooksPath)];
  if (from === to) return;
  const [before, after] = [hooksIn(context, from), isKnown(to) ? hooksIn(context, to) : []];
  const leadsNowhere = hooksPath !== undefined && after.length === 0 && !to.startsWith(`${checkout.repository.root}/`);
  if (leadsNowhere || before.some((hook) => !after.includes(hook))) skipHooks(context, "core.hooksPath");
}

/** For a command that runs hooks: notes each way in which it gets past them. */
export function noticeSkippedHooks(
  git: Context & { checkout: Checkout; overrides: ReadonlyMap<string, readonly string[]> },
  flag: boolean,
): void {
  if (flag) skipHooks(git, "--no-verify");
  const hooksPath = git.overrides.get("core.hookspath")?.at(-1);
  if (hooksPath !== undefined) noticeHooksPath(git, git.checkout, hooksPath);
  for (const name of git.shell.variables.keys()) {
    const value = environment(git, name) ?? "";
    if (Object.hasOwn(SWITCHES, name) ? SWITCHES[name]?.test(value) : isOwnSwitch(git, name, value))
      skipHooks(git, name);
  }
}

/** Whether one of the project's own hooks exits early when this variable has this value. */
function isOwnSwitch(git: Context & { checkout: Checkout }, name: string, value: string): boolean {
  if (!/SKIP|HOOK|VERIFY|BYPASS|DISABLE|^NO_|^CI$/.test(name) || value === "") return false;
  const folder = hooksFolder(git, git.checkout).replace(/\/_$/, "");
  const test = new RegExp(`\\$\\{?${name}\\b([^\\n]{0,200})(\\n[^\\n]{0,200}){0,2}`);
  return hooksIn(git, folder).some((hook) => {
    const [lines = "", rest = ""] = git.world.disk.text(join(folder, hook))?.match(test) ?? [];
    const [, operator, wanted] = rest.match(/ (!?=)=? *["']?(\w+)/) ?? [];
    return (
      /\bexit\b/.test(lines) &&
      (wanted === undefined ? !/^(0|false)$/.test(value) : operator === "!=" || wanted === value)
    );
  });
}
