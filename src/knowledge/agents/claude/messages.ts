// Claude Code's reasons, in words. A `command` is one simple command of a line. A `form` is such as "a subshell".

import type { ListedRule } from "../cause.ts";
import { quoted } from "../shared/commands.ts";
import { defineMessages, type Message } from "../shared/message.ts";

const outside = (path: string): string => `${path} is outside the working folders`;
const noPattern = (command: string, does: string): string => `${quoted(command)} ${does}, so no pattern can allow it.`;
const changesFolder = (how: string): string => `The line changes ${how}, which no pattern can allow.`;
const removal = (command: string, target: string) =>
  ["dangerous removal", `${quoted(command)} reaches ${target}, which needs approval in every mode.`] as const;

export const says = defineMessages({
  // Settings and modes.
  managedFileBroken: (problem: string) => [
    "broken managed settings",
    `Claude Code makes no call with a managed file that is not JSON: ${problem}.`,
  ],
  fileIgnored: (problem: string) => `Claude Code ignores this whole file, with its rules and hooks: ${problem}.`,
  refusesInsteadOfAsking: (key: string) => [key, `\`${key}\` refuses every call that would need a prompt.`],
  sessionMode: (mode: string) => `The session is in ${mode} mode.`,
  defaultMode: (mode: string) => `\`defaultMode\` starts the session in ${mode} mode.`,
  modeBarred: (mode: string, scope: string) => `${mode} mode cannot be chosen from ${scope} settings.`,
  modeDisabled: (mode: string) => `${mode} mode is disabled, so the session is in default mode.`,
  subagentMode: (subagent: string, mode: string) => `The subagent ${subagent} works in ${mode} mode.`,
  bypassed: "bypassPermissions mode skips the prompt.",
  dontAsk: "dontAsk mode refuses every call that would need a prompt.",
  autoRefusesRemoval: "Auto mode was seen to refuse such a removal where it cannot ask.",
  classifier: (mode: string) => `In ${mode} mode a classifier may answer in place of a person, and may let it run.`,
  mod: (name: string) => `The mod ${name} runs inside Claude Code, and can answer in place of these rules and hooks.`,

  // What a rule matches.
  wholeLine: "the whole line",
  everyCall: (tool: string) => `every call of ${tool}`,
  parameter: "a parameter of the call",
  everyFile: "every file, and what cannot be read cannot be edited",
  everySubagent: "every subagent, so this one never starts",
  skill: (name: string) => `the skill ${name}`,
  subagent: (name: string) => `the subagent ${name}`,

  // Why a rule, a hook or a server is not in force.
  ruleIdle: ({ list, text }: ListedRule, why: Message | string) => `The ${list} rule ${text} does not count: ${why}.`,
  ruleMisses: ({ list, text }: ListedRule) =>
    `The ${list} rule ${text} does not match: a rule compares text from the start of each command, so the order of the words matters.`,
  startedBelow: "project settings come from the starting folder only",
  tooBroadForAuto: "auto mode finds it too broad",
  untrusted: "nobody has trusted this folder yet",
  inIgnoredFile: (problem: string) => `the whole file is ignored, because ${problem}`,
  switchedOn: (key: string) => `\`${key}\` is on`,
  listedIn: (key: string) => `\`${key}\` lists it`,
  serverNotAllowed: "`allowedMcpServers` does not name it",
  syntaxError: (line: number, problem: string) => `line ${line} has ${problem}`,

  // How a hook failed.
  hookExited: (status: number) => `it exited ${status}, and only 2 blocks`,
  hookExitIgnored: "exit 2 means nothing here",
  hookFieldWrong: (field: string, expected: string) =>
    `its answer is ignored, because \`${field}\` must be ${expected}`,

  // Tools that the model does not get.
  notInTools: (tool: string, subagent: string) => `${tool} is not among the \`tools\` of the subagent ${subagent}.`,
  disallowed: (tool: string, subagent: string) =>
    `\`disallowedTools\` removes the whole ${tool} tool from the subagent ${subagent}.`,
  sessionOnly: (tool: string) => `No subagent is offered ${tool}.`,
  noSuchSubagent: (name: string) => [
    "no such subagent",
    `No subagent named ${name} is loaded here, so it never starts.`,
  ],
  statuslineTools: "statusline-setup has only Read and Edit.",
  builtInLacks: (subagent: string, tool: string) => `The built-in subagent ${subagent} has no ${tool} tool.`,
  serverDisabled: (server: string) => `The server ${server} of .mcp.json is disabled.`,
  retiredTool: (tool: string) => `Claude Code no longer has ${tool}.`,
  unknownTool: (tool: string) => `Claude Code has no tool ${tool} that cerrojo knows of.`,
  onlyWithoutBash: (tool: string) =>
    `${tool} is offered only without Bash: where that is denied, or a subagent lists ${tool} and not Bash.`,

  // Other tools.
  fetchNotAllowed: (host: string) =>
    `No rule allows fetching from ${host}. Only some documentation sites need no rule.`,
  skillGrants: (name: string) => `The skill ${name} grants itself tools or hooks, and no rule allows it.`,
  plainSkill: (name: string) => ["plain skill", `The skill ${name} grants itself nothing, so it needs no permission.`],
  subagentInAuto: "In auto mode no rule allows starting a subagent.",
  subagentFree: [
    "starting a subagent",
    "Starting a subagent needs no permission. Its own calls are judged one by one.",
  ],
  toolNotAllowed: (tool: string) => `No rule allows ${tool}.`,
  toolFree: (tool: string) => ["free tool", `${tool} needs no permission.`],

  // Files.
  protectedPath: (name: string, path: string) => [
    "protected path",
    `Claude Code protects ${name}, so writing ${path} needs approval, despite any allow rule.`,
  ],
  readInside: (path: string) => [
    "read in the working folders",
    `${path} is in the working folders, where reading needs no permission.`,
  ],
  readOutside: (path: string) => `${outside(path)}, and no rule allows reading it.`,
  readInAuto: "In auto mode, reading needs no permission anywhere.",
  editAccepted: (path: string, mode: string) => `${path} is in the working folders, where ${mode} mode accepts edits.`,
  writeNotAllowed: (path: string, isInside: boolean) =>
    `No Edit rule allows writing ${path}${isInside ? "" : ", which is outside the working folders"}.`,
  writeInPlan: "In plan mode a file tool's write needs approval, despite any allow rule.",
  blockedOutside: (key: string, access: "read" | "write", path: string) => [
    key,
    `${outside(path)}, where \`${key}\` refuses every ${access}.`,
  ],
  blockedSettings: (key: string) => [key, `\`${key}\` refuses a change to a settings file, which could lift it.`],
  mayReadOutside: (key: string, command?: string, form?: string) => [
    key,
    `${command === undefined ? `A line with ${form}` : quoted(command)} may read outside the working folders, so \`${key}\` asks in every mode.`,
  ],

  // Shell commands.
  emptyLine: ["no command", "The line runs nothing."],
  onlyAssignment: ["no command", "An assignment runs nothing."],
  readOnly: (command: string) => [
    "read-only command",
    `${quoted(command)} is on Claude Code's list of read-only commands.`,
  ],
  notReadOnly: (command: string) =>
    `No rule allows ${quoted(command)}, and it is not on the list of read-only commands.`,
  fileCommand: (command: string, mode: string) => `${quoted(command)} is a file command, which ${mode} mode accepts.`,
  needsRule: (command: string, form: string) =>
    `No rule allows ${quoted(command)}, and in a line with ${form} every command needs one.`,
  mayShowDenied: (command: string) =>
    `No rule allows ${quoted(command)}, and it could show a file that a Read rule denies.`,
  afterAssignment: (command: string, name?: string) =>
    `No rule allows ${quoted(command)}: allow rules do not match a command that starts with ${name}=.`,
  runsUnseen: (command: string) => noPattern(command, "runs something that Claude Code cannot check"),
  findActs: (command: string) => noPattern(command, "may run or delete something"),
  awkRuns: (command: string) => noPattern(command, "may run something"),
  optionsMoveTarget: (command: string) => noPattern(command, "has options that may change its target"),
  writesThroughGlob: (command: string) => `${quoted(command)} writes through a glob, which no pattern can allow.`,
  opaqueLine: (form: string) =>
    `Claude Code does not analyse a line with ${form}. No pattern can allow it, and no path rule is tried on it.`,
  unsafeLine: (form: string) => `No pattern can allow a line with ${form}.`,
  lineNotAllowed: (form: string) => `No rule allows a line with ${form}.`,
  background: [
    "background command",
    "It is sent to the background with `&`, which needs approval even if it is allowed.",
  ],
  cdTwice: changesFolder("folder more than once"),
  cdHome: changesFolder("to the home folder"),
  cdAndWrite: changesFolder("folder and writes"),
  cdAndRead: changesFolder("folder and reads by a relative path while a Read rule denies something"),
  cdAndGit: changesFolder("folder and runs git"),
  removesVariable: (command: string) => removal(command, "a path that is `/` if its variable is empty"),
  removesHome: (command: string) => removal(command, "the home folder"),
  removesTopLevel: (command: string) => removal(command, "a top-level folder"),
  removesWorkingFolder: (command: string) => removal(command, "the working folder"),

  // The sandbox.
  leavesSandbox: "The call asks to run outside the sandbox, and does.",
  asksToLeaveSandbox: ["leaving the sandbox", "The call asks to run outside the sandbox, which needs approval."],
  excludedFromSandbox: "`excludedCommands` runs it outside the sandbox.",
  inSandbox: "If it runs, it runs in the sandbox.",
  allowedInSandbox: [
    "the sandbox",
    "It runs in the sandbox, so `autoAllowBashIfSandboxed` lets it run without asking.",
  ],
});
