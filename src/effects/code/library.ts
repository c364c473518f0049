import { assign, inFolder, realPath, subshell } from "../context.ts";
import { copy, destination, kindOf, move, read, remove, write } from "../files.ts";
import { flow } from "../flow.ts";
import { start } from "../follow.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import { runShell } from "../interpreter/scripts.ts";
import { contact } from "../network.ts";
import { hole, isWhollyUnknown } from "../unknown.ts";
import type { Invocation, Machine } from "./machine.ts";
import { computed, selected } from "./pure-functions.ts";
import type { Value } from "./values.ts";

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

/** Records the effects of a call to a standard library function, and returns its value. */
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
  else if (/^rmdir(Sync)?$/.test(name) && args.length <= 1 && named.size === 0)
    each((folder) => start(call, ["rmdir", folder]));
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
