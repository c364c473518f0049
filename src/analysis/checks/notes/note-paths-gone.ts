import { ignoredAmong } from "../../../host/git-facts.ts";
import { readText } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { lineOfNoteKey } from "../../../knowledge/notes/parse.ts";
import { literalOf } from "../../../knowledge/policy/path-set.ts";
import { gitignoreMatcher } from "../../../syntax/formats/gitignore.ts";
import { defineCheck } from "../check.ts";
import { notesOf } from "./library.ts";

const note = (fields: string): string => `---\n${fields}\n---\n# Why\n`;

export const notePathsGone = defineCheck({
  code: "note-paths-gone",
  severity: "warning",
  what: "None of the paths that a current note concerns exists.",
  why: "Nobody who asks about the code finds the reason. Either the code moved, or the reason went with it.",
  fix: "Give the new paths, or set `status: deprecated`.",
  *find(project) {
    const { notes, links } = notesOf(project);
    const exists = memoize((pattern: string): boolean => {
      if (pattern.startsWith("~/") || project.host.stat(join(project.root, pattern))) return true;
      const [literal, fits] = [literalOf(pattern), gitignoreMatcher([pattern])];
      return project.files().some((file) => file.includes(literal) && fits(file));
    });
    const lost = notes.filter(
      (one) => one.paths.length > 0 && links.status(one) === "current" && !one.paths.some(exists),
    );
    // An ignored file, such as .env, is absent from a fresh clone on purpose.
    const sample = (pattern: string): string => pattern.replace(/^\/+/, "").replace(/\*+/g, "x");
    const samples = lost
      .flatMap(({ paths }) => paths.map(sample))
      .filter((path) => path !== "" && !path.includes(".."));
    const ignored = project.repository && ignoredAmong(project.repository, samples);
    for (const { file, paths } of lost.filter((one) => !one.paths.some((pattern) => ignored?.has(sample(pattern))))) {
      yield {
        at: { file, line: lineOfNoteKey(readText(project.host, file) ?? "", "paths") },
        message: `This note is about ${paths.join(", ")}, but no such file exists, so \`cerrojo why\` shows it for no file.`,
        fix: "give the new paths, or set `status: deprecated`.",
      };
    }
  },
  fires: { moved: { "docs/why/a.md": note("paths: [lib/api/**]"), "src/api/a.ts": "" } },
  quiet: {
    "one of them is left": { "docs/why/a.md": note("paths: [lib/**, ./src/api/**]"), "src/api/a.ts": "" },
    "a name at any depth": { "docs/why/a.md": note("paths: ['*.ts']"), "src/api/a.ts": "" },
    ignored: { "docs/why/a.md": note("paths: [.env]"), ".gitignore": ".env\n" },
    superseded: { "docs/why/a.md": note("paths: [lib]"), "docs/why/b.md": note("supersedes: [a]") },
  },
});
