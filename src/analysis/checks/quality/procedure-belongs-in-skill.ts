import { plainText } from "../../../syntax/markdown/sentences.ts";
import { defineCheck } from "../check.ts";
import { startingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

const MIN_STEPS = 5;
/** A numbered list under another heading is as often a set of rules, or the way to do every task. */
const OCCASIONAL =
  /\b(?:how to|adding|add an?|creating|releas(?:e|ing)|deploy\w*|publish\w*|migrat\w+|set(?:ting)? ?up|upgrad\w+|roll ?back|cómo|añadir|agregar|crear|despliegue|desplegar|publicar)\b/i;

const steps = (heading: string): string =>
  [`## ${heading}\n`, ...Array.from({ length: MIN_STEPS }, (_, index) => `${index + 1}. Do part ${index}.`)].join("\n");

export const procedureBelongsInSkill = defineCheck({
  code: "procedure-belongs-in-skill",
  severity: "info",
  what: `A file that loads in every session holds a procedure of ${MIN_STEPS} or more steps for an occasional task.`,
  why: "Every session pays for it. A skill costs one line until it is needed.",
  fix: "Move it to a skill. `cerrojo split` proposes how.",
  find: (project) =>
    startingFiles(project).flatMap(({ path, markdown }) =>
      markdown.blocks.flatMap((block) => {
        const { item, heading, line } = block;
        const opensList = item?.list.ordered && item.list.items[0]?.blocks[0] === block;
        if (!opensList || item.list.items.length < MIN_STEPS || !heading || !OCCASIONAL.test(heading.text)) return [];
        return {
          at: { file: path, line },
          message: `The ${item.list.items.length} steps of ${quoted(plainText(heading.text))} load in every session, though few need them.`,
          fix: "move them to a skill.",
        };
      }),
    ),
  fires: { "a release": { "CLAUDE.md": steps("Releasing") } },
  quiet: {
    "numbered rules": { "CLAUDE.md": steps("Invariants") },
    "in a skill": { ".claude/skills/release/SKILL.md": steps("Releasing") },
  },
});
