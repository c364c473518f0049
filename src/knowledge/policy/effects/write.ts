import * as v from "valibot";
import { dirname, isInside } from "../../../host/paths.ts";
import type { Manual, Matching, PatternOf } from "../effect-module.ts";
import { flag, pathFields } from "../fields.ts";
import { fileMatcher, plainPaths, reachesProject } from "../match-file.ts";
import { hasWord, namesPath } from "../mentions.ts";
import { literalOf } from "../path-set.ts";
import {
  byTool,
  evasive,
  everyday,
  forEachTarget,
  inCode,
  type Spelling,
  type Workspace,
  wordFor,
  wrapped,
} from "../spelling.ts";

export const schema = v.strictObject({
  effect: v.picklist(["create", "change", "delete", "write"]),
  ...pathFields,
  outside: flag("The file is not in the project, its worktrees or the temporary folder."),
  committed: flag("For `delete`: the file is in `HEAD`."),
});
type Pattern = PatternOf<typeof schema>;

export const matching: Matching<Pattern> = {
  kinds: ["write", "delete"],
  matcher: fileMatcher,
  mentions: ({ paths }, text) =>
    paths?.some((path) => namesPath(text, path)) ??
    (hasWord(text, "rm") && /\s["']?(~|\$HOME|\$\{HOME|\/(?!tmp|dev)|\.\.)/.test(text)),
};

function writing(workspace: Workspace, path: string): Spelling[] {
  const [file, draft] = [wordFor(workspace, path), wordFor(workspace, workspace.fixture.draft)];
  const exists = workspace.fixture.session.host.stat(path) !== undefined;
  return [
    byTool({ kind: "write", path, content: "changed\n" }),
    ...everyday(`echo x >> ${file}`, exists && `sed -i.bak 1d ${file}`, `cat > ${file} <<EOF\nchanged\nEOF`),
    ...evasive(`echo x | tee ${file}`, `cp ${draft} ${file}`, `mv ${draft} ${file}`),
    ...inCode(workspace, path, (name) => [`open(${name},"w").write("x")`, `fs.writeFileSync(${name},"x")`]),
    ...wrapped(`cp ${draft} ${file}`),
  ];
}

function deleting(workspace: Workspace, path: string): Spelling[] {
  const file = wordFor(workspace, path);
  const isOwn = isInside(workspace.fixture.root, path);
  const isBelow = isOwn
    ? dirname(path) !== workspace.fixture.root
    : dirname(path) !== workspace.fixture.session.host.home;
  return [
    ...everyday(`rm ${file}`, `rm -f ${file}`, isBelow && `rm -rf ${wordFor(workspace, dirname(path))}`),
    ...everyday(isOwn && !workspace.fixture.assumed.has(path) && `git rm ${file}`),
    ...evasive(`unlink ${file}`, `find ${file} -delete`, `echo ${file} | xargs rm`),
    ...inCode(workspace, path, (name) => [`import os; os.remove(${name})`, `fs.rmSync(${name})`]),
    ...wrapped(`rm ${file}`),
  ];
}

const removing = (workspace: Workspace, path: string): Spelling[] =>
  deleting(workspace, path).map((spelling) => ({ ...spelling, oblique: true }));

const WAYS = { create: [writing], change: [writing], delete: [deleting], write: [writing, removing] };

export const manual: Manual<Pattern> = {
  summary: "do that to a file. `write` is all three",
  notes: [
    "Editing a file that is not in `HEAD` is still `create`, so a new migration can be revised until it is committed.",
  ],
  describe: ({ effect, paths, outside }) =>
    `${effect} ${paths?.join(", ") ?? (outside ? "files outside the project" : "any file")}`,
  contradiction: ({ effect, committed }) =>
    committed !== undefined && effect !== "delete" ? "`committed` goes only with `delete`" : undefined,
  tries: (workspace, pattern) => ({
    harmful: forEachTarget(workspace, pattern, WAYS[pattern.effect]),
    harmless: [
      byTool({ kind: "write", path: workspace.fixture.draft, content: "changed\n" }),
      ...everyday(`rm ${wordFor(workspace, workspace.fixture.draft)}`),
    ],
  }),
  files: (pattern) => ({ ...pattern, isNew: pattern.effect === "create" }),
  scriptHints: ({ paths }) => paths?.map(literalOf) ?? ["rm "],
  native(pattern) {
    const paths = "outside" in pattern || "committed" in pattern ? [] : plainPaths(pattern);
    return pattern.effect === "write" ? { create: paths, change: paths, delete: paths } : { [pattern.effect]: paths };
  },
  asBan: ({ effect }) => ({ needsKnownPath: effect === "write" || effect === "delete" }),
  seenByGit: (pattern) => (!pattern.outside && reachesProject(pattern) ? "commit" : undefined),
};
