import { basename } from "../../../host/paths.ts";
import { dosMatcher, expandPath, isHidden, nameMatcher, readingsOf } from "../../windows-shells.ts";
import { located } from "../items.ts";
import type { Bound } from "../parameters.ts";
import type { Scope } from "../scope.ts";
import { runOn } from "../scripts.ts";
import {
  collected,
  fieldOf,
  is,
  itemsOf,
  listOf,
  type Stream,
  textOf,
  textsOf,
  truthOf,
  type Value,
} from "../values.ts";

/** One invocation of a cmdlet. Parameters are named in lower case. */
export interface CmdletCall extends Bound {
  readonly scope: Scope;
  /** Undefined at the start of a pipeline. */
  readonly input?: Stream;
  /** Whether a switch is on, or may be. */
  on(name: string): boolean;
  /** A script block that is given in place of a value works it out for `item`. */
  text(name: string, item?: Value): string;
  /** What is piped in, or else the value of this parameter. */
  stream(name?: string): Stream;
  items(name?: string): Value[];
}

/** What a cmdlet does, never whether it may. */
export interface Cmdlet {
  /** Its name, and then its aliases, separated by spaces. Several cmdlets that do the same are separated by commas. */
  readonly names: string;
  /** Its parameters: see `declare`. */
  readonly takes?: string;
  /** `-WhatIf` turns it off. */
  readonly changes?: boolean;
  // biome-ignore lint/suspicious/noConfusingVoidType: many cmdlets give nothing
  run(call: CmdletCall): Stream | void;
}

export function cmdletCall(scope: Scope, bound: Bound, input?: Stream): CmdletCall {
  const { named } = bound;
  const stream = (name = "inputobject"): Stream => (named.has(name) ? listOf(named.get(name)) : (input ?? []));
  return {
    ...bound,
    scope,
    input,
    stream,
    items: (name) => itemsOf(stream(name)),
    on: (name) => truthOf(named.get(name)) !== false,
    text(name, item) {
      const value = named.get(name);
      return textOf(is(value, "script") && item !== undefined ? collected(runOn(scope, value, item)) : value);
    },
  };
}

/** The parameters of every cmdlet that takes files. */
export const PATHS = "Path# LiteralPath,PSPath,LP= Force Filter= Include= Exclude= Credential= Stream=";

export function namesTest({ named }: CmdletCall, name: string): ((path: string) => boolean) | undefined {
  const patterns = textsOf(named.get(name)).filter(Boolean);
  const matchers = patterns.map((pattern) => (name === "filter" ? dosMatcher(pattern) : nameMatcher(pattern)));
  return matchers.length > 0 ? (path) => matchers.some((matches) => matches(basename(path))) : undefined;
}

/** Whether `-Filter`, `-Include` and `-Exclude` let a path through. Undefined if there is none of them. */
export function selection(call: CmdletCall): ((path: string) => boolean) | undefined {
  const [filter, include, exclude] = ["filter", "include", "exclude"].map((name) => namesTest(call, name));
  if (!filter && !include && !exclude) return undefined;
  return (path) => (filter?.(path) ?? true) && (include?.(path) ?? true) && !exclude?.(path);
}

/** The paths as they were given, by a parameter or through the pipeline. */
export function givenPaths(call: CmdletCall, { piped = true } = {}): Value[] {
  const given = call.named.get("literalpath") ?? call.named.get("path") ?? call.named.get("filepath");
  const items = (): Value[] => (piped ? itemsOf(call.input ?? []) : []);
  if (is(given, "script")) return items().map((item) => collected(runOn(call.scope, given, item)));
  const values = given === undefined ? items() : listOf(given).flatMap(listOf);
  const pathIn = (value: Value): Value =>
    is(value, "table") ? (fieldOf(value, "path") ?? fieldOf(value, "fullname") ?? value) : value;
  return values.map(pathIn).filter((value) => textOf(value) !== "");
}

/** A path of the registry, the environment or another store that is not the disk. */
export const isOtherStore = (path: string): boolean => /^(?!temp:|filesystem:)[a-z]{2,}:/i.test(path);

/** The absolute paths of `values` that are on the disk, with wildcards expanded. */
export function filesOf(call: CmdletCall, values: readonly Value[] = givenPaths(call)): string[] {
  const { scope, named } = call;
  const hides = (name: string): boolean => !call.on("force") && !call.on("hidden") && isHidden(scope, name);
  return values.flatMap((value) => {
    if (is(value, "item")) return value.path;
    const typed = textOf(value);
    const paths = isOtherStore(typed) ? [] : readingsOf(typed).map((one) => located(scope, one));
    if (named.has("literalpath")) return paths;
    // A pattern that starts with a dot is meant for hidden files.
    return paths.flatMap((path) => expandPath(scope, path, basename(path).startsWith(".") ? {} : { hides }));
  });
}

/** The same, for a cmdlet whose filters apply to the paths themselves. */
export const chosenFiles = (call: CmdletCall, values?: readonly Value[]): string[] =>
  filesOf(call, values).filter(selection(call) ?? (() => true));
