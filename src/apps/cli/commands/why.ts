import type { Command } from "commander";
import { openSources } from "../../../analysis/why/sources.ts";
import { why } from "../../../analysis/why/why.ts";
import { agentNamed } from "../../../knowledge/agents/all.ts";
import { DEFAULT_AGENT } from "../../../knowledge/policy/known-agents.ts";
import { warnOfProblems } from "../../report/notes.ts";
import { print, printJson } from "../../report/terminal.ts";
import { whyText } from "../../report/why.ts";
import { type SessionOptions, sessionFrom } from "../session-options.ts";

function run(words: readonly string[], options: SessionOptions & { readonly json?: boolean }): void {
  const session = sessionFrom(options);
  const sources = openSources(session.host, session.cwd);
  const answer = why(
    { sources, agent: agentNamed(options.agent), session: { ...session, cwd: sources.root } },
    words.join(" "),
  );
  if (options.json) printJson(answer);
  else {
    warnOfProblems(answer.problems, sources);
    print(whyText(answer, sources));
  }
}

export function configure(command: Command): void {
  command
    .argument("<subject...>", "a rule's id, FILE:LINE, a path, a quoted command or a question")
    .option("--agent <name>", "the agent whose rungs are shown", DEFAULT_AGENT)
    .option("--managed-dir <folder>", "where the organisation's files are")
    .option("--json", "print JSON")
    .action(run);
}
