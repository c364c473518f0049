import process from "node:process";
import { ifPossible } from "../../host/if-possible.ts";
import { lazy } from "../../host/lazy.ts";
import { diskHost } from "../../host/machine/disk.ts";
import { currentFolder } from "../../host/machine/fs.ts";
import { protocols } from "../../knowledge/agents/protocols.ts";
import { mayHoldSecret } from "../../syntax/formats/secret-hint.ts";
import { findSecrets, maskerFor, type maskSecrets } from "../../syntax/formats/secrets.ts";

export interface Scanner {
  readonly findSecrets: typeof findSecrets;
  readonly maskSecrets: typeof maskSecrets;
}

const masker = lazy(() => {
  const here = ifPossible(currentFolder) ?? "/";
  // Some clients start a hook wherever the agent has gone, which may be outside the project.
  const variable = protocols.find(({ hooksFollowCwd }) => hooksFollowCwd)?.projectVariable;
  return maskerFor(diskHost(), here, (variable && process.env[variable]) || here);
});

export const lazyScanner: Scanner = {
  findSecrets: (text, path) => (mayHoldSecret(text) ? findSecrets(text, path) : []),
  maskSecrets: (text) => masker().text(text),
};
