import { lazy } from "../../host/lazy.ts";
import { basename, dirname } from "../../host/paths.ts";
import { type CmdNode, type CmdRedirect, cmdLines, cmdWords, parseCmdLine } from "../../syntax/cmd/parse.ts";
import { lineFinder } from "../../syntax/formats/place.ts";
import {
  type Context,
  deeper,
  inFolder,
  lookUp,
  PastLimit,
  pushFolder,
  spend,
  subshell,
  withStep,
} from "../context.ts";
import { kindOf, read, write } from "../files.ts";
import { type Flow, flow, joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { followBranches } from "../interpreter/branches.ts";
import { forEachItem } from "../interpreter/loops.ts";
import { once, scriptAt } from "../interpreter/script-files.ts";
import { placeIn } from "../interpreter/scripts.ts";
import { derived, originsIn, traced } from "../powershell/values.ts";
import type { Call } from "../program.ts";
import { callOf } from "../program.ts";
import { noticeDownload } from "../run-effect.ts";
import { wholeEnvironment, withListedLines } from "../secrets.ts";
import { hole, isKnown, withoutUnset } from "../unknown.ts";
import { MAX_SCRIPT_LENGTH } from "../unread.ts";
import {
  changeFolder,
  isOutOfSight,
  noticeBuiltIn,
  pathOf,
  popFolder,
  setVariable,
  startProgram,
} from "../windows-shells.ts";
import { withLateVariables, withVariables } from "./expand.ts";
import { cmdCall, entriesOf, fileCommand, pathsOf } from "./files.ts";
import { roundsOf } from "./loops.ts";

interface Batch {
  readonly lines: ReturnType<typeof cmdLines>;
  readonly file?: string;
  lineAt(offset: number): number;
  /** Each label that was jumped to, with the variables at that time, so that the same jump is followed only once. */
  readonly visited: Set<string>;
}

/** In a batch file, `shell.args` holds its arguments, with their quotes. */
interface Cmd extends Context {
  readonly batch: Batch;
  readonly loops: ReadonlyMap<string, string>;
}

const IGNORED = /^(endlocal|title|color|cls|pause|chcp|ver|vol|prompt|timeout|where|break|path|verify)$/;

function runLines(cmd: Cmd, from: number): Result {
  const { batch, shell } = cmd;
  const output: Flow[] = [];
  for (const { text, start } of batch.lines.slice(from)) {
    if (shell.jump) break;
    const placed = batch.file ? withStep(cmd, placeIn(cmd, batch.file, batch.lineAt(start))) : cmd;
    // A batch file that was started by its name is in the chain already.
    const isShown = placed.chain.at(-1)?.text.replaceAll("\\", "/") === text;
    const line = { ...(isShown ? placed : withStep(placed, text)), carried: [] };
    const expanded = withVariables(line, text, batch.file ? shell.args : undefined);
    spend(cmd.world, 0, expanded.length >> 4);
    output.push(runNode(line, parseCmdLine(expanded)));
  }
  return joined(output);
}

function runText(context: Context, text: string, file?: string): Result {
  if (text.length > MAX_SCRIPT_LENGTH) throw new PastLimit("longer than 1 MB");
  const finder = lazy(() => lineFinder(text));
  const batch = {
    lines: cmdLines(text),
    file,
    lineAt: (offset: number) => finder()(offset),
    visited: new Set<string>(),
  };
  const output = runLines({ ...deeper(context, "cmd"), batch, loops: new Map() }, 0);
  context.shell.jump = undefined;
  return output;
}

function withArguments(context: Context, args: readonly string[], run: () => Result): Result {
  const before = context.shell.args;
  context.shell.args = args;
  const output = run();
  Object.assign(context.shell, { args: before, jump: undefined });
  return output;
}

function runLabel(cmd: Cmd, typed: string): Result {
  const { batch, shell } = cmd;
  const label = `:${typed.replace(/^:/, "").toLowerCase()}`;
  const at = batch.lines.findIndex(({ text }) => text.toLowerCase().split(/\s/, 1)[0] === label);
  const state = JSON.stringify([
    label,
    shell.cwd,
    shell.args,
    [...shell.variables.values()].map(({ values }) => values),
  ]);
  if (at === -1 || batch.visited.has(state) || cmd.stack.filter((entry) => entry === label).length > 8) return SILENT;
  batch.visited.add(state);
  // The chain starts again from the batch file, since the lines before the jump do not lead here.
  return runLines({ ...deeper(cmd, label), chain: cmd.chain.slice(0, -2), loops: new Map() }, at);
}

function set(cmd: Cmd, rest: string): Result {
  const [, option, name, value = ""] =
    rest.replace(/^(\/[ap]\s+)?"(.*)"[^"]*$/is, "$1$2").match(/^(\/[ap]\s+)?([^=]+)=(.*)$/is) ?? [];
  if (name === undefined) {
    const isListed = (line: string): boolean => line.toUpperCase().startsWith(rest.toUpperCase());
    const own = [...cmd.shell.variables].flatMap(([key, { origins }]) => (isListed(key) ? origins : []));
    return unknownFlow("set", [
      ...own,
      ...withListedLines([wholeEnvironment(cmd)], isListed, rest ? [rest.toUpperCase()] : []),
    ]);
  }
  const origins = [...cmd.carried, ...(option ? cmd.stdin.origins : [])];
  setVariable(cmd, name.trim(), option ? hole(`%${name}%`) : value, origins);
  return SILENT;
}

function startWindow(cmd: Cmd, rest: string): Result {
  const [, folder] = rest.match(/(?:^|\s)\/d\s*("[^"]*"|\S+)/i) ?? [];
  // The first text in quotes is the window's title.
  const command = rest.replace(
    /^(\/(?:d\s*(?:"[^"]*"|\S+)|[a-z]+)\s+)*("[^"]*"\s*)?(\/(?:d\s*(?:"[^"]*"|\S+)|[a-z]+)\s+)*/i,
    "",
  );
  return /^\w\w+:/.test(command)
    ? SILENT
    : runCommand(inFolder(subshell(cmd), folder && pathOf(cmd, cmdWords(folder)[0] ?? "")), command);
}

function batchFileNamed(cmd: Cmd, name: string): string | undefined {
  if (/(gradlew|mvnw)(\.\w+)?$|node_modules/i.test(name)) return undefined;
  const names = /\.(cmd|bat)$/i.test(name) ? [name] : [`${name}.cmd`, `${name}.bat`];
  return names.map((one) => pathOf(cmd, one)).find((path) => kindOf(cmd, path) === "file");
}

function runCommand(cmd: Cmd, text: string): Result {
  const [, first = "", rest = ""] =
    text.match(/^(echo(?=[.(:])|cd(?=[.\\])|[a-z]+(?=\/[a-z]\b)|(?:"[^"]*"?|[^\s"])+)\s*(.*)$/is) ?? [];
  const [typed = ""] = cmdWords(first);
  const [name, args] = [typed.toLowerCase(), cmdWords(rest)];
  const call = cmdCall(cmd, args);
  const rawArguments = rest.match(/(?:"[^"]*"?|[^\s"])+/g) ?? [];
  spend(cmd.world, 1);
  if (name === "" || IGNORED.test(name) || call.has("?")) return SILENT;
  switch (name) {
    case "echo":
      return /^(on|off)$/i.test(rest)
        ? SILENT
        : flow(`${rest.replace(/^[.(:]/, "")}\n`, originsIn(derived(rest, traced("", cmd.carried))));
    case "set":
      return set(cmd, rest);
    case "setlocal":
      if (/enabledelayedexpansion/i.test(rest)) cmd.shell.settings = ["delayed"];
      return SILENT;
    case "pushd":
    case "cd":
    case "chdir":
      if (name === "pushd") pushFolder(cmd);
      if (call.operands.length > 0) changeFolder(cmd, pathOf(cmd, call.operands.join(" ")));
      return call.operands.length > 0 ? SILENT : flow(`${cmd.shell.cwd}\n`);
    case "popd":
      popFolder(cmd);
      return SILENT;
    case "shift":
      cmd.shell.args = [cmd.shell.args[0] ?? "", ...cmd.shell.args.slice(2)];
      return SILENT;
    case "exit":
    case "goto": {
      const output = name === "goto" ? runLabel(cmd, args[0] ?? "") : SILENT;
      cmd.shell.jump = "return";
      return output;
    }
    case "call":
      if (!rest.startsWith(":")) return runCommand(deeper(cmd, "call"), withVariables(cmd, rest));
      return withArguments(cmd, [cmd.shell.args[0] ?? "", ...rawArguments.slice(1)], () =>
        runLabel(cmd, args[0] ?? ""),
      );
    case "start":
      return startWindow(deeper(cmd, "start"), rest);
  }
  const builtIn = /^(robocopy|xcopy|findstr)$/.test(name) ? undefined : fileCommand(name);
  if (builtIn) {
    noticeBuiltIn(cmd, name, args);
    return builtIn(call) ?? SILENT;
  }
  const file = batchFileNamed(cmd, typed);
  const script = file && scriptAt(callOf(cmd, "cmd"), file);
  if (!file || !script) return startProgram(cmd, [typed, ...args]);
  return once(cmd, [file, ...args], (inner) =>
    withArguments(inner, [file, ...rawArguments], () => runText(inner, script.text, script.file)),
  );
}

function redirected(cmd: Cmd, redirects: readonly CmdRedirect[], run: (cmd: Cmd) => Result): Result {
  const pathFor = (target: string): string =>
    pathOf(cmd, cmdWords(withLateVariables(cmd, target, cmd.loops)).join(" "));
  const input = redirects.findLast(({ operator }) => operator.endsWith("<"));
  let output = run(input ? { ...cmd, stdin: read(cmd, pathFor(input.target)) } : cmd);
  for (const { operator, target } of redirects.filter((one) => one.operator.endsWith(">"))) {
    const takesOutput = /^1?>/.test(operator);
    write(cmd, pathFor(target), takesOutput ? output : undefined, { append: operator.endsWith(">>"), truncates: true });
    if (takesOutput) output = SILENT;
  }
  return output;
}

function holds(cmd: Cmd, { test, operands, ignoresCase }: Extract<CmdNode, { kind: "if" }>): boolean | undefined {
  const [left = "", right = ""] = operands.map((operand) => withLateVariables(cmd, operand, cmd.loops));
  if (test === "defined") return lookUp(cmd, left.toUpperCase()) !== undefined;
  if (test === "exist") {
    const typed = cmdWords(left).join(" ");
    const paths = pathsOf(cmd, typed.replace(/[\\/]nul$/i, ""));
    const isUnsure = cmd.world.disk.unsure || paths.some((path) => isOutOfSight(cmd, path));
    return paths.some((path) => kindOf(cmd, path)) || (isUnsure ? undefined : false);
  }
  const [one = "", other = ""] = [left, right].map((text) => withoutUnset(ignoresCase ? text.toLowerCase() : text));
  if (!/^(==|equ|neq)$/.test(test) || !isKnown(one + other)) return undefined;
  return (one === other) === (test !== "neq");
}

function runFor(cmd: Cmd, node: Extract<CmdNode, { kind: "for" }>): Result {
  const set = withLateVariables(cmd, node.set, cmd.loops);
  const { rounds, origins } = roundsOf(cmd, node, set, (command) => runText(subshell(cmd), command));
  const runRound = (round: string): Result => {
    const first = node.variable.charCodeAt(0);
    const values = round.split("\0").map((value, at) => [String.fromCharCode(first + at), value] as const);
    const loops = new Map([...cmd.loops, ...values]);
    return runNode({ ...cmd, loops, carried: [...cmd.carried, ...origins] }, node.body);
  };
  const items = rounds.map((values) => values.join("\0"));
  return forEachItem(cmd, items, runRound, () => !cmd.shell.jump);
}

function runNode(cmd: Cmd, node: CmdNode | undefined): Result {
  if (!node || cmd.shell.jump) return SILENT;
  switch (node.kind) {
    case "command":
      return redirected(cmd, node.redirects, (inner) =>
        runCommand(inner, withLateVariables(inner, node.text, inner.loops)),
      );
    case "group":
      return redirected(cmd, node.redirects, (inner) => joined(node.body.map((one) => runNode(inner, one))));
    case "pair": {
      const first = runNode(cmd, node.left);
      if (node.operator === "|") return runNode({ ...cmd, stdin: first }, node.right);
      const second = (inner: Cmd): Result => runNode(inner, node.right);
      if (node.operator === "||") return joined([first, followBranches(cmd, [second, () => SILENT])]);
      const { jump } = cmd.shell;
      const output = joined([first, second(cmd)]);
      // `check && exit` may not get as far as its `exit`.
      if (node.operator === "&&") cmd.shell.jump = jump;
      return output;
    }
    case "if": {
      const test = holds(cmd, node);
      if (test !== undefined) return runNode(cmd, test === node.isNegated ? node.no : node.yes);
      return followBranches(cmd, [(inner) => runNode(inner, node.yes), (inner) => runNode(inner, node.no)]);
    }
    case "for":
      return runFor(cmd, node);
  }
}

function startCmd(call: Call): Result {
  const inner = subshell(call);
  const at = call.args.findIndex(
    (arg) => /^(\/\/?\w)*\/\/?[ckr]/i.test(arg) && !/^\/\w+\//.test(arg.replace(/\/\w(?=\/)/g, "")),
  );
  inner.shell.settings = call.args.slice(0, at).some((arg) => /^\/+v:on/i.test(arg)) ? ["delayed"] : [];
  noticeDownload(call, at === -1 ? call.stdin : { origins: call.carried });
  if (at === -1) return runText(inner, call.stdin.text());
  const words = [call.args[at]?.replace(/^(\/\/?\w)*?\/\/?[ckr]/i, "") ?? "", ...call.args.slice(at + 1)].filter(
    (word, i) => i > 0 || word,
  );
  const quoted = words.map((word) => (words.length > 1 && /^[^"]*\s[^"]*$|^$/.test(word) ? `"${word}"` : word));
  return runText(inner, quoted.join(" ").replace(/^"(".*"?)"$/s, "$1"));
}

/** Runs a command for each file. Its tests of age are not known, so every file counts. */
function forfiles(call: Call): Result {
  const option = (name: string): string | undefined =>
    call.args.find((_, at) => call.args[at - 1]?.toLowerCase().replace(/^-|^\/\//, "/") === name);
  const isDeep = call.args.some((arg) => /^[-/]+s$/i.test(arg));
  const paths = entriesOf(call, `${option("/p") ?? "."}/${option("/m") ?? "*"}`, isDeep).map(({ path }) => path);
  return forEachItem(call, paths, (path) => {
    const command = (option("/c") ?? "")
      .replace(/@(path|file|relpath)/gi, (_, name) => `"${/^path/i.test(name) ? path : basename(path)}"`)
      .replace(/^cmd\s+\/c\s+/i, "")
      .replace(/@isdir/gi, kindOf(call, path) === "folder" ? "TRUE" : "FALSE");
    return runText(inFolder(subshell(call), dirname(path)), command);
  });
}

/** `cmd`, and the programs that come with Windows. */
export function startWindowsProgram(call: Call): Result {
  if (call.name === "cmd") return startCmd(call);
  return call.name === "forfiles" ? forfiles(call) : (fileCommand(call.name)?.(cmdCall(call, call.args)) ?? SILENT);
}
