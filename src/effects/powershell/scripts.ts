// Running script blocks, functions, texts and files.

import { lazy } from "../../host/lazy.ts";
import { plainText } from "../../host/text.ts";
import { lineFinder } from "../../syntax/formats/place.ts";
import { parsePowerShell } from "../../syntax/powershell/parse.ts";
import type { Expression } from "../../syntax/powershell/tree.ts";
import { deeper, PastLimit, spend } from "../context.ts";
import { isDownload, type Origin } from "../flow.ts";
import { scriptAt } from "../interpreter/script-files.ts";
import { placeIn } from "../interpreter/scripts.ts";
import { callOf } from "../program.ts";
import { hole } from "../unknown.ts";
import { leaveUnread, MAX_SCRIPT_LENGTH } from "../unread.ts";
import { noticeBuiltIn } from "../windows-shells.ts";
import { bind, type Given } from "./parameters.ts";
import { branch, forEach, inChildScope, type Scope } from "./scope.ts";
import {
  collected,
  is,
  itemsOf,
  listOf,
  originsIn,
  type Script,
  type Stream,
  table,
  textOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

export function compile(scope: Scope, typed: string, origins: readonly Origin[] = [], file?: string): Script {
  if (typed.length > MAX_SCRIPT_LENGTH) throw new PastLimit("longer than 1 MB");
  spend(scope.world, 1, typed.length >> 4);
  if (isDownload({ origins })) noticeBuiltIn(scope, "pwsh", [], true);
  const text = plainText(typed);
  const { block, errors } = parsePowerShell(text);
  if (errors[0] !== undefined) leaveUnread(scope, text, errors[0]);
  const lines = lazy(() => lineFinder(text));
  const place = file === undefined ? undefined : (offset: number) => placeIn(scope, file, lines()(offset));
  return { kind: "script", block, source: { text, place } };
}

export const scriptOf = (scope: Scope, code: Value): Script =>
  is(code, "script") ? code : compile(scope, textOf(code), originsIn(code));

function endOfBlock({ shell }: Scope, output: Stream): Stream {
  if (shell.jump === "return") shell.jump = undefined;
  return output;
}

/** Runs a block in the caller's scope, with `$_` set to `item`. */
export function runOn(scope: Scope, { block, source }: Script, item: Value): Stream {
  const before = scope.locals.get("_") ?? null;
  scope.locals.set("_", item);
  const output = scope.run({ ...scope, source }, block.process ?? block.end);
  scope.locals.set("_", before);
  return endOfBlock(scope, output);
}

/** A block that was handed to something that is not known may run, on anything. */
export const runMaybe = (scope: Scope, values: readonly Value[], item: Value = UNKNOWN): Stream =>
  values.flatMap((value) =>
    is(value, "script") ? branch(scope, undefined, (inner) => runOn(inner, value, item)) : [],
  );

function setParameters(scope: Scope, { block }: Script, args: readonly Given[]): void {
  const declared = block.parameters.map(({ name, isSwitch }) => ({
    names: [name],
    takesValue: !isSwitch,
    isPositional: !isSwitch,
  }));
  const { named, rest } = bind(declared, args);
  const evaluate = (head: Expression): Value =>
    collected(scope.run(scope, [{ kind: "pipeline", stages: [{ head, redirects: [] }], start: 0, end: 0 }]));
  const all = args.flatMap(({ parameter, value }) => [...(parameter ? [`-${parameter}`] : []), ...listOf(value)]);
  scope.locals.set("args", declared.length > 0 ? rest : all).set("psboundparameters", table(named));
  if (named.has("whatif")) scope.locals.set("whatifpreference", named.get("whatif") ?? false);
  for (const { name, isSwitch, isMandatory, initial } of block.parameters) {
    const missing = (): Value =>
      initial ? evaluate(initial) : isMandatory ? hole(`$${name}`) : isSwitch ? false : null;
    scope.locals.set(name, named.get(name) ?? missing());
  }
}

interface Invoking {
  readonly args?: readonly Given[];
  readonly input?: Stream;
  /** It runs in the caller's scope. */
  readonly isDotted?: boolean;
}

export function invoke(outer: Scope, script: Script, { args = [], input, isDotted }: Invoking = {}): Stream {
  const { block, source } = script;
  // A function that calls itself is followed twice.
  if (outer.stack.filter((entry) => entry === block.text).length >= 2) return [];
  const body = (scope: Scope): Stream => {
    setParameters(scope, script, args);
    const items = itemsOf(input ?? []);
    const piped = input && block.parameters.find(({ isPiped }) => isPiped);
    scope.locals.set("input", items);
    const begun = scope.run(scope, block.begin);
    const processed = forEach(scope, block.process ? (input ? items : [null]) : [], (item) => {
      if (piped) scope.locals.set(piped.name, item);
      return runOn(scope, script, item);
    });
    return endOfBlock(scope, [...begun, ...processed, ...scope.run(scope, block.end)]);
  };
  const scope = { ...deeper(outer, block.text), source };
  return isDotted ? body(scope) : inChildScope(scope, body);
}

/** Runs a `.ps1` file. Its `exit` ends only that script. */
export function runFile(scope: Scope, path: string, how: Invoking): Stream {
  const found = scriptAt(callOf(scope, "pwsh"), path);
  if (!found?.file) return [UNKNOWN];
  const callers = ["pscommandpath", "myinvocation"].map((name) => [name, scope.locals.get(name)] as const);
  const command = table(["Path", "Definition", "Source"].map((name) => [name, found.file ?? ""]));
  scope.locals.set("pscommandpath", found.file).set("myinvocation", table([["MyCommand", command]], "invocation"));
  const output = invoke(scope, compile(scope, found.text, [], found.file), how);
  // The functions of a dotted script go on to use its `$PSScriptRoot`.
  for (const [name, value] of callers)
    if (value !== undefined) scope.locals.set(name, value);
    else if (!how.isDotted) scope.locals.delete(name);
  scope.shell.jump = undefined;
  return output;
}
