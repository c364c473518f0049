import { committedText } from "../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../host/host.ts";
import { join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { GUARD_FOLDER } from "../../knowledge/policy/installed-files.ts";
import { readRecord } from "./files/read-record.ts";
import type { InstallRecord } from "./files/record.ts";
import type { Changes } from "./plan.ts";

/** A folder that `sync` writes into, with its record of what it wrote there. */
export interface Site {
  readonly scope: Changes["scope"];
  readonly root: string;
  readonly recordFile: string;
  readonly record?: InstallRecord;
}

const RECORD = `${GUARD_FOLDER}/installed.json`;

function siteAt(scope: Site["scope"], root: string, recordFile: string, text?: string, repository?: Repository): Site {
  if (text === undefined) return { scope, root, recordFile };
  return { scope, root, recordFile, record: readRecord(recordFile, text, repository) };
}

/** A record that was deleted is taken from the last commit, so that what it lists is not mistaken for the team's own. */
export function projectSite(host: Host, root: string): Site {
  const file = join(root, RECORD);
  const text = readText(host, file) ?? committedText(host.repository(root), file);
  return siteAt("project", root, file, text, host.repository(root));
}

export function cloneSite(host: Host, root: string): Site | undefined {
  const folder = host.repository(root)?.commonDir;
  if (folder === undefined) return undefined;
  const file = join(folder, "hooks/cerrojo.json");
  return siteAt("clone", folder, file, readText(host, file));
}

export function userSite(host: Host): Site {
  const home = host.home && host.realPath(host.home);
  if (!home)
    throw new UserError("HOME does not name a folder, so there is nowhere to keep your own copy of the guard.");
  return siteAt("user", home, join(home, RECORD), readText(host, join(home, RECORD)));
}
