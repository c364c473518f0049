import type { Command } from "commander";
import { openProject } from "../../../analysis/checks/project.ts";
import { withEdits } from "../../../analysis/install/edits.ts";
import { ignoredWrites } from "../../../analysis/install/ignored.ts";
import { type Part, planSplit } from "../../../analysis/install/split/plan.ts";
import { type Host, readText } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import { basename, dirname, isInside, join, relative, resolve, shortPath } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import { agentNamed, outsideExtensionFolder, TEAM_FILES } from "../../../knowledge/agents/all.ts";
import type { Session } from "../../../knowledge/agents/session.ts";
import { findStores } from "../../../knowledge/notes/stores.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { tokensOfAll } from "../../../syntax/formats/tokens.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { patchText } from "../../report/patch.ts";
import { splitText } from "../../report/split.ts";
import { paragraph, print } from "../../report/terminal.ts";
import { existingFolder } from "../session-options.ts";

/** Of two files of one size, an agent's own is taken before AGENTS.md. */
const NAMES = [...TEAM_FILES.slice(1), ...TEAM_FILES.slice(0, 1)];
const MAX_BYTES = 1024 * 1024;

function chosenFile(host: Host, typed: string | undefined): string {
  const cwd = existingFolder(host);
  const size = (path: string): number => host.stat(path)?.size ?? -1;
  const nearby = [cwd, host.repository(cwd)?.root ?? cwd].flatMap((folder) =>
    NAMES.map((name) => join(folder, name)).sort((a, b) => size(b) - size(a)),
  );
  const path = typed === undefined ? nearby.find((one) => host.stat(one)) : resolve(typed);
  if (path === undefined) throw new UserError("There is no CLAUDE.md or AGENTS.md here.");
  if (host.stat(path)?.kind !== "file") throw new UserError(`There is no file ${typed ?? path}.`);
  if (!NAMES.includes(basename(path))) throw new UserError(`split takes a CLAUDE.md or an AGENTS.md, not ${typed}.`);
  if (size(path) > MAX_BYTES)
    throw new UserError(`${shortPath(path, cwd)} is over 1 MiB, which is more than split takes.`);
  return join(existingFolder(host, dirname(path)), basename(path));
}

interface Options {
  readonly agent: string;
  readonly apply?: boolean;
  readonly diff?: boolean;
  readonly notes?: boolean;
}

function tokensAtStart(agent: Agent, session: Session): number {
  const { start, listed } = agent.context(session);
  return tokensOfAll([...start, ...listed]);
}

/** Lines that leave a file which git commits for one which it ignores are lost to everybody else. */
function lossIn(host: Host, path: string, parts: readonly Part[], shown: string): string | undefined {
  const folder = dirname(path);
  const newFiles = parts.map((part) => part.path);
  const ignored = ignoredWrites(host, folder, newFiles);
  if (!ignored || ignoredWrites(host, folder, [path])) return undefined;
  return `${ignored.cause}, so a commit would lose for everybody else the lines that leave ${shown}. Remove or narrow that pattern, then split again.`;
}

function run(typed: string | undefined, { agent: name, apply = false, diff, notes }: Options): void {
  const agent = agentNamed(name);
  const disk = diskHost();
  const found = chosenFile(disk, typed);
  const show = (path: string): string => shortPath(path, existingFolder(disk));
  const base = outsideExtensionFolder(dirname(found));
  const { host, root, files } = openProject(disk, base);
  const [path, markdown] = [host.realPath(found), readMarkdown(host, found)];
  if (!path || !markdown) throw new UserError(`${show(found)} cannot be read, or links out of the project.`);
  if (markdown.text.includes("\0")) throw new UserError(`${show(found)} is not UTF-8 text.`);
  const below = files().flatMap((file) => (isInside(base, join(root, file)) ? relative(base, join(root, file)) : []));
  const { parts, staying, edits } = planSplit({
    host,
    path,
    markdown,
    base,
    files: below,
    store: notes ? findStores(host, root, [])[0] : undefined,
  });

  const after = withEdits(host, edits);
  const linesIn = (world: Host): number => readText(world, path)?.trimEnd().split("\n").length ?? 0;
  const lines = [linesIn(host), linesIn(after)] as const;
  const tokens = [tokensAtStart(agent, { host, cwd: base }), tokensAtStart(agent, { host: after, cwd: base })] as const;
  const loss = lossIn(disk, path, parts, show(found));
  if (apply && loss) throw new UserError(`${loss} Nothing was written.`);
  const isLoaded = agent.context({ host, cwd: base }).start.some((file) => host.realPath(file.path) === path);
  if (diff && edits.length > 0) print(`${patchText(host, edits, root)}\n`);
  if (apply) applyEdits(edits, root);
  print(splitText({ file: found, parts, staying, lines, tokens, applied: apply }, show));
  if (loss) print(paragraph(`${loss} Until then, --apply refuses.`));
  if (!isLoaded && parts.length > 0)
    print(paragraph(`${agent.title} does not load ${show(found)} now: \`cerrojo context\` says why.`));
}

export function configure(command: Command): void {
  command
    .argument("[file]", "a CLAUDE.md or AGENTS.md; by default the longest here")
    .option("--agent <name>", "the agent whose tokens are counted", DEFAULT_AGENT)
    .option("--notes", "also move long explanations into notes, leaving each rule with a link")
    .option("--diff", "show the edits")
    .option("--apply", "make the edits")
    .action(run);
}
