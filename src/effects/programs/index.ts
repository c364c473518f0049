import { lazy } from "../../host/lazy.ts";
import type { Program } from "../program.ts";
import { archives } from "./archives.ts";
import { builtins } from "./builtins.ts";
import { editors } from "./editors.ts";
import { fileTools } from "./file-tools.ts";
import { finders } from "./find.ts";
import { git } from "./git.ts";
import { interpreters } from "./interpreters.ts";
import { just } from "./just.ts";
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

/** Every file that these make is followed, or they say so themselves. */
const exact = lazy(
  () => new Set([builtins, shells, wrappers, fileTools, textTools, search, finders, streamEditors, git].flat()),
);

const byName = lazy(() => {
  const others = [editors, archives, network, packages, make, just, task, rake, interpreters, powerShell, tools].flat();
  const programs = new Map<string, Program>();
  for (const program of [...exact(), ...others])
    for (const name of program.names.split(/\s+/)) programs.set(name, program);
  return programs;
});

/** `python3.12` is `python3`. */
export const programNamed = (name: string): Program | undefined =>
  byName().get(name) ?? byName().get(name.replace(/(?<=\d)\.\d+$/, ""));

export const isFollowedExactly = (program: Program): boolean => exact().has(program);
