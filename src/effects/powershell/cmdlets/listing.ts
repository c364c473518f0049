// Cmdlets that find files, and that take paths apart.

import { basename, dirname, relative } from "../../../host/paths.ts";
import { pushFolder } from "../../context.ts";
import { kindOf } from "../../files.ts";
import { either } from "../../interpreter/conditions.ts";
import { isKnown } from "../../unknown.ts";
import { changeFolder, homeOf, isHidden, isOutOfSight, popFolder } from "../../windows-shells.ts";
import { childrenOf, exists, extensionOf, itemAt, located, stemOf } from "../items.ts";
import { getVariable } from "../scope.ts";
import { fromTruth, type Item, is, numberOf, type Stream, textOf, textsOf, UNKNOWN } from "../values.ts";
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
import { storedItems } from "./stores.ts";

/** Whether a path is a placeholder for the files of a folder that cannot be listed. */
const isPlaceholder = (path: string): boolean => basename(path) === "*" || !isKnown(path);

function listChildren(call: CmdletCall): Stream {
  const { scope, named } = call;
  const typed = givenPaths(call);
  const given = typed.length > 0 || call.input ? typed : ["."];
  const depth = named.has("depth") ? numberOf(named.get("depth")) || 0 : call.on("recurse") ? Infinity : 0;
  const attributes = call.text("attributes");
  const showsHidden = call.on("force") || call.on("hidden") || /(^|[^!])\bh/i.test(attributes);
  const hides = showsHidden ? undefined : (name: string) => isHidden(scope, name);
  const isSelected = selection(call) ?? (() => true);
  const onlyFiles = call.on("file") || /!d/i.test(attributes);
  const onlyFolders = call.on("directory") || /^d/i.test(attributes);
  const isWanted = ({ path, isFolder }: Item): boolean =>
    isPlaceholder(path) ||
    (isSelected(path) &&
      !(isFolder ? onlyFiles : onlyFolders) &&
      (!call.on("hidden") || isHidden(scope, basename(path))));
  const found = given.flatMap((value) => {
    if (isOtherStore(textOf(value))) return [];
    const path = located(scope, textOf(value));
    const isPattern = !named.has("literalpath") && !is(value, "item") && /[*?]/.test(basename(path));
    // With `-Recurse`, a last part that is a pattern, or names no folder, is looked for at every level.
    const isSought = depth > 0 && isKnown(path) && !is(value, "item") && !/^\*+$/.test(basename(path));
    if (isSought && (isPattern || (!kindOf(scope, path) && !/[*?]/.test(path) && !isOutOfSight(scope, path)))) {
      const matches = namesTest({ ...call, named: new Map([["include", basename(path)]]) }, "include") ?? (() => true);
      const below = filesOf(call, [dirname(path)]).flatMap((folder) => childrenOf(scope, folder, depth, hides));
      return below.filter((item) => matches(item.path)).map((item) => ({ item, top: dirname(path) }));
    }
    return filesOf(call, [value]).flatMap((top) => {
      const item = itemAt(scope, top);
      if (!item.isFolder && !isOutOfSight(scope, top)) return kindOf(scope, top) ? { item, top: dirname(top) } : [];
      const own = isPattern ? [{ item, top: dirname(top) }] : [];
      const children = isPattern && depth === 0 ? [] : childrenOf(scope, top, depth, hides);
      return [...own, ...children.map((child) => ({ item: child, top }))];
    });
  });
  const wanted = found.filter(({ item }) => isWanted(item));
  return [...storedItems(call), ...wanted.map(({ item, top }) => (call.on("name") ? relative(top, item.path) : item))];
}

const existing = (call: CmdletCall): Item[] =>
  chosenFiles(call).flatMap((path) => (exists(call.scope, path) === false ? [] : itemAt(call.scope, path)));

function testPath(call: CmdletCall): Stream {
  const type = call.text("pathtype").toLowerCase();
  const kind = type.startsWith("l") ? "file" : type.startsWith("c") ? "folder" : undefined;
  return givenPaths(call).map((value) => {
    if (isOtherStore(textOf(value)) || call.on("isvalid")) return UNKNOWN;
    const answers = chosenFiles(call, [value]).map((path) => exists(call.scope, path, kind));
    return fromTruth(answers.reduce(either, call.scope.world.disk.unsure && answers.length === 0 ? undefined : false));
  });
}

function splitPath(call: CmdletCall): Stream {
  return givenPaths(call).map((value) => {
    const path = textOf(value).replaceAll("\\", "/");
    if (call.on("leaf")) return basename(path);
    if (call.on("leafbase")) return stemOf(path);
    if (call.on("extension")) return extensionOf(path);
    if (call.on("qualifier") || call.on("noqualifier") || call.on("isabsolute") || !isKnown(basename(path)))
      return UNKNOWN;
    return path.includes("/") ? dirname(path) : "";
  });
}

function setLocation(call: CmdletCall, otherwise: string): void {
  const [given = otherwise] = givenPaths(call);
  const [path] = given === "-" ? [UNKNOWN] : filesOf(call, [given]);
  if (path !== undefined) changeFolder(call.scope, path);
}

export const listing: readonly Cmdlet[] = [
  {
    names: "Get-ChildItem gci ls dir",
    takes: `Path# Filter# ${PATHS} Recurse,s Depth= File,af Directory,ad Hidden,ah,h Name Attributes= FollowSymlink`,
    run: listChildren,
  },
  { names: "Get-Item gi", takes: PATHS, run: (call) => [...storedItems(call), ...existing(call)] },
  {
    names: "Resolve-Path rvpa, Convert-Path cvpa",
    takes: `${PATHS} Relative RelativeBasePath=`,
    run: (call) =>
      existing(call).map((item) => (call.on("relative") ? `./${relative(call.scope.shell.cwd, item.path)}` : item)),
  },
  { names: "Test-Path", takes: `${PATHS} PathType,Type= IsValid NewerThan= OlderThan=`, run: testPath },
  {
    names: "Join-Path",
    takes: "Path# ChildPath# AdditionalChildPath= Resolve",
    run(call) {
      const parts = [call.named.get("childpath"), call.named.get("additionalchildpath"), call.rest].flatMap(textsOf);
      return givenPaths(call).map((parent) => [textOf(parent).replace(/[\\/]$/, ""), ...parts].join("/"));
    },
  },
  {
    names: "Split-Path",
    takes: "Path# LiteralPath= Parent Leaf LeafBase Extension Qualifier NoQualifier IsAbsolute Resolve",
    run: splitPath,
  },
  { names: "Get-Location gl pwd", run: ({ scope }) => [getVariable(scope, "pwd")] },
  {
    names: "Set-Location sl cd chdir",
    takes: `${PATHS} PassThru`,
    run: (call) => setLocation(call, homeOf(call.scope)),
  },
  {
    names: "Push-Location pushd",
    takes: `${PATHS} StackName=`,
    run(call) {
      pushFolder(call.scope);
      setLocation(call, ".");
    },
  },
  { names: "Pop-Location popd", run: ({ scope }) => popFolder(scope) },
];
