import { memoize } from "../../host/lazy.ts";
import { listsName, type Program } from "../program.ts";
import { systemPrograms } from "../systems/index.ts";
import { archives } from "./archives.ts";
import { builtins } from "./builtins.ts";
import { containers } from "./docker.ts";
import { editors } from "./editors.ts";
import { fileTools } from "./file-tools.ts";
import { finders } from "./find.ts";
import { git } from "./git.ts";
import { interpreters } from "./interpreters.ts";
import { just } from "./just.ts";
import { macos } from "./macos.ts";
import { make } from "./make.ts";
import { network } from "./network.ts";
import { packages } from "./packages.ts";
import { powerShell } from "./powershell.ts";
import { rake } from "./rake.ts";
import { search } from "./search.ts";
import { streamEditors } from "./sed.ts";
import { shells } from "./shells.ts";
import { task } from "./task.ts";
import { textTools } from "./text-tools.ts";
import { tools } from "./tools.ts";
import { wrappers } from "./wrappers.ts";

type Family = () => readonly Program[];

/** These programs report every file that they write, or else mark the disk as uncertain themselves. */
const EXACT: readonly Family[] = [
  () => git,
  () => fileTools,
  () => textTools,
  () => search,
  () => builtins,
  () => finders,
  () => streamEditors,
  () => wrappers,
  () => shells,
];

/**
 * The guard builds a family's table when the search gets to it, so the most used come first. A name is in one family
 * only, but for the last, which makes a program known by name.
 */
export const FAMILIES: readonly Family[] = [
  ...EXACT,
  () => packages,
  () => interpreters,
  () => tools,
  () => containers,
  () => make,
  () => network,
  () => editors,
  () => archives,
  () => just,
  () => task,
  () => rake,
  () => powerShell,
  () => macos,
  () => systemPrograms,
];

// A call names a few programs, so a search is quicker than an index of them all.
const byName = memoize((name: string): Program | undefined => {
  for (const family of FAMILIES) {
    const program = family().find(({ names }) => listsName(names, name));
    if (program) return program;
  }
  return undefined;
});

/** `python3.12` is `python3`. */
export const programNamed = (name: string): Program | undefined =>
  byName(name) ?? byName(name.replace(/(?<=\d)\.\d+$/, ""));

export const isFollowedExactly = (program: Program): boolean => EXACT.some((family) => family().includes(program));
