import { absolutePath } from "../../../host/home.ts";
import type { Host } from "../../../host/host.ts";
import { isInside } from "../../../host/paths.ts";
import { maskSecrets } from "../../../syntax/formats/secrets.ts";
import type { SimpleCommand } from "../../../syntax/shell/commands.ts";

const ACTING_OPTIONS: Readonly<Record<string, RegExp>> = {
  find: /^-(?:exec|ok|delete|fls|fprint)/,
  rg: /^(?:--pre|--hostname-bin|--search-zip|-z$)/,
  sort: /^(?:-o|--output)/,
  base64: /^(?:-o|--output)/,
};

export const valuesOf = ({ words }: SimpleCommand): string[] => words.map(({ value }) => value);

/** Whether a command only shows things. `programs` are those that the client takes for readers. */
export function onlyLooks([program = "", ...args]: readonly string[], programs: readonly string[]): boolean {
  if (program === "sed") return args[0] === "-n" && /^[\d,]+p$/.test(args[1] ?? "");
  if (program !== "git") return programs.includes(program) && !args.some((arg) => ACTING_OPTIONS[program]?.test(arg));
  const [subcommand = "", ...rest] = args;
  if (subcommand === "branch")
    return rest.every((arg) => /^(?:-[alrv]+|--(?:list|all|remotes|show-current))$/.test(arg));
  return /^(?:status|log|diff|show)$/.test(subcommand) && !rest.some((arg) => /^--(?:output|ext-diff|exec)/.test(arg));
}

/** Whether no argument leads out of `folders`. One with a variable may. */
export const staysWithin = (host: Host, cwd: string, args: readonly string[], folders: readonly string[]): boolean =>
  args.every((arg) => {
    const path = absolutePath(host, cwd, arg);
    return !arg.includes("$") && folders.some((folder) => isInside(folder, host.realPath(path) ?? path));
  });

const MAX_QUOTED = 100;
const MAX_MASKED = 4096;

/** A command, or what a hook printed, as one short line in backticks. */
export function quoted(text: string): string {
  // Masked first: a secret that is cut short would no longer be recognised.
  const line = (text.length > MAX_QUOTED ? maskSecrets(text.slice(0, MAX_MASKED)) : text).replace(/\s+/g, " ").trim();
  return `\`${line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line}\``;
}
