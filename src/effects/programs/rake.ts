import { dirname } from "../../host/paths.ts";
import { runCode } from "../code/run-code.ts";
import { assign, inFolder, subshell } from "../context.ts";
import { loadTaskFile, nearest } from "../files.ts";
import { joined, type Result, unknownFlow } from "../flow.ts";
import { glob } from "../interpreter/glob.ts";
import type { Call, Examples, Program } from "../program.ts";

interface Task {
  /** With its namespaces: `db:seed`. */
  readonly name: string;
  readonly needs: readonly string[];
  readonly file: string;
  readonly body: string[];
}

/** Blocks are told by their indentation. */
function tasksIn({ file, text }: { file: string; text: string }): Task[] {
  const tasks: Task[] = [];
  const open: { indent: number; namespace?: string; body?: string[] }[] = [];
  for (const line of text.split(/\r?\n/)) {
    const indent = line.search(/[^\s]/);
    if (indent === -1 || line[indent] === "#") continue;
    while (indent <= (open.at(-1)?.indent ?? -1)) open.pop();
    const [, keyword, name = "", rest = ""] =
      line.slice(indent).match(/^(task|namespace)[ (]+[:"']?(\w+(?:[:-]\w+)*)(.*)/) ?? [];
    const inTask = open.at(-1)?.body;
    if (inTask) inTask.push(line);
    else if (keyword === "namespace") open.push({ indent, namespace: name });
    else if (keyword) {
      const [head = "", inline = ""] = rest.split(/(?:\bdo\b|\{)(.*)/);
      const needs =
        head
          .match(/(?:=>|^["']?:)(.*)/)?.[1]
          ?.replace(/%[iw]/, "")
          .match(/\w+(?:[:-]\w+)*/g) ?? [];
      const body = [inline];
      tasks.push({ name: [...open.map(({ namespace }) => namespace), name].join(":"), needs, file, body });
      open.push({ indent, body });
    }
  }
  return tasks;
}

function run(outer: Call): Result {
  const { options, operands } = outer;
  const rakefile = options.value("-f") ?? nearest(outer, ["Rakefile", "rakefile", "Rakefile.rb"]);
  if (rakefile === undefined || options.has("-n", "-T", "-D", "-P", "-W", "--help")) return unknownFlow("rake");
  const call = subshell(inFolder({ ...outer, name: "ruby" }, dirname(rakefile)));
  const files = [
    rakefile,
    ...["rakelib/*.rake", "lib/tasks/**/*.rake"].flatMap((pattern) =>
      glob(call, `${call.shell.cwd}/${pattern}`, ["globstar"]),
    ),
  ];
  const tasks = files.flatMap((path) => tasksIn(loadTaskFile(outer, path)));
  for (const [name = "", value] of operands.map((word) => word.split(/=(.*)/s)))
    if (value !== undefined) assign(call, name, [value], { exported: true });
  const done = new Set<Task>();
  const invoke = (name: string): Result[] =>
    tasks
      .filter((each) => each.name === name)
      .flatMap((each) => {
        if (done.has(each)) return [];
        done.add(each);
        const beside = (need: string): string => name.replace(/[^:]*$/, need);
        const needs = each.needs.flatMap((need) =>
          invoke(tasks.some((other) => other.name === beside(need)) ? beside(need) : need),
        );
        return [...needs, runCode(call, { text: each.body.join("\n"), from: each.file }, [])];
      });
  const names = operands.filter((word) => !word.includes("=")).map((word) => word.replace(/\[.*/, ""));
  return joined([unknownFlow("rake"), ...(names.length > 0 ? names : ["default"]).flatMap(invoke)]);
}

export const rake: readonly Program[] = [
  {
    names: "rake",
    options: "-f,--rakefile= -n,--dry-run -T,--tasks -D,--describe -P,--prereqs -W,--where",
    tasks: /./,
    run,
  },
  { names: "rails", synonyms: "generate,g destroy,d console,c server,s dbconsole,db runner,r", tasks: /:/ },
];

const RAKEFILE = String.raw`printf 'namespace :a do\n task b: [:c] do\n  rm "b.md"\n end\n task(:c) { sh "rm -r docs" }\nend' > Rakefile`;

export const examples: Examples = {
  [`${RAKEFILE}; rake a:b`]: ["create Rakefile", "delete docs/**", "delete b.md"],
  [`${RAKEFILE}; rake b`]: ["create Rakefile"],
};
