import { isFile } from "../../../host/host.ts";
import { basename, dirname, join, relative } from "../../../host/paths.ts";
import { ownerOf } from "../agents/definition-faults.ts";
import { rightNameOf } from "../agents/instructions-misnamed.ts";
import { type Claim, defineCheck } from "../check.ts";
import { missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { treeOf } from "../stale/tree.ts";
import { startPaths } from "../standing-files.ts";
import { type Importer, importers, type WrittenImport, writtenImports } from "./written-imports.ts";

/** What prose puts after a path: punctuation, a possessive or a line number. */
const TRAILING = /(?:['’]s|:\d+(?:-\d+)?)?[.,;:!?)\]"'”»。、，）]{0,4}$/;
const PLACEHOLDER = /path\/to|[{<$*]|\.\.\.|\b(?:xxx|foo|bar|example|file(?:name)?|name|your|my)[-_.]/i;
const OPTIONAL =
  /\b(?:if (?:it |they )?(?:exists?|present|available)|optional|e\.g\.|for example|si existe|opcional|por ejemplo)/i;

/** The file that the author meant, and why the import misses it. */
function meantBy(project: Project, { file, target }: WrittenImport): [path: string, because: string] | undefined {
  const { host, root, show } = project;
  const [folder, bare] = [dirname(file.path), target.replace(TRAILING, "")];
  const glued = `\`${target.slice(bare.length)}\` counts as part of the path`;
  const elsewhere = `imports start from this file's folder, ${show(folder)}/`;
  const isPath = /[./]/.test(bare);
  const lowerCase = relative(root, join(folder, bare)).toLowerCase();
  const otherCase =
    bare.endsWith(".md") &&
    treeOf(project)
      .withStemOf(bare)
      .find((path) => path.toLowerCase() === lowerCase);
  const guesses: [string | undefined, string][] = [
    [bare === target ? undefined : join(folder, bare), glued],
    [bare.startsWith("/") ? join(root, bare) : undefined, "a leading `/` means the filesystem root"],
    ...[dirname(file.foundAs), file.base, root].map((from): [string | undefined, string] => [
      isPath ? join(from, bare) : undefined,
      elsewhere,
    ]),
    [otherCase ? join(root, otherCase) : undefined, "file names are case-sensitive on Linux"],
  ];
  return guesses.find((guess): guess is [string, string] => guess[0] !== undefined && isFile(host, guess[0]));
}

function misses(project: Project, agent: Importer, found: WrittenImport, [meant, because]: [string, string]): Claim {
  const { file, written, target, start, end, line } = found;
  const path = relative(dirname(file.path), meant).replaceAll(" ", "\\ ");
  const glued = written === target ? (TRAILING.exec(target)?.[0] ?? "") : "";
  const text = `${/^[\w.-]/.test(path) ? "" : "./"}${path}${glued && ` ${glued}`}`;
  const isProse = meant.endsWith(".md");
  const older = agent.loading.keptPunctuation;
  const isOnlyInOlder = found.path.replace(older.pattern, "") === meant;
  const isLoaded =
    (!isOnlyInOlder && startPaths(project)(agent).has(project.host.realPath(meant) ?? meant)) ||
    writtenImports(project).some(
      (other) => other.file === file && other.path === meant && other.written === other.target,
    );
  // Another agent's rule follows that agent's ways, such as Cursor's paths from the root.
  const isForAnother = (ownerOf(project, file.path) ?? agent) !== agent;
  // An `@path` to source code is usually a hint about where to look, which works without loading.
  const isHarmless = !isProse || isLoaded || isForAnother;
  return {
    at: { file: file.path, line },
    severity: isHarmless ? "info" : isOnlyInOlder ? "warning" : undefined,
    cause: glued ? "punctuation" : "path",
    change: "correct the import",
    message: `\`@${written}\` does not load ${project.show(meant)}${isOnlyInOlder ? ` in ${agent.title} ${older.version} and older` : ""}, because ${because}.`,
    fix: `write \`@${text}\`${file.kind === "rule" && !glued ? ", or leave out the `@` if it need not always load" : ""}.`,
    repairs: isHarmless ? undefined : [{ file: file.path, edits: [{ start, end, text }] }],
  };
}

/** Whether it is a file's path, and not a person, a package, a decorator or an alias such as `@/lib`. */
function namesAFile({ host }: Project, { file, target, path, block }: WrittenImport): boolean {
  const bare = target.replace(TRAILING, "");
  if (PLACEHOLDER.test(bare) || OPTIONAL.test(block.text) || /\.local\./.test(bare) || bare.startsWith("/"))
    return false;
  if (bare.endsWith(".md")) return true;
  const hasFolder = /^\.\.?\//.test(bare) || (dirname(path) !== dirname(file.path) && !!host.stat(dirname(path)));
  return hasFolder && /\.\w+$/.test(bare) && importers.some(({ loading }) => loading.canImport(bare));
}

export const importBroken = defineCheck({
  code: "import-broken",
  severity: "error",
  what: "An `@path` import leads to no file.",
  why: "Claude Code skips it silently. The path starts from the importing file's folder and runs to the next space, so in older versions a comma or full stop after it breaks it too.",
  fix: "Correct the path, and leave a space or a line break after it.",
  *find(project) {
    const { host, show } = project;
    const reader = importers.find((agent) => project.agentsInUse().includes(agent));
    const gone: WrittenImport[] = [];
    for (const found of writtenImports(project).filter(({ path }) => !host.stat(path) && !host.linkTarget(path))) {
      const meant = meantBy(project, found);
      // The import is right and the file's name is wrong, which has its own finding and repair.
      if (meant && rightNameOf(relative(project.root, meant[0])) === relative(project.root, found.path)) continue;
      if (meant && reader) yield misses(project, reader, found, meant);
      else if (!meant && namesAFile(project, found)) gone.push(found);
    }
    const bare = ({ path }: WrittenImport): string => path.replace(TRAILING, "");
    const fromRoot = ({ target }: WrittenImport): string =>
      join(project.root, target.replace(TRAILING, "").replace(/^(\.\.\/)+/, ""));
    const missing = missingAmong(project, [...gone.map(bare), ...gone.map(fromRoot)]);
    for (const found of gone.filter((one) => missing.has(bare(one)) && missing.has(fromRoot(one)))) {
      const { file, line, written } = found;
      const [namesake, another] = treeOf(project)
        .withStemOf(bare(found))
        .filter((path) => basename(path) === basename(bare(found)));
      const moved = namesake && !another && relative(dirname(file.path), join(project.root, namesake));
      yield {
        at: { file: file.path, line },
        message: `\`@${written}\` loads nothing: there is no ${show(bare(found))}.`,
        cause: dirname(bare(found)),
        change: "correct the import",
        fix: moved ? `write \`@${moved}\`, if that is the file.` : "correct the path, or remove the import.",
      };
    }
  },
  fires: {
    "a comma after it": { "CLAUDE.md": "Read @docs/a.md, then start.", "docs/a.md": "A" },
    "written from the root": { ".claude/rules/a.md": "\uFEFFText\r\n\r\n- See @docs/a.md\r\n", "docs/a.md": "A" },
    "loaded by another import, as info": { "CLAUDE.md": "Read @a.md first. All is in @a.md.", "a.md": "A" },
    "in a rule of Cursor's, as info": {
      "CLAUDE.md": "@.cursor/rules/a.md",
      ".cursor/rules/a.md": "See @docs/b.md",
      "docs/b.md": "B",
    },
    "another case": { "CLAUDE.md": "@readme.md", "README.md": "A" },
    "no such file": { "CLAUDE.md": "@docs/style.md" },
  },
  quiet: {
    "it loads": { "CLAUDE.md": "Read @docs/a.md first.", "docs/a.md": "A" },
    "people, packages and aliases": { "CLAUDE.md": "Ask @ana. Use @types/node, @scope/x.js and @/lib/db.ts." },
    "ignored by git": { "CLAUDE.md": "@notes/mine.md", ".gitignore": "notes/" },
    "outside the repository": { "CLAUDE.md": "@~/.claude/mine.md @../shared/rules.md" },
    "in code": { "CLAUDE.md": "Write `@docs/a.md` to import.\n\n```\n@b.md\n```" },
  },
});
