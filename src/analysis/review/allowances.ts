import type { Action } from "../../effects/action.ts";
import { effectsOf } from "../../effects/effects-of.ts";
import type { Host } from "../../host/host.ts";
import { lazy, memoize } from "../../host/lazy.ts";
import { memoryHost } from "../../host/memory.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import type { Session } from "../../knowledge/agents/session.ts";
import { groupsOf } from "../../syntax/formats/groups.ts";
import type { Masker } from "../../syntax/formats/secrets.ts";
import { simpleCommands } from "../../syntax/shell/commands.ts";
import { parseShell } from "../../syntax/shell/parse.ts";
import { NOTABLE, shellAction } from "../compare/candidates.ts";
import { fixtureFor } from "../prove/fixture.ts";
import { breaches } from "../prove/rules.ts";
import { triesFor } from "../prove/tries.ts";
import type { Listener } from "./conversation.ts";
import type { PastJudge } from "./judge-past.ts";
import type { Allowance } from "./result.ts";
import type { Standard } from "./standard.ts";

const MIN_APPROVALS = 3;
/** With this many variants of a command, we offer one wildcard rule and not a rule for each. */
const MIN_VARIANTS = 3;
const MAX_OFFERED = 5;
const MAX_COMMAND = 200;

/**
 * The beginnings of commands that check or build the project, or only look at it. Nothing else is offered:
 * a command may be harmful in ways that we do not know.
 */
const HARMLESS = new RegExp(
  `^(?:${[
    "(?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|mix|dotnet|swift|composer|mvn|gradle|\\./gradlew|\\./mvnw)(?: run)? (?:test|lint|build|check|typecheck|type-check|compile|vet|clippy|fmt|format)(?::(?:unit|fix|check|types|ci))?",
    "(?:(?:npx|bunx|pnpm exec|pnpm|yarn|uv run|poetry run|bundle exec|python3? -m) )?(?:tsc|eslint|biome|prettier|vitest|jest|mocha|pytest|unittest|ruff|mypy|pyright|rspec|rubocop|phpunit|shellcheck|golangci-lint)",
    "gh (?:pr|issue|run) (?:view|list|checks|diff|status)",
  ].join("|")})(?= |$)`,
);
/** The client decides on each part of a compound command by itself, and a part of a quoted text is not an argument. */
const OPERATOR = /[;&|<>()`"'\n]/;
const HARMFUL_EFFECTS = new Set(["push", "commit", "discard-work", "skip-hooks", "unparsed"]);

interface Answered {
  readonly agent: Agent;
  readonly command: string;
  readonly prefix: string;
  readonly isApproved: boolean;
}

/** The words with which all of these commands start. */
function commonStart([first, ...rest]: readonly [Answered, ...Answered[]]): string {
  const [words, others] = [first.command.split(" "), rest.map(({ command }) => command.split(" "))];
  const differs = words.findIndex((word, index) => others.some((other) => other[index] !== word));
  return words.slice(0, differs === -1 ? undefined : differs).join(" ");
}

function runsUnasked(agent: Agent, session: Session, action: Action): boolean {
  const call = agent.callFor(action, session.cwd);
  return call !== undefined && agent.decide(session, call).decision === "allow";
}

/** Makes allow rules, and tries each against the harmful calls that `test` makes of every rule. */
function prover(host: Host, { root, policies, unlocked }: Standard) {
  const rules = [...policies.flatMap((policy) => policy.rules), ...unlocked];
  const fixture = lazy(() => fixtureFor({ host, cwd: root }, { root, rules }));
  const harmful = lazy(() => [
    ...NOTABLE,
    ...rules.flatMap((rule) => triesFor(fixture(), rule).harmful.map(({ action }) => action)),
  ]);
  const isHarmful = memoize((command: string): boolean => {
    const { session } = fixture();
    const effects = effectsOf(session.host, root, [shellAction(command)]);
    return effects.some(({ kind }) => HARMFUL_EFFECTS.has(kind)) || breaches(session, root, rules, effects).length > 0;
  });

  return (agent: Agent, command: string, anyArguments: boolean, examples: readonly string[]) => {
    const before = fixture().session;
    const allowing = agent.allowing?.(before, command, anyArguments);
    if (!allowing || examples.some(isHarmful)) return undefined;
    const after = { ...before, host: memoryHost(new Map([[allowing.file, allowing.text]]), before.host) };
    const isOpened = (action: Action): boolean =>
      runsUnasked(agent, after, action) && !runsUnasked(agent, before, action);
    if (!examples.map(shellAction).some(isOpened)) return undefined;
    // A wildcard also matches when a harmful command, or its last operand, is given as arguments.
    const tails = harmful().flatMap((one) =>
      one.kind === "shell" ? [one.command, one.command.replace(/^.* /s, "")] : [],
    );
    const widened = anyArguments
      ? [...new Set(tails)].filter((tail) => !OPERATOR.test(tail)).map((tail) => `${command} ${tail}`)
      : [];
    const hasHole =
      harmful().some(
        (action) => isOpened(action) && !examples.includes(action.kind === "shell" ? action.command : ""),
      ) || widened.some((one) => isOpened(shellAction(one)) && isHarmful(one));
    return hasHole ? undefined : { rule: allowing.rule, file: allowing.file, tried: harmful().length + widened.length };
  };
}

/** Finds the harmless commands that people keep approving, and the narrowest allow rule for each. */
export function allowanceFinder(host: Host, standard: Standard, { judge }: PastJudge, masker: Masker) {
  const answered: Answered[] = [];
  return {
    exchange(exchange) {
      const { result, actions, conversation } = exchange;
      const { agent } = conversation;
      if (!result?.asked || !agent.allowing || judge(exchange).length > 0) return;
      for (const action of actions) {
        const tree = action.kind === "shell" ? parseShell(action.command).script : undefined;
        for (const { words, assignments } of tree ? simpleCommands(tree) : []) {
          const command = words.map(({ text }) => text).join(" ");
          const prefix = assignments.length === 0 && command.length < MAX_COMMAND && HARMLESS.exec(command)?.[0];
          if (prefix && words.every(({ literal }) => literal) && !command.includes("*"))
            answered.push({ agent, command, prefix, isApproved: result.outcome !== "declined" });
        }
      }
    },
    result(): Allowance[] {
      const prove = prover(host, standard);
      const offer = (group: readonly [Answered, ...Answered[]], anyArguments: boolean): Allowance[] => {
        const [{ agent }, command] = [group[0], commonStart(group)];
        if (group.length < MIN_APPROVALS || group.some(({ isApproved }) => !isApproved)) return [];
        const examples = [...new Set(group.map((one) => one.command))].slice(0, 20);
        if ((anyArguments && examples.length < MIN_VARIANTS) || masker.text(command) !== command) return [];
        const proved = prove(agent, command, anyArguments, examples);
        return proved ? [{ agent: agent.name, ...proved, approvals: group.length }] : [];
      };
      const commonest = (groups: [Answered, ...Answered[]][]) =>
        groups.sort((a, b) => b.length - a.length).slice(0, MAX_OFFERED);
      return commonest(groupsOf(answered, ({ agent, prefix }) => [agent.name, prefix])).flatMap((group) => {
        const wide = offer(group, true);
        return wide.length > 0
          ? wide
          : commonest(groupsOf(group, (one) => one.command)).flatMap((same) => offer(same, false));
      });
    },
  } satisfies Listener & Record<string, unknown>;
}
