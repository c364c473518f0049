import type { Action } from "../../effects/action.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import { trackedFiles } from "../../host/git-facts.ts";
import { type Host, readText } from "../../host/host.ts";
import { extname, join, relative } from "../../host/paths.ts";
import { contentScope } from "../../knowledge/policy/content-scope.ts";
import { editAction } from "../../knowledge/policy/content-tries.ts";
import { type EffectPattern, isContentPattern, patternsOf, type Rule } from "../../knowledge/policy/policy.ts";
import { ruleFoldersOf } from "../../knowledge/policy/rule-folders.ts";
import { escapeGitignore } from "../../syntax/formats/gitignore.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { languageOf } from "../../syntax/source/lex.ts";
import { type Fixture, fixtureFor } from "../prove/fixture.ts";
import { breaches } from "../prove/rules.ts";
import { triesFor } from "../prove/tries.ts";
import { neighboursOf } from "./neighbours.ts";

/** A command, or the line that an edit adds to a file. */
export type Sample = { readonly command: string } | { readonly file: string; readonly add?: string };

export interface Examples {
  readonly stops?: Sample;
  readonly passes?: Sample;
  /** The rule's own `stops` that pass, its `passes` that are stopped, and advice of its sentence that it would stop. */
  readonly wrong: readonly { readonly sample: Sample; readonly isStopped: boolean }[];
}

const NOT_PROGRAMS = /\.(?:jsonc?|ya?ml|toml|xml|html|svg|md)$/;

function sampleOf({ session, root }: Fixture, action: Action, text: string): Sample {
  if (action.kind !== "write") return { command: text };
  const old = readText(session.host, action.path) ?? "";
  const added = action.content?.startsWith(old) ? action.content.slice(old.length) : action.edits?.[0]?.new;
  return { file: relative(root, action.path), add: added?.trim() || undefined };
}

/** The code spans that the sentence recommends: `ky` in "Never import `axios`; use `ky`". */
function advisedIn({ say, quote = say, instead = "" }: Rule): string[] {
  const advice = /(?:^|[;:,.—(-] ?)(?:(?:always|only|we|instead) )?(?:use|write|run|prefer) (?:the )?`([^`]+)`/gi;
  // "Never: run `x`" is an item under a label, and recommends nothing.
  const text = quote.replace(
    /\b(?:never|not|don't|avoid|forbidden|ask first)(?: (?:without|unless) [^:]+)?: /gi,
    "not ",
  );
  // A shell would read the placeholder in `git add <files>` as a redirection.
  return Array.from(`${text} ${instead}`.matchAll(advice), ([, span = ""]) => span.replace(/(?<= )<([\w-]+)>/g, "$1"));
}

/** The shortest of the files in the language that most of them are written in. */
function typicalFile(files: readonly string[]): string | undefined {
  const groups = groupsOf(files.filter(languageOf), extname).filter(([file]) => !NOT_PROGRAMS.test(file));
  return groups.toSorted((a, b) => b.length - a.length)[0]?.reduce((a, b) => (b.length < a.length ? b : a));
}

/** The rule, aimed at one typical file of the project, so that its example is one that could happen. */
function aimed(host: Host, root: string, rule: Rule): Rule {
  const repository = host.repository(root);
  const aim = (pattern: EffectPattern): EffectPattern => {
    if (!repository || (pattern.effect !== "add" && pattern.effect !== "import")) return pattern;
    const { has } = contentScope(pattern, ruleFoldersOf(host, root));
    const file = typicalFile(
      [...(trackedFiles(repository) ?? [])].map((name) => join(repository.root, name)).filter(has),
    );
    return file ? { ...pattern, paths: [`/${escapeGitignore(relative(root, file))}`] } : pattern;
  };
  // Its own examples may lie in any file.
  return rule.stops.length + rule.passes.length > 0
    ? rule
    : { ...rule, deny: rule.deny.map(aim), ask: rule.ask.map(aim) };
}

/** Calls that lie close to a stopped one: a like command, the same text in a comment, or a look at the file. */
function closeTo(fixture: Fixture, rule: Rule, action: Action, sample: Sample): Action[] {
  if ("command" in sample) return neighboursOf(sample.command).map((command) => ({ kind: "shell", command }));
  if (action.kind !== "write") return [];
  if (!patternsOf(rule).some(isContentPattern)) return [{ kind: "shell", command: `cat ${quoteWord(sample.file)}` }];
  if (!patternsOf(rule).some(({ effect }) => effect === "add" || effect === "import")) return [];
  const workspace = { fixture, cwd: fixture.root };
  return ["//", "#"].map((mark) => editAction(workspace, action.path, { add: `${mark} not ${sample.add}` }));
}

/** One call that the rule stops and one that it lets pass, each confirmed by the judge. */
export function examplesOf(host: Host, root: string, rule: Rule): Examples {
  const tried = aimed(host, root, rule);
  const fixture = fixtureFor({ host, cwd: root }, { root, rules: [tried] });
  const { harmful, harmless } = triesFor(fixture, tried, { everydayOnly: true, followsTask: () => false });
  const breaking = harmful.filter(({ match }) => match);
  const stopped =
    breaking.find(({ own }) => own) ?? breaking.find(({ action }) => action.kind === "write") ?? breaking[0];
  const stops = stopped && sampleOf(fixture, stopped.action, stopped.text);
  const isStopped = (action: Action): boolean =>
    breaches(fixture.session, root, [rule], effectsOf(fixture.session.host, root, [action])).length > 0;
  const isAboutText = patternsOf(rule).some(({ effect }) => effect === "add");
  const advised = advisedIn(rule).flatMap((text) => {
    const isCommand = stopped?.action.kind === "shell" && stopped.match?.effect.kind === "run";
    const path = isAboutText && stopped?.action.kind === "write" && stopped.action.path;
    const action: Action | false = path
      ? editAction({ fixture, cwd: root }, path, { add: text })
      : isCommand && { kind: "shell", command: text };
    return action ? { sample: sampleOf(fixture, action, text), isStopped: isStopped(action) } : [];
  });
  // The first harmless try is the same for every rule, so it is the last choice.
  const passing = harmless.filter(({ match }) => !match);
  const near = stopped && stops && closeTo(fixture, rule, stopped.action, stops).find((action) => !isStopped(action));
  const close = near && { action: near, text: near.kind === "shell" ? near.command : "" };
  const passed = passing.find(({ own }) => own) ?? close ?? passing.at(-1);
  const ownMistakes = [...harmful.filter(({ match }) => !match), ...harmless.filter(({ match }) => match)];
  return {
    stops,
    passes: advised.find((one) => !one.isStopped)?.sample ?? (passed && sampleOf(fixture, passed.action, passed.text)),
    wrong: [
      ...ownMistakes.map(({ action, text, match }) => ({
        sample: sampleOf(fixture, action, text),
        isStopped: !!match,
      })),
      ...advised.filter((one) => one.isStopped),
    ],
  };
}
