import { memoize } from "../../../host/lazy.ts";
import type { Session } from "../session.ts";
import { below, type ConfigFile, type ConfigFormat, markedFolder, readConfig, yaml } from "../shared/config-file.ts";

const NAME = ".aider.conf.yml";
const CONFIG: ConfigFormat = { parse: yaml, ifBroken: "does not start" };

/** HOME's, the repository's and the start folder's: the last wins. */
export const aiderConfig = memoize(({ host, cwd }: Session): readonly ConfigFile[] => [
  ...readConfig(host, below(host.home, NAME), "user", CONFIG),
  ...[...new Set([markedFolder(host, cwd), cwd])].flatMap((folder) =>
    readConfig(host, below(folder, NAME), "project", CONFIG),
  ),
]);
