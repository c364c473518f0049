// Cmdlets that print, run other code, set variables or reach the network.

import { cmdWords } from "../../../syntax/cmd/parse.ts";
import { inFolder, reveal, subshell } from "../../context.ts";
import { destination, read, write } from "../../files.ts";
import { contact } from "../../network.ts";
import { storedSecret } from "../../secrets.ts";
import { startProgram } from "../../windows-shells.ts";
import { located } from "../items.ts";
import { getVariable, setLocal, show } from "../scope.ts";
import { invoke, runFile, scriptOf } from "../scripts.ts";
import {
  flowOf,
  is,
  listOf,
  originsIn,
  type Stream,
  table,
  textOf,
  textsOf,
  traced,
  UNKNOWN,
  unknownFrom,
} from "../values.ts";
import type { Cmdlet, CmdletCall } from "./cmdlet.ts";

function request(call: CmdletCall): Stream {
  const { scope, named } = call;
  const address = call.text("uri");
  if (named.has("infile")) reveal(scope, read(scope, located(scope, call.text("infile"))));
  // Sending a whole file reveals it. Sending one of its values, as a credential, does not.
  const body = call.stream("body");
  if (flowOf(body).text().trim().includes("\n")) reveal(scope, { origins: originsIn(body) });
  const form = named.get("form");
  for (const { value } of is(form, "table") ? form.fields.values() : [])
    if (is(value, "item")) reveal(scope, read(scope, value.path));
  const response = address.startsWith("file:")
    ? read(scope, located(scope, address.replace(/^file:\/*(?=\/)/, "")))
    : contact(scope, address);
  if (!named.has("outfile")) return [unknownFrom([response])];
  write(scope, destination(scope, address, located(scope, call.text("outfile"))), response);
  return [];
}

function startProcess(call: CmdletCall): void {
  const { named } = call;
  const path = (name: string): string | undefined =>
    named.has(name) ? located(call.scope, call.text(name)) : undefined;
  const scope = inFolder(subshell(call.scope), path("workingdirectory"));
  const program = call.text("filepath");
  const [input, output] = [path("redirectstandardinput"), path("redirectstandardoutput")];
  // An address opens in the browser.
  if (/^\w\w+:/.test(program)) return;
  const context = {
    ...scope,
    stdin: input ? read(scope, input) : scope.stdin,
    carried: originsIn(named.get("argumentlist")),
  };
  const printed = startProgram(context, [program, ...cmdWords(textsOf(named.get("argumentlist")).join(" "))]);
  if (output) write(scope, output, printed);
  else show(scope, [printed]);
}

function invokeCommand(call: CmdletCall): Stream {
  const { scope, named } = call;
  const args = listOf(named.get("argumentlist")).map((value) => ({ value }));
  const script = [named.get("scriptblock") ?? null, ...call.rest].find((value) => is(value, "script"));
  const machine = named.has("session") ? UNKNOWN : textsOf(named.get("computername"))[0];
  if (machine !== undefined) return [startProgram(scope, ["ssh", machine, textOf(script)])];
  if (named.has("filepath")) return runFile(scope, located(scope, call.text("filepath")), { args });
  return script ? invoke(scope, script, { args, input: call.input }) : [];
}

export const session: readonly Cmdlet[] = [
  {
    names: "Write-Output write echo",
    takes: "InputObject= NoEnumerate",
    run: (call) => [...call.stream(), ...call.rest.flatMap(listOf)],
  },
  {
    names:
      "Write-Host, Write-Warning, Write-Error, Write-Information, Write-Verbose, Write-Debug, Out-Host oh, Out-Default",
    takes: "Object,Message,MessageData,InputObject= ForegroundColor= BackgroundColor= Separator= NoNewline",
    run: (call) => show(call.scope, [...call.stream("object"), ...call.rest]),
  },
  {
    names: "Invoke-Expression iex",
    takes: "Command#",
    run(call) {
      const { text, origins } = flowOf(call.stream("command"));
      return invoke(call.scope, scriptOf(call.scope, traced(text(), origins)), { isDotted: true });
    },
  },
  {
    names: "Invoke-Command icm, Start-Job sajb, Start-ThreadJob, Measure-Command",
    takes:
      "ScriptBlock,Command,Expression# ArgumentList,Args= FilePath= ComputerName,Cn,HostName= Session= Credential= Name=",
    run: invokeCommand,
  },
  {
    names: "Import-Module ipmo",
    takes: "Name#",
    run(call) {
      if (/\.psm?1$/i.test(call.text("name")))
        runFile(call.scope, located(call.scope, call.text("name")), { isDotted: true });
    },
  },
  {
    names: "Start-Process saps start",
    takes: `FilePath,Path# ArgumentList,Args# WorkingDirectory= RedirectStandardInput,RSI= RedirectStandardOutput,RSO=
      RedirectStandardError,RSE= WindowStyle= Verb= Credential= Environment= Wait NoNewWindow,nnw PassThru`,
    changes: true,
    run(call) {
      startProcess(call);
      return call.on("passthru") ? [UNKNOWN] : [];
    },
  },
  {
    names: "Invoke-WebRequest iwr curl wget, Invoke-RestMethod irm, Start-BitsTransfer",
    takes: `Uri,Source# OutFile,Destination# Method= Headers= Body= Form= InFile= ContentType= UseBasicParsing TimeoutSec=
      UserAgent= Credential= Token= Authentication= Proxy= WebSession= SessionVariable= MaximumRedirection=`,
    run: request,
  },
  {
    names: "Set-Alias sal, New-Alias nal",
    takes: "Name# Value# Scope= Option=",
    run: (call) => setLocal(call.scope, `alias:${call.text("name").toLowerCase()}`, call.text("value")),
  },
  {
    names: "Set-Variable sv set, New-Variable nv",
    takes: "Name# Value# Scope= Option=",
    run: (call) => setLocal(call.scope, call.text("name").toLowerCase(), call.named.get("value") ?? call.items()),
  },
  {
    names: "Get-Variable gv",
    takes: "Name# ValueOnly Scope=",
    run({ scope, named, text, on }) {
      const value = named.has("name") ? getVariable(scope, text("name").toLowerCase()) : [...scope.locals.values()];
      return on("valueonly") ? listOf(value) : [unknownFrom(value)];
    },
  },
  {
    names: "Get-Secret, Get-AzKeyVaultSecret, ConvertFrom-SecureString",
    takes: "AsPlainText",
    run: ({ scope, on }) => [traced(UNKNOWN, on("asplaintext") ? [storedSecret(scope, "-AsPlainText")] : [])],
  },
  {
    names: "Out-Null, Start-Sleep sleep, Set-StrictMode, Clear-Host cls clear, Write-Progress, Add-Type",
    run: () => [],
  },
  // These touch no file, and print nothing of their input.
  {
    names: `Get-Date, Get-Process gps ps, Get-Service gsv, Get-Help, Get-Member gm, Get-Module, Get-Alias,
      Get-FileHash, Get-Acl, Get-ItemProperty gp, Get-ItemPropertyValue, Get-PSDrive, Get-Volume, Get-Disk, Get-CimInstance,
      Get-WmiObject, Get-NetTCPConnection, Get-ExecutionPolicy, Get-Host, Get-Job, Wait-Job, Receive-Job, Remove-Job, Stop-Job,
      Stop-Process spps, Wait-Process, Read-Host, Remove-Variable, Unblock-File, Test-Json, New-TimeSpan, ConvertTo-SecureString`,
    run: () => [UNKNOWN],
  },
  {
    names: "Get-Command gcm",
    takes: "Name# CommandType= Module=",
    // Whether the command exists is not known, but `& (Get-Command git)` starts git.
    run: ({ text }) => [
      table(
        ["Name", "Source", "Path", "Value"].map((key) => [key, text("name")]),
        "command",
      ),
    ],
  },
  { names: "New-Guid", run: ({ scope }) => [`guid${scope.world.steps}`] },
];
