import type { Block } from "../../../syntax/markdown/blocks.ts";
import { plainText } from "../../../syntax/markdown/sentences.ts";
import { defineCheck } from "../check.ts";
import type { InstructionFile } from "../instruction-files.ts";
import { directivesOf, startingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

const EXPLAINS = /[—–(;:→]| - |\b(?:because|since|so that|otherwise|instead|it|they|porque|ya que|para|en su lugar)\b/i;

const OFFERS_A_WAY =
  /^(?:(?:always|siempre) )?(?:use|prefer|store|keep|put|usar?|prefiere|preferir|guardar?)\b|\b(?:instead|en su lugar)\b/i;
const GIVES_A_REASON =
  /^(?:why|reason|because|otherwise|it|they|this|that|doing so|porque|motivo|razón|si no|eso|esto)\b/i;

/** Whether the block before or after it may hold the reason or the alternative. */
function isExplainedNearby(file: InstructionFile, block: Block): boolean {
  const { blocks } = file.markdown;
  const index = blocks.indexOf(block);
  const [previous, next] = [blocks[index - 1], blocks[index + 1]].map((other) =>
    other?.kind === "heading" || directivesOf(file).some((one) => one.block === other && one.kind === "prohibition")
      ? undefined
      : other,
  );
  if (previous && OFFERS_A_WAY.test(plainText(previous.text))) return true;
  if (!next) return false;
  const opensList = next.item?.list.intro === block && next.item.list.parent === block.item;
  const elaborates = opensList || next.kind === "code" || (block.item !== undefined && next.item === block.item);
  return elaborates || [OFFERS_A_WAY, GIVES_A_REASON].some((wording) => wording.test(plainText(next.text)));
}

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
        .filter(({ block }) => !isExplainedNearby(file, block))
        .map(({ at, sentence }) => ({
          at,
          message: `${quoted(sentence)} gives no reason and no alternative.`,
          cause: file.path,
          fix: "add why, or what to do instead.",
        })),
    ),
  fires: {
    bare: { "CLAUDE.md": "- Never rename a column." },
    "among other rules": { "CLAUDE.md": "- Never rename a column.\n- Run the linter.\n\n## Style\n\nUse tabs." },
    "above a list of prohibitions": { "CLAUDE.md": "Never rename a column.\n\n- Do not drop a table (it is shared)." },
  },
  quiet: {
    "an alternative in the next item": { "CLAUDE.md": "- Never rename a column.\n- Use a view with the new name." },
    "an alternative in the item before": { "CLAUDE.md": "- Prefer a new column.\n- Never rename a column." },
    "a list of reasons below": { "CLAUDE.md": "NEVER RENAME A COLUMN!\n- Published apps read them." },
    "a reason in a nested item": { "CLAUDE.md": "- Never rename a column.\n  - Published apps read them." },
    "a reason in the next paragraph": { "CLAUDE.md": "Never rename a column.\n\nThat breaks published apps." },
    "a reason in the sentence": { "CLAUDE.md": "Nunca renombres una columna, porque las apps publicadas la leen." },
    "a reason after it": { "CLAUDE.md": "Never rename a column. Published apps read them." },
  },
});
