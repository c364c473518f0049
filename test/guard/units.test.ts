import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { unitsOf } from "../../scripts/units.mjs";

/** The value of `result` in a program that has been turned into units, and the names of the values that were made. */
function run(program) {
  const units = unitsOf(program);
  const refer = (unit) =>
    unit.form === "function" ? `$own[${units.indexOf(unit)}]` : `$value(${units.indexOf(unit)})`;
  const list = units.map((unit) => unit.text(refer));
  const values = new Map();
  const value = (unit) => (values.has(unit) ? values : values.set(unit, made[unit]())).get(unit);
  const bundle = new Function("$value", "require", `"use strict"; const $own = [${list}]; return $own;`);
  const made = bundle(value, createRequire(import.meta.url));
  const result = value(units.findIndex(({ names }) => names.includes("result")));
  return { result, made: [...values.keys()].flatMap((unit) => units[unit].names) };
}

test.each([
  ["a constant", 'var a = 2, b = "x"; var result = [a ** a, b.length, a.toFixed(1)];'],
  ["recursion", "function f(n) { return n ? g(n - 1) : 0; } var g = (n) => 1 + f(n); var result = f(3);"],
  ["a class", "var A = class { x = 1 }; class B extends A { static b = new B(); } var result = B.b instanceof A;"],
  [
    "properties and labels",
    "var a = [1]; var result = (() => { a: for (;;) break a; return { a, b: { a: 2 }.a, [a]: 3 }; })();",
  ],
  ["a pattern", "var d = [5]; var { a, b: [c], e = d } = { a: 1, b: [2] }; var result = [a, c, e];"],
  ["a variable that changes", "var n = 0; var up = () => n++; var result = [up(), up(), n, (n += 2), n];"],
  ["a change through a pattern", "var a, b = 1; var result = [({ a, b = 7 } = { a: 3 }), a, b, ([a] = [4]), a];"],
  [
    "a table that statements fill",
    "var K = [1, 2]; var t = []; for (const k of K) t[k] = k; t[0] = 9; var result = t;",
  ],
  ["a function with properties", "var b = [1]; function f() {} f.a = () => 2; f.b = b; var result = [f.a(), f.b];"],
  ["an enum", 'var E; (function (E2) { E2[E2.a = 1] = "a"; })(E || (E = {})); var result = E;'],
  ["a value that names itself", "var o = { self: () => o }; var result = o.self() === o;"],
  ["a plain call", 'function f() { "use strict"; return this; } var result = [f()];'],
  ["one function", "function f() {} var list = [f]; var result = list.includes(f);"],
])("%s means the same in units", (_, program) => {
  expect(run(program).result).toEqual(new Function(`${program} return result;`)());
});

test("a value is made only when it is used", () => {
  const program =
    'import { sep } from "node:path"; var a = [sep], b = [2]; var f = (x) => (x ? a : b); var result = f(1);';
  expect(run(program).made).toEqual(["sep", "a", "result"]);
});

test("a statement that would never run stops the build", () => {
  const program = "// src/a.ts\nvar seen = []; var other = []; seen.push(1);";
  expect(() => unitsOf(program)).toThrow("would never run this in src/a.ts: seen.push(1);");
});
