import type { Finding } from "../../analysis/checks/check.ts";
import { openProject, type Project } from "../../analysis/checks/project.ts";
import { type CheckFailure, runChecks } from "../../analysis/checks/run.ts";
import { destinationOf } from "../../host/destination.ts";
import type { Host } from "../../host/host.ts";
import { memoryHost } from "../../host/memory.ts";
import { dirname, isInside } from "../../host/paths.ts";
import type { Agent } from "../../knowledge/agents/agent.ts";
import { rememberedDisk } from "./remembered-disk.ts";

export interface Checked {
  readonly project: Project;
  readonly findings: readonly Finding[];
  readonly failures: readonly CheckFailure[];
}

/** Matches files that no check has read yet, but that one might read. */
const MAY_MATTER = /\.(mdc?|toml)$|\/\.[^/]+\/.*\.json$|\/\.[^/]+$/;

/** The files as the editor shows them: the disk, under the text that is not saved yet. Paths are real paths. */
export class Workspace {
  /** Whether searches of git's history wait for a pause in the typing, and whether one is waiting. */
  #history: "may wait" | "waiting" | "now" = "may wait";
  #disk = this.#readDisk();
  readonly #unsaved = new Map<string, string>();
  /** The folders to check, each with its result while that is current. */
  readonly #folders = new Map<string, Checked | undefined>();

  /** With `agent`, only findings that concern that agent are kept. */
  constructor(private readonly agent?: Agent) {}

  #readDisk(): Host {
    return rememberedDisk(() => {
      if (this.#history === "may wait") this.#history = "waiting";
      return this.#history === "waiting";
    });
  }

  /** Makes the searches that were put off. Returns whether there were any. */
  catchUp(): boolean {
    if (this.#history !== "waiting") return false;
    this.#history = "now";
    for (const folder of this.#folders.keys()) this.addFolder(folder);
    this.results();
    this.#history = "may wait";
    return true;
  }

  realPath(path: string): string {
    return destinationOf(this.#disk, path) ?? path;
  }

  addFolder(folder: string): void {
    this.#folders.set(folder, undefined);
  }

  #foldersAround(file: string): string[] {
    return [...this.#folders.keys()].filter((folder) => isInside(folder, file)).sort((a, b) => b.length - a.length);
  }

  /** Without `text`, the file is as it is on disk again. Returns whether the findings may have changed. */
  setText(file: string, text: string | undefined): boolean {
    if (text === undefined) this.#unsaved.delete(file);
    else this.#unsaved.set(file, text);
    const root = MAY_MATTER.test(file) ? this.#disk.repository(dirname(file))?.root : undefined;
    if (root && this.#foldersAround(file).length === 0) this.addFolder(root);
    const affected = this.#foldersAround(file).filter(
      (folder) => MAY_MATTER.test(file) || (this.#folders.get(folder)?.project.filesRead().has(file) ?? true),
    );
    for (const folder of affected) this.addFolder(folder);
    return affected.length > 0;
  }

  diskChanged(): void {
    this.#disk = this.#readDisk();
    for (const folder of this.#folders.keys()) this.addFolder(folder);
  }

  #world(): Host {
    const world = memoryHost(new Map(this.#unsaved), this.#disk);
    // Indexes of the project's files are remembered by the identity of git's list, which only a new file changes.
    const hasNewFile = [...this.#unsaved.keys()].some((file) => MAY_MATTER.test(file) && !this.#disk.stat(file));
    return hasNewFile ? world : { ...world, repository: this.#disk.repository };
  }

  #resultOf(folder: string): Checked {
    const known = this.#folders.get(folder);
    if (known) return known;
    const project = openProject(this.#world(), folder, { agent: this.agent });
    const checked = { project, ...runChecks(project) };
    this.#folders.set(folder, checked);
    return checked;
  }

  results(): Checked[] {
    return [...this.#folders.keys()].map((folder) => this.#resultOf(folder));
  }

  resultFor(file: string): Checked | undefined {
    const [folder] = this.#foldersAround(file);
    return folder === undefined ? undefined : this.#resultOf(folder);
  }
}
