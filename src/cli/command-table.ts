import type { Command } from "commander";

/** A file in `commands/`: it adds its arguments, options and action. */
interface CommandModule {
  configure(command: Command): void;
}

interface CommandEntry {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  readonly example: string;
  load(): Promise<CommandModule>;
}

const entry = (group: string, name: string, summary: string, example: string): CommandEntry => ({
  group,
  name,
  summary,
  example,
  load: () => import(`./commands/${name}.ts`),
});

const [SEE, LOCK, PROVE, WRITE, CONNECT] = ["See:", "Lock:", "Prove:", "Write:", "Connect:"];

export const commandTable: readonly CommandEntry[] = [
  entry(SEE, "check", "Find what is broken, stale or only looks enforced", "cerrojo check"),
  entry(SEE, "context", "Show what an agent loads, and what it skips", "cerrojo context --touch src/api/orders.ts"),
  entry(SEE, "explain", "Show what happens to a call, and which line decides", "cerrojo explain 'git push -f'"),
  entry(SEE, "lab", "Try calls and locks in a browser", "cerrojo lab --export locks.html"),
  entry(LOCK, "init", "Propose a policy for this repository", "cerrojo init --yes"),
  entry(LOCK, "sync", "Write the policy into every lock", "cerrojo sync --dry-run"),
  entry(LOCK, "uninstall", "Remove what sync wrote", "cerrojo uninstall --dry-run"),
  entry(LOCK, "guard", "Judge one tool call (agents run this as a hook)", "cerrojo guard --agent codex < payload.json"),
  entry(LOCK, "log", "Show what the guard stopped", "cerrojo log"),
  entry(LOCK, "allow", "Make an exception to a rule for a while", "cerrojo allow no-force-push --for 10m"),
  entry(PROVE, "test", "Prove that the rules hold, or show what gets through", "cerrojo test --live"),
  entry(PROVE, "diff", "Show what a change lets the agent do", "cerrojo diff main --fail-on-weaker"),
  entry(WRITE, "new", "Write a rule, subagent, skill, hook or decision record", "cerrojo new subagent reviewer"),
  entry(WRITE, "split", "Break up a long instruction file", "cerrojo split CLAUDE.md"),
  entry(WRITE, "why", "Give the reason behind a rule, path or command", "cerrojo why no-force-push"),
  entry(WRITE, "note", "Record and search reasons", "cerrojo note search migrations"),
  entry(CONNECT, "run", "Run an agent under this repository's rules", 'cerrojo run "review the last commit"'),
  entry(CONNECT, "mcp", "Serve rules and reasons to assistants", "cerrojo mcp"),
  entry(CONNECT, "lsp", "Serve findings to an editor", "cerrojo lsp --stdio"),
  entry(
    CONNECT,
    "completion",
    "Print a script that completes commands in your shell",
    'eval "$(cerrojo completion bash)"',
  ),
];
