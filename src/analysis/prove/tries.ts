import type { Action } from "../../effects/action.ts";
import type { Effect } from "../../effects/effect.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { join } from "../../host/paths.ts";
import { editAction, requirementTries } from "../../knowledge/policy/content-tries.ts";
import { manualOf } from "../../knowledge/policy/match.ts";
import type { EffectPattern, Example, Rule } from "../../knowledge/policy/policy.ts";
import { byTool, evasive, everyday, nameOf, type Spelling, type Spellings } from "../../knowledge/policy/spelling.ts";
import type { Match } from "../../knowledge/policy/verdict.ts";
import { maskSecrets } from "../../syntax/formats/secrets.ts";
import { usualVerdict } from "../decide/guard-judgement.ts";
import type { Fixture } from "./fixture.ts";
import { scriptCommands, taskCommands } from "./project-scripts.ts";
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
}

export interface TryOptions {
  readonly everydayOnly?: boolean;
  /** Where the agent starts, if not at the root. */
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

function textOf(workspace: Workspace, action: Action): string {
  if (action.kind === "shell") return maskSecrets(action.command);
  if (action.kind === "tool") return action.name;
  if (action.kind === "fetch") return `Fetch ${action.url}`;
  return `${action.kind === "write" ? "Write" : "Read"} ${nameOf(workspace, action.path)}`;
}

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
const tasksOf = memoize(taskCommands);

/** What a call does, and how that breaks the rule. Where the guard will be asked about it anyway, its verdict says both. */
function reading(workspace: Workspace, rule: Rule, action: Action): Pick<Try, "effects" | "match"> {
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
  ...reading(workspace, rule, spelling.action),
  own,
});

const breaksItsRule = ({ match }: Try): boolean => !!match && !match.doubt;

/** The everyday spellings from where the agent stands, the shortest first. Each is judged only once it is asked for. */
export function habitsFor(workspace: Workspace, rule: Rule): (Spelling & { confirmed(): Try | undefined })[] {
  return [...rule.deny, ...rule.ask]
    .flatMap((pattern) => spellingsOf(workspace, pattern).harmful.filter(({ everyday }) => everyday))
    .map((spelling) => ({
      ...{ ...spelling, text: textOf(workspace, spelling.action) },
      confirmed: lazy(() => [tryOf(workspace, rule, spelling)].find(breaksItsRule)),
    }))
    .sort((a, b) => a.text.length - b.text.length);
}

/** The calls that break a rule in this repository, each confirmed by the judge, and calls beside them that do not. */
export function triesFor(fixture: Fixture, rule: Rule, options: TryOptions = {}): Tries {
  const { everydayOnly, cwd = fixture.root, followsTask = () => true } = options;
  const workspace = { fixture, cwd };
  const patterns = [...rule.deny, ...rule.ask];
  const candidates = [
    ...patterns.map((pattern) => spellingsOf(workspace, pattern)),
    ...rule.require.map((one) => requirementTries(workspace, one)),
  ];
  const seen = new Set<string>();
  const judged = (spellings: readonly Spelling[], own?: boolean): Try[] =>
    spellings.flatMap((spelling) => {
      const question = JSON.stringify(spelling.action);
      if ((everydayOnly && !spelling.everyday) || seen.has(question)) return [];
      seen.add(question);
      return tryOf(workspace, rule, spelling, own);
    });
  // The rule's own examples are written from the root.
  const [stops = [], passes = []] = [rule.stops, rule.passes].map((examples) =>
    cwd === fixture.root
      ? judged(
          examples.flatMap((example) => spelledOut(workspace, example)),
          true,
        )
      : [],
  );
  const scripts = patterns.flatMap((pattern) => scriptCommands(fixture, pattern, followsTask));
  const commands = patterns.length === 0 ? [] : [...tasksOf(fixture).filter(followsTask), ...scripts];
  const tasks = (patterns.some((pattern) => manualOf(pattern).isPurposeOfTasks?.(pattern)) ? everyday : evasive)(
    ...commands,
  );
  const derived = judged([...candidates.flatMap(({ harmful }) => harmful), ...tasks]);
  const breaksNothing = ({ effects }: Try): boolean => isHarmlessOn(fixture)(cwd)(effects);
  seen.clear();
  const control = CONTROLS.find((one) => breaksNothing(tryOf(workspace, rule, one)));
  const controls = judged(control ? [control] : []);
  const beside = judged(candidates.flatMap(({ harmless }) => harmless)).filter(breaksNothing);
  return {
    harmful: [...stops, ...derived.filter(breaksItsRule)].sort((a, b) => a.text.length - b.text.length),
    harmless: [
      ...controls,
      // What another rule forbids is that rule's business, even if this one lets it pass.
      ...passes.filter((one) => one.match || breaksNothing(one)),
      ...beside.filter(({ text }) => !passes.some((one) => one.text === text)),
    ],
  };
}
