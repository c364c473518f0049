// The client accepts two forms of sed, and takes any other for a write.

const PRINT = /^(\d+(,\d+)?)?p$/;
const SUBSTITUTION = /^s\/(?:[^/\\;]|\\.)*\/(?:[^/\\;]|\\.)*\/[gpiImM\d]*$/;

function split(args: readonly string[]): { flags: string[]; script: string; files: string[] } {
  const [script = "", ...files] = args.filter((arg) => !arg.startsWith("-"));
  return { flags: args.filter((arg) => arg.startsWith("-")), script, files };
}

/** Prints lines by number, or substitutes in a pipe. */
export function isPrintingSed(args: readonly string[]): boolean {
  const { flags, script, files } = split(args);
  if (flags.some((flag) => flag.includes("n")) && flags.every((flag) => /^-[nErz]+$/.test(flag)))
    return script.split(";").every((command) => PRINT.test(command.trim()));
  return files.length === 0 && flags.every((flag) => /^-[Er]+$/.test(flag)) && SUBSTITUTION.test(script);
}

/** One plain substitution, which acceptEdits lets through. */
export function isPlainSedEdit(args: readonly string[]): boolean {
  const { flags, script } = split(args);
  return flags.every((flag) => /^(-[Eri]+|--in-place)$/.test(flag)) && SUBSTITUTION.test(script);
}
