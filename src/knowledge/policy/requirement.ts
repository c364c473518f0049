import * as v from "valibot";
import { type Changes, exists, type FileChange } from "../../effects/changes.ts";
import { shortPath } from "../../host/paths.ts";
import { type Source, surplus } from "../content/source.ts";
import { contentScope } from "./content-scope.ts";
import type { Matcher, PatternOf } from "./effect-module.ts";
import { expression, field, pathFields, pathList } from "./fields.ts";
import { breachFinder, type Comparison, hitOf } from "./match-content.ts";
import { pathSet } from "./path-set.ts";
import type { RuleFolders } from "./rule-folders.ts";
import { search } from "./search.ts";
import type { Hit, JudgeContext } from "./verdict.ts";

export const requirementSchema = v.pipe(
  v.strictObject({
    ...pathFields,
    if: field(expression, "Only a file that gains a match of this expression counts. Default: any changed file."),
    // biome-ignore lint/suspicious/noThenProperty: the policy's own word, and never a function
    then: field(expression, "An expression that such a file must match."),
    with: pathList("Files of which one must change too."),
  }),
  v.check((one) => one.then !== undefined || one.with !== undefined, "needs `then` or `with`, or it requires nothing."),
);
export type Requirement = PatternOf<typeof requirementSchema>;

const isChanged = ({ before, after }: FileChange): boolean => JSON.stringify(before()) !== JSON.stringify(after());

function unmet(
  wanted: Requirement,
  changes: Changes,
  context: JudgeContext,
  ruleFolders: RuleFolders,
): Hit | undefined {
  const { host, cwd } = context;
  const companions = pathSet(wanted.with ?? [], ruleFolders);
  const isAlone = wanted.with && !changes.all().some((change) => companions.has(change.path) && isChanged(change));
  const withoutCompanion = `without a change to ${wanted.with?.join(" or ")}`;
  if (isAlone && wanted.if === undefined) {
    const scope = contentScope(wanted, ruleFolders);
    const lone = changes.all().find((change) => scope.has(change.path) && isChanged(change));
    const verb = lone && exists(lone.after()) ? "change" : "delete";
    if (lone) return { what: `${verb} ${shortPath(lone.path, cwd, host.home)} ${withoutCompanion}` };
  }
  const triggers = ({ text }: Source) =>
    search(host, wanted.if ?? "", text).map(({ index, 0: match }) => ({ key: "", offset: index, match }));
  const compare: Comparison["compare"] = ({ old, now, isPartial }) => {
    const gained = wanted.if === undefined ? [{ offset: 0 }] : surplus(now, old, triggers);
    const [first] = now.exists ? gained : [];
    const lacks = first && !isPartial && wanted.then !== undefined && search(host, wanted.then, now.text).length === 0;
    if (!first || !(lacks || isAlone)) return [];
    const done = wanted.if === undefined ? "change a file" : `add a match of \`${wanted.if}\``;
    const what = `${done} ${lacks ? `with no match of \`${wanted.then}\` in that file` : withoutCompanion}`;
    return [{ what, source: now, offset: first.offset, keys: [""] }];
  };
  const { find } = breachFinder(wanted, { compare }, ruleFolders);
  return hitOf(
    wanted.then === undefined && !isAlone ? [] : changes.all().flatMap((one) => find(changes, one)),
    context,
  );
}

/** A requirement is about a whole change, so it is matched against commits, and never against one edit. */
export const requirementMatcher =
  (requirement: Requirement, context: JudgeContext, ruleFolders: RuleFolders): Matcher =>
  (effect) => {
    const changes = effect.kind === "commit" ? effect.changes?.() : undefined;
    return changes && unmet(requirement, changes, context, ruleFolders);
  };
