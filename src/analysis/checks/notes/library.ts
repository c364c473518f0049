import { memoize } from "../../../host/lazy.ts";
import { Library } from "../../../knowledge/notes/library.ts";
import { findStores } from "../../../knowledge/notes/stores.ts";
import type { Project } from "../project.ts";

/** The project's own notes and decision records. */
export const notesOf = memoize(({ host, root }: Project) => new Library(host, findStores(host, root, []).slice(0, 1)));
