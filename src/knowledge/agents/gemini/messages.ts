import { defineMessages } from "../shared/message.ts";

const TOOL = "the tool itself";

export const says = defineMessages({
  untrusted: "The folder is not trusted, so the project's settings and all hooks do not count.",
  noRule: "No rule allows it.",
  highestRule: (name: string, shutsOutRest?: boolean) => [
    name,
    `Of what matches, this ranks highest: ${name}${shutsOutRest ? ", which shuts out what it does not list" : ""}.`,
  ],
  gitUntrusted: ["an untrusted folder", "In a folder that is not trusted, git needs approval."],
  risky: ["a risky command", "The client takes it for risky, and asks."],
  onlyReads: ["a read-only command", "It only reads the workspace."],
  unparsed: ["unparsed text", "The line does not parse."],
  redirect: ["a redirect", "A redirect needs approval, whatever allows the command."],
  substitution: ["a command substitution", "A command substitution needs approval, whatever allows it."],
  buildFile: ["a build file", "A change to a build file needs approval in every mode."],
  outsideWorkspace: [TOOL, "The file tools stay inside the workspace."],
  closedName: (name: string) => [TOOL, `The file tools never open ${name}.`],
  ignored: [TOOL, "read_file does not open ignored files."],

  hookUntrusted: "the folder is not trusted",
  hookDisabled: "`hooksConfig.disabled` names it",
});
