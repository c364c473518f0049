import process from "node:process";
import type { Command } from "commander";
import { diskHost } from "../../../host/machine/disk.ts";
import { dirname, isInside, resolve, shortPath } from "../../../host/paths.ts";
import { UserError } from "../../../host/user-error.ts";
import { isAgentAtWork } from "../../../knowledge/agents/at-work.ts";
import { policyFiles } from "../../../knowledge/policy/load.ts";
import { plural } from "../../../syntax/formats/wording.ts";
import { type Copy, readCopies, removeCopy } from "../../guard/undo/copies.ts";
import { storeOf } from "../../guard/undo/keep-copy.lazy.ts";
import { restore } from "../../guard/undo/restore.ts";
import { print, printJson, warn } from "../../report/terminal.ts";
import { copiesReport, restoredReport } from "../../report/undo.ts";
import { wholeNumber } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

interface Options {
  readonly last: number;
  readonly forget?: boolean;
  readonly json?: boolean;
}

/** `name` is an id, `last`, or a path, which stands for the newest copy that holds it. */
function chosenCopy(copies: readonly Copy[], name: string, paths: readonly string[], cwd: string): Copy {
  const below = (copy: Copy, path: string) => copy.entries.filter((entry) => isInside(resolve(cwd, path), entry.path));
  const byId = name === "last" ? copies[0] : copies.find(({ id }) => id === name);
  const copy = byId ?? copies.find((one) => below(one, name).length > 0);
  if (!copy)
    throw new UserError(`No copy is called "${name}", or holds such a file. \`cerrojo undo\` lists the copies.`);
  const wanted = byId ? paths : [name, ...paths];
  const missing = wanted.find((path) => below(copy, path).length === 0);
  if (missing !== undefined) throw new UserError(`The copy ${copy.id} does not hold ${missing}.`);
  if (wanted.length === 0) return copy;
  const entries = new Set(wanted.flatMap((path) => below(copy, path)));
  return { ...copy, entries: copy.entries.filter((entry) => entries.has(entry)), refs: [] };
}

const asJson = ({ id, time, agent, call, entries, refs }: Copy): object => ({
  ...{ id, time, agent, call },
  files: entries.filter(({ kind }) => kind !== "folder").map(({ path }) => path),
  refs: refs.map(({ name, commit }) => ({ name, commit })),
});

function run(name: string | undefined, paths: readonly string[], { last, forget, json }: Options): void {
  const host = diskHost();
  const cwd = existingFolder(host);
  // The policy may be among the files that were deleted.
  const policy = policyFiles(host, cwd)[0];
  const withoutPolicy = host.repository(cwd) ? cwd : (host.home ?? cwd);
  const store = storeOf(host, policy === undefined ? withoutPolicy : dirname(policy));
  const { copies, unreadable } = readCopies(store);
  const show = (path: string): string => shortPath(path, cwd, host.home);
  if (unreadable > 0) warn(`${plural(unreadable, "copy is", "copies are")} damaged, or from a later cerrojo.`);
  if (name === undefined) {
    if (forget) throw new UserError("--forget needs the id of a copy. `cerrojo undo` lists them.");
    const shown = copies.slice(0, last);
    if (json) printJson({ copies: shown.map(asJson) });
    else print(copiesReport(shown, copies.length - shown.length, show));
    return;
  }
  if (isAgentAtWork(host.env, process.stdin.isTTY === true))
    throw new UserError(
      "Only a person can use the copies, and this shell belongs to an agent. Use a terminal of your own.",
    );
  const copy = chosenCopy(copies, name, paths, cwd);
  if (forget) {
    if (!copies.includes(copy)) throw new UserError("--forget deletes a whole copy, so give its id and no path.");
    removeCopy(copy.folder);
    if (json) printJson({ forgotten: copy.id });
    else print(`The copy ${copy.id} is deleted.`);
    return;
  }
  const restored = restore(store, copy);
  if (json) printJson(restored);
  else print(restoredReport(restored, show));
  if (restored.refs.some((ref) => ref.name === undefined)) process.exitCode = 1;
}

export function configure(command: Command): void {
  command
    .argument("[copy]", "the copy to restore: its id, `last`, or a path that it holds")
    .argument("[paths...]", "restore only these files or folders")
    .option("-n, --last <count>", "how many copies to list", wholeNumber, 20)
    .option("--forget", "delete the copy instead")
    .option("--json", "print JSON")
    .action(run);
}
