import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { claudeSubagents } from "../../subagents.ts";
import { placeOfKey } from "./found.ts";

const [ALIKE, MAX_COMPARED] = [0.8, 1000];

const wordsOf = (description: string): Set<string> => new Set(description.toLowerCase().match(/[\p{L}\d]{2,}/gu));

function likeness(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / (a.size + b.size - shared);
}

const second = (description: string) => ({ ".claude/agents/z.md": `---\nname: z\ndescription: ${description}\n---\n` });

export const subagentDescriptionsOverlap = defineCheck({
  code: "subagent-descriptions-overlap",
  severity: "warning",
  what: "Two subagents have the same description, or nearly. It is a note where a few words or their models tell them apart.",
  why: "The model chooses a subagent by its description, so it cannot tell which one a task is for.",
  fix: "Say in each when to use it and not the other, or remove one.",
  find(project) {
    const { active } = claudeSubagents(project.session);
    const all = active.slice(0, MAX_COMPARED).map((subagent) => ({ subagent, words: wordsOf(subagent.description) }));
    return all.flatMap(({ subagent, words }, index): Claim | [] => {
      const twin = all.slice(0, index).find((other) => likeness(words, other.words) >= ALIKE);
      if (!twin) return [];
      const isSame = likeness(words, twin.words) === 1;
      // One prompt on several models is chosen by name.
      const isVariant = subagent.fields.model !== twin.subagent.fields.model;
      return {
        at: placeOfKey(project, subagent, "description"),
        severity: isSame && !isVariant ? undefined : "info",
        cause: twin.subagent.path,
        message: `${subagent.name} has ${isSame ? "the same" : "nearly the same"} description as ${twin.subagent.name}, so the model has little but their names to choose by.`,
        fix: "say when to use this one and not the other.",
      };
    });
  },
  fires: { same: { ...subagentWith("description: Use to review code."), ...second("Use to review code") } },
  quiet: { different: { ...subagentWith("description: Use to review Go."), ...second("Use to review SQL.") } },
});
