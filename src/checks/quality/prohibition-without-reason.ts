import { defineCheck } from "../check.ts";
import { directivesOf, startingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

const EXPLAINS = /[—–(;:→]| - |\b(?:because|since|so that|otherwise|instead|it|they|porque|ya que|para|en su lugar)\b/i;

export const prohibitionWithoutReason = defineCheck({
  code: "prohibition-without-reason",
  severity: "info",
  what: "An emphatic prohibition stands alone, with no reason and nothing to do instead.",
  why: "A model that knows the reason applies the rule to cases that the sentence did not foresee. Without it, it finds another way to the same harm.",
  fix: "Add a clause: why, or what to do instead.",
  find: (project) =>
    startingFiles(project).flatMap((file) =>
      directivesOf(file)
        .filter(({ kind, emphatic, sentence, block }) => {
          const standsAlone =
            block.kind !== "heading" && block.kind !== "row" && block.text.length < sentence.length + 12;
          return kind === "prohibition" && emphatic && standsAlone && !EXPLAINS.test(block.text);
        })
        .map(({ at, sentence }) => ({
          at,
          message: `${quoted(sentence)} gives no reason and no alternative.`,
          cause: file.path,
          fix: "add why, or what to do instead.",
        })),
    ),
  fires: { bare: { "CLAUDE.md": "- Never rename a column." } },
  quiet: {
    "a reason in the sentence": { "CLAUDE.md": "Nunca renombres una columna, porque las apps publicadas la leen." },
    "a reason after it": { "CLAUDE.md": "Never rename a column. Published apps read them." },
  },
});
