// Turns a bundled program into units, one for each top-level declaration, so that a call pays only for those it uses.
// A unit is a function, and reaches other units by number, so it can lie in any bundle:
//
//   const SPACE = /\s+/;                          0: () => /\s+/
//   const words = (text) => text.split(SPACE);    1: (text) => text.split($value(0))
//   let count = words("a b").length;              2: () => ({ count: $own[1]("a b").length }), used as $value(2).count
//
// For the guard, `guard-bundles.mjs` gives the numbers and `src/apps/guard/units.ts` runs the units. For `check`, those
// are `build-check.mjs` and `src/apps/cli/check-units.ts`.
import { parseSync, visitorKeys } from "oxc-parser";

const FUNCTIONS = /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/;
/** A constant up to this length is copied to where it is used. */
const MAX_COPIED = 40;

/** Whether the child under `key` is the name of a property or a label, and so no variable. */
const isMereName = (parent, key) => key === "label" || ((key === "key" || key === "property") && !parent.computed);

/** Whether the child under `key` is assigned to. `inTarget` says the same of the parent. */
function isTarget(parent, key, inTarget) {
  if (/^(AssignmentExpression|ForInStatement|ForOfStatement)$/.test(parent.type)) return key === "left";
  if (parent.type === "UpdateExpression") return true;
  return inTarget && parent.type !== "MemberExpression" && key !== "right" && key !== "key";
}

/** Each place in `node` that names a variable. */
function variablesIn(node, found = [], isAssigned = false, isShorthand = false) {
  const { type, name, start, end } = node;
  if (type === "Identifier") found.push({ name, start, end, isAssigned, isShorthand });
  for (const key of visitorKeys[type]) {
    if (!node[key] || isMereName(node, key)) continue;
    const inShorthand = node.shorthand || (isShorthand && key === "left");
    for (const child of Array.isArray(node[key]) ? node[key] : [node[key]])
      if (child) variablesIn(child, found, isTarget(node, key, isAssigned), inShorthand);
  }
  return found;
}

const assignedIn = (node, isPattern = false) =>
  variablesIn(node, [], isPattern).flatMap(({ name, isAssigned }) => (isAssigned ? name : []));

/** The text of `node`, with `replacement(name)` in the place of each variable for which that gives one. */
function rewritten(code, node, replacement) {
  let [text, at] = ["", node.start];
  for (const { name, start, end, isShorthand } of variablesIn(node).sort((a, b) => a.start - b.start)) {
    const other = replacement(name);
    if (other === undefined) continue;
    text += code.slice(at, start) + (isShorthand ? `${name}: ${other}` : other);
    at = end;
  }
  return text + code.slice(at, node.end);
}

/** Each has `names`, and either the code that is `imported`, or a `value` and perhaps a `pattern` that takes it apart. */
function declarationsIn(statement) {
  if (statement.type === "ImportDeclaration") {
    const module = statement.source.value === "node:process" ? "process" : `require(${statement.source.raw})`;
    return statement.specifiers.map(({ local, imported }) => ({
      names: [local.name],
      imported: imported ? `${module}.${imported.name}` : module,
    }));
  }
  if (statement.type === "VariableDeclaration")
    return statement.declarations.map(({ id, init }) => ({
      names: assignedIn(id, true),
      pattern: id.type === "Identifier" ? undefined : id,
      value: init,
    }));
  return statement.id ? [{ names: [statement.id.name], value: statement }] : [];
}

/**
 * A statement that declares nothing is taken for `filling` a table: the one whose property it sets, or else the last one
 * declared of those that it names.
 */
function declarationsOf(code, { program, comments }) {
  const files = comments.filter(({ value }) => /^ (src|\S*node_modules)\/\S+$/.test(value));
  const all = [];
  let file = "";
  for (const statement of program.body.filter(({ type }) => type !== "ExportNamedDeclaration")) {
    while (files[0]?.end < statement.start) file = files.shift().value.trim();
    const declared = declarationsIn(statement).map((one) => ({ ...one, file, filling: [] }));
    all.push(...declared);
    if (declared.length > 0) continue;
    const named = new Set(variablesIn(statement).map(({ name }) => name));
    const isFilled = ({ names, value }) => !FUNCTIONS.test(value?.type) && names.some((name) => named.has(name));
    const target = statement.expression?.left?.object?.name;
    const table = all.findLast(({ names }) => names.includes(target)) ?? all.findLast(isFilled);
    if (!table || (file.startsWith("src/") && table !== all.at(-1)))
      throw new Error(
        `A build in units would never run this in ${file}: ${code.slice(statement.start, statement.end)}`,
      );
    table.filling.push(statement);
  }
  return all;
}

function formOf({ names, pattern, value, filling }, assigned) {
  if (pattern || assigned.has(names[0])) return "box";
  if (filling.length > 0) return "table";
  if (FUNCTIONS.test(value?.type)) return "function";
  return value?.type === "Literal" && !value.regex && value.raw.length <= MAX_COPIED ? "copied" : "value";
}

/** `outside` gives the code that stands for another unit's variable. */
function textOf(code, { form, names, pattern, value, imported, filling }, outside) {
  const own = (name) => (form === "box" ? `$box.${name}` : name);
  // `function f() {}` and `class C {}` keep their own name, and an arrow function has none.
  const isOwn = (name) => names.includes(name) && (filling.length > 0 || form === "box" || value.id?.name === name);
  const inside = (node) => rewritten(code, node, (name) => (isOwn(name) ? own(name) : outside(name)));
  const made = imported ?? (value ? inside(value) : "undefined");
  if (form === "function") return made;
  if (form === "value") return `() => (${made})`;
  const steps = [`(${pattern ? inside(pattern) : own(names[0])} = ${made});`, ...filling.map(inside)].join("\n");
  return form === "box"
    ? `() => { const $box = {}; ${steps} return $box; }`
    : `() => { let ${names[0]}; ${steps} return ${names[0]}; }`;
}

/**
 * `code` is esbuild's output as an ES module, not minified: there, no inner variable has the name of an outer one.
 * A unit has the `file` that it comes from, the `names` that it declares, its `form`, the units that it `uses`, and
 * `text(refer)`. `refer(unit)` gives the code for another unit's function or value.
 */
export function unitsOf(code) {
  const parsed = parseSync("guard.mjs", code, { preserveParens: false });
  const assigned = new Set(assignedIn(parsed.program));
  const all = declarationsOf(code, parsed).map((one) => ({ ...one, form: formOf(one, assigned) }));
  const byName = new Map(all.flatMap((one) => one.names.map((name) => [name, one])));

  function reference(name, refer) {
    const one = byName.get(name);
    if (!one) return undefined;
    if (one.form === "copied") return `(${one.value.raw})`;
    // Without the comma, a call of `list[1]` would get the list as its `this`.
    if (one.form === "function" && /\bthis\b/.test(code.slice(one.value.start, one.value.end)))
      return `(0, ${refer(one)})`;
    return `(${refer(one)}${one.form === "box" ? `.${name}` : ""})`;
  }

  const isUnit = ({ form }) => form !== "copied";
  for (const one of all) {
    const named = [one.pattern, one.value, ...one.filling].flatMap((node) => (node ? variablesIn(node) : []));
    one.uses = [...new Set(named.flatMap(({ name }) => byName.get(name) ?? []))].filter(isUnit);
    one.text = (refer) => textOf(code, one, (name) => reference(name, refer));
  }
  return all.filter(isUnit);
}
