import process from "node:process";
import { lazy } from "../../host/lazy.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { mayHoldSecret } from "../../syntax/formats/secret-hint.ts";
import type * as secrets from "../../syntax/formats/secrets.ts";
import { ifPossible } from "./private-files.ts";

export type Scanner = Pick<typeof secrets, "findSecrets" | "maskSecrets">;

/** The scanner and the masker are a bundle of their own, which a call that passes never loads. */
const load = (): typeof secrets => require("./guard-secrets.cjs");

const masker = lazy(() => {
  const here = ifPossible(currentFolder) ?? "/";
  // Claude Code starts a hook wherever the agent has gone, which may be outside the project.
  return load().maskerFor(diskHost(), here, process.env.CLAUDE_PROJECT_DIR || here);
});

export const lazyScanner: Scanner = {
  findSecrets: (text, path) => (mayHoldSecret(text) ? load().findSecrets(text, path) : []),
  maskSecrets: (text) => masker().text(text),
};
