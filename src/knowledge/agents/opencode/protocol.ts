import { patchActions } from "../../../effects/envelope.ts";
import type { GuardProtocol } from "../protocol.ts";
import {
  actionsFrom,
  type Fields,
  fetches,
  mcpNames,
  plainRequest,
  printing,
  reads,
  replaces,
  runs,
  searches,
  type ToolTable,
  textOf,
  writes,
} from "../shared/payload.ts";

const fileOf = (input: Fields): unknown => input.filePath ?? input.path;

/** The tools of both generations. Version 2 renamed `bash`, `apply_patch`, `task` and the field `filePath`. */
const TOOLS: ToolTable = {
  bash: (input) => runs(input.command, input.workdir),
  shell: (input) => runs(input.command, input.workdir),
  read: (input) => reads(fileOf(input)),
  // Without the pattern, every file counts as shown.
  grep: (input) =>
    searches(input.path, input.include, input.literal || input.caseSensitive === false ? undefined : input.pattern),
  write: (input) => writes(fileOf(input), input.content),
  edit: (input) =>
    input.oldString === ""
      ? writes(fileOf(input), input.newString)
      : replaces(fileOf(input), input.oldString, input.newString, input.replaceAll),
  apply_patch: (input) => patchActions(input.patchText),
  patch: (input) => patchActions(input.patchText),
  // These have a `path` or a `command`, and neither show a file's text nor run anything.
  glob: () => [],
  task: () => [],
  webfetch: (input) => fetches(input.url),
  // A script's calls of tools come here one by one, but its `fetch` does not.
  execute: (input) => fetches(textOf(input.code)?.match(/(?<=\bfetch\(\s{0,9}["'`])https?:[^"'`]+/g)),
};

const IN_CLAUDE_CODE: Readonly<Record<string, string>> = {
  bash: "Bash",
  shell: "Bash",
  read: "Read",
  grep: "Grep",
  glob: "Glob",
  write: "Write",
  edit: "Edit",
  webfetch: "WebFetch",
  websearch: "WebSearch",
  task: "Agent",
  subagent: "Agent",
  skill: "Skill",
};

/** The payload and the answer are our own, since the plugin in `plugin.ts` stands between the client and the guard. */
export const opencodeProtocol: GuardProtocol = {
  agent: "opencode",
  registration: [".opencode/plugins/cerrojo.js"],
  isAtWork: (env) => Boolean(env.OPENCODE),
  sent: (payload) => payload.client === "opencode",
  // Version 1 lets no plugin ask, and under `--auto` version 2 answers its own questions.
  request: plainRequest,
  actions: (call) => actionsFrom(TOOLS, call, [textOf(IN_CLAUDE_CODE[call.tool]) ?? mcpNames(call.tool, "_")].flat()),
  answer: (refusal) => printing(refusal && { reason: refusal.reason }),
  tell: (reason) => printing({ reason }),
};
