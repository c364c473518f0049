import { cited, lineChanges, removalsOf } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join } from "../../../../host/paths.ts";
import { PACKAGE_JSON } from "../../../../knowledge/content/tasks/runners.ts";
import { writtenCommands } from "../../../../syntax/markdown/commands.ts";
import type { Claim } from "../../check.ts";
import type { InstructionFile } from "../../instruction-files.ts";
import { filesNamed, textOf } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { beforeRemoval } from "../before-removal.ts";
import { filesInUse } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { causedBy, placeOf } from "../paths/claim.ts";
import { pointsOfHedges } from "../score.ts";
import { isTooLargeToSearch, parentOf, treeOf } from "../tree.ts";

const CARGO_TOML = /(?:^|\/)Cargo\.toml$/;
/** The options that pick a part of the project by its name. Cargo also makes a program of each file in `folder`. */
const PICKERS = [
  {
    program: /^(?:p?npm|yarn|bun|turbo)$/,
    option: /^(?:-F|--filter|(?:--)?workspace)$/,
    noun: "package",
    files: PACKAGE_JSON,
  },
  // To pnpm, `-w` is the workspace's root, and takes no value.
  { program: /^npm$/, option: /^-w$/, noun: "package", files: PACKAGE_JSON },
  { program: /^cargo$/, option: /^(?:-p|--package)$/, noun: "package", files: CARGO_TOML },
  { program: /^cargo$/, option: /^--bin$/, noun: "program", files: CARGO_TOML, folder: "src/bin" },
  { program: /^cargo$/, option: /^--example$/, noun: "example", files: CARGO_TOML, folder: "examples" },
];

function* picksIn(file: InstructionFile) {
  for (const { words, block } of writtenCommands(file.markdown)) {
    const values = words.flatMap(({ value }) => value.split("="));
    // What follows `--` is for the program that is run.
    const own = values.slice(0, [...values, "--"].indexOf("--"));
    for (const picker of PICKERS.filter(({ program }) => program.test(values[0] ?? ""))) {
      const at = own.findIndex((value) => picker.option.test(value));
      const written = at === -1 ? "" : (own[at + 1] ?? "");
      const start = words[0]?.start ?? block.start;
      if (/^(?:@[\w-]+\/)?\w[\w-]*$/.test(written)) yield { ...picker, block, mention: { file, start, written } };
    }
  }
}

/** The names that a manifest gives. Pnpm also finds `@shop/web` as `web`. */
const namesIn = (text: string): string[] =>
  [...text.matchAll(/\bname"? *[:=] *"((?:@[\w.-]+\/)?([\w.-]+))"/g)].flatMap((match) => match.slice(1));

/** `pnpm --filter NAME` or `cargo run --bin NAME`, where git shows that the page named it before it went. */
export function* removedPackages(project: Project): Generator<Claim> {
  const { repository } = project;
  const namesToday = memoize(
    (files: RegExp) => new Set(filesNamed(project, files).flatMap((file) => namesIn(textOf(project, file)))),
  );
  const unknown = filesInUse(project)
    .flatMap((file) => [...picksIn(file)])
    .filter(({ files, folder, mention: { written } }) => {
      // A package may be picked by its folder too.
      const isFile = treeOf(project)
        .withStemOf(written)
        .some((path) => (folder ? path.includes(`${folder}/`) : path === written && files === PACKAGE_JSON));
      // Cargo's `-p` also picks a dependency.
      const isDependency = (): boolean =>
        files === CARGO_TOML &&
        filesNamed(project, files).some((file) => textOf(project, file).includes(`\n${written} =`));
      return !isFile && !namesToday(files).has(written) && !isDependency();
    });
  if (!repository || unknown.length === 0 || isTooLargeToSearch(project)) return;
  const names = [...new Set(unknown.map(({ mention }) => mention.written))].join("|");
  const changes = lineChanges(repository, ["*package.json", "*Cargo.toml"], `name"? *[:=] *"(@.*/)?(${names})"`);
  const sourcesOf = ({ files, folder, mention }: (typeof unknown)[number]): string[] =>
    folder ? filesNamed(project, files).map((file) => join(parentOf(file), folder, `${mention.written}.rs`)) : [];
  const deletions = removalsOf(repository, unknown.flatMap(sourcesOf));
  const gone = unknown.flatMap((pick) => {
    const removal =
      changes.find(
        ({ file, removed }) => pick.files.test(file) && namesIn(removed.join()).includes(pick.mention.written),
      ) ??
      sourcesOf(pick)
        .map((source) => deletions.get(source))
        .find(Boolean);
    return removal ? { ...pick, removal } : [];
  });
  const before = beforeRemoval(project, gone);
  for (const one of gone.filter(before.hadMention)) {
    const { noun, block, mention, removal } = one;
    if (pointsOfHedges(hedgesAt(mention.file.markdown, block, mention.start), before.hadLine(one)) < -7) continue;
    const message = `This command finds no ${noun} ${mention.written}: it was renamed or removed in ${cited(removal)}.`;
    yield {
      at: placeOf(mention),
      message,
      fix: "write its present name, or remove the command.",
      ...causedBy(removal),
    };
  }
}
