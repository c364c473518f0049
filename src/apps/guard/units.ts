// Runs the units that `scripts/units.mjs` makes of the guard's top-level declarations.
import { BUILD, type Entries } from "./build-facts.ts";
import { loadBundle } from "./integrity.ts";

type Unit = (...args: unknown[]) => unknown;
type Bundle = (
  load: (unit: number) => Unit,
  value: (unit: number) => unknown,
  hook: Unit[],
  require: NodeJS.Require,
) => Unit[];

const HOOK = 0;
const { firstUnits } = BUILD;
const loaded: Unit[][] = [];
const values = new Array<unknown>(firstUnits.at(-1) ?? 0);

function unitsIn(bundle: number): Unit[] {
  if (loaded[bundle]) return loaded[bundle];
  const hook = bundle === HOOK ? [] : unitsIn(HOOK);
  loaded[bundle] = (loadBundle(bundle) as Bundle)(load, value, hook, require);
  return loaded[bundle];
}

function load(unit: number): Unit {
  let bundle = HOOK;
  while (unit >= (firstUnits[bundle + 1] as number)) bundle++;
  return unitsIn(bundle)[unit - (firstUnits[bundle] as number)] as Unit;
}

/** What a unit computes, on first use. */
function value(unit: number): unknown {
  values[unit] ??= load(unit)();
  return values[unit];
}

export const entry = <Name extends keyof Entries>(name: Name): Entries[Name] =>
  load(BUILD.entries[name]) as Entries[Name];
