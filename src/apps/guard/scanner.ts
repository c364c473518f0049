import process from "node:process";
import { lazy } from "../../host/lazy.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { mayHoldSecret } from "../../syntax/formats/secret-hint.ts";
import { findSecrets, maskerFor, type maskSecrets } from "../../syntax/formats/secrets.ts";
import { ifPossible } from "./private-files.ts";

export interface Scanner {
  readonly findSecrets: typeof findSecrets;
  readonly maskSecrets: typeof maskSecrets;
}

const masker = lazy(() => {
  const here = ifPossible(currentFolder) ?? "/";
  // Claude Code starts a hook wherever the agent has gone, which may be outside the project.
  return maskerFor(diskHost(), here, process.env.CLAUDE_PROJECT_DIR || here);
});

export const lazyScanner: Scanner = {
  findSecrets: (text, path) => (mayHoldSecret(text) ? findSecrets(text, path) : []),
  maskSecrets: (text) => masker().text(text),
};
