import { defineCheck } from "../check.ts";
import { notesOf } from "./library.ts";

export const noteNotRead = defineCheck({
  code: "note-not-read",
  severity: "warning",
  what: "A note's frontmatter is broken, or has a key or a status that cerrojo does not know.",
  why: "The note is still found by its words, but no longer by the paths and rules that it concerns, and it supersedes nothing.",
  fix: "Correct the line that the finding names.",
  find(project) {
    const { notes, problems } = notesOf(project);
    // The frontmatter of a MADR record may be meant for another tool.
    const ours = new Set(notes.filter((note) => note.layout === "note").map((note) => note.file));
    return problems.filter(({ at }) => ours.has(at.file)).map((problem) => ({ ...problem, fix: "correct this line." }));
  },
  fires: {
    "an open bracket": { "docs/why/a.md": "---\ntags: [db\n---\n# A\n" },
    "path for paths": { "docs/why/a.md": "---\npath: src\n---\n# A\n" },
    "an unknown status": { "docs/why/a.md": "---\nstatus: old\n---\n# A\n" },
  },
  quiet: {
    "saved on Windows": { "docs/why/a.md": "\uFEFF---\r\nversion: 1\r\ntags: [db]\r\n---\r\n# A\r\n" },
    "no frontmatter": { "docs/why/a.md": "# A\n" },
    "a key of the team's own": { "docs/why/a.md": "---\nticket: 12\n---\n# A\n" },
    "a MADR record": { "docs/adr/0001-a.md": "---\ntitle: a: b\n---\n# A\n" },
  },
});
