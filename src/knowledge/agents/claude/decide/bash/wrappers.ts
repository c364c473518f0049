import { basename } from "../../../../../host/paths.ts";
import { words } from "../../../shared/words.ts";
import type { Argument, Part } from "./line.ts";

/** A program that starts another, as far as the client follows it. */
interface Wrapper {
  /** Its options that take a value. */
  readonly valued?: string;
  /** Any other option makes the client stop following. */
  readonly options?: RegExp;
  /** Its own operands, before the command. */
  readonly operands?: number;
  /** An option whose value is the command. */
  readonly inline?: string;
  /** Allow rules and path rules see through it too. */
  readonly harmless?: boolean;
}

const WRAPPERS: ReadonlyMap<string, Wrapper> = new Map(
  Object.entries({
    timeout: { valued: "-k -s --kill-after --signal", operands: 1, harmless: true },
    time: { harmless: true },
    nice: { valued: "-n", options: /^-(n?\d*|-)$/, harmless: true },
    nohup: { harmless: true },
    stdbuf: { options: /^-[ioe]./, harmless: true },
    command: { options: /^-[p-]$/, harmless: true },
    builtin: { harmless: true },
    noglob: { harmless: true },
    env: { valued: "-u -C --unset --chdir", inline: "-S" },
    exec: { valued: "-a" },
    sudo: { valued: "-u -g -h -p -C -D -R -T -U -r -t --user --group" },
    doas: { valued: "-u -C" },
    setsid: {},
    flock: { valued: "-w -E --timeout", operands: 1, inline: "-c" },
    ionice: { valued: "-c -n" },
    chrt: { operands: 1 },
    taskset: { operands: 1 },
    strace: { valued: "-e -o -p -s" },
    ltrace: { valued: "-e -o -p -s" },
    watch: { valued: "-n --interval" },
    xargs: { valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars" },
    unshare: {},
    nsenter: { valued: "-t --target" },
  }),
);

/** Assignments that an allow rule looks past. */
const HARMLESS_VARIABLES = words(`
  BLOCK_SIZE CGO_ENABLED CHARSET CI CLICOLOR COLORTERM COLUMNS DEBIAN_FRONTEND FORCE_COLOR GIT_TERMINAL_PROMPT
  GO111MODULE GOARCH GOEXPERIMENT GOOS GREP_COLORS LANG LANGUAGE LC_TIME LINES LS_COLORS NO_COLOR NODE_ENV PYTEST_DEBUG
  PYTEST_DISABLE_PLUGIN_AUTOLOAD PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED RUST_BACKTRACE RUST_LOG TERM TIME_STYLE TZ`);

const MAX_WRAPPERS = 32;
const plain = (value: string): Argument => ({ value, text: value, hasGlob: false });
const isAssignment = (value: string): boolean => /^\w+=/.test(value);

function wrapped(name: string, [, ...args]: readonly Argument[]): readonly Argument[] | undefined {
  const wrapper = WRAPPERS.get(name);
  if (!wrapper) return undefined;
  let operands = wrapper.operands ?? 0;
  for (let at = 0; at < args.length; at++) {
    const value = args[at]?.value ?? "";
    if (value === wrapper.inline) return words(args[at + 1]?.value ?? "").map(plain);
    if (value.startsWith("-") && wrapper.options?.test(value) === false) return undefined;
    if (value.startsWith("--split-string=")) return words(value.slice(value.indexOf("=") + 1)).map(plain);
    if (wrapper.valued?.split(" ").includes(value)) at++;
    else if (value.startsWith("-") || (!wrapper.harmless && isAssignment(value))) continue;
    else if (operands-- === 0) return args.slice(at);
    else if (value.startsWith("$")) return undefined;
  }
  return undefined;
}

/** The command, then each one that it starts in turn. `nameOf` gives the wrapper to follow, if any. */
function layers(command: readonly Argument[], nameOf: (program: string) => string): (readonly Argument[])[] {
  const found = [command];
  for (const layer of found) {
    const inner = found.length <= MAX_WRAPPERS && wrapped(nameOf(layer[0]?.value ?? ""), layer);
    if (inner) found.push(inner);
  }
  return found;
}

const harmless = (program: string): string => (WRAPPERS.get(program)?.harmless ? program : "");
export const afterXargs = (text: string): string[] =>
  /^xargs [^-]/.test(text) ? [text, text.slice("xargs ".length)] : [text];
const asWritten = (command: readonly Argument[]): string =>
  command.map((word, index) => (index === 0 ? word.value : word.text)).join(" ");

export const textOf = (part: Part): string => [...part.assignments, ...part.words.map(({ text }) => text)].join(" ");

/** The texts that a deny or ask pattern is tried on. An older client follows `xargs` only as far as `afterXargs`. */
export function spellingsToStop(part: Part, isOlder: boolean): string[] {
  const wrapperIn = (program: string): string => (isOlder && basename(program) === "xargs" ? "" : basename(program));
  const each = layers(part.words, wrapperIn).flatMap((layer) => {
    const [program = "", ...rest] = layer.map(({ value }) => value);
    return [asWritten(layer), [program, ...rest].join(" "), [basename(program), ...rest].join(" ")];
  });
  return [...new Set([textOf(part), ...each])];
}

/** The command, and each one that it starts through a wrapper. */
export const withWrapped = (part: Part): (readonly Argument[])[] => layers(part.words, basename);

const isHarmless = (assignment: string): boolean =>
  HARMLESS_VARIABLES.includes(assignment.slice(0, assignment.indexOf("="))) ||
  /^LC_(ALL|CTYPE)=(C|POSIX|[a-z]{2}_[A-Z]{2})(\.UTF-8)?$/.test(assignment);

export const harmfulAssignment = (part: Part): string | undefined => part.assignments.find((text) => !isHarmless(text));

/** The texts that an allow pattern is tried on. */
export function spellingsToAllow(part: Part): string[] {
  if (harmfulAssignment(part)) return [textOf(part)];
  return [textOf(part), ...layers(part.words, harmless).map(asWritten).flatMap(afterXargs)];
}

/** The command behind the harmless wrappers. */
export const unwrapped = (part: Part): readonly Argument[] => layers(part.words, harmless).at(-1) ?? [];

/** The command to test for being read-only. For that, the client looks through only three wrappers. */
export const commandToRun = (part: Part): readonly Argument[] =>
  layers(part.words, (program) => (["timeout", "command", "builtin"].includes(program) ? program : "")).at(-1) ?? [];

/** The command whose paths are checked. */
export function commandWithPaths({ words: command }: Part): readonly Argument[] {
  const followsEnv = !command.some(({ value }) => /^(-C|--chdir)/.test(value));
  return layers(command, (program) => (program === "env" && followsEnv ? program : harmless(program))).at(-1) ?? [];
}
