import { type LineChange, lineChanges } from "../../../../host/history.ts";
import type { Repository } from "../../../../host/host.ts";

export interface TaskRemoval extends Pick<LineChange, "commit" | "date"> {
  /** The task that the same commit added with the same command. */
  readonly renamedTo?: string;
}

/** `"build": "tsc",` in a package.json; `build: deps` or `build target:` in a Makefile or justfile. */
const DEFINITION = /^\s*"([^"]+)"\s*:\s*"(.*)",?\s*$|^@?([\w.-]+)[^:=]*:(?!=)/;

function definitions(lines: readonly string[]): Map<string, string | undefined> {
  const matches = lines.map((line) => DEFINITION.exec(line.slice(0, 2000))).filter((match) => match !== null);
  return new Map(matches.map(([, script, body, target]) => [script ?? target ?? "", body]));
}

/** The commit that took each of `names` out of `files`, by runner and name, as in `make lint`. Starts git once. */
export function taskRemovals(
  repository: Repository,
  files: readonly string[],
  names: readonly string[],
): Map<string, TaskRemoval> {
  const removals = new Map<string, TaskRemoval>();
  if (names.length === 0) return removals;
  const anyName = `(${names.map((name) => name.replaceAll(".", "[.]")).join("|")})`;
  for (const { commit, date, file, ...lines } of lineChanges(repository, files, `^([ \t]*"|@)?${anyName}[": ]`)) {
    const runner = file.endsWith(".json") ? "package" : /just(?:file)?$/i.test(file) ? "just" : "make";
    const [removed, added] = [definitions(lines.removed), definitions(lines.added)];
    for (const name of names.filter(
      (one) => removed.has(one) && !added.has(one) && !removals.has(`${runner} ${one}`),
    )) {
      const heirs = [...added].filter(([other, body]) => body && body === removed.get(name) && !removed.has(other));
      removals.set(`${runner} ${name}`, { commit, date, renamedTo: heirs.length === 1 ? heirs[0]?.[0] : undefined });
    }
  }
  return removals;
}
