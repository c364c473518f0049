import { words } from "../../shared/words.ts";

const FOLDERS = words(".git .claude .vscode .husky .idea .cargo .devcontainer .yarn .mvn .config/git");
const FILES = words(`
  .mcp.json .npmrc .envrc .gitmodules .pre-commit-config.yaml .gitconfig .bashrc .bash_profile .bash_login .bash_aliases
  .bash_logout .zshrc .zprofile .zshenv .zlogin .zlogout .profile .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs
  .pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .bazeliskrc lefthook.yml lefthook.yaml .lefthook.yml
  .lefthook.yaml gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json
  .claude.json`);

/** The name that makes the client ask before any write to this absolute path. */
export function protectedName(path: string): string | undefined {
  const lower = path.toLowerCase().replace(/\/\.claude\/(worktrees|agent-memory)\//g, "/");
  return FOLDERS.find((name) => `${lower}/`.includes(`/${name}/`)) ?? FILES.find((name) => lower.endsWith(`/${name}`));
}
