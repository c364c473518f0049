import { absolutePath } from "../../../../../host/home.ts";
import { notAllowed, type Ruling } from "../../../shared/decision.ts";
import type { Message } from "../../../shared/message.ts";
import { says } from "../../messages.ts";
import { isInWorkingFolders } from "../../permissions/folders.ts";
import { isOlderClient } from "../../versions.ts";
import { pathRuling, protection, readPermission, writePermission } from "../file-access.ts";
import { patternRules, type Setup } from "../ruling.ts";
import type { Argument, Line, Part } from "./line.ts";
import { operandsOf } from "./operands.ts";
import { commandWithPaths, textOf } from "./wrappers.ts";

/** A part, and the folder that earlier `cd`s lead it to. */
interface Placed {
  readonly part: Part;
  readonly command: readonly Argument[];
  readonly folder: string;
}

const MAX_FOLDER_CHANGES = 16;
const programOf = ({ command }: Placed): string | undefined => command[0]?.value;

function place({ session: { host, cwd } }: Setup, line: Line, leavesSubshell = false): Placed[] {
  let [next, changes] = [cwd, 0];
  return line.parts.map((part) => {
    const [command, folder] = [commandWithPaths(part), next];
    if (command[0]?.value === "cd" && (leavesSubshell || !part.isIsolated) && changes++ < MAX_FOLDER_CHANGES)
      next = absolutePath(host, folder, operandsOf(command).reads[0]?.value ?? "~");
    return { part, command, folder };
  });
}

/** In a glob, the client checks only the folders before the first wildcard. */
const fixedPart = ({ value, hasGlob }: Argument): string => (hasGlob ? value.replace(/[^/]*[*?[].*$/s, "") : value);

function partRulings(setup: Setup, { part, command, folder }: Placed): (Ruling | undefined)[] {
  const { session } = setup;
  const operands = operandsOf(command);
  const [fromStart, fromHere] = [session.cwd, folder].map(
    (base) => (path: Argument) => absolutePath(session.host, base, fixedPart(path)),
  ) as [(path: Argument) => string, (path: Argument) => string];
  const unlessAllowed = (ruling: Ruling): Ruling | undefined => (ruling.answer === "allow" ? undefined : ruling);
  const ofRead = (path: Argument): Ruling | undefined =>
    pathRuling(setup, "deny", "Read", fromHere(path)) ??
    unlessAllowed(readPermission(setup, fromStart(path))) ??
    unlessAllowed(readPermission(setup, fromHere(path)));
  const ofWrite = (path: Argument, isRedirect: boolean): Ruling | undefined => {
    if (path.hasGlob) return notAllowed(says.writesThroughGlob(textOf(part)));
    const isCovered = !isRedirect && isInWorkingFolders(session, fromStart(path));
    return (
      pathRuling(setup, "deny", "Edit", fromHere(path)) ??
      protection(setup, fromStart(path)) ??
      (isCovered ? undefined : writePermission(setup, fromStart(path)))
    );
  };
  return [
    ...[...operands.reads, ...part.reads].map(ofRead),
    ...operands.writes.map((path) => ofWrite(path, false)),
    ...part.writes.map((path) => ofWrite(path, true)),
  ];
}

function readsByRelativePath({ part, command }: Placed): boolean {
  const [program, reads] = [command[0]?.value, [...operandsOf(command).reads, ...part.reads]];
  return program !== "cd" && (reads.some(({ value }) => !/^[/~]/.test(value)) || (program === "ls" && !reads.length));
}

function folderChangeProblem(setup: Setup, placed: readonly Placed[]): Message | undefined {
  const { session } = setup;
  const changes = placed.filter((each) => programOf(each) === "cd");
  if (changes.length === 0) return undefined;
  if (changes.length > 1) return says.cdTwice;
  if (changes[0]?.command.length === 1) return says.cdHome;
  if (placed.some(({ part, command }) => part.writes.length + operandsOf(command).writes.length > 0))
    return says.cdAndWrite;
  // CDPATH could send a bare name anywhere.
  const isBare = !/^(?:[/~]|\.\.?(?:\/|$))/.test(changes[0]?.command.at(-1)?.value ?? "");
  const later = placed.slice(placed.findIndex((each) => programOf(each) === "cd"));
  if (isBare && patternRules(setup, "deny", "Read").length > 0 && later.some(readsByRelativePath))
    return says.cdAndRead;
  const leaves = placed.some(({ folder }) => folder !== session.cwd);
  return leaves && placed.some((each) => programOf(each) === "git") ? says.cdAndGit : undefined;
}

/** What path rules, protected paths and the working folders make of the paths that the client sees in a line. */
export function pathRulings(setup: Setup, line: Line): Ruling[] {
  const placed = place(setup, line);
  const problem = folderChangeProblem(setup, placed);
  const rulingsOn = (parts: readonly Placed[]): Ruling[] =>
    parts.flatMap((each) => partRulings(setup, each)).filter((ruling) => ruling !== undefined);
  // Deny rules are also tried as if a `cd` in a subshell or a pipeline also applied to later commands.
  const mayLast =
    !isOlderClient(setup.session) && placed.some((each) => programOf(each) === "cd" && each.part.isIsolated);
  return [
    ...rulingsOn(placed),
    ...(mayLast ? rulingsOn(place(setup, line, true)).filter(({ answer }) => answer === "deny") : []),
    ...(problem ? [notAllowed(problem)] : []),
  ];
}
