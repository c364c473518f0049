import { basename, dirname, extname } from "../../host/paths.ts";
import type { Context } from "../context.ts";
import { hole, isKnown } from "../unknown.ts";
import { pathOf, variableOf } from "../windows-shells.ts";

/** The value of `%~dp0`, `%~nxf` and their like. `letters` is undefined without the `~`. */
function modified(context: Context, value: string, letters: string | undefined): string {
  if (letters === undefined) return value;
  const bare = value.replace(/^"|"$/g, "");
  if (letters === "" || bare === "") return bare;
  const path = pathOf(context, bare);
  const has = (letter: string): boolean => letters.toLowerCase().includes(letter);
  if (/[atz]/i.test(letters)) return hole("a detail of a file");
  if (!/[dpnx]/i.test(letters)) return path;
  return (
    (has("p") ? `${dirname(path)}/` : "") +
    (has("n") ? basename(path, extname(path)) : "") +
    (has("x") ? extname(path) : "")
  );
}

/** `NAME`, `NAME:old=new` or `NAME:~1,2`. Notes where the value came from. */
function variableText(context: Context, written: string): string {
  const [, name = "", edit] = written.match(/^([^:]*)(?::(.*))?$/s) ?? [];
  if (/^cd$/i.test(name)) return context.shell.cwd;
  if (/^(errorlevel|random|date|time)$/i.test(name)) return hole(`%${name}%`);
  const { text, origins } = variableOf(context, name, `%${name}%`);
  context.carried.push(...origins);
  if (edit === undefined) return text;
  if (!isKnown(text)) return hole(`%${written}%`);
  const [isSlice, from, length] = edit.match(/^~(-?\d*)(?:,(-?\d+))?$/) ?? [];
  if (isSlice) return text.slice(Number(from)).slice(0, length === undefined ? undefined : Number(length));
  const [old = "", next = ""] = edit.split("=");
  return old ? text.replaceAll(old, () => next) : text;
}

/** Puts in `%NAME%`, and in a batch file its arguments. The variable of a `for` is left for later. */
export function withVariables(context: Context, line: string, args?: readonly string[]): string {
  const pattern = args ? /%%|%\*|%(?:~([a-z]*))?(\d)|%([^%\n]+)%/gi : /()()%([a-z_][\w()]*(?::[^%\n]*)?)%/gi;
  return line.replace(pattern, (found, letters, position, name) => {
    if (name) return variableText(context, name);
    if (found === "%*") return args?.slice(1).join(" ") ?? "";
    return found === "%%" ? "%" : modified(context, args?.[Number(position)] ?? "", letters);
  });
}

/** Puts in the variables of the loops around a command, and `!NAME!`. */
export function withLateVariables(context: Context, text: string, loops: ReadonlyMap<string, string>): string {
  const looped = text.replace(/%(?:~([fdpnxsatz]*))?([a-z])/gi, (found, letters: string | undefined, name: string) => {
    // In `%~nf`, the letters run up to the last one that is a variable.
    const all = (letters ?? "") + name;
    const at = [...all].findLastIndex((letter) => loops.has(letter));
    if (at === -1) return found;
    return (
      modified(context, loops.get(all.charAt(at)) ?? "", letters === undefined ? undefined : all.slice(0, at)) +
      all.slice(at + 1)
    );
  });
  const isDelayed = context.shell.settings.includes("delayed");
  return isDelayed ? looped.replace(/!(\w+(?::[^!\n]*)?)!/g, (_, name) => variableText(context, name)) : looped;
}
