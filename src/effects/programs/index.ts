import { lazy, memoize } from "../../host/lazy.ts";
import type { Program } from "../program.ts";
import { systemPrograms } from "../systems/index.ts";
import { archives } from "./archives.ts";
import { builtins } from "./builtins.ts";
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

/** These programs report every file that they write, or else mark the disk as uncertain themselves. */
const exact = lazy(
  () => new Set([builtins, shells, wrappers, fileTools, textTools, search, finders, streamEditors, git].flat()),
);

const all = lazy(() => [
  ...systemPrograms,
  ...exact(),
  ...[editors, archives, network, packages, make, just, task, rake, interpreters, powerShell, tools, macos].flat(),
]);

// A call names a few programs, so a search is quicker than an index of them all.
const byName = memoize((name: string) =>
  all().findLast(({ names }) => names.includes(name) && names.split(/\s+/).includes(name)),
);

/** `python3.12` is `python3`. */
export const programNamed = (name: string): Program | undefined =>
  byName(name) ?? byName(name.replace(/(?<=\d)\.\d+$/, ""));

export const isFollowedExactly = (program: Program): boolean => exact().has(program);
