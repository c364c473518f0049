import { gitConfig } from "../../../host/git-facts.ts";
import { absolutePath } from "../../../host/home.ts";
import { type Host, isFile, isFolder, type Repository, readText } from "../../../host/host.ts";
import { dirname, isInside, join, relative } from "../../../host/paths.ts";
import { readPolicy } from "../../../knowledge/policy/load.ts";
import { isMessagePattern, POLICY_FILE } from "../../../knowledge/policy/policy.ts";
import { subfolderPolicyFiles } from "../../../knowledge/policy/reached.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { projectSite } from "../site.ts";

export const GIT_HOOKS = ["pre-commit", "commit-msg", "pre-push"] as const;
export type GitHook = (typeof GIT_HOOKS)[number];

/** The hooks that the project in `root` needs. `commit-msg` is there only for a rule on messages. */
export function neededGitHooks(host: Host, root: string): readonly GitHook[] {
  const files = [join(root, POLICY_FILE), ...subfolderPolicyFiles(host, root)];
  const rules = files.flatMap((file) => readPolicy(host, file).policy?.rules ?? []);
  const judgesMessages = rules.some(({ deny }) => deny.some(isMessagePattern));
  return GIT_HOOKS.filter((hook) => hook !== "commit-msg" || judgesMessages);
}

/** How a repository shares its git hooks. `place` is a folder of scripts or a file of settings, from the root. */
export interface HookManager {
  readonly name: "husky" | "lefthook" | "pre-commit" | "core.hooksPath";
  readonly place: string;
}

const LEFTHOOK = ["lefthook", ".lefthook", ".config/lefthook"].flatMap((name) =>
  ["yml", "yaml", "toml", "json", "jsonc"].map((extension) => `${name}.${extension}`),
);

/** The folder whose scripts git runs in this clone. */
export function hooksFolder(host: Host, repository: Repository): string {
  const setting = gitConfig(repository).get("core.hookspath")?.at(-1);
  if (setting === undefined) return join(repository.commonDir, "hooks");
  return absolutePath(host, repository.root, setting);
}

/** Undefined where there is none, and git's own folder is used. */
export function hookManager(host: Host, repository: Repository): HookManager | undefined {
  const at = (name: string): string => join(repository.root, name);
  const folder = (place: string): HookManager => ({ name: "core.hooksPath", place });
  const active = hooksFolder(host, repository);
  const isShared = isInside(repository.root, active) && !isInside(repository.commonDir, active);
  const named = isShared ? relative(repository.root, active) : undefined;
  const lefthook = LEFTHOOK.find((name) => isFile(host, at(name)));
  if (named?.endsWith("/_")) return { name: "husky", place: named.slice(0, -2) };
  if (named && named !== ".husky" && !lefthook) return folder(named);
  if (lefthook && named !== ".husky") return { name: "lefthook", place: lefthook };
  // `core.hooksPath` is not cloned, so a folder that only the setting named is known from the record.
  const files = Object.entries(projectSite(host, repository.root).record?.files ?? {});
  const recorded = files.find(
    ([name, { kind }]) => kind === "script" && name.endsWith("/pre-push") && isFile(host, at(name)),
  )?.[0];
  if (recorded && dirname(recorded) !== ".husky") return folder(dirname(recorded));
  if (isFolder(host, at(".husky"))) return { name: "husky", place: ".husky" };
  if (isFile(host, at(".pre-commit-config.yaml"))) return { name: "pre-commit", place: ".pre-commit-config.yaml" };
  const unused = [".githooks", ".git-hooks"].find((name) => isFolder(host, at(name)));
  return unused === undefined ? undefined : folder(unused);
}

/** The command that switches these hooks on in a clone. */
export const activation = ({ name, place }: HookManager, hooks: readonly GitHook[]): string =>
  ({
    husky: "npx husky",
    lefthook: "lefthook install",
    "pre-commit": `pre-commit install ${hooks.map((hook) => `-t ${hook}`).join(" ")}`,
    "core.hooksPath": `git config core.hooksPath ${quoteWord(place)}`,
  })[name];

/** Whether git, in this clone, hands `hook` to the manager. */
export function managerRuns(host: Host, repository: Repository, manager: HookManager, hook: GitHook): boolean {
  const folder = hooksFolder(host, repository);
  if (!host.stat(join(folder, hook))?.executable) return false;
  if (manager.name === "lefthook" || manager.name === "pre-commit")
    return (
      readText(host, join(folder, hook))?.includes(manager.name === "lefthook" ? "lefthook" : "pre_commit") === true
    );
  return isInside(join(repository.root, manager.place), folder);
}
