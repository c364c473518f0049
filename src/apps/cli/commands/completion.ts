import { Argument, type Command, Option } from "commander";
import { print } from "../../report/terminal.ts";

type ProgramFor = (args: readonly string[]) => Promise<Command>;

/** Each asks cerrojo for the candidates, so a script saved once stays right. With none, the shell offers files. */
const SCRIPTS = {
  bash: `_cerrojo() {
  local IFS=$'\\n'
  COMPREPLY=($(cerrojo completion bash --candidates -- "\${COMP_WORDS[@]:1:COMP_CWORD}"))
}
complete -o default -F _cerrojo cerrojo`,
  zsh: `_cerrojo() {
  local -a found=(\${(f)"$(cerrojo completion zsh --candidates -- "\${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _cerrojo cerrojo`,
  fish: `complete -c cerrojo -a '(cerrojo completion fish --candidates -- (commandline -opc)[2..] (commandline -ct | string collect -a))'`,
};

async function candidates(
  programFor: ProgramFor,
  before: readonly string[],
  typed: string,
): Promise<readonly string[]> {
  let command = await programFor(before);
  for (const word of before) command = command.commands.find((inner) => inner.name() === word) ?? command;
  const options = command.createHelp().visibleOptions(command);
  const awaiting = options.find(({ long, short, required }) => required && [long, short].includes(before.at(-1)));
  if (awaiting?.long === "--agent")
    return (await import("../../../knowledge/agents/all.ts")).agents.map(({ name }) => name);
  if (awaiting?.long === "--explain")
    return (await import("../../../analysis/checks/all.ts")).checks.map(({ code }) => code);
  if (awaiting) return awaiting.argChoices ?? [];
  if (typed.startsWith("-")) return options.flatMap(({ long }) => long ?? []);
  const choices = before.at(-1) === command.name() ? command.registeredArguments[0]?.argChoices : undefined;
  return choices ?? command.commands.map((inner) => inner.name());
}

async function run(
  programFor: ProgramFor,
  shell: keyof typeof SCRIPTS,
  words: readonly string[],
  options: { candidates?: boolean },
): Promise<void> {
  const typed = words.at(-1) ?? "";
  const lines = options.candidates
    ? (await candidates(programFor, words.slice(0, -1), typed)).filter((word) => word.startsWith(typed))
    : [SCRIPTS[shell]];
  if (lines.length > 0) print(lines.join("\n"));
}

export function configure(command: Command, programFor: ProgramFor): void {
  command
    .usage("<shell>")
    .addArgument(new Argument("<shell>", "your shell").choices(Object.keys(SCRIPTS)))
    .argument("[words...]")
    .configureHelp({ visibleArguments: ({ registeredArguments }) => registeredArguments.slice(0, 1) })
    .addOption(new Option("--candidates").hideHelp())
    .action((shell, words, options) => run(programFor, shell, words, options));
}
