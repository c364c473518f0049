import { missingAmong } from "../../../../../analysis/checks/missing-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { join } from "../../../../../host/paths.ts";
import { simpleCommands } from "../../../../../syntax/shell/commands.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import { parseRule } from "../../permissions/rule.ts";
import type { PermissionRule } from "../../permissions/rules.ts";
import { toolMeantBy } from "../names.ts";

/** Why a rule misses what its author meant. */
export interface RuleFault {
  /** A clause. */
  readonly why: string;
  /** The one rule that was meant. */
  readonly instead?: string;
  readonly fix?: string;
  /** The rules that `fix` names, if they are safe for `--fix` to write. */
  readonly rules?: readonly string[];
}

const AS_A_RULE = "write it as `Tool(pattern)`, such as `Bash(git push *)` or `Edit(docs/**)`.";

function nameFault({ tool, pattern, list }: PermissionRule, why: string): RuleFault | undefined {
  const meant = toolMeantBy(tool);
  const renamed = pattern === undefined ? meant : `${meant}(${pattern})`;
  if (meant && renamed) return { why, instead: parseRule(renamed, list).inert?.instead ?? renamed };
  if (/^[A-Z]\w*$/.test(tool)) return undefined;
  return { why, fix: AS_A_RULE };
}

const TAKES_FILES = /^(cat|ls|rm|cp|mv|head|tail|less|grep|find|chmod|touch|source|python3?|node|bash|sh)\b/;

/** `mkfs.ext4`, `git config user.name`: here the dot is meant as written. */
const HAS_DOTTED_NAMES = /^(?:sudo )?(?:mkfs|fsck|mount)\.|\b(?:config|sysctl|add|checkout|restore|test|pytest)\b/;

const SQL = /^(?:DROP (?:TABLE|DATABASE|SCHEMA)|DELETE FROM|TRUNCATE|ALTER TABLE)\b/;

/** `:*` stands for the end of the command or a space, and beside another star that takes two rules. */
function starBeforeColonStar({ list }: PermissionRule, prefix: string): RuleFault {
  const why = "when a pattern ends in `:*`, its other stars are not wildcards";
  if (/[&|;]/.test(prefix)) {
    // A corrected pattern would still depend on the spaces around `|`, and would match a `|` inside quotes.
    const program =
      list === "allow" ? undefined : /^\* ?\| ?((?:ba|z|da|k)?sh|python3?|node|perl|ruby)$/.exec(prefix)?.[1];
    const fix = program
      ? `write \`Bash(${program})\`, which matches a bare \`${program}\` after any pipe, or \`Bash(${program} *)\` for every use of it.`
      : "write a rule for the one command of the chain that matters.";
    return { why, fix };
  }
  const rules = prefix.endsWith("*") ? [`Bash(${prefix})`] : [`Bash(${prefix})`, `Bash(${prefix} *)`];
  // `*sh` also ends `git push`, and `of=/dev/` may be meant as the start of a word.
  if (prefix.startsWith("*") || !/[\w*]$/.test(prefix)) {
    return {
      why,
      fix: "write it without `:*`, and try it with `cerrojo explain`: a star also matches part of a word.",
    };
  }
  return { why, rules, fix: `replace it with ${rules.map((rule) => `\`${rule}\``).join(" and ")}.` };
}

function commandFault(rule: PermissionRule): RuleFault | undefined {
  const { list, pattern = "" } = rule;
  const statement = list === "allow" ? undefined : SQL.exec(pattern)?.[0];
  if (statement) {
    return {
      why: "a pattern must match from the start of the command, and SQL comes after a program such as `psql`",
      fix: `write \`Bash(*${statement}*)\`.`,
    };
  }
  const unquoted = /^"([^"]* [^"]*\*)"$|^'([^']* [^']*\*)'$/.exec(pattern);
  if (unquoted)
    return { why: "the quotes count as part of the command", instead: `Bash(${unquoted[1] ?? unquoted[2]})` };
  const dotStar =
    /(?:^| )[a-z-]+\.\*/.test(pattern) &&
    !TAKES_FILES.test(pattern) &&
    !HAS_DOTTED_NAMES.test(pattern) &&
    !/["']/.test(pattern);
  if (dotStar || /^\^|^\.\*|^[\w -]+\\s[+*]/.test(pattern)) {
    return {
      why: "a pattern is not a regular expression",
      fix: "write the command as plain text, with `*` for any text.",
    };
  }
  if (/^[^"'{]*\*, ?[a-z]/.test(pattern))
    return { why: "a comma does not separate patterns", fix: "write one rule for each." };
  if (
    /^[\w -]+:\*./.test(pattern) &&
    !/\b(run|pnpm|yarn|task|rake|rails|artisan|mise|nx|turbo|mvn|composer|console)\b/.test(pattern)
  ) {
    return { why: "`:*` is a wildcard only at the end of a pattern", fix: "write ` *` in its place." };
  }
  if (/^\*|^[^"']* \* /.test(pattern) && pattern.endsWith(":*")) {
    return starBeforeColonStar(rule, pattern.slice(0, -2));
  }
  if (list !== "allow" || !/[&|;]/.test(pattern) || !/^[^"']*\*|\*$/.test(pattern)) return undefined;
  const { script, errors } = parseShell(pattern);
  const joined = simpleCommands(script).filter(({ within }) => !within.includes("Word"));
  // In an exact rule that the client saved, `*` is a shell glob and not a wildcard of the rule.
  if (errors.length > 0 || joined.length < 2 || !/\*$| \* /.test(pattern)) return undefined;
  return {
    why: "a pattern with `*` is matched against each command of a chain separately",
    fix: "write one rule for each command.",
  };
}

const SYSTEM_FOLDER = /^\/(Users|home|etc|tmp|var|usr|opt|root|private|mnt|System)(?=\/)/;

function pathFault(project: Project, { tool, pattern = "" }: PermissionRule): RuleFault | undefined {
  const top = SYSTEM_FOLDER.exec(pattern)?.[1];
  // A project may have a `var/` or `tmp/` of its own that git ignores, and that this clone lacks.
  const inProject = top && join(project.root, top);
  if (inProject && !project.host.stat(inProject) && missingAmong(project, [`${inProject}/x`]).size > 0) {
    return { why: "an absolute path needs two leading slashes", instead: `${tool}(/${pattern})` };
  }
  if (/\{[^{}]*,[^{}]*\}/.test(pattern))
    return { why: "braces are not expanded", fix: "write one rule for each choice." };
  return undefined;
}

/** First the rules that the client is known to ignore, then those whose text shows a mistake. */
export function faultOf(project: Project, rule: PermissionRule): RuleFault | undefined {
  const { inert, tool, pattern } = rule;
  const [, named, rest] =
    /^(Bash|Read|Edit|MultiEdit|NotebookEdit|Write|Glob|Grep|WebFetch)[: ] ?([^(]+)$/.exec(rule.text) ?? [];
  const isSentence =
    /^[A-Z][a-z]+ [\w.]+(?: [^\s(]+)*$/.test(rule.text) && (!named || (named !== "Bash" && rest?.includes(" ")));
  if (isSentence) return { why: "a rule is a tool's name and a pattern, not a sentence", fix: AS_A_RULE };
  if (named) return { why: "a pattern goes in parentheses", instead: rest === "*" ? named : `${named}(${rest})` };
  if (inert?.reason === "unknown-tool") return nameFault(rule, inert.why);
  if (inert) return inert.reason === "retired-tool" || inert.reason === "path-on-wrong-tool" ? undefined : inert;
  if (pattern === undefined) return undefined;
  if (tool === "Bash") return commandFault(rule);
  return tool === "Read" || tool === "Edit" ? pathFault(project, rule) : undefined;
}

export const DOES_NOTHING = { allow: "allows nothing", ask: "never asks", deny: "denies nothing" } as const;
