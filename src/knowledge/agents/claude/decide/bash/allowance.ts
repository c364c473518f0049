import { quoted } from "../../../shared/commands.ts";
import { byMode, free, notAllowed, type Ruling } from "../../../shared/decision.ts";
import type { Message } from "../../../shared/message.ts";
import { words } from "../../../shared/words.ts";
import { says } from "../../messages.ts";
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

/** If no wildcard rule can allow this command, the reason. An exact rule still can. */
function whyExactRuleOnly(part: Part): ((command: string) => Message) | undefined {
  const command = unwrapped(part);
  const [program = "", ...args] = command.map(({ value }) => value);
  if (RUN_UNSEEN.includes(program)) return says.runsUnseen;
  if (program === "find" && command.some(({ value, hasGlob }) => hasGlob || FIND_ACTIONS.test(value)))
    return says.findActs;
  if (program === "awk" && args.some((arg) => /\bsystem\s*\(/.test(arg))) return says.awkRuns;
  const hasOptions = args.some((arg) => arg.startsWith("-"));
  return hasOptions && (program === "cp" || program === "mv") ? says.optionsMoveTarget : undefined;
}

function isAcceptedEdit({ session }: Setup, { words: command, assignments }: Part): boolean {
  const [program = "", ...args] = command.map(({ value }) => value);
  const isFileCommand = FILE_COMMANDS.includes(program) || (program === "mv" && isOlderClient(session));
  return assignments.length === 0 && (isFileCommand || (program === "sed" && isPlainSedEdit(args)));
}

/** Whether a pattern, the mode or being read-only lets one simple command run. Its paths are judged apart. */
export function partAllowance(setup: Setup, part: Part, { parts, notPlain }: Line): Ruling {
  const command = textOf(part);
  const assignment = harmfulAssignment(part);
  // A name in capitals may be one that later programs read.
  const isOnlyAssignment = part.words.length === 0 && (parts.length === 1 || !/^[A-Z]/.test(assignment ?? ""));
  if (isOnlyAssignment) return free(says.onlyAssignment);
  const spellings = spellingsToAllow(part);
  const limit = whyExactRuleOnly(part);
  const rule = patternRules(setup, "allow", "Bash").find(({ pattern }) =>
    spellings.some((text) => (limit ? pattern === text : commandMatches(pattern, text))),
  );
  if (rule) return byRule(rule, quoted(command));
  if (limit) return notAllowed(limit(command));
  if (notPlain && !part.isQuotedText) return notAllowed(says.needsRule(command, notPlain));
  if (acceptsEdits(setup) && isAcceptedEdit(setup, part))
    return byMode("allow", setup.mode, says.fileCommand(command, setup.mode));
  const readers = isOlderClient(setup.session) ? /^xargs (grep|head|tail)\b/ : /^xargs (grep|head|tail|wc)\b/;
  const showsPipedFiles = readers.test(command);
  if (showsPipedFiles && patternRules(setup, "deny", "Read").length > 0) return notAllowed(says.mayShowDenied(command));
  if (assignment) return notAllowed(says.afterAssignment(command, assignment.split("=")[0]));
  return !part.isTimed && isReadOnly(commandToRun(part))
    ? free(says.readOnly(command))
    : notAllowed(says.notReadOnly(command));
}
