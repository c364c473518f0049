import { basename, dirname, extname } from "../../host/paths.ts";
import { below } from "../below.ts";
import { absolute, inFolder, lookUp, spend } from "../context.ts";
import { copy, destination, kindOf, move, read, remove, write } from "../files.ts";
import { type Flow, flow, type Origin } from "../flow.ts";
import { glob } from "../interpreter/glob.ts";
import { runShell } from "../interpreter/scripts.ts";
import { contact } from "../network.ts";
import type { Call } from "../program.ts";
import { withSettings } from "../programs/shells.ts";
import { start } from "../start.ts";
import { hole, isKnown, isWhollyUnknown } from "../unknown.ts";

/** The strings that an expression may be, or the items of a list. Empty when nothing is known. */
export type Value = readonly string[];

export interface Invocation {
  /** With what stands before it: `os.path.join`. */
  readonly path: string;
  readonly name: string;
  /** The value that a method is called on. */
  readonly self: Value;
  readonly args: readonly Value[];
  /** Keyword arguments, and the keys of object literals. */
  readonly named: ReadonlyMap<string, Value>;
}

/** The running program. */
export interface Machine {
  call: Call;
  /** What has been read so far, latest last. */
  readonly touched: Origin[];
  readonly output: Flow[];
  /** Whether an operand is known well enough to say what happens to it. */
  counts(operand: string): boolean;
}

const MAX_VALUES = 500;
const orUnknown = (value: Value): Value => (value.length > 0 ? value : [hole("…")]);

export function combined(left: Value, right: Value, join: (a: string, b: string) => string): Value {
  const rights = orUnknown(right);
  return orUnknown(left)
    .slice(0, MAX_VALUES / rights.length + 1)
    .flatMap((a) => rights.map((b) => join(a, b).slice(0, 10_000)));
}

export const joinPaths = (parts: readonly Value[]): Value =>
  parts.reduce((all, part) => combined(all, part, (a, b) => `${a}/${b}`));

function listed({ call }: Machine, folders: Value, deep: boolean): Value {
  return folders.filter(isKnown).flatMap((folder) => {
    const path = absolute(call, folder);
    const entries = [
      ...below(call.world.disk, path, (each) => each === path || (deep && !/\/(node_modules|\.git)$/.test(each))),
    ];
    spend(call.world, 0, entries.length >> 2);
    return entries.slice(0, MAX_VALUES).map((entry) => entry.path.slice(path.length + 1));
  });
}

/** Functions that only work out a path. */
function computed(machine: Machine, { path, name, self, args, named }: Invocation): Value | undefined {
  const { call } = machine;
  const [first = [], second = []] = args;
  const subject = self.length > 0 ? self : first;
  const home = lookUp(call, "HOME")?.values[0] ?? hole("~");
  if (name === "join" && self.length > 0)
    return self.length === 1 && first.length > 0 && (self[0] ?? "").length < 2
      ? [first.join(self[0])]
      : [self.join(first[0] ?? ",")];
  // A loop over `os.walk` or `iterdir` gives whole paths, here to the folder and to the name alike.
  if (name === "join" && args.length === 2 && first.length > 0 && first[0] === second[0]) return first;
  if (/^(join|resolve|Path|PurePath|Pathname|joinpath|catfile)$/.test(name))
    return args.length > 0
      ? joinPaths(self.length > 0 ? [self, ...args] : args)
      : orUnknown(self.length > 0 ? self : ["."]);
  if (/^(homedir|home)$/.test(name)) return [home];
  if (/^(cwd|getcwd|pwd)$/.test(name)) return [call.shell.cwd];
  if (/^(tmpdir|gettempdir|mkdtemp(Sync)?|TemporaryDirectory)$/.test(name)) return ["/tmp/new"];
  if (/^(expanduser|expand_path|expandvars)$/.test(name))
    return subject.map((each) => each.replace(/^(~|\$HOME)/, home));
  if (
    /^(str|String|abspath|realpath(Sync)?|normalize|normpath|absolute|toString|trim|strip|sorted|sort|list|filter|fileURLToPath|as_posix|promisify)$/.test(
      name,
    )
  )
    return subject;
  if (name === "map" && self.length > 0) return args.at(-1) ?? [];
  if (name === "dirname") return subject.map((each) => dirname(absolute(call, each)));
  if (name === "basename") return subject.map((each) => basename(each));
  if (name === "with_suffix")
    return combined(self, first, (each, suffix) => each.slice(0, each.length - extname(each).length) + suffix);
  if (name === "split") return subject.flatMap((each) => each.split(self.length > 0 && first[0] ? first[0] : /\s+/));
  if (name === "slice" && self.length > 1) return self.slice(Number(first[0]) || 0);
  if (name === "format")
    return self.map((each) => args.reduce((text, [value = hole("…")]) => text.replace(/\{\w*\}/, () => value), each));
  if (/^(readdir(Sync)?|listdir|entries|children)$/.test(name))
    return listed(machine, path.startsWith("Object") ? [] : subject, named.has("recursive"));
  if (/^(iterdir|scandir|walk)$/.test(name))
    return subject.flatMap((folder) => listed(machine, [folder], name === "walk").map((each) => `${folder}/${each}`));
  if (!/^(r?glob|iglob|globSync)$/.test(name)) return undefined;
  const patterns =
    self.length > 0
      ? joinPaths([self, ...(name === "rglob" ? [["**"]] : []), first])
      : [...first, ...second.filter((each) => each.includes("*"))];
  return patterns.flatMap((pattern) =>
    glob(call, pattern.replace(/^~/, home), ["globstar", ...(self.length > 0 ? ["dotglob"] : [])]),
  );
}

function execute(machine: Machine, { name, args, named }: Invocation): void {
  const [first = [], second = []] = args;
  const call = inFolder(machine.call, named.get("cwd")?.[0]);
  const takesList = /^(spawn|execFile|execa|exec[lv])/.test(name) || (name === "system" && args.length > 1);
  const words = takesList ? args.flat() : first;
  const isLine =
    words.length === 1 ||
    (!takesList && words.every((word) => word.includes(" "))) ||
    (named.has("shell") && second.length === 0 && /\s/.test(words[0] ?? ""));
  const results = isLine
    ? words.filter((line) => !isWhollyUnknown(line)).map((line) => runShell(call, line))
    : [start(call, words)];
  for (const result of results) {
    machine.output.push(result);
    machine.touched.push(...result.origins);
  }
}

function open(machine: Machine, { self, args, named }: Invocation): Value {
  const { call } = machine;
  // Perl names a handle first, and may put the mode before the path.
  const flat =
    call.name === "perl"
      ? args
          .slice(1)
          .flat()
          .join(" ")
          .match(/^\s*(\+?[<>]*)\s*(.*)$/)
      : null;
  const paths = flat ? [flat[2] ?? ""] : self.length > 0 ? self : (args[0] ?? []);
  const mode = flat?.[1] ?? (named.get("mode") ?? args[self.length > 0 ? 0 : 1])?.[0] ?? "r";
  for (const path of paths.filter(machine.counts)) {
    if (/^[rbt]*[wax+]|>/.test(mode)) write(call, path, undefined, { append: /^a|>>/.test(mode) });
    else machine.touched.push(...read(call, path).origins);
  }
  return [];
}

/** What a call of a standard library function does, and gives. */
export function invoke(machine: Machine, invocation: Invocation): Value {
  const { call } = machine;
  const { path, name, self, args, named } = invocation;
  const value = computed(machine, invocation);
  if (value) return value;
  const [first = [], second = []] = self.length > 0 ? [self, ...args] : args;
  const paths = first.filter(machine.counts);
  const isOfFiles = /^(os|shutil|fs\w*|File|FileUtils|Dir|IO|Deno|Bun|promises)\b/.test(path) || path === name;
  const each = (act: (operand: string) => void): void => paths.forEach(act);
  const toEach = (act: (source: string, target: string) => void): void =>
    paths.forEach((source, i) => {
      act(source, second[i] ?? second[0] ?? hole("…"));
    });
  if (
    /^(exec|execFile|spawn|execa|execaCommand)(Sync)?$|^(system|popen|Popen|check_call|check_output|getoutput|getstatusoutput|shell_exec|passthru|exec[lv]p?)$/.test(
      name,
    )
      ? self.length === 0 && !path.startsWith("regex")
      : /^(subprocess|sp)\.(run|call)$|^run$/.test(path)
  )
    execute(machine, invocation);
  else if (/^(open|openSync|fopen)$/.test(name)) return open(machine, invocation);
  else if (
    /^(readFile(Sync)?|read_text|read_bytes|createReadStream|readTextFile(Sync)?|file_get_contents|readfile|dotenv_values)$/.test(
      name,
    ) ||
    (isOfFiles && /^(read|readlines|foreach|file)$/.test(name))
  )
    for (const file of name === "dotenv_values" && args.length === 0 ? [".env"] : paths)
      machine.touched.push(...read(call, file).origins);
  else if (
    /^((write|append|output)(Text)?File(Sync)?|write_text|write_bytes|createWriteStream|file_put_contents|truncateSync)$/.test(
      name,
    ) ||
    (isOfFiles && path !== name && /^(write|truncate)$/.test(name))
  )
    each((file) =>
      write(call, file, second.length === 1 ? flow(second[0] ?? "") : undefined, { append: name.startsWith("append") }),
    );
  else if (
    /^(rmSync|rmdirSync|unlink(Sync)?|rmtree|remove_tree|rm_rf?|rm_f|removeSync|rimraf(Sync)?|emptyDirSync)$/.test(
      name,
    ) ||
    (isOfFiles && self.length === 0 && /^(rm|remove|delete|rmdir)$/.test(name))
  )
    each((file) => remove(call, file, { recursive: !name.startsWith("unlink") }));
  else if (
    /^(rename(Sync)?|moveSync)$/.test(name) ||
    (isOfFiles && self.length === 0 && /^(move|mv|replace)$/.test(name))
  )
    toEach((source, target) => move(call, source, destination(call, source, target)));
  else if (
    /^(copyFile(Sync)?|cpSync|copySync|copyfile|copytree|copy2|cp_r)$/.test(name) ||
    (isOfFiles && self.length === 0 && /^(copy|cp)$/.test(name))
  )
    toEach((source, target) =>
      copy(call, source, kindOf(call, source) === "folder" ? target : destination(call, source, target), {
        recursive: true,
      }),
    );
  else if (/^chmod(Sync)?$/.test(name))
    each((file) => start(call, ["chmod", (second[0] ?? "").replace(/^0o?/, ""), file]));
  else if (/^(input|FileInput)$/.test(name) && path.startsWith("fileinput"))
    each((file) => (named.has("inplace") ? write(call, file) : machine.touched.push(...read(call, file).origins)));
  else if (name === "chdir") machine.call = inFolder(call, first[0]);
  else if (name === "load_dotenv" || name === "loadEnvFile" || (name === "config" && path.includes("dotenv")))
    machine.call = withSettings(call, named.get("path") ?? (paths.length > 0 ? paths : [".env"]));
  else if (/^(fetch|urlopen|urlretrieve|get|post|put|request)$/.test(name))
    for (const url of args[0] ?? []) if (/^https?:\/\//.test(url)) contact(call, url);
  return [];
}
