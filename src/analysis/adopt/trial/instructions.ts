/** Tries a lock against the rest of the instructions, skills and subagents included. */
import { effectsOf } from "../../../effects/effects-of.ts";
import { memoize } from "../../../host/lazy.ts";
import { ruleFrom } from "../../../knowledge/policy/draft.ts";
import { literalOf } from "../../../knowledge/policy/path-set.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { hideCode, spansIn } from "../../../knowledge/policy/prohibitions/clauses.ts";
import { allows } from "../../../knowledge/policy/prohibitions/exceptions.ts";
import { LISTS_MISTAKES } from "../../../knowledge/policy/prohibitions/labels.ts";
import { forbidsInOtherLanguage } from "../../../knowledge/policy/prohibitions/languages.ts";
import type { Directive } from "../../../knowledge/policy/prohibitions.ts";
import type { Place } from "../../../syntax/formats/place.ts";
import type { Block } from "../../../syntax/markdown/blocks.ts";
import { isShellBlock } from "../../../syntax/markdown/commands.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import { introOf, sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { instructionFiles } from "../../checks/instruction-files.ts";
import type { Project } from "../../checks/project.ts";
import { breaches } from "../../prove/rules.ts";

interface Line {
  readonly text: string;
  readonly at: Place;
}

const NEGATIVE =
  /\b(?:not|no(?= `)|never|without|instead of|rather than|ban(?:s|ned)?|block(?:s|ed)|den(?:y|ies|ied)|re(?:ject|fuse)\w*|prevent\w*)\b|n't\b/i;
const TELLS_OF_HARM =
  /\b(?:danger|destr[uo]|risk|unsafe|harm|caution|warning|wipes?\b|los(?:es?|t)\b|prohibit|disallow)|[⚠🚫]/iu;

const warns = (text: string): boolean =>
  LISTS_MISTAKES.test(text) || TELLS_OF_HARM.test(hideCode(text)) || forbidsInOtherLanguage(text);

/** Whether the block may show what not to do, by its own words or by those over it. */
function showsMistakes({ blocks }: Markdown, block: Block): boolean {
  const isCode = block.kind === "code";
  const over = [block.heading, introOf(block), block.header, isCode ? blocks[blocks.indexOf(block) - 1] : undefined];
  return [block, ...over].some((one) => one && warns(one.text)) || (!isCode && NEGATIVE.test(hideCode(block.text)));
}

/** Some people give a command a paragraph of its own, with no backticks. */
const isBareCommand = ({ kind, text }: Block): boolean => kind === "paragraph" && /^[a-z][^`\n]*[^.:]$/.test(text);

/** The lines of shell blocks, and the code spans with arguments, that hold `word` and that nothing warns against. */
function commandsWith(project: Project, word: string): Line[] {
  return instructionFiles(project).flatMap(({ path, markdown }) => {
    const inBlocks = markdown.blocks
      .filter((block) => block.text.includes(word) && (isShellBlock(block) || isBareCommand(block)))
      .flatMap((block) =>
        Array.from(block.text.matchAll(/.+/g), ({ 0: text, index }) => ({ text, block, start: block.start + index })),
      );
    return [...inBlocks, ...markdown.codeSpans]
      .filter(({ text, block }) => text.includes(word) && text.includes(" ") && !showsMistakes(markdown, block))
      .map(({ text, start }) => ({
        // A shell would read the placeholder in `git add <files>` as a redirection.
        text: text.replace(/^\s*\$ /, "").replace(/<[^<>\s][^<>]*>/g, "x"),
        at: { file: path, line: markdown.lineAt(start) },
      }));
  });
}

/** Words of which a command must hold one to break the pattern. None for a pattern that is not tried on commands. */
function wordsOf(pattern: EffectPattern): readonly string[] {
  switch (pattern.effect) {
    case "run":
      return pattern.commands?.map((command) => command.replace(/ .*/, "")) ?? [];
    case "push":
      // A push that names no branch goes to whichever is checked out now.
      return pattern.branches ?? ["push"];
    case "write":
      return pattern.paths?.map((path) => literalOf(path).replace(/^\/|\/$/g, "")) ?? [];
    case "skip-hooks":
      return ["--no-verify"];
    default:
      return [];
  }
}

/** Where the instructions give a command that the pattern would stop. */
export function recommendedAt(project: Project, denied: EffectPattern, { at }: Directive): Place | undefined {
  // Whoever is told to push to a branch has committed on it.
  const pattern: EffectPattern =
    denied.effect === "commit" && denied.branches ? { effect: "push", branches: denied.branches } : denied;
  const { host, root, session } = project;
  const rule = ruleFrom({ id: "tried", say: "", deny: [pattern], unlessVia: ["*"] }, at);
  const isStopped = memoize((command: string) =>
    breaches(session, root, [rule], effectsOf(host, root, [{ kind: "shell", command }])).some(({ doubt }) => !doubt),
  );
  return wordsOf(pattern)
    .flatMap((word) => commandsWith(project, word))
    .find((line) => (line.at.file !== at.file || line.at.line !== at.line) && isStopped(line.text))?.at;
}

const allowances = memoize((project: Project): Line[] =>
  instructionFiles(project).flatMap(({ path, markdown }) =>
    sentencesOf(markdown).flatMap(({ text, line }) =>
      text.includes("`") && allows(text) ? { text, at: { file: path, line } } : [],
    ),
  ),
);

/** Where another file names what the sentence forbids, and allows it. The reader has looked in the sentence's own. */
export function allowedAt(project: Project, { sentence, promise = sentence, at }: Directive): Place | undefined {
  const [banned] = spansIn(promise);
  return allowances(project).find((line) => banned && line.at.file !== at.file && line.text.includes(banned))?.at;
}
