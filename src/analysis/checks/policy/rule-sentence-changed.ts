import { resolve } from "../../../host/paths.ts";
import type { Rule } from "../../../knowledge/policy/policy.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { type Sentence, sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { placeOfSentence } from "../../adopt/drafts.ts";
import { writtenBySync } from "../../install/files/marked.ts";
import { defineCheck } from "../check.ts";
import { policyWith } from "../examples.ts";
import type { Project } from "../project.ts";
import { standingFiles } from "../standing-files.ts";
import { quoted } from "../wording.ts";
import { placeIn, rulesOf } from "./project-policy.ts";

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/** The sentence of the rule's file that shares most of its words. */
function successorOf({ host }: Project, file: string, { say, quote = say }: Rule): Sentence | undefined {
  const [markdown, old] = [readMarkdown(host, file), wordsOf(quote)];
  const likeness = ({ text }: Sentence): number => {
    const words = wordsOf(text);
    return [...words].filter((word) => old.has(word)).length / Math.max(words.size, old.size);
  };
  const alike = (markdown ? sentencesOf(markdown) : []).filter((sentence) => likeness(sentence) >= 0.5);
  return alike.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

const ADOPTED = policyWith('from = "AGENTS.md"\ndeny = [{ effect = "skip-hooks" }]');

export const ruleSentenceChanged = defineCheck({
  code: "rule-sentence-changed",
  severity: "warning",
  what: "A rule was made from a sentence of the instructions, and that sentence has changed, moved or gone.",
  why: "The lock still enforces the old sentence, and agents are told something else, or nothing.",
  fix: "Bring the rule up to date, or remove it.",
  *find(project) {
    for (const { policy, rule } of rulesOf(project)) {
      // The sentence of an inherited rule is in another repository.
      if (rule.from === undefined || rule.at.file !== policy.file) continue;
      if (placeOfSentence(project.host, policy.root, rule)) continue;
      const [file, old, at] = [
        resolve(policy.root, rule.from),
        quoted(rule.quote ?? rule.say),
        placeIn(project, rule, rule.from),
      ];
      const moved = standingFiles(project).find(({ path, markdown }) => {
        const place = placeOfSentence(project.host, policy.root, { ...rule, from: path });
        return place && !writtenBySync(markdown.text)(place.line);
      });
      const successor = moved ? undefined : successorOf(project, file, rule);
      if (moved)
        yield {
          at,
          message: `The sentence of rule ${rule.id} has moved from ${rule.from} to ${project.show(moved.path)}.`,
          fix: "name that file in `from`.",
        };
      else if (successor)
        yield {
          at: { file, line: successor.line },
          message: `Rule ${rule.id} enforces ${old}, but the sentence now reads ${quoted(successor.text)}.`,
          fix: `put the new words in the rule's \`${rule.quote ? "quote" : "say"}\` if they mean the same. If not, remove the rule and run \`cerrojo adopt\`.`,
        };
      else
        yield {
          at,
          message: `Rule ${rule.id} still enforces ${old}, which ${rule.from} no longer says.`,
          fix: "remove the rule, or remove its `from` so that `cerrojo sync` tells the agents.",
        };
    }
  },
  fires: {
    reworded: { ...ADOPTED, "AGENTS.md": "# Rules\n\nNever do that, except on Fridays.\n" },
    deleted: { ...ADOPTED, "AGENTS.md": "Use tabs.\n" },
    "deleted, and still in what sync wrote for another agent": {
      ...ADOPTED,
      "AGENTS.md": "Use tabs.\n",
      "GEMINI.md": "<!-- cerrojo:begin -->\n\n- Never do that.\n\n<!-- cerrojo:end -->\n",
    },
    moved: { ...ADOPTED, "AGENTS.md": "Use tabs.\n", "CLAUDE.md": "Never do that.\n" },
  },
  quiet: {
    "wrapped and in bold": { ...ADOPTED, "AGENTS.md": "Use tabs. **Never**\r\ndo that.\r\n" },
    "an item under its label": {
      ...policyWith('from = "AGENTS.md"\nquote = "Never: skip hooks"\ndeny = [{ effect = "skip-hooks" }]'),
      "AGENTS.md": "## Never\n\n- skip hooks\n",
    },
    "a rule with no sentence": policyWith('deny = [{ effect = "skip-hooks" }]'),
  },
});
