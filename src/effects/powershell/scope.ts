import { dirname } from "../../host/paths.ts";
import type { Statement } from "../../syntax/powershell/tree.ts";
import { type Context, isNearBudget, reveal, spend } from "../context.ts";
import { SILENT } from "../flow.ts";
import { followBranches } from "../interpreter/branches.ts";
import { continuesLoop } from "../interpreter/loops.ts";
import { showSecrets } from "../secrets.ts";
import { hole, unsetHole } from "../unknown.ts";
import { homeOf, isOnWindows, setVariable, variableOf } from "../windows-shells.ts";
import { is, originsIn, type Stream, textOf, traced, UNKNOWN, type Value } from "./values.ts";

/** A PowerShell process, at one point of a script. */
export interface Scope extends Context {
  /** By name in lower case. As in PowerShell, functions and aliases are there too: `function:name`, `alias:name`. */
  readonly locals: Map<string, Value>;
  /** Where the process started. .NET takes relative paths from there, whatever `Set-Location` says. */
  readonly processFolder: string;
  /** Expressions and cmdlets run statements through this, so that no two modules import each other. */
  run(scope: Scope, statements: readonly Statement[]): Stream;
}

const SCOPE_PREFIX = /^(script|global|local|private|using|variable):/;
/** Marks a variable that a function has set for its caller too. */
const SHARED = "shared:";

const AUTOMATIC: Readonly<Record<string, (scope: Scope) => Value>> = {
  true: () => true,
  false: () => false,
  null: () => null,
  home: homeOf,
  pwd: ({ shell }) => ({ kind: "item", path: shell.cwd, isFolder: true }),
  iswindows: isOnWindows,
  whatifpreference: () => false,
  psscriptroot: ({ locals }) => (locals.has("pscommandpath") ? dirname(textOf(locals.get("pscommandpath"))) : ""),
  profile: (scope) =>
    `${homeOf(scope)}/${isOnWindows(scope) ? "Documents/PowerShell" : ".config/powershell"}/Microsoft.PowerShell_profile.ps1`,
};

export function getVariable(scope: Scope, typed: string): Value {
  if (typed.startsWith("env:")) {
    const { text, origins } = variableOf(scope, typed.slice(4), `$${typed}`);
    return traced(text, origins);
  }
  const name = typed.replace(SCOPE_PREFIX, "").replace(/^psitem$/, "_");
  const value = scope.locals.get(name);
  if (value !== undefined) return value;
  // An earlier call of the agent may have set it.
  return Object.hasOwn(AUTOMATIC, name) ? (AUTOMATIC[name]?.(scope) ?? null) : unsetHole(`$${name}`);
}

export function setLocal(scope: Scope, typed: string, value: Value): void {
  const name = typed.replace(SCOPE_PREFIX, "");
  if (typed.startsWith("env:")) setVariable(scope, typed.slice(4), textOf(value), originsIn(value));
  // `$HOME` cannot be set, which is how a script that uses it as its own variable removes the home folder.
  else if (!/^(null|true|false|home)$/.test(name)) scope.locals.set(name, value);
  if (/^(script|global):/.test(typed)) scope.locals.set(SHARED + name, true);
}

/** Runs `body` with variables of its own. */
export function inChildScope(scope: Scope, body: (inner: Scope) => Stream): Stream {
  spend(scope.world, 0, scope.locals.size >> 4);
  const locals = new Map([...scope.locals].filter(([name]) => !name.startsWith(SHARED)));
  const output = body({ ...scope, locals });
  for (const key of locals.keys())
    if (key.startsWith(SHARED))
      setLocal(scope, `script:${key.slice(SHARED.length)}`, locals.get(key.slice(SHARED.length)) ?? null);
  return output;
}

function merged(name: string, versions: readonly (Value | undefined)[]): Value {
  const set = [...new Set(versions)].filter((value) => value !== undefined && value !== null && value !== "");
  const [first = null] = set;
  if (set.length <= 1 || is(first, "script")) return first;
  // A list that one branch added to is taken with the addition.
  if (set.every(Array.isArray)) return [...new Set(set.flat())];
  return traced(hole(`$${name}`), originsIn(...set));
}

/** Follows the branch that `test` chooses. If `test` is not known, follows both and merges their variables. */
export function branch(
  scope: Scope,
  test: boolean | undefined,
  yes: (scope: Scope) => Stream,
  no: (scope: Scope) => Stream = () => [],
): Stream {
  if (test !== undefined) return test ? yes(scope) : no(scope);
  spend(scope.world, 0, 1 + (scope.locals.size >> 3));
  const [outputs, outcomes] = [[] as Stream[], [] as Scope[]];
  const follow = (way: typeof yes) => (context: Context) => {
    const inner = { ...scope, shell: context.shell, locals: new Map(scope.locals) };
    outputs.push(way(inner));
    outcomes.push(inner);
    return SILENT;
  };
  followBranches(scope, [follow(yes), follow(no)]);
  const going = outcomes.filter(({ shell }) => shell.jump !== "exit" && shell.jump !== "return");
  for (const name of new Set(going.flatMap(({ locals }) => [...locals.keys()]))) {
    const versions = going.map(({ locals }) => locals.get(name));
    scope.locals.set(name, merged(name, versions));
  }
  return outputs.flat();
}

/** Visits each item until one leaves the loop. When there are too many, the rest become one that is not known. */
export function forEach(scope: Scope, items: readonly Value[], visit: (item: Value) => Stream): Stream {
  const outputs: Stream[] = [];
  for (const [at, item] of items.entries()) {
    spend(scope.world, 0, 1);
    const isLast = at < items.length - 1 && isNearBudget(scope.world);
    outputs.push(visit(isLast ? placeholderFor(items.slice(at)) : item));
    if (!continuesLoop(scope) || isLast) break;
  }
  return outputs.flat();
}

function placeholderFor(items: readonly Value[]): Value {
  if (!items.every((item) => is(item, "item"))) return traced(UNKNOWN, originsIn(items));
  let folder = items[0]?.path ?? "/";
  for (const { path } of items) while (folder !== "/" && !path.startsWith(`${folder}/`)) folder = dirname(folder);
  return { kind: "item", path: `${folder}/${hole("…")}`, isFolder: false };
}

/** The values reach the agent, whatever pipeline they are in. */
export function show(scope: Scope, stream: Stream): Stream {
  const origins = originsIn(stream);
  reveal(scope, { origins });
  showSecrets(scope, origins);
  return [];
}
