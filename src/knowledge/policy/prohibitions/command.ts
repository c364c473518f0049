import { simpleCommands } from "../../../syntax/shell/commands.ts";
import { parseShell } from "../../../syntax/shell/parse.ts";
import { branchOfRefspec, pushIntent } from "../intents.ts";
import type { EffectPattern } from "../policy.ts";

/** After "use", a code span is far more often an identifier than a command, so only these count. */
const PROGRAMS =
  /^(?:git|gh|npm|npx|yarn|pnpm|bun|pip3?|poetry|conda|uv|go|cargo|rm|sudo|docker|docker-compose|kubectl|helm|terraform|prisma|supabase|vercel|wrangler|drizzle-kit|rails|pkill|killall|chmod|kill|curl|wget|sed|grep|find|make|pytest|psql|pipenv|brew|apt|apt-get|black|flake8|eslint|prettier|just|mvn|gradle|dotnet|composer|bundle|flutter|ts-node|aws|gcloud)$/;
const NAMED =
  /^(?:the |el |comando )*(?:`([^`]+)`|(npm|yarn|pnpm|bun|pip|sudo|(?:git|npm|yarn) (?!lock|files|packages|dep)[a-z]+(?: --?[a-z-]+)*|rm -rf))(?: commands?)?$/i;

/** Forms of a command that only look. Whoever forbids the command does not mean them. */
const ONLY_LOOKING = new Map([
  ["git stash", ["list", "show"]],
  ["git worktree", ["list"]],
  ["git submodule", ["status", "summary"]],
  ["git tag", ["-l", "--list"]],
  ["git config", ["get", "list", "--get", "--list", "-l"]],
  ["git clean", ["-n", "--dry-run"]],
  ["gh release", ["list", "view"]],
]);

/** A ban on a whole command, but for its forms that only look. */
export function wholeCommand(command: string): EffectPattern {
  const except = ONLY_LOOKING.get(command)?.map((form) => `${command} ${form}`);
  return { effect: "run", commands: [command], ...(except && { except }) };
}

function gitEffects([subcommand, ...operands]: string[], options: string[]): EffectPattern | undefined {
  // With a second option, the sentence forbids only the two together.
  if (options.length > 1) return undefined;
  if (options.includes("--no-verify")) return { effect: "skip-hooks" };
  if (subcommand !== "push") return undefined;
  const force = options.some((option) => /^(-f|--force(-with-lease)?)$/.test(option));
  if (!force && options.length > 0) return undefined;
  const branches = operands.slice(1).map(branchOfRefspec);
  // `+main` and `:main` say more than a branch, and HEAD is whichever one is checked out.
  if (branches.includes("HEAD") || operands.some((operand) => /^[+:]/.test(operand)))
    return pushIntent(options, operands);
  return { effect: "push", ...(force && { force }), ...(branches.length > 0 && { branches }) };
}

/** What it means to forbid the command that `object` names. `isRun`: the sentence says that it is one. */
export function commandEffects(object: string, isRun: boolean): EffectPattern[] {
  const [, quoted, bare] = NAMED.exec(object) ?? [];
  const text = quoted ?? bare?.toLowerCase();
  // A placeholder or a pipeline stands for more than one pattern can say.
  if (!text || /[<>[\]{}|&;$*(=]|\.\.\./.test(text)) return [];
  const [program = "", ...args] = simpleCommands(parseShell(text).script)[0]?.words.map(({ value }) => value) ?? [];
  if (!(isRun ? /^[a-z.][\w./-]*$/ : PROGRAMS).test(program)) return [];
  // These name a task, whose runner the sentence leaves out.
  if (args.length === 0 && /^(?:dev|build|test|lint|start|deploy|release|format|check)$/.test(program)) return [];
  // These are also words of code, so alone they need a "run".
  if (!isRun && args.length === 0 && /^(?:go|make|just|bundle|find|kill|pytest|aws)$/.test(program)) return [];
  // In `git checkout --` the dashes carry the meaning, and no pattern can ask for them.
  if (args.at(-1) === "--") return [];
  const operands = args.filter((arg) => !arg.startsWith("-"));
  const options = args
    .filter((arg) => /^--?\w/.test(arg))
    .flatMap((arg) => (/^-[a-zA-Z]{2,3}$/.test(arg) ? [...arg.slice(1)].map((letter) => `-${letter}`) : arg));
  const command = [program.split("/").at(-1), ...operands].join(" ");
  const ofGit = program === "git" ? gitEffects(operands, options) : undefined;
  if (ofGit) return [ofGit];
  if (program === "pip" && options.length === 0)
    return [{ effect: "run", commands: [command, command.replace("pip", "pip3")] }];
  // Any one option of `with` is enough, while all of those in a command are needed: `rm -f` is not `rm -rf`.
  if (options.length === 1) return [{ effect: "run", commands: [command], with: options }];
  return [wholeCommand([command, ...options].join(" "))];
}
