// Which script a hook's command starts.

import { basename } from "../../host/paths.ts";
import { type ShellWord, simpleCommands } from "../../syntax/shell/commands.ts";
import { parseShell } from "../../syntax/shell/parse.ts";

const INTERPRETER = /^(bash|sh|zsh|dash|source|\.|python[\d.]*|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|uv)$/;
const WRAPPER = /^((\/usr\/bin\/)?env|exec|nohup|timeout|npx|bunx|[\d.]+s?|-y|\w+=.*)$/;
/** These take a package, whose name may hold a slash: `npx @scope/tool`, `npx owner/repository`. */
const PACKAGE_RUNNER = /^(npx|bunx)$/;
/** `https://…`, `jsr:…` or `npm:…`, which Deno and uv download. */
const REMOTE = /^[a-z+]{2,}:/;
const SCRIPT_NAME = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)$/;
const HARMLESS_OPTION =
  /^(run|-[elux]+|-B|-File|-NoProfile|--(script|quiet|no-project|no-warnings|allow-\w+|experimental-[\w-]+))$/;
export const GIT_TOP = String.raw`\$\(git rev-parse --show-toplevel[^()]*\)`;

export type Word = Pick<ShellWord, "value"> & { readonly offset?: number };

export function scriptAmong(words: readonly Word[]): { script: Word; interpreter?: string } | undefined {
  const start = words.findIndex(({ value }) => !WRAPPER.test(value));
  const [program, ...args] = start === -1 ? [] : words.slice(start);
  if (!program) return undefined;
  const interpreter = basename(program.value);
  const isPackage =
    words.slice(0, start).some(({ value }) => PACKAGE_RUNNER.test(value)) && /^[@\w]/.test(program.value);
  if (!INTERPRETER.test(interpreter))
    return program.value.includes("/") && !isPackage ? { script: program } : undefined;
  const script = args.find(({ value }) => !HARMLESS_OPTION.test(value));
  const isScript =
    script &&
    !script.value.startsWith("-") &&
    !REMOTE.test(script.value) &&
    SCRIPT_NAME.test(script.value) &&
    !/[;(]\s/.test(script.value.replace(new RegExp(GIT_TOP), ""));
  return isScript ? { script, interpreter } : undefined;
}

export function* commandsOf(text: string, isTop = true): Generator<readonly Word[]> {
  for (const { words, node } of simpleCommands(parseShell(text).script)) {
    const inner = /^(ba|z)?sh$/.test(basename(words[0]?.value ?? "")) && /^-\w*c$/.test(words[1]?.value ?? "");
    const offsets = [node.name, ...node.args].map((word) => (isTop ? word?.pos : undefined));
    if (inner && isTop) yield* commandsOf(words[2]?.value ?? "", false);
    else yield words.map(({ value }, index) => ({ value, offset: offsets[index] }));
  }
}
