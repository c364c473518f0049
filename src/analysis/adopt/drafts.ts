import type { Host } from "../../host/host.ts";
import { isInside, join, resolve } from "../../host/paths.ts";
import { withoutMark } from "../../host/text.ts";
import { UserError } from "../../host/user-error.ts";
import { withUniqueIds } from "../../knowledge/policy/draft.ts";
import { describeErrors, parsePolicy, policyFiles, requirePolicy } from "../../knowledge/policy/load.ts";
import { POLICY_FILE, type Policy, type Rule } from "../../knowledge/policy/policy.ts";
import { directivesIn } from "../../knowledge/policy/prohibitions.ts";
import type { Place } from "../../syntax/formats/place.ts";
import { maskerFor } from "../../syntax/formats/secrets.ts";
import { lettersOf } from "../../syntax/formats/wording.ts";
import { readMarkdown } from "../../syntax/markdown/markdown.ts";
import { sentencesOf } from "../../syntax/markdown/sentences.ts";
import { sameJson } from "../install/files/json.ts";
import type { Offer } from "./offers.ts";

/** The project that rules are added to. It may have no policy yet. */
export interface Site {
  readonly host: Host;
  readonly root: string;
  readonly policy?: Policy;
}

export function siteOf(host: Host, folder: string): Site {
  const top = host.repository(folder)?.root ?? folder;
  const policy = policyFiles(host, folder).some((file) => isInside(top, file))
    ? requirePolicy(host, folder)
    : undefined;
  return { host, root: policy?.root ?? top, policy };
}

/** Where the sentence of a rule stands today. Undefined if it has changed or gone, or if the rule names none. */
export function placeOfSentence(
  host: Host,
  root: string,
  { from, say, quote }: Pick<Rule, "from" | "say" | "quote">,
): Place | undefined {
  const file = resolve(root, from ?? "");
  const markdown = from !== undefined && isInside(root, file) ? readMarkdown(host, file) : undefined;
  if (!markdown) return undefined;
  const wanted = lettersOf(quote ?? say);
  // An item of a list is read with the label above it, as in "Never: push to main".
  const line =
    sentencesOf(markdown).find(({ text }) => lettersOf(text) === wanted)?.line ??
    directivesIn(markdown, file).find(({ sentence }) => lettersOf(sentence) === wanted)?.at.line ??
    markdown.blocks.find(
      ({ text, kind }) => kind !== "comment" && /[.!。] ?\S/.test(quote ?? say) && lettersOf(text).includes(wanted),
    )?.line;
  return line === undefined ? undefined : { file, line };
}

/** The rules in `text`, which holds `[[rule]]` tables as a policy does. `name` stands for it in errors. */
export function draftOffers(host: Host, root: string, text: string, name: string, existing: readonly Rule[]): Offer[] {
  const clean = withoutMark(text);
  const hasVersion = /^[ \t]*version\s*=/m.test(clean);
  const { policy, errors } = parsePolicy(hasVersion ? clean : `version = 1\n${clean}`, join(root, POLICY_FILE));
  const inDraft = ({ line }: Place): Place => ({ file: name, line: Math.max(1, line - Number(!hasVersion)) });
  if (errors) throw new UserError(describeErrors(errors.map((error) => ({ ...error, at: inDraft(error.at) }))));
  if (policy.rules.length === 0) throw new UserError(`${name} holds no [[rule]].`);
  const masker = maskerFor(host, root);
  return withUniqueIds(
    policy.rules,
    existing.map(({ id }) => id),
  ).map(({ at, ...rule }) => {
    const refuse = (why: string): UserError => new UserError(describeErrors([{ at: inDraft(at), message: why }]));
    if (!sameJson(masker.data(rule), rule)) throw refuse("This rule holds a secret, and the policy is committed.");
    const from = placeOfSentence(host, root, rule);
    if (rule.from !== undefined && !from)
      throw refuse(
        `${rule.from} does not hold the sentence of rule ${rule.id}. Copy it into \`say\` or \`quote\` as it stands.`,
      );
    return { rule, from };
  });
}
