import { relative } from "../../host/paths.ts";
import type { Argument, Stage, Statement } from "../../syntax/powershell/tree.ts";
import { spend, withStatement } from "../context.ts";
import { kindOf, write } from "../files.ts";
import { isKnown } from "../unknown.ts";
import { expandPath, isHidden, noticeBuiltIn, startProgram } from "../windows-shells.ts";
import { cmdletCall } from "./cmdlets/cmdlet.ts";
import { cmdletFor } from "./cmdlets/index.ts";
import { evaluate } from "./expressions.ts";
import { located } from "./items.ts";
import { bind, type Given, wordsOf } from "./parameters.ts";
import { getVariable, type Scope, setLocal } from "./scope.ts";
import { invoke, runFile, runMaybe } from "./scripts.ts";
import {
  collected,
  flowOf,
  is,
  listOf,
  originsIn,
  type Stream,
  textOf,
  textsOf,
  truthOf,
  unknownFrom,
  type Value,
} from "./values.ts";

function evaluateArgument(scope: Scope, { parameter, value: node, isSplat }: Argument): Given[] {
  const value = node && evaluate(scope, node);
  const parts = node?.kind === "list" ? node.items : [node];
  if (!isSplat) return [{ parameter, value, isBare: parts.every((part) => part?.kind === "text" && part.isBare) }];
  if (is(value, "table"))
    return [...value.fields.values()].map((field) => ({ parameter: field.name, value: field.value }));
  return listOf(value).map((one) =>
    /^-[a-z]+$/i.test(textOf(one)) ? { parameter: textOf(one).slice(1) } : { value: one },
  );
}

/** Outside Windows, PowerShell expands the wildcards of a program's argument. On Windows, most programs do. */
function programWords(scope: Scope, { value, isBare }: Given): string[] {
  const words = textsOf(value);
  if (!isBare) return words;
  const word = words.join(",");
  if (!/[*?]/.test(word) || !isKnown(word)) return [word];
  const hides = (name: string): boolean => isHidden(scope, name) && !/(^|[\\/])\.[^\\/]*$/.test(word);
  const found = expandPath(scope, located(scope, word), { hides });
  return found.length > 0 && isKnown(found.join()) ? found.map((path) => relative(scope.shell.cwd, path)) : [word];
}

function runProgram(scope: Scope, head: Value, name: string, args: readonly Given[], input?: Stream): Stream {
  const values = args.map(({ value }) => value ?? null);
  const isCmdlet = /^[a-z]+-[a-z]+$/i.test(name);
  if (isCmdlet && args.some(({ parameter, value }) => /^(wh(at?i?f?)?|wi)$/i.test(parameter ?? "") && value !== false))
    return [];
  const isShell = /(^|[\\/])(pwsh|powershell|cmd|robocopy|xcopy|findstr|forfiles)(\.exe)?$/i.test(name);
  const words = wordsOf(args, (arg) =>
    isShell && arg.isBare ? [textsOf(arg.value).join(",")] : programWords(scope, arg),
  );
  // Without input, the program keeps the caller's own, by which it knows that nothing is piped to it.
  const context = { ...scope, stdin: input ? flowOf(input) : scope.stdin, carried: originsIn(head, values) };
  const printed = startProgram(context, [/^~/.test(name) ? located(scope, name) : name, ...words]);
  return [printed, ...(isCmdlet ? runMaybe(scope, values, unknownFrom(input)) : [])];
}

function runCommand(scope: Scope, { head: node, args: written = [], isDotted }: Stage, input?: Stream): Stream {
  const head = evaluate(scope, node);
  const args = written.flatMap((arg) => evaluateArgument(scope, arg));
  const typed = textOf(head).replace(/^Microsoft\.PowerShell\.\w+\\/i, "");
  const name = textOf(scope.locals.get(`alias:${typed.toLowerCase()}`) ?? typed);
  const script = is(head, "script") ? head : scope.locals.get(`function:${name.toLowerCase()}`);
  spend(scope.world, 1);
  if (is(script, "script")) return invoke(scope, script, { args, input, isDotted });
  const cmdlet = cmdletFor(scope, name, args);
  if (!cmdlet) {
    const file = /\.ps1$/i.test(name) ? located(scope, name) : /[\\/]/.test(name) ? located(scope, `${name}.ps1`) : "";
    if (file && kindOf(scope, file) === "file") return runFile(scope, file, { args, input, isDotted });
    return name === "" ? [] : runProgram(scope, head, name, args, input);
  }
  const bound = bind(cmdlet.parameters, args);
  const isWhatIf = truthOf(bound.named.get("whatif") ?? getVariable(scope, "whatifpreference")) === true;
  if (isWhatIf && cmdlet.changes) return [];
  noticeBuiltIn(
    scope,
    cmdlet.name,
    wordsOf(args, ({ value }) => textsOf(value).slice(0, 100)),
  );
  const output = cmdlet.run(cmdletCall(scope, bound, input)) ?? [];
  if (bound.named.has("outvariable"))
    setLocal(scope, textOf(bound.named.get("outvariable")).toLowerCase(), collected(output));
  return output;
}

function runStage(scope: Scope, stage: Stage, input?: Stream): Stream {
  let output = stage.args ? runCommand(scope, stage, input) : listOf(evaluate(scope, stage.head));
  for (const { target, appends, takesOutput } of stage.redirects) {
    const file = textOf(evaluate(scope, target));
    const content = takesOutput ? flowOf(output) : undefined;
    // A command finds the file already emptied. An expression in brackets has read it by then.
    const truncates = stage.args !== undefined;
    if (file !== "") write(scope, located(scope, file), content, { append: appends, truncates });
    if (takesOutput) output = [];
  }
  return output;
}

/** Each stage gets all the output of the one before it. */
export function runPipeline(outer: Scope, node: Extract<Statement, { kind: "pipeline" }>): Stream {
  const scope = withStatement(outer, node.start, node.end);
  return node.stages.reduce<Stream | undefined>((input, stage) => runStage(scope, stage, input), undefined) ?? [];
}
