// How a hook starts the guard on Windows, where there may be no `sh`. The steps stand in the hook's command itself,
// since Windows by default refuses to run a PowerShell script from a file.

import type { FolderInCmd } from "../../../knowledge/agents/locks.ts";
import { ANSWERED, GUARD_FOLDER, LAUNCHED_FROM, SPARE_GUARD } from "../../../knowledge/policy/installed-files.ts";
import { POLICY_FILE } from "../../../knowledge/policy/policy.ts";

/** What a hook's command does, in any shell. */
export interface Launch {
  /** The guard's arguments. */
  readonly args: string;
  /** Which copy of the guard it starts. Only a project's has a spare. */
  readonly copy: "project" | "user" | "managed";
  /** What it says, and the status that it ends with, when no guard answers. */
  readonly advice: string;
  readonly failure: 1 | 2;
}

// Gemini CLI replaces `$NAME` in its settings wherever a variable of that name is set. So the names here are unusual,
// and the environment is read as `${env:NAME}`.
const TOP = "$cerrojoTop";
/** Cursor pipes the payload into the command, where the others leave it on standard input. See `inEitherShell`. */
const PIPED = "${cerrojo\\}";
const OWN = `${TOP}/${GUARD_FOLDER}`;

/** Settings in HOME are often copied to a machine that has no guard. That must not stop work where there is no policy. */
const PASS_WITHOUT_POLICY = [
  '$cerrojoAt = Get-Item -Force "."',
  `while (!(Test-Path -LiteralPath "$($cerrojoAt.FullName)/${POLICY_FILE}")) { $cerrojoAt = $cerrojoAt.Parent; if (!$cerrojoAt) { exit 0 } }`,
].join("; ");

/**
 * For PowerShell 5.1 and 7. `folder` stands inside double quotes. It always ends with `exit`, since PowerShell would
 * turn a program's status 2 into 1, which lets a call through.
 */
export function inPowerShell(folder: string, { args, copy, advice, failure }: Launch, mayBePiped = false): string {
  const node = `node $cerrojoFile ${args}`;
  const run = mayBePiped ? `if (${PIPED}) { ${PIPED} | ${node} } else { ${node} }` : node;
  const answered = `if ($LASTEXITCODE -in ${ANSWERED}..${ANSWERED + 2}) { exit $LASTEXITCODE - ${ANSWERED} }`;
  const gitFolder = `"$(git -C ${TOP} rev-parse --git-common-dir 2>$null)"`;
  const next = {
    project: [`Start-Guard ([IO.Path]::Combine(${TOP}, ${gitFolder}, "${SPARE_GUARD}/guard.cjs"))`],
    user: [PASS_WITHOUT_POLICY],
    managed: [],
  };
  return [
    `${TOP} = "${folder}"`,
    `\${env:${LAUNCHED_FROM}} = "${OWN}"`,
    `function Start-Guard($cerrojoFile) { if ([IO.File]::Exists($cerrojoFile)) { ${run}; ${answered} } }`,
    `Start-Guard "${OWN}/guard.cjs"`,
    ...next[copy],
    `[Console]::Error.WriteLine("${advice}")`,
    `exit ${failure}`,
  ].join("; ");
}

/**
 * One command for a client that gives the same text to a Unix shell or to PowerShell. A Unix shell takes all from `\''`
 * to `\'\'` for one word, which `set` ignores. PowerShell does not know that escape: it keeps any piped input in the
 * variable `cerrojo\`, runs its part, and exits before the rest. That part may hold no single quote.
 * The Unix part comes last because Cursor appends its payload as a here-document.
 */
export const inEitherShell = (powerShell: string, unix: string): string =>
  `set cerrojo\\''; ${powerShell}; \\'\\'; ${unix}`;

/** cmd would first look for `node` in the current folder, where a repository can keep a `node.cmd`. This looks on the PATH only. */
const startInCmd = (file: string, args: string): string =>
  `(if exist "${file}" for %n in (node.exe) do @"%~$PATH:n" "${file}" ${args})`;

/** `errorlevel N` is true for N and above. */
const EXIT_IF_ANSWERED = [0, 1, 2].map(
  (status) => `(if errorlevel ${ANSWERED + status} if not errorlevel ${ANSWERED + status + 1} exit ${status})`,
);

/** The same steps as `inPowerShell`. The spare guard is found only where `.git` is a folder. */
function inCmd({ enter, folder }: FolderInCmd, { args, copy, advice, failure }: Launch): string {
  const start = (place: string): string[] => [startInCmd(`${place}/guard.cjs`, args), ...EXIT_IF_ANSWERED];
  const next = {
    project: start(`.git/${SPARE_GUARD}`),
    user: [`(for /l %i in (1,1,40) do @if not exist ${POLICY_FILE} cd ..)`, `(if not exist ${POLICY_FILE} exit 0)`],
    managed: [],
  };
  return [
    `set "${LAUNCHED_FROM}=${folder}/${GUARD_FOLDER}"`,
    ...(enter ? [`(${enter})`] : []),
    ...start(`${folder}/${GUARD_FOLDER}`),
    ...next[copy],
    `echo ${advice} 1>&2`,
    `exit ${failure}`,
  ].join(" & ");
}

/**
 * One command for PowerShell or cmd. To PowerShell, all from `<#` to `#>` is a comment; cmd sees the first in quotes,
 * and the rest after `rem`.
 */
export const inPowerShellOrCmd = (powerShell: string, folder: FolderInCmd, launch: Launch): string =>
  `echo \`" <#" >nul & ${inCmd(folder, launch)} & rem #> >$null; ${powerShell}`;
