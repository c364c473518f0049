import { ignoreRules } from "../../../effects/git/ignored.ts";
import { records, STATUS } from "../../../host/git-facts.ts";
import { type Host, type Repository, readText } from "../../../host/host.ts";
import { lazy } from "../../../host/lazy.ts";
import { isInside, join } from "../../../host/paths.ts";
import { decodeListing } from "./listing.ts";
import { questionKey, REFS, type Snapshot } from "./snapshot.ts";

export const printed = (names: Iterable<string>): string => Array.from(names, (name) => `${name}\0`).join("");

function trackedIn({ root, listings, trackedElsewhere }: Snapshot): string[] {
  const tracked = [...trackedElsewhere];
  for (const [folder, listing] of listings) {
    if (!isInside(root, folder)) continue;
    const prefix = `${folder}/`.slice(root.length + 1);
    for (const entry of decodeListing(listing)) if (entry.tracked) tracked.push(prefix + entry.name);
  }
  return tracked.sort();
}

export function foldersAbove(files: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const file of files) {
    for (let end = file.lastIndexOf("/"); end > 0; end = file.lastIndexOf("/", end - 1)) {
      if (folders.has(file.slice(0, end))) break;
      folders.add(file.slice(0, end));
    }
  }
  return folders;
}

/** Git, as far as the snapshot knows it: its recorded answers, and those that follow from the index and the status. */
export function snapshotRepository(snapshot: Snapshot, host: Host): Repository {
  const { root, gitDir, commonDir } = snapshot;
  const answers = new Map(snapshot.answers);
  const status = records(answers.get(questionKey(STATUS.ignored)));
  const having = (code: RegExp): string[] => (status ?? []).flatMap((line) => (code.test(line) ? line.slice(3) : []));
  const tracked = lazy(() => new Set(trackedIn(snapshot)));
  const committed = lazy(() => {
    const added = new Set(having(/^(A.|.A)/));
    return new Set([...tracked(), ...having(/^D/)].filter((file) => !added.has(file)));
  });
  const committedFolders = lazy(() => foldersAbove(committed()));
  const changed = lazy(() => new Set(having(/^/)));
  const ignoredNow = lazy(() => new Set(having(/^!!/)));
  const ignoredByRule = ignoreRules(root, (file) => readText(host, file));
  const isIgnored = (path: string): boolean =>
    !tracked().has(path) && (ignoredNow().has(path) || ignoredNow().has(`${path}/`) || ignoredByRule(path));

  function derived(args: readonly string[], input: string): string | undefined {
    const [key, last = ""] = [questionKey(args), args.at(-1)];
    if (key === "ls-files -z") return printed(tracked());
    if (key === questionKey(STATUS.tracked)) return printed(status?.filter((line) => !/^[!?]/.test(line)) ?? []);
    if (key === questionKey(STATUS.untracked)) return printed(status?.filter((line) => !line.startsWith("!!")) ?? []);
    if (key === "check-ignore -z --stdin") return printed(input.split("\0").filter(isIgnored));

    if (key.startsWith("ls-tree --name-only HEAD -- "))
      return last === "." || committed().has(last) || committedFolders().has(last) ? `${last}\n` : "";
    if (key.startsWith(`${questionKey(REFS)} `)) {
      const isAsked = (ref: string): boolean => args.slice(REFS.length).some((prefix) => isInside(prefix, ref));
      return answers.get(questionKey(REFS))?.split("\n").filter(isAsked).join("\n");
    }
    const blob = key.startsWith("cat-file blob HEAD:") ? last.slice("HEAD:".length) : undefined;
    return blob && committed().has(blob) && !changed().has(blob) ? readText(host, join(root, blob)) : undefined;
  }

  return {
    ...{ root, gitDir, commonDir },
    files: lazy(() => status && [...tracked(), ...having(/^\?\? .*[^/]$/s)]),
    git: (args, input = "") => answers.get(questionKey(args)) ?? (status && derived(args, input)),
  };
}
