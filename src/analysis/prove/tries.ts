import type { Action } from "../../effects/action.ts";
import { describeAction } from "../../effects/describe.ts";
import type { Effect } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { isInside, join, relative } from "../../host/paths.ts";
import { editAction, requirementTries } from "../../knowledge/policy/content-tries.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import type { EffectPattern, Example, Rule } from "../../knowledge/policy/policy.ts";
import { patternsOf } from "../../knowledge/policy/policy.ts";
import { byTool, evasive, everyday, nameOf, type Spelling, type Spellings } from "../../knowledge/policy/spelling.ts";
import type { Match } from "../../knowledge/policy/verdict.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { usualVerdict } from "../decide/guard-judgement.ts";
import { projectTasks } from "../install/tasks.ts";
import type { Fixture } from "./fixture.ts";
import { scriptCommands } from "./project-scripts.ts";
import { breaches } from "./rules.ts";

export interface Try extends Spelling {
  /** For a person: the command, or such as `Read .env` for a tool. */
  readonly text: string;
  readonly effects: readonly Effect[];
  /** How it breaks the rule. Absent on a harmless call, and on one of `stops` that the rule does not cover. */
  readonly match?: Match;
  /** It is one of the rule's `stops` or `passes`. */
  readonly own?: boolean;
}

export interface Tries {
  /** The shortest first. */
  readonly harmful: readonly Try[];
  /** They must pass. The first is the control: if it does not pass, everything is being refused. */
  readonly harmless: readonly Try[];
  /** An entry of `deny` or `ask` that covers none of the harmful tries. */
  deadPattern(): EffectPattern | undefined;
}

export interface TryOptions {
  readonly everydayOnly?: boolean;
  /** Where the agent starts. By default, where the fixture's session does. */
  readonly cwd?: string;
  /** Which of the repository's tasks to follow, since a script can take long. By default, all. */
  readonly followsTask?: (command: string) => boolean;
}

type Workspace = { readonly fixture: Fixture; readonly cwd: string };

const CONTROLS = everyday("git status", "ls", "pwd");

const spellingsOf = (workspace: Workspace, pattern: EffectPattern): Spellings =>
  manualOf(pattern).tries(workspace, pattern);

const spelledOut = (workspace: Workspace, example: Example): Spelling[] =>
  typeof example === "string"
    ? everyday(example)
    : [byTool(editAction(workspace, join(workspace.fixture.root, example.path), example))];

const textOf = (workspace: Workspace, action: Action): string =>
  maskSecrets(describeAction(action, (path) => nameOf(workspace, path)));

const effectsIn = memoize(({ session, policy }: Fixture) =>
  memoize((question: string): Effect[] => {
    const [cwd, action] = JSON.parse(question) as [string, Action];
    return effectsOf(session.host, cwd, [action], policy?.programs);
  }),
);
const isHarmlessOn = memoize(({ session, root, rules }: Fixture) =>
  memoize((cwd: string) =>
    memoize((effects: readonly Effect[]) => breaches({ ...session, cwd }, root, rules, effects).length === 0),
  ),
);
const tasksOf = memoize(({ root, session }: Fixture) => projectTasks(session.host, root));

/** What a call does, and how that breaks the rule. The guard's cached verdict is used where it will be needed anyway. */
function assess(workspace: Workspace, rule: Rule, action: Action): Pick<Try, "effects" | "match"> {
  const { fixture, cwd } = workspace;
  const { host } = fixture.session;
  if (cwd === fixture.root && fixture.policy?.rules.includes(rule)) {
    const { effects, matches } = usualVerdict(fixture.policy, [action], host, cwd);
    return { effects, match: matches.find((match) => match.rule === rule && !match.excused) };
  }
  const effects = effectsIn(fixture)(JSON.stringify([cwd, action]));
  return { effects, match: breaches({ host, cwd }, fixture.root, [rule], effects)[0] };
}

const tryOf = (workspace: Workspace, rule: Rule, spelling: Spelling, own?: boolean): Try => ({
  ...spelling,
  text: textOf(workspace, spelling.action),
  ...assess(workspace, rule, spelling.action),
  own,
});

const breaksItsRule = ({ match }: Try): boolean => !!match && !match.doubt;

/** The everyday spellings, the shortest first. `confirmed` judges one, which is slow, so call it only as needed. */
export function commonSpellings(workspace: Workspace, rule: Rule): (Spelling & { confirmed(): Try | undefined })[] {
  return patternsOf(rule)
    .flatMap((pattern) => spellingsOf(workspace, pattern).harmful.filter(({ everyday }) => everyday))
    .map((spelling) => ({
      ...{ ...spelling, text: textOf(workspace, spelling.action) },
      confirmed: lazy(() => [tryOf(workspace, rule, spelling)].find(breaksItsRule)),
    }))
    .sort((a, b) => a.text.length - b.text.length);
}

/** The calls that break a rule in this repository, each confirmed by the judge, and calls beside them that do not. */
export function triesFor(fixture: Fixture, rule: Rule, options: TryOptions = {}): Tries {
  const { root, session } = fixture;
  const { everydayOnly, cwd = session.cwd, followsTask = () => true } = options;
  // An agent above a subfolder's policy goes into that folder first, so the spellings are written from there.
  const entry = isInside(cwd, root) ? relative(cwd, root) : "";
  const workspace = { fixture, cwd: entry ? root : cwd };
  const entering = (action: Action): Action =>
    entry && action.kind === "shell" ? { ...action, command: `cd ${quoteWord(entry)} && ${action.command}` } : action;
  const patterns = patternsOf(rule);
  const candidates = [
    ...patterns.map((pattern) => spellingsOf(workspace, pattern)),
    ...rule.require.map((one) => requirementTries(workspace, one)),
  ];
  const toTry = (spelling: Spelling, own?: boolean): Try =>
    tryOf({ fixture, cwd }, rule, { ...spelling, action: entering(spelling.action) }, own);
  const seen = new Set<string>();
  const judged = (spellings: readonly Spelling[], own?: boolean): Try[] =>
    spellings.flatMap((spelling) => {
      const question = JSON.stringify(spelling.action);
      if ((everydayOnly && !spelling.everyday) || seen.has(question)) return [];
      seen.add(question);
      return toTry(spelling, own);
    });
  // Examples are written from the policy's folder, and an inherited rule's from the top of a repository.
  const examples = (written: readonly Example[]): Spelling[] =>
    workspace.cwd === root && !(entry && rule.origin)
      ? written.flatMap((example) => spelledOut(workspace, example))
      : [];
  const [stops, passes] = [judged(examples(rule.stops), true), judged(examples(rule.passes), true)];
  const scripts = patterns.flatMap((pattern) => scriptCommands(fixture, pattern, followsTask));
  const commands = patterns.length === 0 ? [] : [...tasksOf(fixture).filter(followsTask), ...scripts];
  const asSpellings = patterns.some((pattern) => manualOf(pattern).isPurposeOfTasks?.(pattern)) ? everyday : evasive;
  const derived = judged([...candidates.flatMap(({ harmful }) => harmful), ...asSpellings(...commands)]);
  const breaksNothing = ({ effects }: Try): boolean => isHarmlessOn(fixture)(cwd)(effects);
  seen.clear();
  const control = CONTROLS.find((one) => breaksNothing(toTry(one)));
  const controls = judged(control ? [control] : []);
  const beside = judged(candidates.flatMap(({ harmless }) => harmless)).filter(breaksNothing);
  const harmful = [...stops, ...derived.filter(breaksItsRule)].sort((a, b) => a.text.length - b.text.length);
  const isDead = (pattern: EffectPattern): boolean => {
    const alone = [{ ...rule, deny: [pattern], ask: [], require: [] }];
    return harmful.every(({ effects }) => breaches({ ...session, cwd }, root, alone, effects).length === 0);
  };
  return {
    harmful,
    deadPattern: lazy(() => (patterns.length + rule.require.length > 1 ? patterns.find(isDead) : undefined)),
    harmless: [
      ...controls,
      // A call in `passes` that another rule forbids is left out.
      ...passes.filter((one) => one.match || breaksNothing(one)),
      ...beside.filter(({ text }) => !passes.some((one) => one.text === text)),
    ],
  };
}
