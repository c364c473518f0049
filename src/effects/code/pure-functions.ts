// Library functions that have no effect: they compute a path, list a folder, or take a value apart.
import { dirname, extname } from "../../host/paths.ts";
import { absolute, lookUp } from "../context.ts";
import { entriesBelow, kindOf } from "../files.ts";
import { glob } from "../interpreter/glob.ts";
import { hole, isKnown } from "../unknown.ts";
import type { Invocation, Machine } from "./machine.ts";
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

function listed({ call }: Machine, folders: Value, deep: boolean): Value {
  return folders.filter(isKnown).flatMap((folder) => {
    const path = absolute(call, folder);
    const entries = entriesBelow(call, path, (each) => deep && !/\/(node_modules|\.git)$/.test(each));
    return entries.flatMap((entry) => (deep && entry.kind === "folder" ? [] : entry.path.slice(path.length + 1)));
  });
}

/** Functions that take a table or a list apart. */
export function selected({ name, self, args: [first = []] }: Invocation): Value | undefined {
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
export function computed(machine: Machine, { path, name, self, args, named }: Invocation): Value | undefined {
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
