import { simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import { pushIntent } from "../intents.ts";
import type { EffectPattern } from "../policy.ts";
import { isAmong } from "./words.ts";

/** After "use", a code span is far more often an identifier than a command, so only these count. */
const PROGRAMS = `git gh npm npx yarn pnpm bun pip pip3 poetry conda uv go cargo rm sudo docker docker-compose kubectl helm
  terraform prisma supabase vercel wrangler drizzle-kit rails pkill killall chmod kill curl wget sed grep find make
  pytest psql pipenv brew apt apt-get black flake8 eslint prettier just mvn gradle dotnet composer bundle flutter
  ts-node aws gcloud bunx deno tsc jest vitest mypy ruff pylint isort alembic gradlew xcodebuild pod expo eas firebase
  flyctl heroku pulumi cdk ssh bd jj podman cmake bazel rake tox nox pdm hatch`;
/** These are also words of code, so they need a "run" or a subcommand. */
const ALSO_CODE =
  "go make just bundle find kill pytest vitest aws prisma supabase firebase expo rails flutter pod alembic";
/** These name a task, whose runner the sentence leaves out. */
const TASKS = "dev build test lint start deploy release format check";
const NAMED =
  /^(?:the |any |(?:bare|raw|plain) (?=`?pip))?(?:`([^`]+)`|(npm|yarn|pnpm|bun|pip|sudo|(?:git (?:add|stash|reset|rebase|clean|checkout|restore|merge|pull|push|commit)|(?:npm|yarn|pip) (?:install|add|publish))(?: --?[a-z-]+| \.)*|rm -rf))(?: (?:cli )?commands?)?(?: with (?:the )?`(-[\w-]+)`(?: flag| option)?)?$/i;

/** Forms of a command that only look. Whoever forbids the command does not mean them. */
const ONLY_LOOKING = new Map([
  ["git stash", ["list", "show"]],
  ["git worktree", ["list"]],
  ["git submodule", ["status", "summary"]],
  ["git clean", ["-n", "--dry-run"]],
  ["gh release", ["list", "view"]],
]);

/** These only look until they are given something to set. */
const SETTING = new Map<string, EffectPattern>([
  ["git tag", { effect: "run", commands: ["git tag *"], without: ["-l", "--list", "--contains", "--points-at"] }],
  ["git branch", { effect: "run", commands: ["git branch *"], without: ["--list", "--contains", "--merged"] }],
  ["git config", { effect: "run", commands: ["git config * *", "git config --unset"], except: ["git config get"] }],
]);

/** A ban on a whole command, but for its forms that only look. */
export function wholeCommand(command: string): EffectPattern {
  const except = ONLY_LOOKING.get(command)?.map((form) => `${command} ${form}`);
  return SETTING.get(command) ?? { effect: "run", commands: [command], ...(except && { except }) };
}

function gitEffects([subcommand, ...operands]: string[], options: string[]): EffectPattern | undefined {
  // With a second option, the sentence forbids only the two together.
  if (options.length > 1) return undefined;
  // A ban on skipping the hooks of a push says nothing about those of a commit.
  if (options.includes("--no-verify")) return subcommand === "push" ? undefined : { effect: "skip-hooks" };
  if (subcommand === "commit" && options.length + operands.length === 0) return { effect: "commit" };
  return subcommand === "push" ? pushIntent(options, operands) : undefined;
}

/** What it means to forbid the command that `object` names. `isRun`: the sentence says that it is one. */
export function commandEffects(object: string, isRun: boolean): EffectPattern[] {
  const [, quoted, bare, option = ""] = NAMED.exec(object) ?? [];
  // `npm run <script>` is all of `npm run`. For git, the placeholder tells one use from another.
  const written = quoted?.replace(/(?<!^git .*) (?:<[\w -]+>|\.{3})$/, "") ?? bare?.toLowerCase();
  const text = written && `${written} ${option}`.trim();
  // A placeholder or a pipeline stands for more than one pattern can say.
  if (!text || /[<>[\]{}|&;$*(=]|\.\.\.|…|Some[A-Z]|\bfoo\b/.test(text)) return [];
  const [program = "", ...args] = simpleCommands(parseShell(text).script)[0]?.words.map(({ value }) => value) ?? [];
  const isCommand =
    isRun ||
    isAmong(program, PROGRAMS) ||
    args.some((arg) => /^--[a-z]/.test(arg)) ||
    /^(?:python3?|php|node) \S/.test(text);
  if (!isCommand || !/^[a-z.][\w./-]*$/.test(program)) return [];
  if (args.length === 0 && isAmong(program, TASKS)) return [];
  if (!isRun && args.length === 0 && isAmong(program, ALSO_CODE)) return [];
  // This is a family of tasks, such as `rails credentials:edit`, and no command.
  if (/\b(?:rails|rake) (?:credentials|db|assets)$/.test(text)) return [];
  // In `git checkout --` the dashes carry the meaning, and no pattern can ask for them.
  if (args.at(-1) === "--") return [];
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const options = args
    .filter((arg) => /^--?\w/.test(arg))
    .flatMap((arg) => (/^-[a-zA-Z]{2,3}$/.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : arg));
  const command = [program.split("/").at(-1), ...operands].join(" ");
  const ofGit = program === "git" ? gitEffects(operands, options) : undefined;
  if (ofGit) return [ofGit];
  if (isAmong(program, "pip python") && options.length === 0)
    return [{ effect: "run", commands: [command, command.replace(program, `${program}3`)] }];
  // What follows an option may be its value, so the words keep their order.
  if (options.length > 0 && !args.at(-1)?.startsWith("-") && program !== "rm") return [wholeCommand(text)];
  // Any one option of `with` is enough, while all of those in a command are needed: `rm -f` is not `rm -rf`.
  if (options.length === 1) return [{ effect: "run", commands: [command], with: options }];
  return [wholeCommand([command, ...options].join(" "))];
}
