// The drives that are not disks: `Env:`, `Variable:`, `Alias:`, `Function:` and the registry.

import { nameMatcher, startProgram } from "../../windows-shells.ts";
import { environmentEntries } from "../environment.ts";
import { entryOf } from "../members.ts";
import { getVariable, setLocal } from "../scope.ts";
import { scriptOf } from "../scripts.ts";
import { textOf, UNKNOWN, type Value } from "../values.ts";
import { type CmdletCall, givenPaths, isOtherStore } from "./cmdlet.ts";

function storedPaths(call: CmdletCall, piped: boolean): { path: string; store: string; name: string }[] {
  return givenPaths(call, { piped })
    .map(textOf)
    .filter(isOtherStore)
    .map((path) => {
      const [, store = "", name = ""] = path.match(/^(\w+):+[\\/]?(.*)$/s) ?? [];
      return { path, store: store.toLowerCase(), name };
    });
}

/** The entries that the call's paths name, or with `valuesOnly` what they hold. */
export function storedItems(call: CmdletCall, valuesOnly = false): Value[] {
  return storedPaths(call, true).flatMap(({ store, name }) => {
    if (store !== "env") return UNKNOWN;
    const matches = nameMatcher(name || "*");
    const entries: [string, Value][] = /^\w+$/.test(name)
      ? [[name, getVariable(call.scope, `env:${name}`)]]
      : environmentEntries(call.scope).filter(([key]) => matches(key));
    return entries.map(([key, value]) => (call.on("name") ? key : valuesOnly ? value : entryOf(key, value)));
  });
}

/** Sets the entries that the call's paths name. Without a value, removes them. */
export function changeStored(call: CmdletCall, value?: Value, piped = false): void {
  const { scope } = call;
  for (const { path, store, name: typed } of storedPaths(call, piped)) {
    const name = typed || call.text("name");
    if (/^(hk|registry$)/.test(store)) startProgram(scope, ["reg", value === undefined ? "delete" : "add", path]);
    else if (store === "env") setLocal(scope, `env:${name}`, value ?? null);
    else if (value !== undefined)
      setLocal(scope, `${store}:${name.toLowerCase()}`, store === "function" ? scriptOf(scope, value) : value);
  }
}
