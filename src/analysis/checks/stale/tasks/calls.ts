import type { WrittenCommand, WrittenWord } from "../written-commands.ts";

export type Runner = "package" | "make" | "just";

/** A command that starts a package script, a make target or a just recipe. */
export interface TaskCall {
  readonly runner: Runner;
  readonly name: WrittenWord;
  /** As far as the name: `npm run build`. */
  readonly text: string;
  readonly command: WrittenCommand;
  /** As in `bun run x` or `yarn x`, where the name may as well be a program's. */
  readonly mayBeProgram: boolean;
}

/** Without `run`, a name may as well be a subcommand or a dependency's program, so only these are surely scripts. */
const SCRIPT_NAME = /^(?:\w[\w-]*:[\w:.-]+|build|dev|start|test|lint|format|typecheck|type-check|preview|e2e|clean)$/;
const OWN_SUBCOMMAND: Readonly<Record<string, RegExp>> = { bun: /^(?:build|test)$/, npm: /^(?!test$|start$)/ };
const SUBCOMMAND =
  /^(?:add|audit|ci|create|dedupe|dlx|exec|i|init|install|link|list|outdated|pack|pm|publish|remove|store|update|upgrade|version|why|workspaces)$/;
const TAKES_VALUE = /^(?:-C|-F|--filter|--dir|--prefix|--cwd|--workspace|workspace)$/;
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

function firstTarget([, ...args]: readonly WrittenWord[]): WrittenWord | undefined {
  if (args.some(({ value }) => /^(?:-[fCdg]|--(?:just|make)?file|--directory)/.test(value))) return undefined;
  const target = args.find(({ value }) => !/^-|=|^\d+$/.test(value));
  return target && !ENGLISH.test(target.value) && !target.value.includes(".") ? target : undefined;
}

export function taskCall(command: WrittenCommand): TaskCall | undefined {
  const { words } = command;
  const program = words[0]?.value ?? "";
  const runner = /^(?:p?npm|yarn|bun)$/.test(program) ? "package" : program;
  if (runner !== "package" && runner !== "make" && runner !== "just") return undefined;
  const { name, mayBeProgram = false } = runner === "package" ? packageScript(words) : { name: firstTarget(words) };
  if (!name || !PLAIN_NAME.test(name.value) || STAND_IN.test(name.value)) return undefined;
  const text = words.slice(0, words.indexOf(name) + 1).map(({ value }) => value);
  return { runner, name, text: text.join(" "), command, mayBeProgram };
}
