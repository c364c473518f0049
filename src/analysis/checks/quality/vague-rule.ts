import { sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { defineCheck } from "../check.ts";
import { startingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";

const VIRTUE =
  "(?:clean|good|readable|maintainable|high[- ]quality|elegant|robust|efficient|simple|limpio|legible|mantenible|de calidad)";
const VIRTUES = `${VIRTUE}(?:,? (?:and |y )?${VIRTUE})*`;
const VAGUE = new RegExp(
  `^(?:always |siempre )?(?:${[
    `(?:write|produce|ensure|maintain) ${VIRTUES} code`,
    `(?:keep (?:the )?code|(?:escrib(?:e|ir)|mant[eé]n(?:er)?) (?:el )?código) ${VIRTUES}`,
    "(?:follow|use|apply) (?:[\\w.]+ ){0,2}best practices",
    "(?:sigue|seguir|aplicar?|usar?) (?:las )?(?:buenas|mejores) prácticas",
    "(?:format code|handle (?:errors|edge cases)|test (?:your )?(?:code|changes)) (?:properly|appropriately|correctly|thoroughly)",
    "be careful|use (?:common sense|good judge?ment)|ten cuidado",
  ].join("|")})[.!]?$`,
  "i",
);

export const vagueRule = defineCheck({
  code: "vague-rule",
  severity: "info",
  what: "A rule that loads in every session asks for something that nobody could verify, such as clean code or best practices.",
  why: "It takes attention from the rules that matter, and changes nothing that the model does.",
  fix: "Say what a reviewer would look for, or delete it.",
  find: (project) =>
    startingFiles(project).flatMap(({ path, markdown }) =>
      sentencesOf(markdown)
        .filter(({ text, block }) => block.kind !== "heading" && VAGUE.test(text))
        .map(({ text, line }) => ({
          at: { file: path, line },
          message: `Nobody could tell whether ${quoted(text)} was followed.`,
          fix: "say what a reviewer would look for, or delete it.",
        })),
    ),
  fires: {
    English: { "CLAUDE.md": "- Write clean, maintainable code." },
    Spanish: { "CLAUDE.md": "Sigue las buenas prácticas." },
  },
  quiet: { "made concrete": { "CLAUDE.md": "Follow the best practices in `docs/style.md`." } },
});
