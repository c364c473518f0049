import { memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { isSampleFolder } from "./instruction-files.ts";
import type { Project } from "./project.ts";

const HOME_FILES = [".zshrc", ".bashrc", ".bash_profile", ".gitconfig", ".vimrc", ".tmux.conf"];

/** Whether this is a dotfiles repository. There, `.codex` and `.gemini` are copies of HOME, not project settings. */
export const isDotfilesRepository = ({ host, root }: Project): boolean =>
  HOME_FILES.some((name) => host.stat(join(root, name)));

const SMALLEST_KIT = 5;

/** Whether the repository holds only hidden folders, pages and templates, which people copy into other projects. */
export const isKit = memoize(
  (project: Project): boolean =>
    project.files().every((file) => /^\.|^LICENSE|\.md$/.test(file) || isSampleFolder(file)) &&
    project.files().filter((file) => /^\..*\.md$/.test(file)).length >= SMALLEST_KIT,
);
