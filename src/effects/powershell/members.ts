// Properties, methods and indexes of values.

import { reveal } from "../context.ts";
import { read, write } from "../files.ts";
import { flow } from "../flow.ts";
import { not } from "../interpreter/conditions.ts";
import { contact } from "../network.ts";
import { fillHoles, isKnown } from "../unknown.ts";
import { callStatic, fromUtf16, netPath } from "./dotnet.ts";
import { propertyOfItem, save } from "./items.ts";
import { escapeRegex, inPathFormOf, replaced, split } from "./operators.ts";
import { forEach, getVariable, type Scope } from "./scope.ts";
import { invoke, runMaybe, runOn, scriptOf } from "./scripts.ts";
import {
  collected,
  derived,
  fieldOf,
  fromTruth,
  type Item,
  is,
  isUnknown,
  listOf,
  numberOf,
  originsIn,
  type Table,
  table,
  textOf,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values.ts";

/** These properties do not reveal the text that they describe. */
const MEASURES = /^(count|length|linenumber|success|statuscode|exitcode)$/;

function propertyOfTable(target: Table, name: string): Value {
  const fields = [...target.fields.values()];
  const own = fieldOf(target, name);
  if (own !== undefined) return own;
  if (name === "keys") return fields.map((field) => field.name);
  if (name === "values") return fields.map(({ value }) => value);
  if (name === "count") return fields.length;
  if (name === "psobject") return table([["Properties", entriesOf(target)]]);
  return target.type ? unknownFrom(MEASURES.test(name) ? null : target) : null;
}

export const entryOf = (name: string, value: Value): Table =>
  table([
    ["Name", name],
    ["Key", name],
    ["Value", value],
  ]);
const entriesOf = ({ fields }: Table): Value[] => [...fields.values()].map(({ name, value }) => entryOf(name, value));

export function propertyOf(scope: Scope, target: Value, typed: string): Value {
  const name = typed.toLowerCase();
  if (!isKnown(name)) return unknownFrom(target);
  if (Array.isArray(target)) {
    if (name === "count" || name === "length") return target.some(isUnknown) ? UNKNOWN : target.length;
    return collected(
      target.flatMap((one) => (Array.isArray(one) ? unknownFrom(one) : listOf(propertyOf(scope, one, name)))),
    );
  }
  if (is(target, "table")) return propertyOfTable(target, name);
  if (isUnknown(target)) return MEASURES.test(name) ? UNKNOWN : unknownFrom(target);
  if (name === "count") return target === null ? 0 : 1;
  if (is(target, "item")) return propertyOfItem(scope, target, name);
  if (name === "ispresent") return target;
  if (name === "length") return isKnown(textOf(target)) ? textOf(target).length : UNKNOWN;
  // A line that `Select-String` or `Resolve-Path` gave is kept as plain text.
  return /^(line|path)$/.test(name) ? target : null;
}

export function indexed(target: Value, index: Value): Value {
  if (Array.isArray(index)) return index.flatMap((one) => (Array.isArray(one) ? [] : listOf(indexed(target, one))));
  if (isUnknown(target) || !isKnown(textOf(index))) return unknownFrom(target);
  if (is(target, "table")) return fieldOf(target, textOf(index)) ?? null;
  const at = numberOf(index);
  if (!Array.isArray(target) && !is(target, "item"))
    return isKnown(textOf(target)) ? derived(textOf(target).at(at) ?? "", target) : unknownFrom(target);
  return listOf(target).some(isUnknown)
    ? (listOf(target).at(at) ?? unknownFrom(target))
    : (listOf(target).at(at) ?? null);
}

function trimmed(text: string, name: string, characters: string): string {
  const isCut = (at: number): boolean =>
    characters ? characters.includes(text.charAt(at)) : /\s/.test(text.charAt(at));
  let [from, to] = [0, text.length];
  while (name !== "trimend" && from < to && isCut(from)) from++;
  while (name !== "trimstart" && from < to && isCut(to - 1)) to--;
  return text.slice(from, to);
}

function methodOfText(target: Value, name: string, args: readonly Value[]): Value {
  const [text, first] = [textOf(target), inPathFormOf(target, textOf(args[0]))];
  const known = fillHoles(text, "\0").split("\0", 1)[0] ?? "";
  const isWhole = isKnown(text + first);
  switch (name) {
    case "tostring":
      return args.length > 0 ? unknownFrom(target) : derived(text, target);
    case "tolower":
    case "tolowerinvariant":
      return derived(text.toLowerCase(), target);
    case "toupper":
    case "toupperinvariant":
      return derived(text.toUpperCase(), target);
    case "trim":
    case "trimstart":
    case "trimend":
      return derived(trimmed(text, name, args.flatMap(listOf).map(textOf).join("")), target);
    case "replace":
      if (!isKnown(first) || first === "") return unknownFrom(target, args);
      return replaced(
        target,
        new RegExp(escapeRegex(first), "g"),
        derived(textOf(args[1]).replaceAll("$", "$$$$"), args[1]),
      );
    case "split": {
      const separators = listOf(args[0])
        .map((one) => escapeRegex(inPathFormOf(target, textOf(one))))
        .join("|");
      return split(target, isKnown(first) ? new RegExp(separators || "\\s", "g") : undefined, numberOf(args[1]) || 0);
    }
    case "substring": {
      const [from, end] = [numberOf(args[0]), args.length > 1 ? numberOf(args[0]) + numberOf(args[1]) : Infinity];
      const isSure = from <= known.length && (end <= known.length || end === Infinity);
      return isSure ? derived(text.slice(from, end), target) : unknownFrom(target);
    }
    case "indexof":
      return known.includes(first) || isWhole ? text.indexOf(first) : UNKNOWN;
    case "startswith":
      return isKnown(first) && (isWhole || known.length >= first.length) ? text.startsWith(first) : UNKNOWN;
    case "endswith":
      return isWhole ? text.endsWith(first) : UNKNOWN;
    case "contains":
      return isWhole ? text.includes(first) : UNKNOWN;
    default:
      return /^(equals|lastindexof|gettype|containskey|close|dispose)$/.test(name)
        ? UNKNOWN
        : unknownFrom(target, args);
  }
}

/** `$file.Delete()` does what `[IO.File]::Delete($file)` does. */
function methodOfItem(scope: Scope, item: Item, name: string, args: readonly Value[]): Value {
  if (name === "tostring") return item.path;
  return callStatic(scope, item.isFolder ? "directory" : "file", name.replace(/^(copy|move)to$/, "$1"), [
    item,
    ...args,
  ]);
}

function methodOfWebClient(scope: Scope, name: string, [address, second, third]: readonly Value[]): Value {
  if (!/^(download|upload|openread|get|post|put)/.test(name)) return null;
  const response = contact(scope, textOf(address));
  if (name.startsWith("downloadfile")) write(scope, netPath(scope, second), response);
  else if (name.startsWith("uploadfile")) reveal(scope, read(scope, netPath(scope, third ?? second)));
  else reveal(scope, { origins: originsIn(second, third) });
  return unknownFrom([response]);
}

export function setField(target: Table, name: string, value: Value): void {
  target.fields.set(name.toLowerCase(), { name, value });
}

function methodOfTable(scope: Scope, target: Table, name: string, args: readonly Value[]): Value {
  const [first = null, second = null] = args;
  if (target.type === "web") return methodOfWebClient(scope, name, args);
  if (name === "getbytes" && target.type === "utf-16" && /^[ -~\s]*$/.test(textOf(first)))
    return derived(textOf(first).replace(/./gs, "$&\0"), first);
  if (name === "getbytes") return first;
  if (name === "getstring")
    return isKnown(textOf(first)) && target.type === "utf-16" ? derived(fromUtf16(textOf(first)), first) : first;
  if (target.type === "writer" && name.startsWith("write")) {
    const text = textOf(first) + (name === "writeline" ? "\n" : "");
    save(scope, textOf(fieldOf(target, "path")), flow(text, originsIn(first)), true);
  } else if (name === "add") setField(target, textOf(first), second);
  else if (name === "remove") target.fields.delete(textOf(first).toLowerCase());
  else if (name === "getenumerator") return entriesOf(target);
  else if (/^contains(key)?$/.test(name))
    return isKnown(textOf(first)) ? fieldOf(target, textOf(first)) !== undefined : UNKNOWN;
  else return unknownFrom(target, args);
  return null;
}

/** A method that lists lack is called on each item. */
function methodOfList(scope: Scope, list: Value[], name: string, args: readonly Value[]): Value {
  const [first = null, second] = args;
  const [at, found] = [numberOf(first), list.map(textOf).indexOf(textOf(first))];
  if (name === "toarray") return list;
  if (name === "contains") return isKnown(textOf(list) + textOf(first)) ? found !== -1 : UNKNOWN;
  if (name === "add" || name === "addrange") for (const one of listOf(first).slice()) list.push(one);
  else if (name === "clear") list.length = 0;
  else if (name === "reverse") list.reverse();
  else if (name === "insert" && at <= list.length) list.splice(at, 0, second ?? null);
  else if (name === "removeat" && at < list.length) list.splice(at, 1);
  else if (name === "remove" && found !== -1) list.splice(found, 1);
  // The list changes in a way that is not worked out.
  else if (/^(insert|remove|sort$|setvalue$)/.test(name)) list.push(unknownFrom(args));
  else
    return list.flatMap((one) => (Array.isArray(one) ? unknownFrom(one) : listOf(callMethod(scope, one, name, args))));
  return null;
}

export function callMethod(scope: Scope, target: Value, typed: string, args: readonly Value[]): Value {
  const [name, first = null] = [typed.toLowerCase(), args[0]];
  if (name === "foreach" && is(first, "script"))
    return collected(forEach(scope, listOf(target), (item) => runOn(scope, first, item)));
  if (name === "foreach") return callMethod(scope, target, textOf(first), args.slice(1));
  if (name === "where" && is(first, "script"))
    return collected(
      forEach(scope, listOf(target), (item) => (truthOf(collected(runOn(scope, first, item))) === false ? [] : [item])),
    );
  if (name === "shouldprocess") return fromTruth(not(truthOf(getVariable(scope, "whatifpreference"))));
  if (name === "invokescript") return collected(invoke(scope, scriptOf(scope, first)));
  if (is(target, "script"))
    return name.startsWith("invoke")
      ? collected(invoke(scope, target, { args: args.map((value) => ({ value })) }))
      : target;
  if (Array.isArray(target)) return methodOfList(scope, target, name, args);
  if (is(target, "item")) return methodOfItem(scope, target, name, args);
  if (is(target, "table") && target.type !== "match") return methodOfTable(scope, target, name, args);
  runMaybe(scope, args);
  return methodOfText(target, name, args);
}
