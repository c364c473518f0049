import type { Command } from "commander";
import { checks } from "../../../analysis/checks/all.ts";
import { openProject } from "../../../analysis/checks/project.ts";
import { runChecks } from "../../../analysis/checks/run.ts";
import { ignoredWrites } from "../../../analysis/install/ignored.ts";
import { newHook, newRule, newSkill, newSubagent, ruleAgent, type Target } from "../../../analysis/install/scaffold.ts";
import { openSources, storeNamed } from "../../../analysis/why/sources.ts";
import { confinedHost } from "../../../host/confined.ts";
import type { FileEdit } from "../../../host/file-edit.ts";
import type { Host } from "../../../host/host.ts";
import { diskHost } from "../../../host/machine/disk.ts";
import { applyEdits } from "../../../host/machine/write.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { planDecision } from "../../../knowledge/notes/compose.ts";
import { quoteWord } from "../../../syntax/shell/quote.ts";
import { changeLines } from "../../report/plan.ts";
import { paragraph, print } from "../../report/terminal.ts";
import { collect } from "../option-values.ts";
import { existingFolder } from "../session-options.ts";

/** What `check` says of the new files: the options may name a pattern or a tool that matches nothing. */
function doubts(root: string, edits: readonly FileEdit[]): string[] {
  const relevant = checks.filter(({ code }) => /^(?:rule-|agent-rule-|hook-never|subagent-descriptions)/.test(code));
  return runChecks(openProject(diskHost(), root), relevant)
    .findings.filter(({ at, severity }) => severity !== "info" && edits.some(({ path }) => path === at.file))
    .map(({ message, fix }) => `${message} Fix: ${fix}`);
}

function ignoredWarning(host: Host, root: string, edits: readonly FileEdit[]): string[] {
  const paths = edits.map(({ path }) => path);
  const ignored = ignoredWrites(host, root, paths);
  if (!ignored) return [];
  // Only a hook comes with a second file, which registers it.
  const isRegistered = paths.slice(1).some((path) => !ignoredWrites(host, root, [path]));
  const harm = isRegistered
    ? "Other clones would get the settings without the script, and there the hook would stop every call that it sees"
    : "Other clones will go without";
  const add = `git add -f ${ignored.files.map(quoteWord).join(" ")}`;
  return [`Warning: ${ignored.cause}. ${harm}. Run \`${add}\` at the top of the repository, or narrow that pattern.`];
}

function write(plan: (target: Target) => FileEdit[], next: string): void {
  const host = diskHost();
  const cwd = existingFolder(host);
  const root = host.repository(cwd)?.root ?? cwd;
  const edits = plan({ host: confinedHost(host, root), root });
  const changes = changeLines(host, edits);
  applyEdits(edits, root);
  const remarks = [next, ...doubts(root, edits), ...ignoredWarning(host, root, edits)];
  print([changes.join("\n"), ...remarks.map((text) => paragraph(text))].join("\n\n"));
}

function writeRule(name: string, { paths = [], agent: agentName }: { paths?: string[]; agent?: string }): void {
  const named = agentName === undefined ? undefined : agentNamed(agentName);
  write(
    (target) => newRule(target, named ?? ruleAgent(target), name, paths),
    `Write the rules in it. It loads ${paths.length > 0 ? "when a matching file is read" : "in every session; --paths would narrow that"}.`,
  );
}

function writeDecision(title: string): void {
  const host = diskHost();
  const sources = openSources(host, existingFolder(host));
  const store = storeNamed(sources);
  const edits = [planDecision(sources.library, store, title)];
  const changes = changeLines(host, edits);
  applyEdits(edits, store.root);
  print([changes.join("\n"), ...ignoredWarning(host, store.root, edits).map((text) => paragraph(text))].join("\n\n"));
}

export function configure(command: Command): void {
  const DESCRIPTION = ["--description <text>", "when the agent should use it"] as const;
  const SAY_WHEN = "The description is all that the agent knows of it beforehand, so say there when to use it.";
  command
    .command("rule <name>")
    .description("Instructions that load always, or for some files")
    .option("--paths <pattern>", "load it only for these files; repeat for more", collect)
    .option("--agent <name>", "in this agent's format; by default that of the policy or the project")
    .action(writeRule);
  command
    .command("subagent <name>")
    .description("A subagent; one named like a reviewer gets tools that only read")
    .option(...DESCRIPTION)
    .option("--read-only", "give it only Read, Grep and Glob")
    .option("--no-read-only", "let it edit and run commands")
    .action((name: string, { description, readOnly }: { description?: string; readOnly?: boolean }) =>
      write((target) => newSubagent(target, name, description, readOnly), `Write its prompt. ${SAY_WHEN}`),
    );
  command
    .command("skill <name>")
    .description("A procedure that loads when it is needed")
    .option(...DESCRIPTION)
    .action((name: string, { description }: { description?: string }) =>
      write((target) => newSkill(target, name, description), `Write its steps. ${SAY_WHEN}`),
    );
  command
    .command("hook <name>")
    .description("A PreToolUse hook that fails closed")
    .option("--matcher <tools>", "the tools that it sees, such as Edit|Write", "Bash")
    .action((name: string, { matcher }: { matcher: string }) =>
      write(
        (target) => newHook(target, name, matcher),
        "It stops nothing until you add to its REFUSALS. Then try it with `cerrojo explain --run-hooks 'COMMAND'`.",
      ),
    );
  command.command("decision <title>").description("A decision record to fill in").action(writeDecision);
}
