import { memoize } from "../../../host/lazy.ts";
import { dirname } from "../../../host/paths.ts";
import { citedIn } from "../../../knowledge/notes/citations.ts";
import type { Note } from "../../../knowledge/notes/note.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import { isProse } from "../../../syntax/markdown/sentences.ts";
import { instructionFiles } from "../instruction-files.ts";
import { policyOf } from "../policy/project-policy.ts";
import type { Project } from "../project.ts";
import { notesOf } from "./library.ts";

interface Citation {
  readonly at: Place;
  /** "The rule no-force-push", or "This line". */
  readonly by: string;
  readonly reference: string;
  readonly note: Note | undefined;
  /** The other citations on the same line. */
  readonly beside: readonly Note[];
  /** The citation can only mean one of this project's notes, so not finding it is a fault. */
  readonly mustExist: boolean;
}

function* policyCitations(project: Project): Generator<Citation> {
  const policy = policyOf(project)?.policy;
  if (!policy) return;
  for (const { id, at, origin, note: reference } of policy.rules) {
    if (origin || !reference) continue;
    const [note] = notesOf(project).links.resolve(reference, policy.root);
    const isElsewhere =
      /^(https?:|~|\.\.)/.test(reference) || (!reference.includes("/") && policy.notes.stores.length > 0);
    const isOtherFile = project.host.stat(`${policy.root}/${reference.replace(/#.*/, "")}`) !== undefined;
    yield { at, by: `The rule ${id}`, reference, note, beside: [], mustExist: !isElsewhere && !isOtherFile };
  }
}

const MAY_CITE = /adr|docs\/why|decisi/i;

function* proseCitations(project: Project): Generator<Citation> {
  for (const { path, markdown, kind } of instructionFiles(project)) {
    if ((kind !== "instructions" && kind !== "rule") || !MAY_CITE.test(markdown.text)) continue;
    const { links, notes } = notesOf(project);
    if (notes.length === 0) return;
    for (const block of markdown.blocks.filter(isProse)) {
      // The line already tells the reader that the decision is an old one.
      if (/\bsuper[sc]eded\b|\d\W{1,3}(?:is )?(?:kept|retained|still (?:stands|holds|applies))\b/i.test(block.text))
        continue;
      const cited = citedIn(block.text, links, dirname(path));
      for (const { reference, offset, note } of cited) {
        const at = { file: path, line: markdown.lineAt(block.start + offset) };
        // A link that leads nowhere is a stale reference, and a bare number may be another repository's.
        yield { at, by: "This line", reference, note, beside: cited.map((other) => other.note), mustExist: false };
      }
    }
  }
}

export const citationsOf = memoize((project: Project): Citation[] => [
  ...policyCitations(project),
  ...proseCitations(project),
]);
