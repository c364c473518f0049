import { defineMessages } from "../shared/message.ts";

const UNAPPROVED = "no approval covers it";

export const says = defineMessages({
  untrusted: "The folder is not trusted, so the project's settings and hooks do not count.",
  onlyReads: ["it only reads", "It only reads the start folder."],
  savedApproval: ["a saved approval", "A saved approval covers it."],
  urlListed: (list: string) => [list, `\`${list}\` lists the address.`],
  allowsAll: "In this mode nothing is asked.",
  outside: [UNAPPROVED, "It names a path outside the start folder."],
  redirects: [UNAPPROVED, "It redirects into a file."],
  changesFile: [UNAPPROVED, "A change to a file is asked about."],
  unapproved: (name: string | undefined) => [UNAPPROVED, `Nothing approves ${name ?? "it"}.`],
});
