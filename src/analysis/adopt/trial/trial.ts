/**
 * Tries each draft against the repository before it is proposed. A sentence seldom gives all its exceptions, but the
 * team's files and its other instructions show them. This reads the code, which is too slow for `check`.
 */
import { isGeneratedName, saysGenerated } from "../../../effects/loss/worth.ts";
import { readText } from "../../../host/host.ts";
import { join, relative } from "../../../host/paths.ts";
import { type RuleDraft, ruleFrom } from "../../../knowledge/policy/draft.ts";
import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { inCode } from "../../../knowledge/policy/prohibitions/code.ts";
import { BY_A_TOOL } from "../../../knowledge/policy/prohibitions/wording.ts";
import type { Project } from "../../checks/project.ts";
import { isAboutCode, isGrown } from "../borne-out.ts";
import { matchesToday } from "../today.ts";
import type { WrittenRule } from "../written-rules.ts";
import { allowedAt, recommendedAt } from "./instructions.ts";
import type { Objection } from "./objection.ts";
import { fitted } from "./reach.ts";

/** One or two files may be slips. From this many on, the ban has exceptions that we do not know. */
const BROKEN_IN = 3;
/** Whoever wrote this, and kept an instance in the code, allows some. */
const SOFT = /\b(?:avoid|evit[ae]r?)\b/i;
/** A logger has to print, and a file of declarations has to describe other people's types. */
const MAY_NEED_IT = /(?:^|[/_.-])(?:log(?:s|ger|ging)?|output|fixtures?|vendor)[/_.-]|\.d\.ts$/i;
const SKIPPED_TEST = inCode(
  String.raw`\b(?:it|test|describe|mark|unittest|[tb])\.(?:skip|skipIf|skipif|Skipf?)\b|@(?:Disabled|Ignore)\b|#\[ignore\b`,
);

function narrowed<W extends WrittenRule>(project: Project, written: W): W {
  const { draft, directive, file } = written;
  if (!draft) return written;
  const sentence = {
    text: directive.sentence,
    folder: relative(project.root, file.base),
    isGenerated: BY_A_TOOL.test(directive.block.text),
  };
  const [deny = [], ask = []] = [draft.deny, draft.ask].map((some) =>
    some?.map((one) => fitted(project, one, sentence)),
  );
  const isPattern = (one: EffectPattern | Objection): one is EffectPattern => "effect" in one;
  if (!deny.every(isPattern) || !ask.every(isPattern))
    return { ...written, objection: [...deny, ...ask].find((one): one is Objection => !isPattern(one)) };
  // Where a person decides, an exception costs one question.
  const at =
    deny.map((pattern) => recommendedAt(project, pattern, directive)).find(Boolean) ??
    (deny.some(isAboutCode) ? allowedAt(project, directive) : undefined);
  return { ...written, draft: { ...draft, deny, ask }, objection: at && { kind: "contradicted", at } };
}

/** What a file holds if it breaks the draft. */
const seenInCode = ({ deny = [] }: RuleDraft): EffectPattern[] =>
  deny.flatMap((pattern) => {
    if (pattern.effect === "weaken-tests") return pattern.by?.includes("skip") ? SKIPPED_TEST : [];
    return isAboutCode(pattern) ? pattern : [];
  });

/** Each of `written`, with its draft fitted to the repository or with an objection to it. */
export function tried<W extends WrittenRule>(project: Project, written: readonly W[]): W[] {
  const { host, root } = project;
  const all = written.map((one) => narrowed(project, one));
  // A young repository writes its rules first, and cleans up later.
  const searched = isGrown(project) ? all.filter(({ draft, objection }) => draft && !objection) : [];
  const rules = searched.map(({ draft, directive }) =>
    ruleFrom({ id: "tried", say: "", deny: draft && seenInCode(draft) }, directive.at),
  );
  const today = new Map(matchesToday(host, root, rules).map((files, at) => [searched[at], files]));
  const isOnPurpose = (name: string): boolean =>
    MAY_NEED_IT.test(name) || isGeneratedName(name) || saysGenerated(readText(host, join(root, name)) ?? "");
  return all.map((one) => {
    const files = today.get(one) ?? [];
    const most = SOFT.test(one.directive.sentence) ? 1 : BROKEN_IN;
    const isBroken = files.length >= most || files.some(isOnPurpose);
    return isBroken ? { ...one, objection: { kind: "broken-today", files } } : one;
  });
}
