import { defineMessages } from "../shared/message.ts";

export const says = defineMessages({
  commandAsks: ["every command is asked about", "Aider asks before it runs any command."],
  commandNeedsPerson: ["yes-always", "A command needs a person's own yes."],
  answersYes: ["yes-always", "Aider answers its own question with yes."],
  ignored: [".aiderignore", "Aider does not add what .aiderignore lists."],
  outsideChat: ["a file outside the chat", "Aider asks, unless the file is in the chat already."],
});
