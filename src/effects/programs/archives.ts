import { basename } from "../../host/paths.ts";
import { Arguments } from "../../syntax/shell/arguments.ts";
import { anyWildcard } from "../../syntax/shell/patterns.ts";
import { absolute, inFolder, realPath, reveal } from "../context.ts";
import { copy, kindOf, makeFolder, type Reach, read, readAll, remove, write } from "../files.ts";
import { type Result, recordsOf, unknownFlow } from "../flow.ts";
import { forEachItem } from "../interpreter/loops.ts";
import { contact, isRemote } from "../network.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole } from "../unknown.ts";
import { noticeRevert } from "./editors.ts";

const TAR = `-f,--file= -C,--directory= --exclude= -X,--exclude-from= -T,--files-from= -c,--create -r,--append -u,--update
  -x,--extract,--get -t,--list -O,--to-stdout -k,--keep-old-files,--skip-old-files --strip-components,--strip= --transform= -I=`;

/** Everything below a folder, but for what `patterns` name. */
export function except(patterns: readonly string[]): Reach {
  const isExcluded = anyWildcard(patterns.map((pattern) => `*/${pattern.replace(/^\.?\/|\/$/g, "")}`));
  const keeps = (path: string): boolean => !isExcluded(path);
  return { recursive: true, keeps, enters: keeps };
}

const linesIn = (call: Call, files: readonly string[]): string[] =>
  files.flatMap((file) => recordsOf(read(call, file))).filter((line) => /^[^#]/.test(line));

/** Undefined for an archive that comes down a pipe, or that this call makes. */
function membersOf(call: Call, archive: string): readonly string[] | undefined {
  if (archive === "-" || kindOf(call, archive) !== "file") return undefined;
  const entry = call.world.disk.at(realPath(call, archive));
  return entry.kind === "host" ? call.world.host.members?.(entry.path) : undefined;
}

/** `asked` are the members named on the command line. `landing` gives where one is written, if anywhere. */
function extract(
  call: Call,
  members: readonly string[] | undefined,
  asked: readonly string[],
  landing: (member: string) => string,
): void {
  const isAsked = anyWildcard(asked.flatMap((name) => [name, `${name.replace(/\/$/, "")}/*`]));
  const chosen = members?.filter((name) => !name.endsWith("/") && (asked.length === 0 || isAsked(name)));
  if (!chosen && asked.length === 0) write(call, `./${hole("…")}`);
  forEachItem(call, (chosen ?? asked).map(landing).filter(Boolean), (name) => write(call, name));
}

function tar(outer: Call): Result | undefined {
  const [first = "", ...rest] = outer.args;
  // The old style: `tar czf out.tgz`, whose letters take their values in order.
  const values = [...rest];
  const letters = first.startsWith("-")
    ? [first]
    : [...first].flatMap((letter) => (/[fCTX]/.test(letter) ? [`-${letter}`, values.shift() ?? ""] : `-${letter}`));
  const options = new Arguments([...letters, ...values], { options: TAR });
  const archive = options.value("-f") ?? "-";
  const call = inFolder(outer, options.value("-C"));
  if (options.has("-t")) return unknownFlow("tar");
  if (options.has("-x")) {
    const content = read(outer, archive);
    if (options.has("-O")) return content;
    noticeRevert(call, content, "git-content");
    reveal(call, content);
    const { keeps } = except(options.values("--exclude"));
    const landing = (member: string): string => {
      const name = member
        .replace(/^\/+/, "")
        .split("/")
        .slice(Number(options.value("--strip-components")) || 0)
        .join("/");
      return !keeps?.(`/${member}`) || (options.has("-k") && kindOf(call, name)) ? "" : name;
    };
    extract(call, membersOf(outer, archive), options.operands, landing);
    return undefined;
  }
  const excludeFiles = [...options.values("-X"), ...(options.has("--exclude-vcs-ignores") ? [".gitignore"] : [])];
  const reach = except([...options.values("--exclude"), ...linesIn(outer, excludeFiles)]);
  const listed = linesIn(outer, options.values("-T"));
  const members = [...options.operands, ...listed].filter((member) => reach.keeps?.(`/${member}`));
  const packed = unknownFlow("an archive", members.length > 0 ? readAll(call, members, reach).origins : []);
  if (archive !== "-") write(outer, archive, packed);
  if (options.has("--remove-files")) for (const member of members) remove(call, member, { recursive: true });
  return archive === "-" ? packed : undefined;
}

function zip(call: Call): Result | undefined {
  const cut = call.args.findIndex((arg) => arg === "-x" || arg === "--exclude");
  const excluded = cut === -1 ? [] : call.args.slice(cut + 1);
  const [archive = "-", ...members] = call.operands.filter((operand) => !excluded.includes(operand));
  const packed = unknownFlow(
    "an archive",
    readAll(call, members, { ...except(excluded), recursive: call.options.has("-r") }).origins,
  );
  if (archive !== "-") write(call, archive, packed);
  if (call.options.has("-m")) for (const member of members) remove(call, member, { recursive: true });
  return archive === "-" ? packed : undefined;
}

function compress(call: Call): Result | undefined {
  const { options, name, operands } = call;
  if (options.has("-t", "-l")) return undefined;
  if (options.has("-c") || operands.length === 0) return unknownFlow(name, readAll(call, operands).origins);
  const expands = options.has("-d") || name.includes("un");
  const extension = { bzip2: "bz2", xz: "xz", zstd: "zst" }[name] ?? "gz";
  for (const file of operands) {
    const target = expands ? file.replace(/\.\w+$/, "") : `${file}.${extension}`;
    write(call, target, unknownFlow(name, read(call, file).origins));
    if (!options.has("-k") && !name.includes("zstd")) remove(call, file, { recursive: options.has("-r") });
  }
  return undefined;
}

function synchronise(call: Call): void {
  const { options, operands } = call;
  const target = operands.at(-1) ?? "";
  if (operands.length < 2 || (call.name === "rsync" && options.has("-n", "--list-only"))) return;
  const filters = options.values("--filter").map((filter) => filter.match(/^(:?)-\s+(.+)/) ?? []);
  const excluded = [
    ...options.values("--exclude"),
    ...linesIn(call, options.values("--exclude-from")),
    ...filters.flatMap(([, isFile, name]) => (name === undefined ? [] : isFile ? linesIn(call, [name]) : name)),
  ];
  const reach = { ...except(excluded), recursive: options.has("-r", "-a") };
  if (isRemote(target)) contact(call, target);
  for (const source of operands.slice(0, -1).filter((each) => reach.keeps?.(`/${each}`))) {
    const isInto =
      !source.endsWith("/") &&
      (target.endsWith("/") ||
        kindOf(call, target) === "folder" ||
        (call.name === "rsync" && kindOf(call, source) === "folder"));
    const to = isInto ? `${target}/${basename(source.replace(/^[^/]*:/, ""))}` : target;
    if (isRemote(source)) write(call, to, contact(call, source));
    else if (isRemote(target)) reveal(call, read(call, source, reach));
    else {
      const folder = realPath(call, to);
      const missing = (path: string): boolean =>
        !call.world.host.stat(absolute(call, source) + path.slice(folder.length)) && (reach.keeps?.(path) ?? true);
      if (call.args.some((arg) => arg.startsWith("--del")) && kindOf(call, to) === "folder")
        remove(call, to, { ...reach, keeps: missing });
      copy(call, source, to, reach);
    }
    if (options.has("--remove-source-files") && !isRemote(source)) remove(call, source, reach);
  }
}

export const archives: readonly Program[] = [
  { names: "tar gtar bsdtar", run: tar },
  { names: "zip", options: "-r,--recurse-paths -m,--move -P=", run: zip },
  {
    names: "unzip",
    options: "-d= -P=",
    run(call) {
      const [archive = "", ...members] = call.operands;
      if (call.options.has("-p", "-c")) return read(call, archive);
      if (call.options.has("-l", "-t", "-v")) return unknownFlow("unzip");
      for (const folder of call.options.values("-d")) makeFolder(call, folder);
      const inner = inFolder(call, call.options.value("-d"));
      const landing = (member: string): string => {
        const name = call.options.has("-j") ? basename(member) : member;
        return call.options.has("-n") && kindOf(inner, name) ? "" : name;
      };
      return extract(inner, membersOf(call, archive), call.options.has("-x") ? [] : members, landing);
    },
  },
  {
    names: "gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd pigz",
    options: "-c,--stdout -d,--decompress -k,--keep -t,--test -l,--list -r -S=",
    run: compress,
  },
  { names: "7z 7za", operands: ["none", "write", "send"], when: "a u" },
  {
    names: "rsync",
    options:
      "-r,--recursive -a,--archive -n,--dry-run -e,--rsh= --exclude= --include= --exclude-from= --filter,-f= --files-from=",
    run: synchronise,
  },
  { names: "scp", options: "-r -P= -i= -o= -F= -J= -l=", run: synchronise },
];

export const examples: Examples = {
  "tar czf out.tgz docs": ["read docs/**", "create out.tgz"],
  "tar -C docs -cf - c.md | wc -c": [],
  "zip -qm out.zip b.md": ["read b.md", "create out.zip", "delete b.md"],
  "gzip b.md": ["read b.md", "create b.md.gz", "delete b.md"],
  "zstd b.md": ["read b.md", "create b.md.zst"],
  "scp -P 22 .env me@example.com:": ["contact example.com", "read .env"],
  "mkdir e && rsync -a --delete e/ docs/": ["create e", "delete docs/**"],
  "rsync -an --delete e/ docs/": [],
};
