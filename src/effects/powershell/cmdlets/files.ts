// Cmdlets that make, move and remove files.

import { basename, dirname } from "../../../host/paths.ts";
import { copy, destination, kindOf, link, makeFolder, move, read, remove, write } from "../../files.ts";
import { flow, joined } from "../../flow.ts";
import { isOutOfSight, startProgram } from "../../windows-shells.ts";
import { temporaryFile } from "../dotnet.ts";
import { childrenOf, itemAt, located } from "../items.ts";
import { collected, originsIn, type Stream, textOf } from "../values.ts";
import {
  type Cmdlet,
  type CmdletCall,
  chosenFiles,
  filesOf,
  givenPaths,
  isOtherStore,
  namesTest,
  PATHS,
  selection,
} from "./cmdlet.ts";
import { changeStored } from "./stores.ts";

/** A full folder without `-Recurse` counts too: PowerShell then asks, and its default answer is yes. */
function removeItems(call: CmdletCall): void {
  const { scope } = call;
  const [isSelected, isExcluded] = [selection(call), namesTest(call, "exclude")];
  changeStored(call, undefined, true);
  for (const top of filesOf(call, [...givenPaths(call), ...call.rest])) {
    if (isExcluded?.(top)) continue;
    const isWhole = !isSelected || isSelected(top) || isOutOfSight(scope, top);
    const below = !isWhole && call.on("recurse") ? childrenOf(scope, top, Infinity).map(({ path }) => path) : [];
    // With `-Exclude` alone, PowerShell keeps the excluded files of a folder that it empties.
    const keeps = isExcluded && ((path: string) => !isExcluded(path));
    const isEmptied = isWhole && keeps && childrenOf(scope, top, Infinity).some(({ path }) => !keeps(path));
    for (const path of isWhole ? [top] : below.filter((one) => isSelected?.(one)))
      remove(scope, path, { recursive: true, keeps: isEmptied ? keeps : undefined });
  }
}

function eachTransfer(call: CmdletCall, transfer: (source: string, target: string) => void): void {
  const { scope } = call;
  const isFiltered = call.on("recurse");
  for (const source of isFiltered ? filesOf(call) : chosenFiles(call)) {
    const typed = call.text("destination", itemAt(scope, source)) || ".";
    const target = located(scope, typed) + (/[\\/]$/.test(typed) && kindOf(scope, source) !== "folder" ? "/" : "");
    transfer(source, destination(scope, source, target));
  }
}

function copyItems(call: CmdletCall): void {
  const [isSelected, isExcluded] = [selection(call), namesTest(call, "exclude")];
  eachTransfer(call, (source, target) => {
    const isFolder = kindOf(call.scope, source) === "folder";
    if (isFolder ? isExcluded?.(source) : isSelected?.(source) === false) return;
    if (isFolder && !call.on("recurse")) makeFolder(call.scope, target);
    else copy(call.scope, source, target, { recursive: true, keeps: isFolder ? isSelected : undefined });
  });
}

function newItems(call: CmdletCall, type: string): Stream {
  const { scope, named } = call;
  const given = givenPaths(call, { piped: false }).map(textOf);
  const value = named.get("value") ?? collected(call.input ?? []);
  changeStored(call, value ?? "");
  return (given.length > 0 ? given : ["."]).flatMap((typed) => {
    if (isOtherStore(typed)) return [];
    const path = located(scope, named.has("name") ? `${typed}/${call.text("name")}` : typed);
    if (/^d/i.test(type)) makeFolder(scope, path);
    else if (kindOf(scope, path) && !call.on("force")) return [];
    else if (/^[sjh]/i.test(type)) link(scope, located(scope, textOf(value)), path);
    else write(scope, path, flow(textOf(value), originsIn(value)));
    return itemAt(scope, path);
  });
}

const NEW_ITEM = "Path# Name= ItemType,Type= Value,Target= Force";

export const files: readonly Cmdlet[] = [
  { names: "Remove-Item ri rm del erase rd rmdir", takes: `${PATHS} Recurse`, changes: true, run: removeItems },
  {
    names: "Copy-Item cpi cp copy",
    takes: `${PATHS} Destination# Recurse Container PassThru`,
    changes: true,
    run: copyItems,
  },
  {
    names: "Move-Item mi mv move",
    takes: `${PATHS} Destination# PassThru`,
    changes: true,
    run: (call) =>
      eachTransfer(call, (source, target) => {
        if (call.on("force") || !kindOf(call.scope, target)) move(call.scope, source, target);
      }),
  },
  {
    names: "Rename-Item rni ren",
    takes: `${PATHS} NewName# PassThru`,
    changes: true,
    run(call) {
      for (const source of filesOf(call)) {
        const name = basename(call.text("newname", itemAt(call.scope, source)).replaceAll("\\", "/"));
        const target = `${dirname(source)}/${name}`;
        if (!kindOf(call.scope, target)) move(call.scope, source, target);
      }
    },
  },
  { names: "New-Item ni", takes: NEW_ITEM, changes: true, run: (call) => newItems(call, call.text("itemtype")) },
  { names: "mkdir md", takes: NEW_ITEM, changes: true, run: (call) => newItems(call, "directory") },
  { names: "New-TemporaryFile", run: ({ scope }) => [itemAt(scope, temporaryFile(scope))] },
  {
    names: "Set-Item si, Set-ItemProperty sp, New-ItemProperty",
    takes: `${PATHS} Value# Name= Type,PropertyType=`,
    changes: true,
    run: (call) => changeStored(call, call.named.get("value") ?? ""),
  },
  {
    names: "Clear-Item cli, Remove-ItemProperty rp",
    takes: `${PATHS} Name#`,
    changes: true,
    run: (call) => changeStored(call),
  },
  {
    names: "Compress-Archive",
    takes: `${PATHS} DestinationPath# CompressionLevel= Update`,
    changes: true,
    run(call) {
      const packed = joined(filesOf(call).map((path) => read(call.scope, path, { recursive: true })));
      write(call.scope, located(call.scope, call.text("destinationpath")), packed, { edits: !call.on("force") });
    },
  },
  {
    names: "Expand-Archive",
    takes: `${PATHS} DestinationPath#`,
    changes: true,
    run(call) {
      for (const path of filesOf(call)) {
        const folder = located(call.scope, call.text("destinationpath") || basename(path, ".zip"));
        startProgram(call.scope, ["unzip", "-q", call.on("force") ? "-o" : "-n", path, "-d", folder]);
      }
    },
  },
];
