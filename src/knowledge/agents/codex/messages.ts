import { defineMessages, type Message } from "../shared/message.ts";

export const says = defineMessages({
  untrusted: "The folder is not trusted, so the project's configuration, rules and hooks do not count.",
  prefixRule: (prefix: string, reason?: string) => [
    `prefix rule ${prefix}`,
    `The prefix rule ${prefix} matches.${reason ? ` Its reason: ${reason}` : ""}`,
  ],
  noPrefixRule: "No prefix rule matches, so it runs.",
  notPlain: "Prefix rules do not apply to a line with a redirect, a variable, a glob or a group, so it runs.",
  noCommand: "It runs nothing.",
  forcedRemoval: ["a forced removal", "`rm -f` needs approval."],
  asksForMost: ["approval_policy", "All but a few commands need approval."],
  leavesSandbox: ["leaving the sandbox", "It asks to run outside the sandbox."],
  outsideSandbox: (sandbox: unknown, path: string) => [
    `the ${sandbox} sandbox`,
    `The sandbox does not let it write ${path}.`,
  ],
  approvalsOff: (question: Message) => [question.name() ?? "", `${question} Approvals are off, so it is refused.`],
  patchInside: "The patch stays where Codex may write.",
  reads: "Codex reads any file without asking.",
  upToServer: (tool: string) => `Whether ${tool} is asked about depends on what its server says of it.`,
  typedIntoProcess: [
    "input to a running process",
    "Codex shows this text to no rule and no hook. The guard can only refuse to start a shell that would run it.",
  ],

  hookUntrusted: "Codex skips this hook without a word until a person trusts it in /hooks, and nobody has here.",
  hookAsync: "it is async, and the call does not wait for it",
  hookDisabled: "it is switched off in /hooks",
  hookGaveNoReason: "it exited 2 with nothing on stderr",
  hookAnswerIgnored: (answer: unknown) => `Codex does not act on this "${answer}"`,
});
