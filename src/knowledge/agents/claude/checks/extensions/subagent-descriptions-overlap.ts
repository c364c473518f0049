import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { claudeSubagents, type Subagent } from "../../subagents.ts";
import { placeOfKey } from "./found.ts";

/** Letter case, punctuation and the order of the words do not tell two descriptions apart. */
const wordsOf = (description: string): string =>
  [...new Set(description.toLowerCase().match(/[\p{L}\d]{2,}/gu))].sort().join(" ");

const second = (description: string) => ({ ".claude/agents/z.md": `---\nname: z\ndescription: ${description}\n---\n` });

export const subagentDescriptionsOverlap = defineCheck({
  code: "subagent-descriptions-overlap",
  severity: "warning",
  what: "Two subagents have the same description. It is a suggestion where they use different models.",
  why: "The model chooses a subagent by its description, so it cannot tell which one a task is for.",
  fix: "Say in each when to use it and not the other, or remove one.",
  *find(project) {
    const firstWith = new Map<string, Subagent>();
    for (const subagent of claudeSubagents(project.session).active) {
      const words = wordsOf(subagent.description);
      const twin = words === "" ? undefined : firstWith.get(words);
      if (!twin) firstWith.set(words, subagent);
      else
        yield {
          at: placeOfKey(project, subagent, "description"),
          // People pick between the same prompt on several models by name.
          severity: subagent.fields.model === twin.fields.model ? undefined : "info",
          cause: twin.path,
          message: `The subagents ${subagent.name} and ${twin.name} have the same description, so the model can tell them apart only by name.`,
          fix: "say when to use this one and not the other.",
        };
    }
  },
  fires: { same: { ...subagentWith("description: Use to review code."), ...second("Use to review code") } },
  quiet: { different: { ...subagentWith("description: Use to review Go."), ...second("Use to review SQL.") } },
});
