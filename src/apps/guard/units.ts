// Runs the units that `scripts/guard-units.mjs` makes of the guard's top-level declarations.
import { BUILD, type Entries } from "./build-facts.ts";
import { loadBundle } from "./integrity.ts";

type Unit = (...args: unknown[]) => unknown;
type Bundle = (code: (unit: number) => Unit, value: (unit: number) => unknown, load: NodeJS.Require) => Unit[];

const { firstUnits } = BUILD;
const loaded: Unit[][] = [];
const functions = new Array<Unit>(firstUnits.at(-1) ?? 0);
const values = new Array<unknown>(functions.length);

function bundleOf(unit: number): number {
  let bundle = 0;
  while (unit >= (firstUnits[bundle + 1] as number)) bundle++;
  return bundle;
}

function load(unit: number): Unit {
  const bundle = bundleOf(unit);
  loaded[bundle] ??= (loadBundle(bundle) as Bundle)(code, value, require);
  return loaded[bundle][unit - (firstUnits[bundle] as number)] as Unit;
}

/** A function. One that is only named, as in a table, does not cause its bundle to be read. */
function code(unit: number): Unit {
  functions[unit] ??= loaded[bundleOf(unit)] ? load(unit) : (...args) => load(unit)(...args);
  return functions[unit];
}

/** Any other value, which its unit computes on first use. */
function value(unit: number): unknown {
  values[unit] ??= load(unit)();
  return values[unit];
}

export const entry = <Name extends keyof Entries>(name: Name): Entries[Name] =>
  code(BUILD.entries[name]) as Entries[Name];
