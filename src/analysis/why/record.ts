import { isInside, relative, resolve } from "../../host/paths.ts";
import { UserError } from "../../host/user-error.ts";
import { type Draft, type NoteEdit, planNote } from "../../knowledge/notes/compose.ts";
import type { Store } from "../../knowledge/notes/note.ts";
import { nearestName } from "../../syntax/formats/nearest.ts";
import { noteNamed, type Sources } from "./sources.ts";

function checkedRule({ policy }: Sources, id: string): string {
  const ids = policy?.rules.map((rule) => rule.id) ?? [];
  const nearest = ids.includes(id) ? undefined : nearestName(id, ids);
  // Only a likely typo is an error. Any other name may be a future rule, or another repository's.
  if (nearest) throw new UserError(`There is no rule ${id}. Did you mean ${nearest}?`);
  return id;
}

/** Users type paths relative to the current folder, but a note stores them relative to the project's root. */
function fromRoot({ host, cwd, root }: Sources, typed: string): string {
  const path = resolve(cwd, typed);
  const existing = host.stat(path) !== undefined || host.stat(path.replace(/\/[^/]*\*.*/, "")) !== undefined;
  return existing && isInside(root, path) ? relative(root, path) || "**" : typed;
}

/** The file for a new note. It takes over the tags, paths and rules of what it supersedes, unless it has its own. */
export function planRecording(sources: Sources, store: Store, draft: Draft): NoteEdit {
  const old = (draft.supersedes ?? []).map((reference) => noteNamed(sources, reference));
  const orInherited = (key: "tags" | "paths" | "rules", own: readonly string[] = []): readonly string[] =>
    own.length > 0 ? own : [...new Set(old.flatMap((note) => note[key]))];
  return planNote(store, {
    ...draft,
    tags: orInherited("tags", draft.tags),
    paths: orInherited(
      "paths",
      draft.paths?.map((path) => fromRoot(sources, path)),
    ),
    rules: orInherited(
      "rules",
      draft.rules?.map((id) => checkedRule(sources, id)),
    ),
    supersedes: old.map((note) => note.id),
  });
}
