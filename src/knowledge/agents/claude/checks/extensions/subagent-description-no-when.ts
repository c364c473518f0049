import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { placeOfKey, projectSubagents } from "./found.ts";

const SAYS_WHEN =
  /\b(?:when(?:ever)?|after|before|if|use[ds]?|invoked?|proactively|triggers?|for (?:any|all|every)|cuando|antes|después|tras|si|usar?|invoca\w*|proactivamente)\b|úsalo/i;
/** The words above are English and Spanish. */
const OTHER_SCRIPT = /[^\p{Script=Latin}\P{L}]/u;

export const subagentDescriptionNoWhen = defineCheck({
  code: "subagent-description-no-when",
  severity: "info",
  what: "A subagent's description says what it is, and not when to delegate to it.",
  why: "The description is all that the model knows of a subagent, so it is mostly used only when asked for by name.",
  fix: 'Add a sentence such as "Use after changing a migration."',
  find: (project) =>
    projectSubagents(project)
      .active.filter(({ description }) => !SAYS_WHEN.test(description) && !OTHER_SCRIPT.test(description))
      .map((subagent) => ({
        at: placeOfKey(project, subagent, "description"),
        cause: "no when",
        message: `The description of ${subagent.name} does not say when to delegate to it.`,
        fix: 'add a sentence that starts with "Use when" or "Use after".',
      })),
  fires: { "a title": subagentWith("description: Senior code reviewer.") },
  quiet: {
    English: subagentWith("description: Reviews code. Use after a change."),
    Spanish: subagentWith("description: Revisa el código cuando cambia."),
  },
});
