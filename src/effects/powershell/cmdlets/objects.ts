// Cmdlets that filter, order and convert what goes through a pipeline.

import { isRecord, jsonIn } from "../../../syntax/formats/record.ts";
import { isNearBudget, spend } from "../../context.ts";
import type { Origin } from "../../flow.ts";
import { isKnown } from "../../unknown.ts";
import { callStatic } from "../dotnet.ts";
import { callMethod, propertyOf, setField } from "../members.ts";
import { applyOperator, joinedBy, order } from "../operators.ts";
import { forEach, type Scope } from "../scope.ts";
import { runOn } from "../scripts.ts";
import {
  collected,
  derived,
  flowOf,
  is,
  isUnknown,
  listOf,
  numberOf,
  originsIn,
  type Stream,
  table,
  textOf,
  traced,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "../values.ts";
import type { Cmdlet, CmdletCall } from "./cmdlet.ts";

const COMPARISONS = "eq ne gt ge lt le like notlike match notmatch contains notcontains in notin"
  .split(" ")
  .flatMap((name) => [name, `c${name}`, `i${name}`]);

/** A property by its name, a script block, or `@{ Name = …; Expression = … }`. */
function column(scope: Scope, item: Value, wanted: Value): [string, Value] {
  if (is(wanted, "script")) return [textOf(wanted), collected(runOn(scope, wanted, item))];
  if (!is(wanted, "table"))
    return [textOf(wanted), /[*?]/.test(textOf(wanted)) ? item : propertyOf(scope, item, textOf(wanted))];
  const field = (start: RegExp): Value => [...wanted.fields].find(([key]) => start.test(key))?.[1].value ?? null;
  return [textOf(field(/^[nl]/)), column(scope, item, field(/^e/))[1]];
}

/** An item for which the test is not known stays in. */
function where(call: CmdletCall): Stream {
  const { scope, named } = call;
  const subject = named.get("property") ?? null;
  const comparison = [...COMPARISONS, "is", "isnot"].find((name) => named.has(name));
  return call.items().filter((item) => {
    if (isNearBudget(scope.world)) return true;
    spend(scope.world, 0, 0.25);
    const [, value] = column(scope, item, subject);
    const test = comparison ? applyOperator(scope, `-${comparison}`, value, named.get("value") ?? null) : value;
    return truthOf(test) !== call.on("not");
  });
}

function forEachObject(call: CmdletCall): Stream {
  const { scope, named, rest } = call;
  const given = [...listOf(named.get("process")), ...rest];
  const [first = null] = given;
  if (!is(first, "script")) {
    const memberOf = (item: Value): Value =>
      (rest.length === 0 ? propertyOf(scope, item, textOf(first)) : null) ??
      callMethod(scope, item, textOf(first), rest);
    const isMethod = /^(delete|trim|tostring)$/i.test(textOf(first));
    return call
      .items()
      .flatMap((item) => listOf(isMethod ? callMethod(scope, item, textOf(first), rest) : memberOf(item)));
  }
  const [begin, process, end] = given.length > 1 ? given : [named.get("begin"), first, named.get("end")];
  const run = (script: Value | undefined, item: Value = null): Stream =>
    is(script, "script") ? runOn(scope, script, item) : [];
  return [...run(begin), ...forEach(scope, call.items(), (item) => run(process, item)), ...run(end)];
}

/** With properties named, only those go on. */
function narrowedTo(call: CmdletCall, items: readonly Value[]): Stream {
  const wanted = listOf(call.named.get("property"));
  if (wanted.length === 0) return items;
  return forEach(call.scope, items, (item) => [table(wanted.map((one) => column(call.scope, item, one)))]);
}

function select(call: CmdletCall): Stream {
  const { scope, named } = call;
  const [first = 0, last = 0, skip = 0, skipLast = 0] = ["first", "last", "skip", "skiplast"].map((name) =>
    numberOf(named.get(name)),
  );
  const all = call.items();
  const isSure = !all.some(isUnknown) && !Number.isNaN(first + last + skip + skipLast);
  const kept = isSure ? all.slice(skip, all.length - skipLast).slice(-last, first || undefined) : all;
  const items =
    named.has("index") && isSure ? listOf(named.get("index")).flatMap((at) => listOf(all[numberOf(at)])) : kept;
  if (!named.has("expandproperty")) return narrowedTo(call, items);
  return items.flatMap((item) => listOf(propertyOf(scope, item, call.text("expandproperty"))));
}

function sort(call: CmdletCall): Stream {
  const { scope } = call;
  const [key] = listOf(call.named.get("property"));
  const keyOf = (item: Value): Value => {
    if (is(item, "item") && /time/i.test(textOf(key))) return scope.world.host.stat(item.path)?.modified ?? 0;
    return key === undefined ? item : column(scope, item, key)[1];
  };
  const sign = call.on("descending") ? -1 : 1;
  const keyed = call.items().map((item) => ({ item, key: keyOf(item) }));
  return keyed.sort((one, other) => sign * order(one.key, other.key) || 0).map(({ item }) => item);
}

function fromJson(data: unknown, origins: readonly Origin[]): Value {
  if (Array.isArray(data)) return data.map((one) => fromJson(one, origins));
  if (isRecord(data)) return table(Object.entries(data).map(([name, one]) => [name, fromJson(one, origins)]));
  return typeof data === "number" || typeof data === "boolean"
    ? data
    : data === null
      ? null
      : traced(String(data), origins);
}

function convertFromJson(call: CmdletCall): Stream {
  const { text, origins } = flowOf(call.stream());
  const data = jsonIn(text());
  return data === undefined ? [traced(UNKNOWN, origins)] : listOf(fromJson(data, origins));
}

function convertFromStringData(call: CmdletCall): Stream {
  const all = joinedBy(call.items("stringdata"), "\n");
  const entries = [...textOf(all).matchAll(/^[ \t]*([^#=\n]+)=(.*)/gm)];
  if (entries.length === 0 && !isKnown(textOf(all))) return [unknownFrom(all)];
  return [table(entries.map(([, name = "", value = ""]) => [name.trim(), derived(value.trim(), all)]))];
}

export const objects: readonly Cmdlet[] = [
  {
    names: "Where-Object where ?",
    takes: `Property,FilterScript# Value# InputObject= Not Is IsNot ${COMPARISONS.join(" ")}`,
    run: where,
  },
  {
    names: "ForEach-Object foreach %",
    takes: "Process,Parallel,MemberName# Begin= End= InputObject= ThrottleLimit=",
    run: forEachObject,
  },
  {
    names: "Select-Object select",
    takes: "Property# ExpandProperty= ExcludeProperty= First= Last= Skip= SkipLast= Index= Unique InputObject=",
    run: select,
  },
  { names: "Sort-Object sort", takes: "Property# Descending Unique CaseSensitive Top= Bottom=", run: sort },
  {
    names: "Format-Table ft, Format-List fl, Format-Wide fw",
    takes: "Property# AutoSize Wrap HideTableHeaders GroupBy= Force InputObject=",
    run: (call) => (call.named.has("property") ? narrowedTo(call, call.items()) : call.stream()),
  },
  { names: "Get-Unique gu", run: (call) => call.stream() },
  {
    names: "Out-String",
    takes: "Stream Width= InputObject= NoNewline",
    run: (call) => (call.on("stream") ? call.stream() : [joinedBy([...call.items(), ""], "\n")]),
  },
  {
    names: "Measure-Object measure",
    takes: "Property# Sum Average Maximum Minimum Line Word Character",
    run: (call) => [table([["Count", call.items().some(isUnknown) ? UNKNOWN : call.items().length]], "measure")],
  },
  { names: "ConvertFrom-Json", takes: "InputObject# Depth=", run: convertFromJson },
  { names: "ConvertFrom-StringData", takes: "StringData# Delimiter=", run: convertFromStringData },
  {
    names: `ConvertTo-Json, ConvertTo-Csv, ConvertFrom-Csv, ConvertTo-Html, ConvertTo-Xml, Group-Object group, Join-String,
      Compare-Object compare diff, Get-Random`,
    run: ({ input, named, rest }) => [traced(UNKNOWN, originsIn(input, rest, [...named.values()]))],
  },
  {
    names: "Add-Member",
    takes: "MemberType,Type# Name,NotePropertyName# Value,NotePropertyValue# InputObject= PassThru Force",
    run(call) {
      for (const item of call.items())
        if (is(item, "table")) setField(item, call.text("name"), call.named.get("value") ?? null);
      return call.on("passthru") ? call.stream() : [];
    },
  },
  {
    names: "New-Object",
    takes: "TypeName,ComObject# ArgumentList,Args# Property=",
    run: (call) => [
      call.named.get("property") ??
        callStatic(call.scope, call.text("typename"), "new", listOf(call.named.get("argumentlist"))),
    ],
  },
];
