import type { WrittenCommand, WrittenWord } from "../../../syntax/markdown/commands.ts";
import { RUNNERS, type Runner } from "./runners.ts";

/** A command that starts a package script, a make target or the like. */
export interface TaskCall {
  readonly runner: Runner;
  readonly name: WrittenWord;
  /** As far as the name: `npm run build`. */
  readonly text: string;
  readonly command: WrittenCommand;
  /** As in `bun run x` or `composer x`, where the name may as well be a program's or a subcommand. */
  readonly mayBeProgram: boolean;
  /** The package or folder that it is run in, as written after `--filter` or `cd`. */
  readonly within?: string;
}

/** Without `run`, a name may as well be a subcommand or a dependency's program, so only these are surely scripts. */
const SCRIPT_NAME = /^(?:\w[\w-]*:[\w:.-]+|build|dev|start|test|lint|format|typecheck|type-check|preview|e2e|clean)$/;
const OWN_SUBCOMMAND: Readonly<Record<string, RegExp>> = { bun: /^(?:build|test)$/, npm: /^(?!test$|start$)/ };
const SUBCOMMAND =
  /^(?:add|audit|ci|create|dedupe|dlx|exec|i|init|install|link|list|outdated|pack|pm|publish|remove|store|update|upgrade|version|why|workspaces)$/;
const TAKES_VALUE = /^(?:-C|-F|--filter|--dir|--prefix|--cwd|--workspace|workspace)$/;
const IN_EVERY_PACKAGE = /^(?:-r|--recursive|--workspaces|-ws)$/;
/** After any other option, the next word may be its value. */
const IS_SWITCH = /^--(?:silent|recursive|workspaces|workspace-root|parallel|stream|bun|watch|hot)$/;
const PLAIN_NAME = /^[a-zA-Z][\w:.-]*\w$/;
const STAND_IN = /^(?:x+|foo|bar|(?:my|your)[-_].*|(?:script|target|recipe|task|command)(?:[-_]?name)?|name|TARGET)$/i;
/** "make sure" and "just a note" are English, also in a code block. */
const ENGLISH = /^(?:sure|it|a|an|the|this|that|them|use|changes|your|one|like|to|in|as)$/;

function packageScript([program, ...args]: readonly WrittenWord[]): { name?: WrittenWord; mayBeProgram?: boolean } {
  const manager = program?.value ?? "";
  const takesValue = (word = ""): boolean => TAKES_VALUE.test(word) || (manager === "npm" && word === "-w");
  const [first, second] = args.filter(
    ({ value }, index) => !value.startsWith("-") && !takesValue(value) && !takesValue(args[index - 1]?.value),
  );
  if (!first || args.some(({ value }) => value === "--if-present")) return {};
  const option = args[args.indexOf(first) - 1]?.value ?? "";
  if (/^--[\w-]+$/.test(option) && !IS_SWITCH.test(option) && first.value !== "run") return {};
  if (first.value !== "run") {
    const isOwn = SUBCOMMAND.test(first.value) || OWN_SUBCOMMAND[manager]?.test(first.value);
    return isOwn ? {} : { name: first, mayBeProgram: !SCRIPT_NAME.test(first.value) };
  }
  // Yarn and Bun also run programs and files in this way.
  return {
    name: second,
    mayBeProgram: manager !== "npm" && manager !== "pnpm" && !SCRIPT_NAME.test(second?.value ?? ""),
  };
}

function namesCalled(runner: Runner, words: readonly WrittenWord[], taken: string): readonly WrittenWord[] {
  if (words.some(({ value }) => /^(?:-[fg]|-C.|--(?:just|make|task)?file|--directory)/.test(value))) return [];
  const operands = words
    .slice(taken.trim().split(" ").length)
    .filter(({ value }, index, all) => !/^-|=|^\d+$/.test(value) && all[index - 1]?.value !== "-C");
  const names = operands.slice(0, runner.takesSeveral ? 4 : 1);
  return names.some(({ value }) => ENGLISH.test(value) || value.includes(".")) ? [] : names;
}

export function taskCalls(command: WrittenCommand): TaskCall[] {
  const { words } = command;
  const values = words.map(({ value }) => value);
  const line = values.join(" ");
  return RUNNERS.flatMap((runner) => {
    const taken = runner.call.exec(line)?.[0];
    if (taken === undefined) return [];
    const script = runner.kindOfFile === "package.json" ? packageScript(words) : undefined;
    const names = script ? [script.name ?? []].flat() : namesCalled(runner, words, taken);
    const picked = values.find((_, index) => TAKES_VALUE.test(values[index - 1] ?? "")) ?? command.after.at(-1);
    const within = values.some((value) => IN_EVERY_PACKAGE.test(value)) ? undefined : picked;
    return names
      .filter(({ value }) => PLAIN_NAME.test(value) && !STAND_IN.test(value))
      .map((name, index) => {
        const text = values.slice(0, words.indexOf(name) + 1).join(" ");
        return {
          runner,
          name,
          text,
          command,
          within,
          mayBeProgram: script?.mayBeProgram ?? (index > 0 || !runner.read || values.includes("-C")),
        };
      });
  });
}
