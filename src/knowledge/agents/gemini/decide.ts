import { basename, resolve } from "../../../host/paths.ts";
import { type SimpleCommand, simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import type { Agent } from "../agent.ts";
import type { Step } from "../decision.ts";
import type { Session, ToolCall } from "../session.ts";
import { onlyLooks, staysWithin, valuesOf } from "../shared/commands.ts";
import { type ConfigFile, setting } from "../shared/config-file.ts";
import {
  alwaysAsks,
  brokenFiles,
  conclude,
  firmest,
  free,
  notAllowed,
  note,
  type Ruling,
  ruled,
} from "../shared/decision.ts";
import { textOf } from "../shared/payload.ts";
import { words } from "../shared/words.ts";
import { geminiHooks } from "./hooks.ts";
import { says } from "./messages.ts";
import { EDITORS, geminiPolicyFiles, isOlderClient, type PolicyRule, ruleFor, SHELL } from "./policies.ts";
import { geminiSetup, pathRefusal } from "./settings.ts";

const READERS = words(`cat cd cut echo expr false grep head id ls nl paste pwd rev seq stat tail tr true uname uniq wc
  which whoami numfmt tac base64 find rg`);
const BUILD_FILES = words(`BUILD WORKSPACE .bazelrc .blazerc Makefile makefile GNUmakefile CMakeLists.txt package.json
  package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg pyproject.toml go.mod go.sum Cargo.toml
  Cargo.lock pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts`);
const MORE_BUILD_FILES = /^(?:Docker|Container)file(?:\.|$)|\.(?:bzl|bazel|bzlmod|mk|cmake)$/;
const RISKY = /^(?:sudo )?(?:rm -(?:f|rf|fr)\b|ln -\w*s|git -c |find .* -(?:exec|ok|delete))/;
const MAX_WRAPPERS = 4;

/** In the words of policy files. A folder that is not trusted has only the default mode. */
function modeOf(session: Session): string {
  const { settings, isTrusted } = geminiSetup(session);
  const mode = session.mode ?? textOf(setting(settings, "general", "defaultApprovalMode")?.value) ?? "default";
  return isTrusted ? mode.replace("auto_edit", "autoEdit") : "default";
}

function byRule(rule: PolicyRule | undefined): Ruling {
  if (!rule) return notAllowed(says.noRule);
  const { answer, name, value, at, modes, shutsOutRest } = rule;
  return ruled(answer, at ? "setting" : modes ? "mode" : "built-in", says.highestRule(name, shutsOutRest), at, value);
}

/** Beside its rules, the client knows some commands as harmless and some as risky, but only alone on a line. */
function withJudgement(session: Session, mode: string, ruling: Ruling, command: SimpleCommand): Ruling {
  const words = valuesOf(command);
  if (ruling.answer === "deny" || mode === "yolo") return ruling;
  if (words[0] === "git" && !geminiSetup(session).isTrusted) return notAllowed(says.gitUntrusted);
  if (RISKY.test(words.join(" "))) return notAllowed(says.risky);
  const isHarmless = onlyLooks(words, READERS) && staysWithin(session.host, session.cwd, words.slice(1), [session.cwd]);
  return isHarmless ? free(says.onlyReads) : ruling;
}

/** The whole line is judged, then each of its commands, and what `sh -c` is given. */
function shellRuling(session: Session, mode: string, line: string, depth = 0): Ruling {
  const ruleOf = (command: string): PolicyRule | undefined =>
    ruleFor(session, mode, { tool: SHELL, input: { command } });
  const { script, errors } = parseShell(line);
  const [rule, commands] = [ruleOf(line), simpleCommands(script)];
  if (rule?.answer === "deny" || errors.length > 0)
    return rule?.answer === "deny" || mode === "yolo" ? byRule(rule) : alwaysAsks(says.unparsed);
  const [only, ...others] = commands;
  const redirects = commands.some(({ node }) => node.redirects.length > 0);
  const isAlone = only && others.length === 0 && !redirects && only.node.pos === 0;
  const rulings = isAlone
    ? [rule?.fits || depth > 0 ? byRule(rule) : withJudgement(session, mode, byRule(rule), only)]
    : [byRule(rule), ...commands.map(({ node }) => byRule(ruleOf(line.slice(node.pos, node.end))))];
  for (const [shell = "", option, inner] of commands.map(valuesOf)) {
    if (/^(?:ba|z)?sh$/.test(basename(shell)) && option === "-c" && inner && depth < MAX_WRAPPERS)
      rulings.push(shellRuling(session, mode, inner, depth + 1));
  }
  // Under a rule that names certain commands, redirects and substitutions need approval in every mode.
  const isNarrow = rule?.fits !== undefined && !isOlderClient(session);
  if (redirects && !rule?.allowsRedirects && (isNarrow || (mode !== "autoEdit" && mode !== "yolo")))
    rulings.push(alwaysAsks(says.redirect));
  const substitutes = commands.some(({ within }) => within.includes("CommandExpansion")) && !isOlderClient(session);
  if (substitutes && !rule?.allowsSubstitution && (isNarrow || mode !== "yolo"))
    rulings.push(alwaysAsks(says.substitution));
  return firmest(rulings) ?? byRule(rule);
}

function rulingFor(session: Session, call: ToolCall): Ruling {
  const [mode, { tool, input }] = [modeOf(session), call];
  if (tool === SHELL) return shellRuling(session, mode, textOf(input.command) ?? "");
  const ruling = byRule(ruleFor(session, mode, call));
  const path = textOf(input.file_path ?? input.dir_path);
  if (path === undefined) return ruling;
  const refusal = pathRefusal(session, resolve(session.cwd, path), tool === "read_file");
  if (refusal) return ruled("deny", "built-in", refusal.why, refusal.at);
  const isBuildFile = BUILD_FILES.includes(basename(path)) || MORE_BUILD_FILES.test(basename(path));
  return ruling.answer === "allow" && EDITORS.includes(tool) && isBuildFile ? alwaysAsks(says.buildFile) : ruling;
}

export const geminiFiles = (session: Session): ConfigFile[] => [
  ...geminiSetup(session).settings,
  ...geminiPolicyFiles(session),
];

export const geminiDecide: Agent["decide"] = (session, call, outcomes) => {
  const notes: Step[] = geminiSetup(session).isTrusted ? [] : [note(says.untrusted)];
  const broken = brokenFiles("Gemini CLI", geminiFiles(session));
  return conclude(rulingFor(session, call), geminiHooks(session, call), outcomes, [...notes, ...broken]);
};
