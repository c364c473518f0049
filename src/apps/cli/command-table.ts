import type { Command } from "commander";

/** A file in `commands/`: it adds its arguments, options and action. */
interface CommandModule {
  configure(command: Command, programFor: (args: readonly string[]) => Promise<Command>): void;
}

interface CommandEntry {
  readonly name: string;
  readonly group: string;
  readonly summary: string;
  readonly example: string;
  load(): Promise<CommandModule>;
}

const LOOP = "Start here, in this order:";
const LOOK = "Look closer:";
const MAINTAIN = "Maintain the locks:";
const WRITE = "Write:";
const CONNECT = "Connect:";

export const commandTable: readonly CommandEntry[] = [
  {
    name: "check",
    group: LOOP,
    summary: "Find what is broken, stale or only looks enforced",
    example: "cerrojo check",
    load: () => import("./commands/check.ts"),
  },
  {
    name: "review",
    group: LOOP,
    summary: "Show what your agents really did, and which rules they broke",
    example: "cerrojo review --since 7d",
    load: () => import("./commands/review.ts"),
  },
  {
    name: "init",
    group: LOOP,
    summary: "Propose a policy for this repository",
    example: "cerrojo init --yes",
    load: () => import("./commands/init.ts"),
  },
  {
    name: "adopt",
    group: LOOP,
    summary: "Turn the rules that you wrote into locks, with evidence",
    example: "cerrojo adopt",
    load: () => import("./commands/adopt.ts"),
  },
  {
    name: "test",
    group: LOOP,
    summary: "Prove that the rules hold, or show what gets through",
    example: "cerrojo test --live",
    load: () => import("./commands/test.ts"),
  },
  {
    name: "guard",
    group: LOOP,
    summary: "Judge one tool call (agents run this as a hook)",
    example: "cerrojo guard --agent codex < payload.json",
    load: () => import("./commands/guard.ts"),
  },
  {
    name: "undo",
    group: LOOP,
    summary: "Bring back files that an agent deleted or replaced",
    example: "cerrojo undo last",
    load: () => import("./commands/undo.ts"),
  },
  {
    name: "context",
    group: LOOK,
    summary: "Show what an agent loads, and what it skips",
    example: "cerrojo context --touch src/api/orders.ts",
    load: () => import("./commands/context.ts"),
  },
  {
    name: "explain",
    group: LOOK,
    summary: "Show what happens to a call, and which line decides",
    example: "cerrojo explain 'git push -f'",
    load: () => import("./commands/explain.ts"),
  },
  {
    name: "diff",
    group: LOOK,
    summary: "Show what a change lets the agent do",
    example: "cerrojo diff main --fail-on-weaker",
    load: () => import("./commands/diff.ts"),
  },
  {
    name: "log",
    group: LOOK,
    summary: "Show what the guard stopped",
    example: "cerrojo log",
    load: () => import("./commands/log.ts"),
  },
  {
    name: "lab",
    group: LOOK,
    summary: "Try calls and locks in a browser",
    example: "cerrojo lab --export locks.html",
    load: () => import("./commands/lab.ts"),
  },
  {
    name: "sync",
    group: MAINTAIN,
    summary: "Write the policy into every lock",
    example: "cerrojo sync --dry-run",
    load: () => import("./commands/sync.ts"),
  },
  {
    name: "allow",
    group: MAINTAIN,
    summary: "Make an exception to a rule for a while",
    example: "cerrojo allow no-force-push --for 10m",
    load: () => import("./commands/allow.ts"),
  },
  {
    name: "uninstall",
    group: MAINTAIN,
    summary: "Take the locks out again",
    example: "cerrojo uninstall --dry-run",
    load: () => import("./commands/uninstall.ts"),
  },
  {
    name: "new",
    group: WRITE,
    summary: "Write a rule, subagent, skill, hook or decision record",
    example: "cerrojo new subagent reviewer",
    load: () => import("./commands/new.ts"),
  },
  {
    name: "split",
    group: WRITE,
    summary: "Break up a long instruction file",
    example: "cerrojo split CLAUDE.md",
    load: () => import("./commands/split.ts"),
  },
  {
    name: "why",
    group: WRITE,
    summary: "Give the reason behind a rule, path or command",
    example: "cerrojo why no-force-push",
    load: () => import("./commands/why.ts"),
  },
  {
    name: "note",
    group: WRITE,
    summary: "Record and search reasons",
    example: "cerrojo note search migrations",
    load: () => import("./commands/note.ts"),
  },
  {
    name: "run",
    group: CONNECT,
    summary: "Run an agent under this repository's rules",
    example: 'cerrojo run "review the last commit"',
    load: () => import("./commands/run.ts"),
  },
  {
    name: "mcp",
    group: CONNECT,
    summary: "Serve rules and reasons to assistants",
    example: "cerrojo mcp",
    load: () => import("./commands/mcp.ts"),
  },
  {
    name: "lsp",
    group: CONNECT,
    summary: "Serve findings to an editor",
    example: "cerrojo lsp --stdio",
    load: () => import("./commands/lsp.ts"),
  },
  {
    name: "completion",
    group: CONNECT,
    summary: "Print a script that completes commands in your shell",
    example: 'eval "$(cerrojo completion bash)"',
    load: () => import("./commands/completion.ts"),
  },
];
