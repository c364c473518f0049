import { join } from "../../host/paths.ts";
import type { Project } from "./project.ts";

const IN_HOME = [".zshrc", ".bashrc", ".bash_profile", ".gitconfig", ".vimrc", ".tmux.conf"];

/** In a repository of dotfiles, `.codex` and `.gemini` are its owner's folders, and say nothing of the project. */
export const mirrorsHome = ({ host, root }: Project): boolean => IN_HOME.some((name) => host.stat(join(root, name)));
