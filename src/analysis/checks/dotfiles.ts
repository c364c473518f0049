import { join } from "../../host/paths.ts";
import type { Project } from "./project.ts";

const HOME_FILES = [".zshrc", ".bashrc", ".bash_profile", ".gitconfig", ".vimrc", ".tmux.conf"];

/** Whether this is a dotfiles repository. There, `.codex` and `.gemini` are copies of HOME, not project settings. */
export const isDotfilesRepository = ({ host, root }: Project): boolean =>
  HOME_FILES.some((name) => host.stat(join(root, name)));
