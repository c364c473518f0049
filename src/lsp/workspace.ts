import type { Finding } from "../checks/check.ts";
import { openProject, type Project } from "../checks/project.ts";
import { type CheckFailure, runChecks } from "../checks/run.ts";
import { destinationOf } from "../host/destination.ts";
import type { Host } from "../host/host.ts";
import { memoize } from "../host/lazy.ts";
import { diskHost } from "../host/machine/disk.ts";
import { memoryHost } from "../host/memory.ts";

export interface Checked {
  readonly project: Project;
  readonly findings: readonly Finding[];
  readonly failures: readonly CheckFailure[];
}

/** The disk as it was when first asked, so that an edit costs no system calls. */
function rememberedDisk(): Host {
  const disk = diskHost();
  const [stat, read, list] = [memoize(disk.stat), memoize(disk.read), memoize(disk.list)];
  return { ...disk, stat, read, list, linkTarget: memoize(disk.linkTarget), realPath: memoize(disk.realPath) };
}

/** The files as the editor shows them: the disk, under the text that is not saved yet. */
export class Workspace {
  #disk = rememberedDisk();
  readonly #unsaved = new Map<string, string>();

  realPath(path: string): string {
    return destinationOf(this.#disk, path) ?? path;
  }

  /** Without `text`, the file is as it is on disk again. */
  setText(file: string, text?: string): void {
    if (text === undefined) this.#unsaved.delete(file);
    else this.#unsaved.set(file, text);
  }

  diskChanged(): void {
    this.#disk = rememberedDisk();
  }

  check(folder: string): Checked {
    const project = openProject(memoryHost(new Map(this.#unsaved), this.#disk), folder);
    return { project, ...runChecks(project) };
  }
}
