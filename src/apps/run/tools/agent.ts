import * as v from "valibot";
import { messageOf } from "../../../host/user-error.ts";
import { DEFAULT_SUBAGENT, isTrue, subagentNameFor } from "../../../knowledge/agents/claude/runtime.ts";
import { delegate, fieldsOf, isStartable } from "../subagents.ts";
import { bounded, defineTool, described } from "./tool.ts";

export const agent = defineTool({
  name: "Agent",
  description:
    "Gives a task to a subagent, which starts with none of this conversation and returns only a summary. Several calls in one reply run side by side.",
  input: {
    subagent_type: v.optional(described(v.string(), `One of the listed subagents. By default, ${DEFAULT_SUBAGENT}`)),
    description: v.optional(described(v.string(), "The task, in a few words")),
    prompt: described(v.string(), "The whole task, with all that it needs to know"),
    model: v.optional(described(v.string(), "haiku, sonnet or opus, in place of its own")),
    run_in_background: v.optional(described(v.boolean(), "Go on at once. Its summary comes in a later message")),
    isolation: v.optional(described(v.picklist(["worktree"]), "Have it work in a git worktree of its own")),
  },
  run({ subagent_type: typed = DEFAULT_SUBAGENT, prompt, model, isolation, run_in_background }, { worker }) {
    const { session, depth, run } = worker;
    const name = subagentNameFor(session, typed);
    if (!isStartable(session, name)) throw new Error(`There is no subagent ${typed}. Choose one of those listed.`);
    if (depth >= run.limits.maxDepth)
      throw new Error(`Subagents go only ${run.limits.maxDepth} deep. Do this yourself.`);
    const summary = delegate(worker, { name, task: prompt, model, isolation });
    if (!run_in_background && !isTrue(fieldsOf(session, name)?.background)) return summary;
    const waiting: Promise<void> = summary.catch(messageOf).then((text) => {
      worker.tell(
        `The subagent ${name}, which worked in the background, reports:\n\n${bounded(run.keys.redact(text), worker)}`,
      );
      worker.background.delete(waiting);
    });
    worker.background.add(waiting);
    return `${name} is at work in the background. Its summary will come in a later message, even if you end your turn.`;
  },
});
