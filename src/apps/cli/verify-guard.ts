import process from "node:process";
import { committedPlacements, guardPlacements } from "../../analysis/install/locks/launcher.ts";
import { pinnedBy, releaseHash } from "../../analysis/install/locks/starter.ts";
import { type Host, isFile, readText } from "../../host/host.ts";
import { ancestors, join } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { VERSION } from "../../host/version.ts";
import { GUARD_FOLDER, GUARD_LAUNCHER, GUARD_PROGRAM } from "../../knowledge/policy/installed-files.ts";
import { listed } from "../../syntax/formats/wording.ts";
import { print } from "../report/terminal.ts";
import { guardFiles } from "./install-run.ts";

/** For a reviewer. It compares texts, since whoever alters a file can stamp it again, and runs nothing of the project's. */
export function verifyGuard(host: Host, folder: string): void {
  const root = ancestors(folder).find((above) => above !== host.home && isFile(host, join(above, GUARD_LAUNCHER)));
  if (!root) throw new UserError(`There is no ${GUARD_LAUNCHER} here. \`cerrojo sync\` writes it.`);
  const textOf = (file: string): string => readText(host, join(root, file))?.replaceAll("\r\n", "\n") ?? "";
  const [guard, source] = [guardFiles(), pinnedBy(textOf(GUARD_PROGRAM))?.source];
  const differing = [...guardPlacements(guard, source), ...committedPlacements(source)]
    .filter((placement) => "text" in placement && textOf(placement.file) !== placement.text)
    .map(({ file }) => file);
  if (differing.length === 0) {
    print(`The guard in ${GUARD_FOLDER}/ is that of cerrojo ${VERSION}, sha256 ${releaseHash(guard)}.`);
    return;
  }
  const stamp = /^\/\/ cerrojo ([\w.+-]+),/.exec(textOf(GUARD_PROGRAM))?.[1] ?? VERSION;
  print(`Not as cerrojo ${VERSION} writes it: ${listed(differing)}.`);
  if (stamp !== VERSION) print(`The guard says that it is from cerrojo ${stamp}. Verify it with that release.`);
  process.exitCode = 1;
}
