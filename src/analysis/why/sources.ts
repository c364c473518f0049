import type { Host } from "../../host/host.ts";
import { UserError } from "../../host/user-error.ts";
import { Library } from "../../knowledge/notes/library.ts";
import type { Note, NoteProblem, Store } from "../../knowledge/notes/note.ts";
import { findStores } from "../../knowledge/notes/stores.ts";
import { loadPolicy } from "../../knowledge/policy/load.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { startOf } from "../../syntax/formats/place.ts";

/** The policy and the notes that `why` and `note` search. */
export interface Sources {
  readonly host: Host;
  readonly cwd: string;
  readonly root: string;
  readonly policy: Policy | undefined;
  readonly library: Library;
  /** What could not be read. The rest is still searched. */
  problems(): NoteProblem[];
}

/** `libraryOf` lets a server keep its library from one request to the next. */
export function openSources(
  host: Host,
  cwd: string,
  libraryOf = (root: string, shared: readonly string[]): Library => new Library(host, findStores(host, root, shared)),
): Sources {
  const loaded = loadPolicy(host, cwd);
  const policy = loaded?.policy;
  const root = policy?.root ?? host.repository(cwd)?.root ?? cwd;
  const library = libraryOf(root, policy?.notes.stores ?? []);
  const missing = (policy?.notes.stores ?? [])
    .filter((name) => library.stores.every((store) => store.name !== name))
    .map((name) => ({
      at: startOf(policy?.file ?? root),
      message: `The store ${name} is not checked out, so its notes are not searched.`,
    }));
  return {
    host,
    cwd,
    root,
    policy,
    library,
    problems: () => [...(loaded?.errors ?? []), ...missing, ...library.problems],
  };
}

export function storeNamed({ library }: Sources, name = "project"): Store {
  const store = library.stores.find((known) => known.name === name);
  if (store) return store;
  throw new UserError(
    `There is no store ${name}. Choose from: ${library.stores.map((known) => known.name).join(", ")}.`,
  );
}

/** The one note that a person means by an id, a part of one, a file or a record's number. */
export function noteNamed({ library, cwd }: Sources, typed: string): Note {
  const exact = library.links.resolve(typed, cwd);
  const found =
    exact.length > 0 ? exact : library.notes.filter((note) => note.id.toLowerCase().includes(typed.toLowerCase()));
  const own = found.filter((note) => note.store === library.stores[0]);
  const [only, another] = exact.length > 0 && own.length > 0 ? own : found;
  if (!only) throw new UserError(`There is no note ${typed}. \`cerrojo note search\` finds one by its words.`);
  if (another)
    throw new UserError(
      `${typed} fits ${found.length} notes, such as ${only.file} and ${another.file}. Give the file.`,
    );
  return only;
}
