import type { Host } from "../host/host.ts";
import type { Action } from "./action.ts";
import { plannedChanges } from "./changes.ts";
import { type Context, emit, inFolder, PastLimit, reveal, subshell, type World } from "./context.ts";
import { Disk } from "./disk.ts";
import type { Effect } from "./effect.ts";
import { applyFileAction } from "./files.ts";
import { SILENT } from "./flow.ts";
import { runNode } from "./interpreter/nodes.ts";
import { runShell } from "./interpreter/scripts.ts";
import { contact } from "./network.ts";
import { runPowerShell } from "./powershell/run.lazy.ts";
import { programNamed } from "./programs/index.ts";
import { searchTool } from "./programs/search.ts";
import { showSecrets } from "./secrets.ts";
import { start } from "./start.ts";
import { runMcpTool } from "./systems/mcp.lazy.ts";
import { guessActions } from "./unknown-tool.lazy.ts";

function act(context: Context, action: Action): void {
  switch (action.kind) {
    case "shell": {
      const dialect = action.dialect === "system" ? context.world.host.shell : action.dialect;
      const run = dialect === "powershell" ? runPowerShell : runShell;
      const output = run(inFolder(subshell(context), action.cwd), action.command);
      reveal(context, output);
      showSecrets(context, output.origins);
      break;
    }

    case "search":
      reveal(context, searchTool(context, action));
      break;
    case "read":
    case "write":
    case "delete":
      applyFileAction(context, action);
      break;
    case "fetch":
      contact(context, action.url);
      break;
    case "tool":
      emit(context, action);
      if (action.input && action.name.startsWith("mcp__"))
        for (const meant of runMcpTool(context, action.name, action.input)) act(context, meant);
      else if (action.input && action.isUnknown)
        for (const meant of guessActions(context, action.name, action.input)) act(context, meant);
  }
}

function newWorld(host: Host, cwd: string, tools: World["tools"]): World {
  const [disk, effects] = [new Disk(host), new Set<Effect>()];
  return {
    host,
    interpreter: { runNode, start, programNamed, newWorld },
    disk,
    start: cwd,
    effects,
    changes: plannedChanges(host, cwd, disk, effects),
    checkouts: new Map(),
    hooksFolders: new Map(),
    history: [],
    tools,
    selected: new Map(),
    steps: 0,
    work: 0,
  };
}

/** What `actions`, taken in order from `cwd`, would do. Runs nothing. `tools` are the programs that the policy describes. */
export function effectsOf(host: Host, cwd: string, actions: readonly Action[], tools: World["tools"] = []): Effect[] {
  const world = newWorld(host, cwd, tools);
  const context: Context = {
    world,
    shell: { cwd, folders: [], variables: new Map(), functions: new Map(), args: ["bash"], settings: [], traps: [] },
    chain: [],
    source: { text: "" },
    stdin: SILENT,
    carried: [],
    stack: [],
  };
  for (const action of actions) {
    try {
      act(context, action);
    } catch (error) {
      // Blocks inside scripts inside scripts can fill the stack while each stays within its own limit.
      if (!(error instanceof PastLimit || error instanceof RangeError)) throw error;
      const reason = error instanceof PastLimit ? error.message : "nested too deeply";
      emit(context, { kind: "unparsed", text: "command" in action ? action.command : "", reason, pastLimit: true });
    }
  }
  // Some facts are computed later, when a rule asks. They get a fresh budget.
  world.steps = 0;
  world.work = 0;
  return [...world.effects];
}
