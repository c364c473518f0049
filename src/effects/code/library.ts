import { dirname, extname } from "../../host/paths.ts";
import { absolute, assign, inFolder, lookUp, realPath, subshell } from "../context.ts";
import { copy, destination, entriesBelow, kindOf, move, read, remove, write } from "../files.ts";
import { type Flow, flow, type Origin } from "../flow.ts";
import { start } from "../follow.ts";
import { glob } from "../interpreter/glob.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import { runShell } from "../interpreter/scripts.ts";
import { contact } from "../network.ts";
import type { Call } from "../program.ts";
import { hole, isKnown, isWhollyUnknown } from "../unknown.ts";
import type { CommandLine } from "./command-line.ts";
import {
  combined,
  exactList,
  exactText,
  fromRows,
  inexact,
  item,
  joinPaths,
  NOTHING,
  property,
  someOf,
  textOf,
  type Value,
} from "./values.ts";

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
  /** The code is an existing file of the project, not inline code or a file that this call wrote. */
  readonly isProgram: boolean;
  readonly commandLine: CommandLine;
  /** What has been read so far, latest last. */
  readonly touched: Origin[];
  readonly output: Flow[];
  /** Real paths. */
  readonly written: Set<string>;
  readonly loaded: Set<string>;
  /** Whether an operand is known well enough to say what happens to it. */
  counts(operand: string): boolean;
}

function listed({ call }: Machine, folders: Value, deep: boolean): Value {
  return folders.filter(isKnown).flatMap((folder) => {
    const path = absolute(call, folder);
    const entries = entriesBelow(call, path, (each) => deep && !/\/(node_modules|\.git)$/.test(each));
    return entries.flatMap((entry) => (deep && entry.kind === "folder" ? [] : entry.path.slice(path.length + 1)));
  });
}

/** Functions that take a table or a list apart. */
function selected({ name, self, args: [first = []] }: Invocation): Value | undefined {
  const whole = self.length > 0 || self.fields ? self : first;
  const { fields } = whole;
  if (fields && /^(items|entries)$/.test(name))
    return fromRows([...fields].map(([key, value]) => [key, value[0] ?? hole("…")]));
  if (fields && name === "values") return [...fields.values()].flat();
  if (self.fields && /^(get|fetch)$/.test(name)) return item(self, inexact(first.slice(0, 1)));
  if (name === "enumerate") return whole.exactly ? fromRows(whole.map((each) => [hole("…"), each])) : whole;
  return /^(max|min|next|pop|at|find)$/.test(name) && whole.exactly === "some" ? inexact(whole) : undefined;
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
  if (name === "join" && args.length === 2 && first.length > 0 && first[0] === second[0]) return inexact(first);
  const [folder, file] = args.map(textOf);
  if (/path\.join$/.test(path) && args.length === 2 && folder && file && !(folder === "." && path === "path.join"))
    return exactText(`${folder}/${file}`);
  if (/^(join|resolve|Path|PurePath|Pathname|joinpath|catfile)$/.test(name))
    return args.length > 0
      ? inexact(joinPaths(self.length > 0 ? [self, ...args] : args))
      : inexact(self.length > 0 ? self : ["."]);
  if (/^(homedir|home)$/.test(name)) return [home];
  if (/^(cwd|getcwd|pwd)$/.test(name)) return [call.shell.cwd];
  if (/^(tmpdir|gettempdir|mkdtemp(Sync)?|TemporaryDirectory)$/.test(name)) return ["/tmp/new"];
  if (name === "URL" && second[0]?.startsWith("/")) return joinPaths([second.map(dirname), first]);
  if (name === "expand_path" && second.length > 0) return joinPaths([second, first]);
  if (/^(expanduser|expand_path|expandvars)$/.test(name))
    return subject.map((each) => each.replace(/^(~|\$HOME)/, home));
  if (
    /^(str|String|abspath|realpath(Sync)?|normalize|normpath|absolute|toString|trim|strip|sorted|sort|list|filter|fileURLToPath|as_posix|promisify)$/.test(
      name,
    )
  )
    return subject.exactly && /^(sorted|sort|list|filter)$/.test(name) ? someOf(subject) : inexact(subject);
  if (name === "map" && self.length > 0) return inexact(args.at(-1) ?? []);
  if (name === "dirname") return subject.map((each) => dirname(absolute(call, each)));
  if (/^(basename|extname)$/.test(name) && args.length === 1)
    return property(first, name === "basename" ? "name" : "suffix", String);
  if (name === "splitext" && folder !== undefined)
    return exactList([folder.slice(0, folder.length - extname(folder).length), extname(folder)]);
  if (name === "with_suffix")
    return combined(self, first, (each, suffix) => each.slice(0, each.length - extname(each).length) + suffix);
  if (name === "split") return subject.flatMap((each) => each.split(self.length > 0 && first[0] ? first[0] : /\s+/));
  if (name === "slice" && self.length > 1) return self.slice(Number(first[0]) || 0);
  if (name === "format")
    return self.map((each) => args.reduce((text, [value = hole("…")]) => text.replace(/\{\w*\}/, () => value), each));
  if (/^(readdir(Sync)?|listdir|entries|children)$/.test(name))
    return path.startsWith("Object")
      ? inexact(first)
      : subject.length === 1 && kindOf(call, subject[0] ?? "") === "file"
        ? NOTHING
        : someOf(listed(machine, subject, named.has("recursive")));
  if (/^(items|keys)$/.test(name)) return inexact(subject);
  // Python's path objects drop a leading `./`.
  const spelled = (paths: Value): Value =>
    someOf(self.length > 0 ? paths.map((each) => each.replace(/^\.\//, "")) : paths);
  if (/^(iterdir|scandir|walk)$/.test(name))
    return spelled(
      subject.flatMap((folder) => listed(machine, [folder], name === "walk").map((each) => `${folder}/${each}`)),
    );
  if (!/^(r?glob|iglob|globSync)$/.test(name)) return undefined;
  const patterns =
    self.length > 0
      ? joinPaths([self, ...(name === "rglob" ? [["**"]] : []), first])
      : [...first, ...second.filter((each) => each.includes("*"))];
  return spelled(
    patterns.flatMap((pattern) =>
      glob(call, pattern.replace(/^~/, home), ["globstar", ...(self.length > 0 ? ["dotglob"] : [])]),
    ),
  );
}

function execute(machine: Machine, { name, args, named }: Invocation): void {
  const [first = named.get("args") ?? [], second = []] = args;
  const call = subshell(inFolder(machine.call, (named.get("cwd") ?? named.get("chdir"))?.[0]));
  for (const [key, value] of named) if (/^[A-Z_\d]+$/.test(key)) assign(call, key, value, { exported: true });
  const takesList =
    /^(spawn|execFile|execa|exec[lv])/.test(name) || (/^(perl|ruby)$/.test(call.name) && args.length > 1);
  // `os.execvp` is given the program, and then its name again.
  const words = takesList ? args.flat().toSpliced(1, /^exec[lv]/.test(name) ? 1 : 0) : first;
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

function load({ call, touched, loaded }: Machine, file: string): void {
  loaded.add(realPath(call, file));
  touched.push(...read(call, file).origins);
}

function store(
  { call, written, loaded, touched }: Machine,
  file: string,
  text: string | undefined,
  append: boolean,
  inPlace = false,
): void {
  const path = realPath(call, file);
  written.add(path);
  // Code that reads a file and then writes it is editing it.
  const edits =
    append || inPlace || loaded.has(path) || touched.some((one) => one.kind === "file" && one.effect.path === path);
  write(call, file, text === undefined ? undefined : flow(text), { append, edits });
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
    if (/^[rbt]*[wax+]|>/.test(mode)) store(machine, path, undefined, /^a|>>/.test(mode), /^r|^\+</.test(mode));
    else load(machine, path);
  }
  return [];
}

/** What a call of a standard library function does, and gives. */
export function invoke(machine: Machine, invocation: Invocation): Value {
  const { call } = machine;
  const { path, name, self, args, named } = invocation;
  const value = selected(invocation) ?? computed(machine, invocation);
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
    /^(exec|execFile|spawn|execa|execaCommand)(Sync)?$|^(system|popen|Popen|check_call|check_output|getoutput|getstatusoutput|shell_exec|passthru|exec[lv]p?|capture[23]e?|popen[23]e?)$/.test(
      name,
    )
      ? self.length === 0 && !path.startsWith("regex")
      : /^(subprocess|sp)\.(run|call)$|^(run|call|sh)$/.test(path)
  )
    execute(machine, invocation);
  else if (/^(open|openSync|fopen)$/.test(name)) return open(machine, invocation);
  else if (
    /^(readFile(Sync)?|read_text|read_bytes|createReadStream|readTextFile(Sync)?|file_get_contents|readfile|dotenv_values)$/.test(
      name,
    ) ||
    (isOfFiles && /^(read|readlines|foreach|file)$/.test(name))
  )
    for (const file of name === "dotenv_values" && args.length === 0 ? [".env"] : paths) load(machine, file);
  // A parser that is given a file by name: `config.read("app.ini")`, `pd.read_csv(…)`, `YAML.load_file(…)`.
  else if (/^(read|(read|load|parse|from)_(file|csv|json|table|toml|yaml)|(load|parse)File)$/i.test(name))
    for (const file of (args[0] ?? []).filter((one) => machine.counts(one) && kindOf(call, one) === "file"))
      load(machine, file);
  else if (
    /^((write|append|output)(Text)?File(Sync)?|write_text|write_bytes|createWriteStream|file_put_contents|truncateSync)$/.test(
      name,
    ) ||
    (isOfFiles && path !== name && /^(write|truncate)$/.test(name))
  )
    each((file) => store(machine, file, second.length === 1 ? second[0] : undefined, name.startsWith("append")));
  else if (
    /^(rmSync|rmdirSync|unlink(Sync)?|rmtree|remove_tree|rm_rf?|rm_f|removeSync|rimraf(Sync)?|emptyDirSync)$/.test(
      name,
    ) ||
    (isOfFiles && self.length === 0 && /^(rm|remove|delete|rmdir)$/.test(name))
  )
    each((file) => remove(call, file, { recursive: !name.startsWith("unlink") }));
  else if (
    /^(rename(Sync)?|moveSync)$/.test(name) ||
    (name === "replace" && self.length > 0 && args.length === 1) ||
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
    each((file) => (named.has("inplace") ? write(call, file, undefined, { edits: true }) : load(machine, file)));
  else if (name === "chdir") machine.call = inFolder(call, first[0]);
  else if (name === "load_dotenv" || name === "loadEnvFile" || (name === "config" && path.includes("dotenv")))
    machine.call = withEnvFiles(call, named.get("path") ?? (paths.length > 0 ? paths : [".env"]));
  else if (/^(fetch|urlopen|urlretrieve|get|post|put|request)$/.test(name))
    for (const url of args[0] ?? []) if (/^https?:\/\//.test(url)) contact(call, url);
  return [];
}
