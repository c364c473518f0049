import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { subagentWith } from "../../../../../analysis/checks/examples.ts";
import { hasTool } from "../../subagent-tools.ts";
import type { Subagent } from "../../subagents.ts";
import { placeOfKey, projectSubagents, realFile } from "./found.ts";

const READ_ONLY = "(?:read[- ]only|s[oó]lo lectura)";
const NEVER_EDITS =
  "(?:(?:never|do(?:es)? not|don't|must not) (?:modif(?:y|ies)|edits?|writes?|changes?)(?:,? (?:or )?(?:modify|edit|write|create|delete))* (?:any )?files|(?:never|do(?:es)? not|don't|must not) (?:modif(?:y|ies)|edits?) (?:any |the )?(?:source )?code|(?:nunca|no) (?:modifi(?:car|ques|ca)|edit(?:ar|es|a)) (?:ningún )?(?:ficheros?|archivos?))\\s*(?:[.,;(—]|$)";
/** In a prompt, "read-only" must describe the subagent itself, not a field, a folder or one phase. */
const PROMISE_IN_PROMPT = new RegExp(
  `\\b(?:you are|you're|this (?:sub)?agent is|eres) (?:an? |un agente de |de |strictly )*${READ_ONLY}|(?:^[-\\s]{0,8}|\\. )${READ_ONLY}(?:\\.|: (?:never|do not|you))|(?:^[-\\s\\d.]{0,8}|\\. |\\byou )${NEVER_EDITS}`,
  "im",
);
const PROMISE_IN_DESCRIPTION = new RegExp(
  `(?:^|[.;:,(—-] ?|\\b(?:is|an?|strictly|de) )${READ_ONLY}(?! (?:db|database|sql|quer|access to|replica|mode|field|api|endpoint|view|tool|command))|${NEVER_EDITS}`,
  "i",
);

function promiseOf({ description, markdown }: Subagent): { said: string; line: number } | undefined {
  const said = (match: RegExpExecArray): string =>
    new RegExp(READ_ONLY, "i").exec(match[0])?.[0] ?? match[0].replace(/^\W+|\W+$/g, "");
  const inDescription = PROMISE_IN_DESCRIPTION.exec(description.split("<example", 1).join(""));
  if (inDescription) return { said: said(inDescription), line: markdown.frontmatter.lineOf(["description"]) };
  const inPrompt = PROMISE_IN_PROMPT.exec(markdown.body.replaceAll("**", "  ").replace(/ {2,}/g, " "));
  if (!inPrompt) return undefined;
  const linesBefore = inPrompt.input.slice(0, inPrompt.index + inPrompt[0].trimEnd().length).split("\n").length - 1;
  return { said: said(inPrompt), line: markdown.lineAt(markdown.bodyStart) + linesBefore };
}

export const readOnlyCanWrite = defineCheck({
  code: "read-only-can-write",
  severity: "warning",
  what: "A subagent says that it is read-only, and has tools that change files.",
  why: "The sentence restricts nothing. Only `tools` and `disallowedTools` are enforced, and with neither it gets every tool. With only Bash it is a suggestion: a shell can write too.",
  fix: "Add `tools: Read, Grep, Glob`.",
  find: (project) =>
    projectSubagents(project).active.flatMap((subagent): Claim | [] => {
      const { name, tools, fields, path } = subagent;
      const writers = ["Edit", "Write", "Bash"].filter((tool) => hasTool(subagent, tool));
      const promise = writers.length > 0 && !fields.hooks && fields.permissionMode !== "plan" && promiseOf(subagent);
      if (!promise) return [];
      // A subagent that gets Write explicitly, or through `memory`, usually needs it to save a report.
      const canEdit = writers.includes("Edit") && (!tools || tools.includes("Edit"));
      return {
        at: { file: realFile(project, path), line: promise.line },
        also: tools && canEdit ? [placeOfKey(project, subagent, "tools")] : undefined,
        severity: canEdit ? undefined : "info",
        cause: String(canEdit),
        message: `The subagent ${name} says "${promise.said}", but ${tools ? "its `tools` give it" : "it has no `tools` list, so it gets"} ${writers.join(", ")}.`,
        fix: tools
          ? `remove ${writers.join(", ")} from \`tools\`.`
          : "add `tools: Read, Grep, Glob`, with `Bash` only if it must run commands.",
      };
    }),
  fires: {
    "in the description": subagentWith("description: Reviews a change; read-only."),
    "in the prompt": subagentWith("tools: Read, Edit", "You are a **read-only** reviewer."),
    "of code": subagentWith("", "- You must NOT edit source code — report to the lead."),
    "in Spanish": subagentWith("", "- NUNCA modificar ficheros (solo lectura)"),
  },
  quiet: {
    limited: subagentWith("description: Read-only review.\ntools: Read, Grep, Glob"),
    "about something else": subagentWith("", "Check that global records are read-only. Never modify files in vendor/."),
  },
});
