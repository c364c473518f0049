// The static methods of .NET that reach files, the environment or other code, and those that build a path.

import { basename, dirname, relative } from "../../host/paths.ts";
import { cmdWords } from "../../syntax/cmd/parse.ts";
import { reveal } from "../context.ts";
import { copy, kindOf, makeFolder, move, read, remove, write } from "../files.ts";
import { flow } from "../flow.ts";
import { not } from "../interpreter/conditions.ts";
import { fromBase64 } from "../programs/filters.ts";
import { isKnown } from "../unknown.ts";
import { dosMatcher, homeOf, pathOf, startProgram } from "../windows-shells.ts";
import { environmentEntries } from "./environment.ts";
import { childrenOf, exists, extensionOf, itemAt, save, stemOf, wholeText } from "./items.ts";
import { escapeRegex, formatted, joinedBy, regexOf, replaced, split } from "./operators.ts";
import { getVariable, type Scope, setLocal, show } from "./scope.ts";
import { scriptOf } from "./scripts.ts";
import {
  collected,
  derived,
  flowOf,
  fromTruth,
  is,
  listOf,
  originsIn,
  table,
  textOf,
  truthOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values.ts";

interface MethodCall {
  readonly scope: Scope;
  readonly name: string;
  readonly args: readonly Value[];
  text(at?: number): string;
  path(at?: number): string;
}

/** Without a result, the method gives nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: most methods that touch a file give nothing
type Method = (call: MethodCall) => Value | void;

export const netPath = (scope: Scope, value: Value | undefined): string =>
  pathOf({ ...scope, shell: { ...scope.shell, cwd: scope.processFolder } }, textOf(value));

/** The bytes of UTF-16, one to a character, as text. */
export const fromUtf16 = (bytes: string): string =>
  new TextDecoder("utf-16le").decode(Uint8Array.from(bytes, (character) => character.charCodeAt(0)));

function writeAll({ scope, name, args: [, content = null], path }: MethodCall): void {
  const text = name.endsWith("lines") ? flowOf(listOf(content)) : flow(textOf(content), originsIn(content));
  save(scope, path(), text, name.startsWith("append"), name.endsWith("text"));
}

function transfer({ scope, name, args, path }: MethodCall): void {
  if (kindOf(scope, path(1)) && truthOf(args[2]) === false) return;
  if (name.startsWith("copy")) copy(scope, path(), path(1), { recursive: true });
  else move(scope, path(), path(1));
}

function list({ scope, name, args, path, text }: MethodCall): Value {
  const matches = dosMatcher(args.length > 1 ? text(1) : "*");
  const isWanted = (isFolder: boolean): boolean =>
    /entries|infos/.test(name) || isFolder === name.endsWith("directories");
  const found = childrenOf(scope, path(), /^(all|1)/i.test(text(2)) ? Infinity : 0);
  return found.filter((item) => isWanted(item.isFolder) && matches(basename(item.path)));
}

/** A writer keeps its path, and each of its writes adds to the file. */
function writer({ scope, name, args, path }: MethodCall): Value {
  if (is(args[0], "table")) return args[0];
  const append = name === "appendtext" || name === "openwrite" || (name === "new" && args[1] === true);
  write(scope, path(), flow(""), { append });
  return table([["Path", path()]], "writer");
}

const reader: Method = ({ scope, args: [from], path }) =>
  unknownFrom(is(from, "traced") ? from : [read(scope, path())]);

function open(call: MethodCall): ReturnType<Method> {
  if (/^(create|truncate)$/i.test(call.text(1))) return writer({ ...call, name: "create" });
  return /append/i.test(call.text(1)) ? writer({ ...call, name: "appendtext" }) : reader(call);
}

const USER_FOLDERS: Readonly<Record<string, string>> = {
  userprofile: "",
  desktop: "/Desktop",
  mydocuments: "/Documents",
  personal: "/Documents",
  mypictures: "/Pictures",
  applicationdata: "/AppData/Roaming",
  localapplicationdata: "/AppData/Local",
};

export function temporaryFile(scope: Scope): string {
  const path = pathOf(scope, `${textOf(getVariable(scope, "env:TEMP"))}/tmp${scope.world.steps}.tmp`);
  if (isKnown(path)) scope.world.disk.set(scope.world.disk.real(path), { kind: "file", content: flow("") });
  return path;
}

const slashed = (text: string): string => text.replaceAll("\\", "/");

/** By the last part of the type's name, and then by the names of the methods. */
const METHODS: Readonly<Record<string, Readonly<Record<string, Method>>>> = {
  file: {
    delete: ({ scope, path }) => remove(scope, path()),
    "readalltext readallbytes": ({ scope, path }) => wholeText(scope, path()),
    "readalllines readlines": ({ scope, path }) => listOf(collected([read(scope, path())])),
    "writealltext writealllines writeallbytes appendalltext appendalllines": writeAll,
    "copy move": transfer,
    replace: ({ scope, path }) => move(scope, path(), path(1)),
    exists: ({ scope, path }) => fromTruth(exists(scope, path(), "file")),
    "create createtext appendtext openwrite": writer,
    "openread opentext": reader,
    open,
  },
  directory: {
    delete({ scope, path, args }) {
      if (truthOf(args[1]) !== false || scope.world.disk.list(path()).length === 0)
        remove(scope, path(), { recursive: true });
    },
    move: transfer,
    createdirectory: ({ scope, path }) => makeFolder(scope, path()),
    exists: ({ scope, path }) => fromTruth(exists(scope, path(), "folder")),
    getcurrentdirectory: ({ scope }) => scope.processFolder,
    getparent: ({ scope, path }) => itemAt(scope, dirname(path())),
    "getfiles getdirectories getfilesystementries getfilesysteminfos enumeratefiles enumeratedirectories enumeratefilesystementries":
      list,
  },
  filesystem: {
    "deletefile deletedirectory deletefolder": ({ scope, path, args }) =>
      remove(scope, path(), { recursive: true, isAccountedFor: /SendToRecycleBin/i.test(textOf([...args])) }),
    "copyfile copydirectory copyfolder movefile movedirectory movefolder": transfer,
  },
  path: {
    "combine join": ({ name, args }) =>
      args
        .flatMap(listOf)
        .map(textOf)
        .reduce((all, part) => (name === "combine" && /^([a-z]:|[\\/])/i.test(part) ? part : `${all}/${part}`), "."),
    getfullpath: ({ path }) => path(),
    getrelativepath: ({ path }) => (isKnown(path() + path(1)) ? relative(path(), path(1)) : UNKNOWN),
    getfilename: ({ text }) => basename(slashed(text())),
    getfilenamewithoutextension: ({ text }) => stemOf(slashed(text())),
    getextension: ({ text }) => extensionOf(slashed(text())),
    getdirectoryname: ({ text }) => dirname(slashed(text())),
    changeextension: ({ text }) => `${text().replace(/\.[^./\\]*$/, "")}.${text(1).replace(/^\./, "")}`,
    gettemppath: ({ scope }) => `${textOf(getVariable(scope, "env:TEMP"))}/`,
    gettempfilename: ({ scope }) => temporaryFile(scope),
    getrandomfilename: ({ scope }) => `random${scope.world.steps}`,
    directoryseparatorchar: () => "/",
  },
  environment: {
    getenvironmentvariable: ({ scope, text }) => getVariable(scope, `env:${text()}`),
    getenvironmentvariables: ({ scope }) => table(environmentEntries(scope)),
    setenvironmentvariable({ scope, text, args }) {
      if (/^machine$/i.test(text(2))) startProgram(scope, ["reg", "add", "HKLM\\Environment"]);
      else setLocal(scope, `env:${text()}`, args[1] ?? null);
    },
    expandenvironmentvariables({ scope, text }) {
      const parts = text()
        .split(/%(\w+)%/)
        .map((part, at) => (at % 2 ? getVariable(scope, `env:${part}`) : part));
      return joinedBy(parts, "");
    },
    getfolderpath({ scope, text }) {
      const folder = USER_FOLDERS[text().toLowerCase()];
      return typeof folder === "string" ? homeOf(scope) + folder : UNKNOWN;
    },
    currentdirectory: ({ scope }) => scope.processFolder,
    newline: () => "\n",
  },
  string: {
    "isnullorempty isnullorwhitespace": ({ text }) => fromTruth(not(truthOf(text().trim()))),
    join: ({ text, args }) => joinedBy(args.slice(1).flatMap(listOf), text()),
    concat: ({ args }) => joinedBy(args.flatMap(listOf), ""),
    format: ({ args: [template = null, ...values] }) => formatted(template, values.flatMap(listOf)),
    empty: () => "",
  },
  regex: {
    escape: ({ text, args }) => derived(escapeRegex(text()), args[0]),
    replace: ({ text, args }) =>
      replaced(args[0] ?? null, args.length > 3 ? undefined : regexOf(text(1), "g"), args[2]),
    split: ({ text, args }) => split(args[0] ?? null, regexOf(text(1), "g")),
    ismatch: () => UNKNOWN,
  },
  convert: {
    tobase64string: ({ text, args }) => derived(/^[\0-\xff]*$/.test(text()) ? btoa(text()) : UNKNOWN, args[0]),
    frombase64string: ({ text, args }) => derived(fromBase64(text()) ?? UNKNOWN, args[0]),
  },
  encoding: { "unicode utf8 ascii default": ({ name }) => table([], name === "unicode" ? "utf-16" : "utf-8") },
  scriptblock: { create: ({ scope, args }) => scriptOf(scope, args[0] ?? "") },
  console: { "write writeline": ({ scope, args }) => void show(scope, args) },
  process: { start: ({ scope, text }) => void show(scope, [startProgram(scope, [text(), ...cmdWords(text(1))])]) },
  zipfile: {
    createfromdirectory({ scope, path }) {
      write(scope, path(1), read(scope, path(), { recursive: true }));
    },
    extracttodirectory: ({ scope, path }) =>
      reveal(scope, startProgram(scope, ["unzip", "-qo", path(), "-d", path(1)])),
  },
  fileinfo: { new: ({ scope, path }) => itemAt(scope, path()) },
  directoryinfo: { new: ({ scope, path }) => itemAt(scope, path()) },
  filestream: { new: open },
  streamreader: { new: reader },
  streamwriter: { new: writer },
  webclient: { new: () => table([], "web") },
  httpclient: { new: () => table([], "web") },
  filesystemobject: { new: () => table([], "type filesystem") },
  shell: {
    new: () => table([], "type shell"),
    "run exec": ({ scope, text }) => void startProgram(scope, ["cmd", "/c", text()]),
  },
  hashtable: { new: () => table([]) },
  list: { new: ({ args }) => args.flatMap(listOf) },
  // These change the list in place.
  array: { "reverse sort clear": ({ args }) => void listOf(args[0]).push(UNKNOWN) },
  arraylist: { new: () => [] },
  guid: { newguid: ({ scope }) => `guid${scope.world.steps}` },
};

/** Calls a static method or, without `args`, gives a static property. `new` makes an object. */
export function callStatic(scope: Scope, type: string, name: string, args?: readonly Value[]): Value {
  const short = type
    .toLowerCase()
    .replace(/[[`].*/, "")
    .replace(/^.*\./, "");
  const methods = Object.hasOwn(METHODS, short) ? Object.entries(METHODS[short] ?? {}) : [];
  const method = methods.find(([names]) => names.split(" ").includes(name))?.[1];
  // The member of an enumeration is used by its name.
  if (!method) return !args && /(option|mode|folder|target)$/.test(short) ? name : unknownFrom(args);
  const text = (at = 0): string => textOf(args?.[at]);
  return method({ scope, name, args: args ?? [], text, path: (at = 0) => netPath(scope, args?.[at]) }) ?? null;
}
