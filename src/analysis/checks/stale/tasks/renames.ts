import { type LineChange, lineChanges } from "../../../../host/history.ts";
import type { TaskCall } from "../../../../knowledge/content/tasks/calls.ts";
import { definitions } from "../../../../knowledge/content/tasks/runners.ts";
import { filesNamed } from "../../manifests.ts";
import type { Project } from "../../project.ts";

export interface TaskRemoval extends Pick<LineChange, "commit" | "date" | "file"> {
  /** The task that the same commit added with the same command. */
  readonly renamedTo?: string;
}

/** Finds the commit that took a task out of its runner's files, for many of them in one walk of the history. */
export function taskRemovals(
  project: Project,
  calls: readonly TaskCall[],
): (call: TaskCall, onlyFile?: string) => TaskRemoval | undefined {
  // The file at the root may have been deleted with all its tasks.
  const files = new Set(calls.flatMap(({ runner }) => [runner.kindOfFile, ...filesNamed(project, runner.files)]));
  const names = [...new Set(calls.map(({ name }) => name.value.replaceAll(".", "[.]")))];
  const pattern = `^([ \t]*(task [:']?)?"?|@|def |.[a-z.]*(tasks|testenv)[.:]"?)(${names.join("|")})([]"':( ]|$)`;
  const changes = (project.repository ? lineChanges(project.repository, [...files], pattern) : []).map((change) => ({
    ...change,
    removed: definitions(change.removed),
    added: definitions(change.added),
  }));
  return ({ runner, name: { value: name } }, onlyFile) => {
    const last = changes.find(
      ({ file, removed, added }) =>
        (onlyFile ? file === onlyFile : runner.files.test(file)) && removed.has(name) && !added.has(name),
    );
    if (!last) return undefined;
    const { commit, date, file, removed, added } = last;
    const heirs = [...added].filter(([other, body]) => body && body === removed.get(name) && !removed.has(other));
    return { commit, date, file, renamedTo: heirs.length === 1 ? heirs[0]?.[0] : undefined };
  };
}
