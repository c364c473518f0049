import { quoted } from "../../../shared/commands.ts";
import { byMode, free, notAllowed, type Ruling } from "../../../shared/decision.ts";
import { words } from "../../names.ts";
import { commandMatches } from "../../permissions/wildcard.ts";
import { isOlderClient } from "../../versions.ts";
import { acceptsEdits } from "../file-access.ts";
import { byRule, patternRules, type Setup } from "../ruling.ts";
import type { Line, Part } from "./line.ts";
import { FIND_ACTIONS, isReadOnly } from "./read-only.ts";
import { isPlainSedEdit } from "./sed.ts";
import { commandToRun, harmfulAssignment, spellingsToAllow, textOf, unwrapped } from "./wrappers.ts";

const RUN_UNSEEN = words("eval source . exec alias trap setsid watch flock ionice");
const FILE_COMMANDS = words("mkdir touch cp rm rmdir");

/** Why only a rule that spells out the whole command can allow it. */
function beyondPatterns(part: Part): string | undefined {
  const command = unwrapped(part);
  const [program = "", ...args] = command.map(({ value }) => value);
  if (RUN_UNSEEN.includes(program)) return "runs something that Claude Code cannot check";
  if (program === "find" && command.some(({ value, hasGlob }) => hasGlob || FIND_ACTIONS.test(value)))
    return "may run or delete something";
  if (program === "awk" && args.some((arg) => /\bsystem\s*\(/.test(arg))) return "may run something";
  const hasOptions = args.some((arg) => arg.startsWith("-"));
  return hasOptions && (program === "cp" || program === "mv") ? "has options that may change its target" : undefined;
}

function isAcceptedEdit({ session }: Setup, { words: command, assignments }: Part): boolean {
  const [program = "", ...args] = command.map(({ value }) => value);
  const isFileCommand = FILE_COMMANDS.includes(program) || (program === "mv" && isOlderClient(session));
  return assignments.length === 0 && (isFileCommand || (program === "sed" && isPlainSedEdit(args)));
}

/** Whether a pattern, the mode or being read-only lets one simple command run. Its paths are judged apart. */
export function partAllowance(setup: Setup, part: Part, { parts, notPlain }: Line): Ruling {
  const name = quoted(textOf(part));
  const assignment = harmfulAssignment(part);
  // A name in capitals may be one that later programs read.
  const isOnlyAssignment = part.words.length === 0 && (parts.length === 1 || !/^[A-Z]/.test(assignment ?? ""));
  if (isOnlyAssignment) return free("no command", "An assignment runs nothing.");
  const spellings = spellingsToAllow(part);
  const limit = beyondPatterns(part);
  const rule = patternRules(setup, "allow", "Bash").find(({ pattern }) =>
    spellings.some((text) => (limit ? pattern === text : commandMatches(pattern, text))),
  );
  if (rule) return byRule(rule, name);
  if (limit) return notAllowed(`${name} ${limit}, so no pattern can allow it.`);
  if (notPlain && !part.isQuotedText)
    return notAllowed(`No rule allows ${name}, and in a line with ${notPlain} every command needs one.`);
  if (acceptsEdits(setup) && isAcceptedEdit(setup, part))
    return byMode("allow", setup.mode, `${name} is a file command, which ${setup.mode} mode accepts.`);
  const readers = isOlderClient(setup.session) ? /^xargs (grep|head|tail)\b/ : /^xargs (grep|head|tail|wc)\b/;
  const showsPipedFiles = readers.test(textOf(part));
  if (showsPipedFiles && patternRules(setup, "deny", "Read").length > 0)
    return notAllowed(`No rule allows ${name}, and it could show a file that a Read rule denies.`);
  if (assignment)
    return notAllowed(`No rule allows ${name}: allow rules do not look past ${assignment.split("=")[0]}=.`);
  return !part.isTimed && isReadOnly(commandToRun(part))
    ? free("read-only command", `${name} is on Claude Code's list of read-only commands.`)
    : notAllowed(`No rule allows ${name}, and it is not on the list of read-only commands.`);
}
