import fs from "node:fs";
import { posix as path } from "node:path";
import { fileURLToPath } from "node:url";
import { diskHost } from "../../src/host/machine/disk.ts";
import { emptyHost, memoryHost } from "../../src/host/memory.ts";
import { layOut, readCases, rooted } from "../../tools/lib/cases.mjs";

const FOLDER = fileURLToPath(new URL("../recordings", import.meta.url));

/** The cases of one file in test/recordings. */
export const recordings = (name) => readCases(path.join(FOLDER, name));

/** Each case as the newest client ran it, and again for each earlier version that did otherwise. */
export const inEveryVersion = (cases) =>
  cases.flatMap((c) => [
    c,
    ...Object.entries(c.earlier ?? {}).map(([version, expect]) => ({
      ...installed(c, version),
      ...{ id: `${c.id} in ${version}`, expect },
    })),
  ]);

/** The case, on a machine that has this version of its client. */
export const installed = (c, version) => ({
  ...c,
  files: { ...c.files, [`versions/${version}/${c.agent}`]: "" },
  exec: [...(c.exec ?? []), `versions/${version}/${c.agent}`],
  env: { ...c.env, PATH: `$ROOT/versions/${version}:${c.env?.PATH ?? "/usr/bin:/bin"}` },
});

const sessionIn = (root, c, host) => ({
  host,
  cwd: host.realPath(path.join(root, c.cwd ?? "repo")),
  managedDir: path.join(root, "managed"),
  untrusted: c.trusted === false,
  mode: c.mode,
  subagent: c.subagent,
  settingSources: c.settingSources === undefined ? undefined : String(c.settingSources).split(",").filter(Boolean),
});

const textOf = (spec) =>
  typeof spec === "string"
    ? spec
    : spec.base64
      ? Buffer.from(spec.base64, "base64").toString()
      : (spec.before ?? "") + spec.repeat.repeat(spec.times) + (spec.after ?? "");

function repositoryFinder(c, entries) {
  const at = (root, gitDir, commonDir) => ({ root, gitDir, commonDir, files: () => [], git: () => undefined });
  const roots = (c.git ?? ["repo"]).map((name) => path.resolve("/case", name));
  const found = roots.map((root) => at(root, `${root}/.git`, `${root}/.git`));
  for (const { gitDir } of found) entries.set(`${gitDir}/HEAD`, "ref: refs/heads/main\n");
  for (const [file, text] of entries) {
    const pointer = file.endsWith("/.git") && text.match?.(/^gitdir: (.+)/)?.[1];
    if (!pointer) continue;
    const gitDir = path.resolve(path.dirname(file), pointer);
    found.push(at(path.dirname(file), gitDir, path.resolve(gitDir, entries.get(`${gitDir}/commondir`)?.trim() ?? ".")));
  }
  found.sort((a, b) => b.root.length - a.root.length);
  return (file) => found.find(({ root }) => `${file}/`.startsWith(`${root}/`));
}

/** A case in memory, under `/case`. Nothing is written and git is not started. `case` has `$ROOT` filled in. */
export function inMemory(recorded) {
  const [root, c] = ["/case", rooted(recorded, "/case")];
  const entries = new Map();
  for (const [name, spec] of Object.entries(c.files ?? {})) {
    const text = textOf(spec);
    const executable = { size: text.length, executable: true, read: () => ({ text }) };
    entries.set(path.join(root, name), c.exec?.includes(name) ? executable : text);
  }
  for (const [name, link] of Object.entries(c.links ?? {})) entries.set(path.join(root, name), { link });
  const folders = ["repo", "home", "managed", c.cwd ?? "repo"].map((name) => path.join(root, name));
  const isFolder = (file) => folders.some((folder) => `${folder}/`.startsWith(`${file}/`));
  const base = {
    ...emptyHost,
    home: `${root}/home`,
    env: { HOME: `${root}/home`, ...c.env },
    stat: (file) => (isFolder(file) ? { kind: "folder", size: 0, executable: true } : undefined),
    repository: repositoryFinder(c, entries),
  };
  return { root, case: c, session: sessionIn(root, c, memoryHost(entries, base)) };
}

/** A case in a real folder, for hooks that must run. Call `remove` afterwards. */
export function onDisk(recorded) {
  const { dir: root, case: c, remove } = layOut(recorded);
  const env = { PATH: process.env.PATH, HOME: fs.realpathSync(path.join(root, "home")), LANG: "C.UTF-8", ...c.env };
  return { root, case: c, env, remove, session: sessionIn(root, c, diskHost({ env })) };
}
