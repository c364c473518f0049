import { readText } from "../../host/host.ts";
import { join, relative } from "../../host/paths.ts";
import { inFolder, subshell } from "../context.ts";
import { joined, type Result } from "../flow.ts";
import { runShell } from "../interpreter/scripts.ts";
import { hole } from "../unknown.ts";
import { type Checkout, checkoutAt } from "./checkout.ts";
import { dropAll, revertFiles } from "./discard.ts";
import { EVERYTHING, type GitCall, isTrue, type Pathspec, pathspec, type Subcommands, setting } from "./git-call.ts";

/** The submodules that are checked out and that `spec` covers, with those inside them if `deep`. */
function submodulesOf(git: GitCall, spec: Pathspec, deep: boolean): GitCall[] {
  const { root } = git.checkout.repository;
  const listed =
    readText(git.world.host, join(root, ".gitmodules"))?.matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n]*[^"\s])/gm) ??
    [];
  return [...listed].flatMap(([, name = ""]) => {
    const path = join(root, name);
    const checkout: Checkout | undefined = checkoutAt(git.world, path);
    if (!path.startsWith(`${root}/`) || checkout?.repository.root !== path || !spec(relative(root, path))) return [];
    const inner = { ...git, checkout };
    return [inner, ...(deep ? submodulesOf(inner, EVERYTHING, true) : [])];
  });
}

/** For a command that resets files, and may have been told to go into submodules. */
export function revertSubmodules(git: GitCall, spec: Pathspec): void {
  if (!git.world.host.stat(join(git.checkout.repository.root, ".gitmodules"))) return;
  const recurses = git.options.has("--recurse-submodules") || isTrue(setting(git, "submodule.recurse"));
  if (!recurses || git.options.has("--no-recurse-submodules")) return;
  for (const inner of submodulesOf(git, spec, true)) revertFiles(inner, EVERYTHING, { staged: true });
}

/** For a command that removes the folders of submodules. */
export function dropSubmodules(git: GitCall, spec: Pathspec): void {
  for (const inner of submodulesOf(git, spec, true)) dropAll(inner, EVERYTHING);
}

function submodule(git: GitCall): Result | undefined {
  const [verb, ...words] = git.operands.filter((word) => !/^(--recursive|--quiet|-q)$/.test(word));
  const deep = git.operands.includes("--recursive");
  if (verb === "foreach") {
    const folders = submodulesOf(git, EVERYTHING, deep).map(({ checkout }) => checkout.repository.root);
    const each = folders.length > 0 ? folders : [hole("a submodule")];
    return joined(each.map((folder) => runShell(inFolder(subshell(git), folder), words.join(" "))));
  }
  if (!words.some((word) => /^(--force|-[a-z]*f[a-z]*)$/.test(word))) return undefined;
  const isPath = (word: string, at: number): boolean =>
    !word.startsWith("-") && !/^(-j|--jobs|--depth|--reference|--filter)$/.test(words[at - 1] ?? "");
  const spec = pathspec(git, words.filter(isPath));
  if (verb === "deinit") dropSubmodules(git, spec);
  if (verb === "update")
    for (const inner of submodulesOf(git, spec, deep)) revertFiles(inner, EVERYTHING, { staged: true });
  return undefined;
}

export const submodules: Subcommands = { submodule: { optionsFirst: true, run: submodule } };
