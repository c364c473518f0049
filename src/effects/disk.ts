import { type FolderEntry, type Host, readDecoded } from "../host/host.ts";
import { memoize } from "../host/lazy.ts";
import { basename, dirname, MAX_LINK_HOPS } from "../host/paths.ts";
import { withoutMark } from "../host/text.ts";
import { driveOf } from "../host/windows-paths.ts";
import { childOf } from "./below.ts";
import { PastLimit } from "./context.ts";
import { type Flow, flow } from "./flow.ts";
import { hole } from "./unknown.ts";

export type Entry =
  /** `sources` are the files of the host that it is an edited or converted version of. */
  | { readonly kind: "file"; readonly content: Flow; readonly sources?: readonly string[] }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "folder" | "gone" }
  /** Whatever the host has at `path`: untouched, or copied or moved here. */
  | { readonly kind: "host"; readonly path: string };

const MAX_FOLDERS = 200;

const folded = (name: string): string => name.normalize("NFC").toLowerCase();

export const isDotenv = (path: string): boolean => /(^|\.)env(\.|$)|^\.dev\.vars$/.test(basename(path));

/** `env.ts` and `env.bat` are named like settings files, but hold code that must be followed. */
export const hidesValues = (path: string): boolean =>
  isDotenv(path) && !/\.([cm]?[jt]s|py|rb|ps1|bat|cmd)$/i.test(path);

/** The values of a settings file never enter the simulation, so no message can quote one. An `env.sh` keeps its commands. */
function withoutValues(text: string, path: string): string {
  const isScript = /\.(ba|z)?sh$/.test(path);
  return text.replace(/^([ \t]*(?:export[ \t]+)?(\w+)=)?.*/gm, (line, start, name) => {
    if (start && !(isScript && line.includes("$("))) return start + hole(`$${name}`);
    return isScript ? line : "";
  });
}

/** The host's files as they would be after the earlier parts of a call. Paths are absolute. */
export class Disk {
  /** A program ran whose writes we cannot predict, so a file that is missing here may exist by now. */
  unsure = false;
  /** What `<(…)` prints, by the name that stands for it. */
  readonly pipes = new Map<string, Flow>();
  /** Folders of the host that were copied into a folder that exists. Their files are not followed there. */
  readonly merged: { readonly from: string; readonly to: string }[] = [];
  private readonly changed = new Map<string, Map<string, Entry>>();
  /** No changed path is longer, so `at` starts there on a long one. */
  private longest = 0;
  private readonly hostLink: (path: string) => string | undefined;
  private readonly hostRealPath: (path: string) => string | undefined;
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
    this.hostLink = memoize((path: string) => host.linkTarget(path));
    this.hostRealPath = memoize((path: string) => host.realPath(path));
  }

  /** `real` has no links among its folders. */
  at(real: string): Entry {
    const from = real.length > this.longest ? real.slice(0, real.lastIndexOf("/", this.longest)) : real;
    for (let path = from; this.changed.size > 0 && path.length > 1; path = dirname(path)) {
      const entry = this.changed.get(dirname(path))?.get(basename(path));
      if (!entry) continue;
      if (path === real) return entry;
      return entry.kind === "host" ? { kind: "host", path: entry.path + real.slice(path.length) } : { kind: "gone" };
    }
    return { kind: "host", path: real };
  }

  isUntouched(real: string): boolean {
    const entry = this.at(real);
    return entry.kind === "host" && entry.path === real;
  }

  linkTarget(real: string): string | undefined {
    const entry = this.at(real);
    return entry.kind === "link" ? entry.target : entry.kind === "host" ? this.hostLink(entry.path) : undefined;
  }

  /** With links followed as far as the path exists. Removing or replacing a link does not follow the last one. */
  real(path: string, followLast = true): string {
    const quick = followLast && this.changed.size === 0 ? this.host.realPath(path) : undefined;
    if (quick !== undefined) return quick;
    const pending = path.split("/").reverse();
    let [real, hops, depth] = ["/", 0, 0];
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (name === "" || name === ".") continue;
      if (name === ".." && driveOf(real) === real) continue;
      const next = name === ".." ? dirname(real) : this.child(real, name);
      depth = name === ".." ? Math.max(0, depth - 1) : depth + 1;
      const mayExist = depth <= MAX_FOLDERS && hops < MAX_LINK_HOPS;
      const follows = next !== real && (followLast || pending.length > 0) && mayExist;
      const target = follows ? this.linkTarget(next) : undefined;
      if (target === undefined) real = next;
      else {
        hops++;
        [real, depth] = target.startsWith("/") ? ["/", 0] : [real, depth - 1];
        pending.push(...target.split("/").reverse());
      }
    }
    return real;
  }

  kind(path: string): "file" | "folder" | "other" | undefined {
    const entry = this.changed.size === 0 ? this.at(path) : this.at(this.real(path));
    if (entry.kind === "host") return this.host.stat(entry.path)?.kind;
    return entry.kind === "file" || entry.kind === "folder" ? entry.kind : undefined;
  }

  /** The file's content at this point of the call. Later writes do not change the result. */
  content(real: string): Flow {
    const entry = this.at(real);
    if (entry.kind === "file") return entry.content;
    return flow(() => {
      const text = entry.kind === "host" ? readDecoded(this.host, entry.path) : undefined;
      if (text === undefined) return hole(basename(real));
      return entry.kind === "host" && hidesValues(entry.path) ? withoutValues(text, entry.path) : text;
    });
  }

  /** The text of a file, without a byte order mark; undefined for anything else. */
  text(path: string): string | undefined {
    return this.kind(path) === "file" ? withoutMark(this.content(this.real(path)).text()) : undefined;
  }

  list(folder: string): readonly FolderEntry[] {
    if (this.changed.size === 0) return this.host.list(folder);
    const real = this.real(folder);
    const [entry, own] = [this.at(real), this.changed.get(real)];
    const kept = entry.kind === "host" ? this.host.list(entry.path).filter(({ name }) => !own?.has(name)) : [];
    const made = [...(own ?? [])].flatMap(([name, child]) => {
      const kind = child.kind === "host" ? this.host.stat(child.path)?.kind : child.kind;
      return kind === undefined || kind === "gone" ? [] : [{ name, kind }];
    });
    return [...kept, ...made].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  set(real: string, entry: Entry): void {
    const parent = dirname(real);
    if (parent === real) return;
    if (real.split("/").length > MAX_FOLDERS) throw new PastLimit("a path more than 200 folders deep");
    this.longest = Math.max(this.longest, real.length);
    if (entry.kind !== "gone" && !this.changed.has(parent) && !this.kind(parent)) this.set(parent, { kind: "folder" });
    if (entry.kind !== "file" && this.kind(real) === "folder") this.forgetBelow(real);
    this.changed.set(parent, (this.changed.get(parent) ?? new Map()).set(basename(real), entry));
  }

  /** Makes `to` what `from` is, with all that was changed below it. */
  copy(from: string, to: string): void {
    const below = [...this.changed].filter(([folder]) => `${folder}/`.startsWith(`${from}/`));
    if (below.length > 0) this.longest += Math.max(0, to.length - from.length);
    this.set(to, this.at(from));
    for (const [folder, entries] of below) this.changed.set(to + folder.slice(from.length), new Map(entries));
  }

  /** Every path that the call has changed, with what is there now. */
  entries(): [string, Entry][] {
    return [...this.changed].flatMap(([folder, entries]) =>
      [...entries].map(([name, entry]): [string, Entry] => [childOf(folder, name), entry]),
    );
  }

  /** The files of the host whose content is at `real`, as it was or edited. */
  sourcesOf(real: string): readonly string[] {
    const entry = this.at(real);
    return entry.kind === "host" ? [entry.path] : entry.kind === "file" ? (entry.sources ?? []) : [];
  }

  /** Joins `name` to `folder`. On a file system that ignores letter case, uses the spelling of the existing file. */
  private child(folder: string, name: string): string {
    const typed = childOf(folder, name);
    if (!this.host.system) return typed;
    const isSame = (other: string): boolean => folded(other) === folded(name);
    const made = [...(this.changed.get(folder)?.keys() ?? [])].find(isSame);
    const parent = this.at(folder);
    if (made !== undefined || parent.kind !== "host") return childOf(folder, made ?? name);
    const onHost = childOf(parent.path, name);
    const spelled =
      this.hostLink(onHost) === undefined
        ? this.hostRealPath(onHost)
        : this.host.list(parent.path).find((entry) => isSame(entry.name))?.name;
    // A drive letter may be mapped to a folder or a network share.
    if (folder === "/" && driveOf(typed)) return spelled ?? typed;
    return spelled === undefined ? typed : childOf(folder, basename(spelled));
  }

  private forgetBelow(real: string): void {
    for (const folder of this.changed.keys()) if (`${folder}/`.startsWith(`${real}/`)) this.changed.delete(folder);
  }
}
