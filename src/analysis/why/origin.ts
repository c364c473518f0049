import { isShallow } from "../../host/git-facts.ts";
import { type Host, readText } from "../../host/host.ts";
import { relative } from "../../host/paths.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";

interface Introduction {
  readonly commit: string;
  readonly date: string;
  readonly author: string;
  readonly subject: string;
  readonly body: string;
  /** The clone is shallow and its history ends at this commit, so the line may be older. */
  readonly orEarlier: boolean;
}

/** Both fields are absent if git could not tell, as in a clone that lacks the old versions of files. */
export interface Origin {
  readonly introduced?: Introduction;
  readonly uncommitted?: true;
}

/** The first commit whose version of the file holds `text`. */
export function originOf(host: Host, { file }: Place, text: string): Origin {
  const real = host.realPath(file) ?? file;
  const repository = host.repository(real);
  if (!repository || text === "") return {};
  const format = "--format=%x01%H%x00%as%x00%an%x00%s%x00%b";
  const log = repository.git([
    "log",
    "--follow",
    "-s",
    format,
    `-S${text}`,
    "--",
    `:(literal)${relative(repository.root, real)}`,
  ]);
  const [commit, date = "", author = "", subject = "", body = ""] = log?.split("\x01").at(-1)?.split("\0") ?? [];
  if (!commit) return log === undefined && repository.git(["rev-parse", "HEAD"]) ? {} : { uncommitted: true };
  const cutOff = isShallow(host, repository) && readText(host, `${repository.commonDir}/shallow`)?.includes(commit);
  const introduced = {
    commit,
    date,
    author,
    subject: maskSecrets(subject),
    body: maskSecrets(body.trim()),
    orEarlier: cutOff === true,
  };
  return { introduced };
}
