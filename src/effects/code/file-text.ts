// Agents often edit a file with a few lines of Python or JavaScript: read it, replace a part, and write it back.
import { posixRegex } from "../../syntax/shell/patterns.ts";
import { absolute } from "../context.ts";
import { write } from "../files.ts";
import { flow } from "../flow.ts";
import { isKnown } from "../unknown.ts";
import { invoke } from "./library.ts";
import type { Invocation, Machine } from "./machine.ts";
import { regexOf, textOf, type Value } from "./values.ts";

/** A pattern with several repeats could take long on more. */
const MAX_SEARCHED = 20_000;

// To the rest of the reader these values are unknown, so that a file's text is never taken for a path or a command.
const texts = new WeakMap<Value, string>();
const regexes = new WeakMap<Value, RegExp>();
const handles = new WeakMap<Value, { readonly path: string; readonly mode: string }>();

function remembered<T>(facts: WeakMap<Value, T>, fact: T | undefined): Value {
  const value: Value = [];
  if (fact !== undefined) facts.set(value, fact);
  return value;
}

/** A `/pattern/flags` literal, as an argument. */
export const regexValue = (literal: string): Value => remembered(regexes, regexOf(literal));

function replaced(text: string, { name, args }: Invocation, isPython: boolean): string | undefined {
  const [old, next, count] = args.map(textOf);
  const regex = regexes.get(args[0] ?? []);
  if (regex) return next !== undefined && text.length <= MAX_SEARCHED ? text.replace(regex, next) : undefined;
  if (!old || next === undefined || (args.length > 2 && count !== "1")) return undefined;
  const isAll = name === "replaceAll" || (isPython && count === undefined);
  return isAll ? text.replaceAll(old, () => next) : text.replace(old, () => next);
}

/** Python's `re.sub`, for a pattern that means the same in JavaScript and a replacement without escapes. */
function substituted({ args, named }: Invocation): string | undefined {
  const [text, [pattern, next]] = [texts.get(args[2] ?? []), args.map(textOf)];
  const isPlain = args.length === 3 && named.size === 0 && next !== undefined && !next.includes("\\");
  const expression = isPlain && pattern && isKnown(pattern) ? posixRegex(pattern, "extended", "g") : undefined;
  return expression && text !== undefined && text.length <= MAX_SEARCHED
    ? text.replace(expression, () => next ?? "")
    : undefined;
}

/** `invoke`, which also follows a file's text through inline code. */
export function invokeWithText(machine: Machine, invocation: Invocation): Value {
  if (machine.isProjectFile) return invoke(machine, invocation);
  const { call } = machine;
  const { name, self, args, named } = invocation;
  const [own, handle, [first = []]] = [texts.get(self), handles.get(self), args];
  const textIn = (path: string | undefined): string | undefined =>
    path !== undefined && isKnown(absolute(call, path)) ? call.world.disk.text(absolute(call, path)) : undefined;
  if (own !== undefined && /^replace(All)?$/.test(name))
    return remembered(texts, replaced(own, invocation, call.name.startsWith("py")));
  if (invocation.path === "re.sub" && texts.has(args[2] ?? [])) return remembered(texts, substituted(invocation));
  if (handle && name === "read" && args.length === 0) return remembered(texts, textIn(handle.path));
  if (handle && name === "write" && first.length <= 1) {
    // Other text may be written in ways that are not followed, so only an edited file counts as the whole of it.
    const whole = handle.mode.startsWith("w") ? texts.get(first) : undefined;
    const text = whole ?? first[0];
    if (text !== undefined)
      write(call, handle.path, flow(whole ?? `\n${text}`), { append: whole === undefined, edits: true });
    return [];
  }
  const spelledOut = (value: Value): Value => (texts.has(value) ? [texts.get(value) ?? ""] : value);
  const writes = /^(write_text|writeFile(Sync)?)$/.test(name);
  const value = invoke(machine, writes ? { ...invocation, args: args.map(spelledOut) } : invocation);
  const [paths = [], modes] = self.length > 0 ? [self, ...args] : args;
  const path = paths.length === 1 ? paths[0] : undefined;
  if (/^(read_text|readFile(Sync)?)$/.test(name)) return remembered(texts, textIn(path));
  const mode = (named.get("mode") ?? modes)?.[0] ?? "r";
  return name === "open" && path !== undefined && isKnown(path) ? remembered(handles, { path, mode }) : value;
}
