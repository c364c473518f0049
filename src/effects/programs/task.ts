import { lazy } from "../../host/lazy.ts";
import { dirname, resolve } from "../../host/paths.ts";
import { lineFinder } from "../../syntax/formats/place.ts";
import { parseYaml } from "../../syntax/formats/yaml.ts";
import { quoteWord } from "../../syntax/shell/quote.ts";
import { absolute, assign, emit, environment, inFolder, subshell, withStep } from "../context.ts";
import { kindOf, loadTaskFile, nearest } from "../files.ts";
import { bounded, joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { once, withEnvFiles } from "../interpreter/script-files.ts";
import { placeIn, runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole, isKnown } from "../unknown.ts";

const NAMES = ["Taskfile", "taskfile", "Taskfile.dist", "taskfile.dist"].flatMap((name) => [
  `${name}.yml`,
  `${name}.yaml`,
]);

type Fields = Readonly<Record<string, unknown>>;
type Variables = (name: string) => string | undefined;

interface Taskfile {
  readonly file: string;
  readonly fields: Fields;
  /** Where its tasks run. */
  readonly folder: string;
  readonly variables: Variables;
  readonly root?: Taskfile;
  lineOf(task: string): number;
}

const fieldsOf = (value: unknown): Fields => (typeof value === "object" && value !== null ? (value as Fields) : {});
const listOf = (value: unknown): unknown[] => [value ?? []].flat();

/** One pipeline of a Go template, such as `.NAME | default "x"`. */
function pipeline(text: string, variables: Variables): string {
  let piped: string[] = [];
  for (const stage of text.split("|")) {
    const [name = "", ...words] = stage.match(/"[^"]*"|[^\s()]+/g) ?? [];
    const operand = (word: string): string =>
      word.startsWith(".") ? (variables(word.slice(1)) ?? "") : word.replaceAll('"', "");
    const [first = "", second = ""] = [...words.map(operand), ...piped];
    if (/^[."]/.test(name)) piped = [operand(name)];
    else if (name === "default") piped = [second || first];
    else if (/^(eq|ne)$/.test(name) && isKnown(first + second))
      piped = [(first === second) === (name === "eq") ? "true" : ""];
    else if (/^(q|shellQuote|quote)$/.test(name)) piped = [quoteWord(first)];
    else piped = [name === "exeExt" ? "" : /^(trim|toSlash|fromSlash)$/.test(name) ? first.trim() : hole(name)];
  }
  return piped[0] ?? "";
}

function expand(template: unknown, variables: Variables): string {
  const holds: boolean[] = [];
  const pieces = String(template ?? "")
    .split(/\{\{-?([^{}]*?)-?\}\}/)
    .map((piece, index) => {
      const [, keyword, rest = ""] = index % 2 ? (piece.match(/^\s*(if|range|with|else|end)\b(.*)/s) ?? []) : [];
      if (keyword === undefined) return holds.includes(false) ? "" : index % 2 ? pipeline(piece, variables) : piece;
      const before = /^(else|end)$/.test(keyword) && holds.pop();
      if (keyword !== "end") holds.push(keyword === "else" ? !before : !/^(|false)$/.test(pipeline(rest, variables)));
      return "";
    });
  return bounded(pieces.join(""));
}

/** `declared` over `outer`. Each is worked out when it is first needed, and sees those before it. */
function withVariables(call: Call, declared: unknown, outer: Variables): Variables {
  return Object.entries(fieldsOf(declared)).reduce((before, [key, value]): Variables => {
    const { sh } = fieldsOf(value);
    const own = lazy(() =>
      sh === undefined ? expand(value, before) : runShell(call, expand(sh, before)).text().trim(),
    );
    return (name) => (name === key ? own() : before(name));
  }, outer);
}

function load(
  call: Call,
  path: string,
  folder: string | undefined,
  outer: Variables,
  root?: Taskfile,
): Taskfile | undefined {
  const found = [path, ...NAMES.map((name) => `${path}/${name}`)].find((each) => kindOf(call, each) === "file");
  if (found === undefined) return undefined;
  const { file, text } = loadTaskFile(call, found);
  const yaml = parseYaml(text);
  if ("error" in yaml) {
    emit(call, { kind: "unparsed", text, reason: yaml.error, pastLimit: false });
    return undefined;
  }
  const fields = fieldsOf(yaml.value);
  const own = { TASKFILE_DIR: dirname(file), ROOT_DIR: dirname(root?.file ?? file) };
  const inner = inFolder(call, folder ?? dirname(file));
  const variables = withVariables(inner, fields.vars, withVariables(inner, own, outer));
  const lineOf = (task: string): number => lineFinder(text)(yaml.offsetOf(["tasks", task]));
  return { file, fields, folder: inner.shell.cwd, variables, root, lineOf };
}

function runIncluded(call: Call, taskfile: Taskfile, name: string, given: Fields): Result {
  const { file, fields, variables, root = taskfile } = taskfile;
  const output = Object.entries(fieldsOf(fields.includes)).flatMap(([key, value]) => {
    const { taskfile: path = value, dir, vars, aliases, flatten } = fieldsOf(value);
    const prefix = [key, ...listOf(aliases)].find((each) => `${name}:`.startsWith(`${each}:`));
    if (prefix === undefined && !flatten) return [];
    const from = (named: unknown): string => resolve(dirname(file), expand(named, variables));
    const included = load(
      call,
      from(path),
      dir ? from(dir) : taskfile.folder,
      withVariables(call, vars, variables),
      root,
    );
    const rest = prefix === undefined ? name : name.slice(`${prefix}:`.length) || "default";
    return included ? once(call, [included.file, rest], (inner) => runTask(inner, included, rest, given)) : [];
  });
  return output.length > 0 ? joined(output) : unknownFlow("task");
}

function runTask(outer: Call, taskfile: Taskfile, wanted: string, given: Fields): Result {
  if (wanted.startsWith(":")) return runTask(outer, taskfile.root ?? taskfile, wanted.replace(/^:+/, ""), given);
  const [name, value] =
    Object.entries(fieldsOf(taskfile.fields.tasks)).find(
      ([key, each]) => key === wanted || listOf(fieldsOf(each).aliases).includes(wanted),
    ) ?? [];
  if (name === undefined) return runIncluded(outer, taskfile, wanted, given);
  const task = typeof value === "string" || Array.isArray(value) ? { cmds: value } : fieldsOf(value);
  const placed = withStep(inFolder(outer, taskfile.folder), placeIn(outer, taskfile.file, taskfile.lineOf(name)));
  const passed = withVariables(placed, { TASK: name, ...given }, taskfile.variables);
  const variables = withVariables(placed, task.vars, passed);
  const settings = [...listOf(taskfile.fields.dotenv), ...listOf(task.dotenv)].map((each) => expand(each, variables));
  const envFiles = settings.filter((each) => kindOf(placed, each));
  const call = subshell(inFolder(withEnvFiles(placed, envFiles), expand(task.dir, variables)));
  const declared = { ...fieldsOf(taskfile.fields.env), ...fieldsOf(task.env) };
  const exported = withVariables(call, declared, variables);
  for (const key of Object.keys(declared))
    if (key !== "PATH") assign(call, key, [exported(key) ?? ""], { exported: true });
  const runStep = (inner: Call, step: Fields, scope: Variables): Result => {
    if (step.defer)
      return runStep(
        inner,
        typeof step.defer === "string" ? { cmd: step.defer } : { ...fieldsOf(step.defer), defer: false },
        scope,
      );
    if (step.task === undefined) return step.cmd === undefined ? SILENT : runShell(inner, expand(step.cmd, scope));
    const own = withVariables(inner, step.vars, scope);
    const vars = Object.fromEntries(Object.keys(fieldsOf(step.vars)).map((key) => [key, own(key)]));
    return runTask({ ...inner, shell: outer.shell }, taskfile, expand(step.task, scope), { ...given, ...vars });
  };
  const steps = [
    ...listOf(task.deps).map((step) => (typeof step === "string" ? { task: step } : fieldsOf(step))),
    ...listOf(task.cmds ?? task.cmd).map((step) => (typeof step === "string" ? { cmd: step } : fieldsOf(step))),
  ];
  const itemsOf = ({ for: over }: Fields): unknown[] =>
    Array.isArray(over) ? over : (variables(String(fieldsOf(over).var))?.split(/\s+/) ?? [hole("an item")]);
  return once(call, [taskfile.file, name, JSON.stringify(given)], (inner) =>
    joined(
      steps.flatMap((step) =>
        itemsOf(step).map((ITEM) => runStep(inner, step, withVariables(inner, { ITEM }, variables))),
      ),
    ),
  );
}

function run(call: Call): Result {
  const { options, operands } = call;
  if (options.has("-n", "-l", "-a", "--summary", "--status", "--help", "--version", "-i")) return unknownFlow("task");
  const words = operands.slice(0, options.dashes);
  const given = Object.fromEntries(words.flatMap((word) => (word.includes("=") ? [word.split(/=(.*)/s)] : [])));
  const special = { CLI_ARGS: operands.slice(words.length).map(quoteWord).join(" "), USER_WORKING_DIR: call.shell.cwd };
  const named = options.value("-t");
  const path = named === undefined ? nearest(inFolder(call, options.value("-d")), NAMES) : absolute(call, named);
  const variables = withVariables(call, { ...special, ...given }, (name) => environment(call, name));
  const taskfile = path === undefined ? undefined : load(call, path, undefined, variables);
  const names = words.filter((word) => !word.includes("="));
  if (!taskfile) return unknownFlow("task");
  return joined((names.length > 0 ? names : ["default"]).map((name) => runTask(call, taskfile, name, given)));
}

export const task: readonly Program[] = [
  {
    names: "task go-task",
    options: "-t,--taskfile= -d,--dir= -n,--dry -l,--list -a,--list-all -i,--init -o,--output= -C,--concurrency=",
    run,
  },
];

const saved = (text: string): string => `echo '${text}' > Taskfile.yml; task`;

export const examples: Examples = {
  [`${saved('tasks: {a: "rm {{.F}} {{.CLI_ARGS}}"}')} a F=b.md -- a.md`]: [
    "create Taskfile.yml",
    "delete b.md",
    "delete a.md",
  ],
  [`${saved("tasks: {a: rm b.md}")} --dry a`]: ["create Taskfile.yml"],
  [saved('tasks: {default: {deps: [default], dir: docs, cmds: [{for: [c], cmd: "rm {{.ITEM}}.md"}]}}')]: [
    "create Taskfile.yml",
    "delete docs/c.md",
  ],
  [saved('tasks: {default: "rm {{if .ALL}}a.md{{else}}b.md{{end}}"}')]: ["create Taskfile.yml", "delete b.md"],
};
