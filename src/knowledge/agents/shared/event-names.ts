// Which of a client's hook events a wrong name was meant for.

import { nearestName } from "../../../syntax/formats/nearest.ts";

/** The names that clients give to one moment. */
const SAME_MOMENT = [
  "PreToolUse BeforeTool preToolUse BeforeToolUse beforeShellExecution beforeReadFile",
  "PostToolUse AfterTool postToolUse AfterToolUse afterShellExecution afterFileEdit",
  "UserPromptSubmit BeforeAgent userPromptSubmitted beforeSubmitPrompt",
  "Stop AfterAgent agentStop stop",
  "PreCompact PreCompress preCompact",
].map((names) => names.split(" "));

/** Words that people exchange in an event's name. The filler words are left out of the comparison. */
const SAME_WORD: Readonly<Record<string, string>> = {
  pre: "before",
  post: "after",
  stop: "end",
  begin: "start",
  bash: "shell",
  save: "edit",
  write: "edit",
};
const FILLER = /^(?:on|use|call|run|exec\w*|command|file|user|occurred)$/;

/** One form for `beforeShellExecution`, `pre_shell` and `beforeShellCommand`. */
const gistOf = (event: string): string =>
  (event.match(/[A-Z]+(?![a-z])|[A-Za-z][a-z]*/g) ?? [])
    .map((word) => word.toLowerCase())
    .filter((word) => !FILLER.test(word))
    .map((word) => word.replace(/(?<=t)ted$|ed$|s$/, ""))
    .map((word) => SAME_WORD[word] ?? word)
    .sort()
    .join(" ");

/** The one of `events` that a misspelt name, or another client's, was meant for. */
export function eventMeant(written: string, events: readonly string[]): string | undefined {
  const hasSameCase = (name: string): boolean => /^[A-Z]/.test(name) === /^[A-Z]/.test(written);
  const own = events.toSorted((a, b) => Number(hasSameCase(b)) - Number(hasSameCase(a)));
  const nearestIn = (names: readonly string[]): string | undefined =>
    nearestName(written, names) ?? names.find((name) => gistOf(name) === gistOf(written));
  const moment = SAME_MOMENT.find(nearestIn);
  return nearestIn(own) ?? own.find((name) => moment?.includes(name));
}
