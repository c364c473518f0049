// Cmdlets that read, search and write the text of files.

import { readText } from "../../../host/host.ts";
import { basename } from "../../../host/paths.ts";
import { kindOf, read, readAll } from "../../files.ts";
import { type Flow, flow, fromLines, linesOf, narrowed, unknownFlow } from "../../flow.ts";
import { MAX_SEARCHED_LINE } from "../../programs/filters.ts";
import { isKnown, isWhollyUnknown } from "../../unknown.ts";
import { save, wholeText } from "../items.ts";
import { escapeRegex, regexOf } from "../operators.ts";
import { setLocal } from "../scope.ts";
import {
  collected,
  flowOf,
  is,
  numberOf,
  originsIn,
  type Stream,
  table,
  textOf,
  textsOf,
  traced,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "../values.ts";
import { type Cmdlet, type CmdletCall, chosenFiles, givenPaths, isOtherStore, PATHS } from "./cmdlet.ts";
import { changeStored, storedItems } from "./stores.ts";

/** Past this, files are not opened until a rule asks about one of them. */
const MANY_FILES = 200;

const plainFiles = (call: CmdletCall, values?: readonly Value[]): string[] =>
  chosenFiles(call, values).filter((path) => kindOf(call.scope, path) !== "folder");

function getContent(call: CmdletCall): Stream {
  const { scope, named } = call;
  const paths = plainFiles(call);
  if (paths.length > MANY_FILES) return [unknownFrom([readAll(scope, paths)])];
  const [head, tail] = [numberOf(named.get("totalcount")), numberOf(named.get("tail"))];
  const part = ({ text, origins }: Flow): Flow =>
    flow(
      () => (isWhollyUnknown(text()) ? text() : fromLines(linesOf(text()).slice(-tail || 0, head || undefined))),
      origins,
    );
  return [
    ...storedItems(call, true),
    ...paths.map((path) => (call.on("raw") ? wholeText(scope, path) : part(read(scope, path)))),
  ];
}

function selectString(call: CmdletCall): Stream {
  const { scope, named } = call;
  const regexes = textsOf(named.get("pattern")).map((pattern) =>
    regexOf(call.on("simplematch") ? escapeRegex(pattern) : pattern, call.on("casesensitive") ? "" : "i"),
  );
  const passes = (line: string): boolean =>
    regexes.includes(undefined) ||
    line.length > MAX_SEARCHED_LINE ||
    !isKnown(line) ||
    regexes.some((regex) => regex?.test(line)) !== call.on("notmatch");
  // The real text is searched, since the values of a settings file are holes here.
  const isFoundIn = (path: string): boolean => {
    const text = isKnown(path) && scope.world.disk.isUntouched(path) ? readText(scope.world.host, path) : undefined;
    return text === undefined || text.split(/\r?\n/).some((line) => line !== "" && passes(line));
  };
  // A pattern that cannot get past the `=` of a setting matches only its name.
  const isOfNames = textsOf(named.get("pattern")).every((pattern) =>
    /^\^(\[\^#?=#?\]|\[[\w-]+\]|\\[ws]|[\w*+()])+=?$/.test(pattern),
  );
  const match = (path: string, line: Value): Value => {
    const fields = { Path: path, Filename: basename(path), Line: line, Value: line };
    return call.on("raw") ? line : table(Object.entries(isOfNames ? { ...fields, Matches: UNKNOWN } : fields), "match");
  };
  const piped = named.has("path") || named.has("literalpath") ? undefined : call.items();
  const paths = plainFiles(
    call,
    piped?.filter((item) => is(item, "item")),
  );
  const lines = (piped ?? []).filter((item) => !is(item, "item") && passes(textOf(item)));
  const inFiles =
    paths.length > MANY_FILES
      ? [match(UNKNOWN, traced(UNKNOWN, narrowed(readAll(scope, paths).origins, isFoundIn)))]
      : paths.filter(isFoundIn).map((path) => match(path, unknownFrom([read(scope, path)])));
  const found = [...inFiles, ...lines.map((line) => match("InputStream", line))];
  // How many lines of a file match is not worked out.
  return call.on("quiet") ? [found.length > 0 && UNKNOWN] : found;
}

function writeFiles(call: CmdletCall, content: Flow, append: boolean, piped = false): void {
  const isVerbatim = call.on("nonewline");
  const text = isVerbatim ? flow(() => content.text().replace(/\n$/, ""), content.origins) : content;
  for (const path of chosenFiles(call, givenPaths(call, { piped })))
    if (!call.on("noclobber") || append || !kindOf(call.scope, path)) save(call.scope, path, text, append, isVerbatim);
}

const writesValue =
  (append: boolean) =>
  (call: CmdletCall): void => {
    const content = call.stream("value");
    if (isOtherStore(call.text("path"))) changeStored(call, collected(content));
    writeFiles(call, flowOf(content), append, call.named.has("value"));
  };

const VALUE = `${PATHS} Value# Encoding= NoNewline AsByteStream PassThru`;
const OUTPUT = "FilePath,Path# LiteralPath,PSPath,LP= InputObject= Append Force NoClobber NoNewline Encoding=";

export const content: readonly Cmdlet[] = [
  {
    names: "Get-Content gc cat type",
    takes: `${PATHS} Raw TotalCount,First,Head= Tail,Last= ReadCount= Encoding= Delimiter= AsByteStream Wait`,
    run: getContent,
  },
  {
    names: "Import-Csv ipcsv, Import-Clixml, Import-PowerShellDataFile, Format-Hex fhx, Select-Xml",
    takes: `${PATHS} Delimiter= Header= Encoding= XPath= Count=`,
    run: (call) => [
      unknownFrom(
        call.input,
        plainFiles(call, givenPaths(call, { piped: false })).map((path) => read(call.scope, path)),
      ),
    ],
  },
  {
    names: "Select-String sls",
    takes: `Pattern# ${PATHS} InputObject= SimpleMatch CaseSensitive NotMatch Quiet List Raw AllMatches Context= Encoding=`,
    run: selectString,
  },
  { names: "Set-Content sc", takes: VALUE, changes: true, run: writesValue(false) },
  { names: "Add-Content ac", takes: VALUE, changes: true, run: writesValue(true) },
  { names: "Clear-Content clc", takes: PATHS, changes: true, run: (call) => writeFiles(call, flow(""), false, true) },
  {
    names: "Out-File",
    takes: `${OUTPUT} Width=`,
    changes: true,
    run: (call) => writeFiles(call, flowOf(call.stream()), call.on("append")),
  },
  {
    names: "Export-Csv epcsv, Export-Clixml, Start-Transcript",
    takes: `${OUTPUT} Delimiter= NoTypeInformation Depth= UseQuotes=`,
    changes: true,
    run: (call) => writeFiles(call, unknownFlow("a table", originsIn(call.stream())), call.on("append")),
  },
  {
    names: "Tee-Object tee",
    takes: `${OUTPUT} Variable=`,
    run(call) {
      if (call.named.has("variable"))
        setLocal(call.scope, call.text("variable").toLowerCase(), collected(call.stream()));
      else writeFiles(call, flowOf(call.stream()), call.on("append"));
      return call.stream();
    },
  },
];
