import { defineMessages } from "../shared/message.ts";

export const says = defineMessages({
  listed: (list: string, rule: string) => [
    `${list} rule ${rule}`,
    `The ${list} list has ${rule}. Cursor's CLI follows it, and its editor does not.`,
  ],
  notStopped: "No rule stops it.",
  notAllowed: "No rule allows it. The editor's own settings may.",
  noRuleForTool: "No rule is about this tool.",
  ignored: [".cursorignore", "The file tools do not open what .cursorignore lists."],

  hookAnswerInvalid: "its answer is not JSON with a `permission`",
  hookSilent: "it printed no JSON",
});
