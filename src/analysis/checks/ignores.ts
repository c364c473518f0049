import { readText } from "../../host/host.ts";
import { memoize } from "../../host/lazy.ts";
import { relative } from "../../host/paths.ts";
import type { Policy } from "../../knowledge/policy/policy.ts";
import { gitignoreMatcher } from "../../syntax/formats/gitignore.ts";
import type { Place } from "../../syntax/formats/place.ts";
import type { Project } from "./project.ts";

type IgnoreTest = (code: string, at: Place) => boolean;

const COMMENT = /(?:<!--|#|\/\/|\/\*)[ \t]*cerrojo-ignore(-file)?[ \t]+([a-z][a-z0-9, \t-]*)/;
const WHOLE_FILE = 0;

/** Returns `LINE CODE` for each finding that the file's comments ignore. */
function commentsIn(text: string): ReadonlySet<string> {
  const ignored = new Set<string>();
  if (!text.includes("cerrojo-ignore")) return ignored;
  const lines = text.split("\n");
  const targetOf = (index: number, column: number): number => {
    if (lines[index]?.slice(0, column).trim()) return index + 1;
    let next = index + 1;
    while (lines[next]?.trim() === "") next++;
    return next + 1;
  };
  for (const [index, line] of lines.entries()) {
    const comment = COMMENT.exec(line);
    if (!comment) continue;
    const target = comment[1] ? WHOLE_FILE : targetOf(index, comment.index);
    for (const code of (comment[2] ?? "").split(/[,\s]+/)) ignored.add(`${target} ${code.replace(/-+$/, "")}`);
  }
  return ignored;
}

function ignoredByPolicy(policy: Policy): IgnoreTest {
  const entries = policy.check.ignore.map(({ code, paths }) => ({ code, covers: paths && gitignoreMatcher(paths) }));
  return (code, { file }) =>
    entries.some((entry) => entry.code === code && (entry.covers?.(relative(policy.root, file)) ?? true));
}

/** Tests whether the project ignores a finding, by `[check] ignore` or by a comment in the file. */
export function ignoresOf(project: Project, policy: Policy | undefined): IgnoreTest {
  const comments = memoize((file: string) => commentsIn(readText(project.host, file) ?? ""));
  const byPolicy = policy && ignoredByPolicy(policy);
  return (code, at) =>
    byPolicy?.(code, at) || [WHOLE_FILE, at.line].some((line) => comments(at.file).has(`${line} ${code}`));
}
