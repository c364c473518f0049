import type { Host } from "../../../../host/host.ts";
import { memoize } from "../../../../host/lazy.ts";
import { basename, dirname, isInside, join, relative } from "../../../../host/paths.ts";
import { walk } from "../../../../host/walk.ts";
import type { SkippedFile } from "../../context.ts";
import type { Session } from "../../session.ts";
import { refusalOf } from "./admission.ts";
import { CLAUDE_NAMES, LOCAL_NAME } from "./agents-md.ts";
import { agentsMdRefusal, loadNamed } from "./folder.ts";
import type { Round } from "./loader.ts";
import { contextAtStart } from "./start.ts";

const MAX_FOLDERS_WITHOUT_GIT = 2000;
const INSTRUCTIONS = /(?:^|\/)(?:\.claude\/rules\/.+|(?:\.claude\/)?(?:CLAUDE|AGENTS)|CLAUDE\.local)\.md$/;

const instructionsAmong = memoize((files: readonly string[]) =>
  files.filter((file) => file.endsWith(".md") && INSTRUCTIONS.test(file)),
);

/** Used outside a git repository. The folder may be someone's whole home, so the search is bounded. */
function filesNear(host: Host, root: string): string[] {
  let entered = 0;
  const enter = (folder: string): boolean =>
    !/^(?:node_modules|\.(?!claude$).*)$/.test(basename(folder)) && entered++ < MAX_FOLDERS_WITHOUT_GIT;
  return Array.from(walk(host, root, { enter }), (path) => relative(root, path));
}

/** The instruction files below the start folder, each with what it waits for or why it never loads. */
export function nestedFiles(session: Session): SkippedFile[] {
  const { host, cwd } = session;
  const repository = host.repository(cwd);
  const root = repository?.root ?? cwd;
  return instructionsAmong(repository?.files() ?? filesNear(host, root)).flatMap((file) => {
    const at = INSTRUCTIONS.exec(file)?.index;
    if (!at) return [];
    const [path, folder] = [join(root, file), join(root, file.slice(0, at))];
    if (!isInside(cwd, dirname(folder)) || !host.stat(path)) return [];
    const round: Round = { session, seen: new Set(), skipped: [], outside: false };
    const displaced = () => {
      const beside = loadNamed(round, folder, [...CLAUDE_NAMES, LOCAL_NAME], "project");
      if (round.seen.has(host.realPath(path) ?? path)) return undefined;
      return contextAtStart(session).withoutAgentsMd ?? agentsMdRefusal(round, beside[0]);
    };
    const refusal = refusalOf(session, path, "project") ?? (basename(path) === "AGENTS.md" ? displaced() : undefined);
    return { path, ...(refusal ?? { reason: "waiting", why: `It waits for a read in ${relative(cwd, folder)}/.` }) };
  });
}
