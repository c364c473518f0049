// Git hands the commit-msg hook the file as the editor left it, and cleans it only afterwards.

import { gitConfig } from "../../../host/git-facts.ts";
import type { Host, Repository } from "../../../host/host.ts";
import { commitNamed } from "./git.ts";

/** `git commit --verbose` puts the diff below this line. */
const SCISSORS = /^(.+) -{24} >8 -{24}$/m;
/** What `core.commentChar = auto` chooses from. */
const AUTOMATIC_COMMENT = /^[#;@!$%^&|:]/;
/** `git rebase --autosquash` drops these. One that is still there at the push is judged then. */
const FIXUP = /^(fixup|squash|amend)! /;

/** Git's own comments come last, and show the mark also where it was chosen automatically or with `git -c`. */
function commentMark(repository: Repository, text: string): string | undefined {
  const config = gitConfig(repository);
  const setting = (config.get("core.commentstring") ?? config.get("core.commentchar"))?.at(-1) ?? "#";
  const lastLine = text.trimEnd().split("\n").at(-1) ?? "";
  const shown = AUTOMATIC_COMMENT.exec(lastLine)?.[0];
  return SCISSORS.exec(text)?.[1] ?? (setting === "auto" || shown === lastLine ? shown : setting);
}

function cleaned(host: Host, repository: Repository, typed: string): string {
  const cleanup = gitConfig(repository).get("commit.cleanup")?.at(-1) ?? "default";
  // Git sets the variable to ":" for its hooks when it opened no editor.
  const dropsComments = cleanup === "strip" || (cleanup === "default" && host.env.GIT_EDITOR !== ":");
  const whole = typed.replaceAll("\r\n", "\n");
  const scissors = SCISSORS.exec(whole);
  const text = scissors ? whole.slice(0, scissors.index + scissors[0].length) : whole;
  const mark = dropsComments ? commentMark(repository, text) : undefined;
  const lines = text.replace(SCISSORS, "").split("\n");
  return lines.flatMap((line) => (mark && line.startsWith(mark) ? [] : line.trimEnd())).join("\n");
}

/** Git words a merge's message itself. When a merge is amended, only the unchanged subject shows that it is one. */
function isMerge({ root, git }: Repository, subject: string): boolean {
  return (
    commitNamed(root, "MERGE_HEAD") !== undefined ||
    git(["log", "--no-walk", "--merges", "--format=%s", "HEAD", "--"])?.trim() === subject
  );
}

/** The message as the commit will have it. Undefined for a merge, a fixup, and an empty message, at which git gives up. */
export function messageToJudge(host: Host, repository: Repository, typed: string): string | undefined {
  const text = cleaned(host, repository, typed).trim();
  return text === "" || FIXUP.test(text) || isMerge(repository, text.split("\n", 1)[0] ?? "") ? undefined : text;
}
