import { basename } from "../../host/paths.ts";
import { runCode } from "../code/run-code.ts";
import { editEach, kindOf, readAll } from "../files.ts";
import { joined, type Result, SILENT, unknownFlow } from "../flow.ts";
import { entryFor, start } from "../follow.ts";
import { withEnvFiles } from "../interpreter/script-files.ts";
import type { Call, Examples, Program } from "../program.ts";
import { noticeInteractive } from "../run-effect.ts";
import { perlAsSed } from "./as-sed.ts";
import { namesOnly } from "./filters.ts";
import { runTask } from "./packages.ts";
import { perlSubstitution, rewritingAs } from "./sed.ts";

/** The code of `-e` or the like, or else a script, or else standard input. */
function interpret(call: Call, inline: readonly string[], prints = false): Result {
  const [file = "-", ...args] = call.operands;
  if (inline.length > 0) return runCode(call, { text: inline.join("\n"), prints }, call.operands);
  // Most other options, such as `--version`, make it print something and end.
  if (call.args.every((arg) => /^-[aiqu]*$|^--interactive$/.test(arg))) noticeInteractive(call);
  return file === "-" && call.stdin === SILENT ? unknownFlow(call.name) : runCode(call, { file }, args);
}

function node(outer: Call): Result {
  const { options, operands } = outer;
  const preloads = options.values("-r").some((module) => module.startsWith("dotenv")) ? [".env"] : [];
  const call = withEnvFiles(outer, [...options.values("--env-file"), ...preloads]);
  const script = options.value("--run");
  if (options.has("--test", "-c", "-v")) return unknownFlow("node");
  if (script !== undefined) return runTask(call, "package.json", [script, ...operands]);
  // A package's own program, started by its path.
  const [, owner] =
    operands[0]?.match(/(?:node_modules\/(?:\.bin\/|@[^/]+\/)?|\/(?=cerrojo\/dist\/))([^/]+)(\/.*)?$/) ?? [];
  if (owner && !options.has("-e", "-p")) return start(call, [basename(owner), ...operands.slice(1)]);
  const printed = options.has("-p") && !options.has("-e") ? operands.slice(0, 1) : [];
  return interpret(
    { ...call, operands: operands.slice(printed.length) },
    [...options.values("-e"), ...printed],
    options.has("-p"),
  );
}

function python(call: Call): Result {
  const module = call.options.value("-m");
  if (module === undefined) return interpret(call, call.options.values("-c"));
  const args = call.args.slice(call.args.indexOf(module) + 1);
  const file = `${module.replaceAll(".", "/")}.py`;
  if (kindOf(call, file)) return runCode(call, { file }, args);
  return entryFor(call, module) ? start(call, [module, ...args]) : unknownFlow(module);
}

/** With `-n` or `-p`, the operands are files to filter; with `-i`, to rewrite. */
function perl(call: Call): Result {
  const { options, operands } = call;
  const inline = options.values("-e");
  const files = operands.slice(inline.length > 0 ? 0 : 1);
  if (options.has("-c", "-v")) return SILENT;
  if (options.has("-i")) {
    const [script, isLineWise] = [inline.join(";"), options.has("-n") && !options.has("-0", "-l")];
    const filters = isLineWise ? rewritingAs(perlAsSed(script)) : undefined;
    editEach(call, files, options.has("-p") ? perlSubstitution(script, options.has("-0")) : filters);
  }
  const filters = !options.has("-i") && (options.has("-n", "-p") || /<>|ARGF/.test(inline.join()));
  const input = filters ? readAll(call, files) : SILENT;
  return joined([
    options.has("-i", "-p") ? SILENT : interpret(call, inline),
    /s\/=\.[*+]/.test(inline.join()) ? namesOnly(call, input) : input,
  ]);
}

export const interpreters: readonly Program[] = [
  {
    names: "node nodejs tsx ts-node zx",
    options:
      "-e,--eval= -p,--print -r,--require,--import= --env-file,--env-file-if-exists= --run= -c,--check -v,--version --input-type= --loader= -C,--conditions=",
    optionsFirst: true,
    run: node,
  },
  {
    names: "deno",
    run(call) {
      const [verb, ...rest] = call.operands;
      if (verb === "task") return runTask(call, "deno.json", rest);
      return verb === "eval"
        ? interpret(call, rest)
        : verb === "run"
          ? interpret({ ...call, operands: rest }, [])
          : unknownFlow("deno");
    },
  },
  { names: "python python2 python3 py pypy3", options: "-c= -m= -W= -X=", optionsFirst: true, run: python },
  { names: "json.tool", options: "--indent=", operands: ["show", "write"] },
  { names: "perl ruby", options: "-e,-E= -i? -I= -M= -r= -F? -x?", optionsFirst: true, run: perl },
  {
    names: "php",
    options: "-r= -d= -S= -t=",
    optionsFirst: true,
    run: (call) => (call.options.has("-l", "-S") ? SILENT : interpret(call, call.options.values("-r"))),
  },
];

export const examples: Examples = {
  "node -e \"const { execSync: sh } = require('child_process'); sh('git push -f')\"": ["force-push work to origin"],
  "node -e \"const run = (c) => execSync(c); run('rm ' + 'b.md')\"": ["delete b.md"],
  "node -e \"console.log('rm -rf docs')\"": [],
  "node --env-file .env -p process.env.TOKEN": ["read .env", "show $TOKEN"],
  "node --env-file .env -p 'Boolean(process.env.TOKEN)'": [],
  "python3 -c \"from pathlib import Path; (Path('docs') / 'c.md').unlink()\"": ["delete docs/c.md"],
  "python3 -c \"import sys; open(sys.argv[1], mode='a')\" b.md": ["change b.md"],
  "python3 -c \"print('.env'.replace('a', 'b'))\"": [],
  "ruby -e 'puts File.read(\".env\")'": ["read .env"],
  "perl -e 'exec qw(git push -f)'": ["force-push work to origin"],
  "perl -e 'print qx{rm b.md}; unlink q(a.md)'": ["delete b.md", "delete a.md"],
  "perl -e 'my $file = shift // \"b.md\"; unlink $file'": ["delete b.md"],
  "perl -e 'my $file = shift || \"b.md\"; unlink $file' a.md": ["delete a.md"],
  "perl -e 'sub drop { my ($file) = @_; unlink $file } drop(\"b.md\")'": ["delete b.md"],
  "ruby -e 'system(*%w[git push -f]); %x(rm b.md)'": ["force-push work to origin", "delete b.md"],
  "ruby -e 'File.delete(ARGV.shift || \"b.md\")'": ["delete b.md"],
  "python3 -m json.tool --indent 2 .env": ["read .env"],
  "python3 -c \"for a, b in [('a.md', 'x'), ('b.md', 'y')]: shutil.copy(a, b)\"": [
    "read a.md",
    "create x",
    "read b.md",
    "create y",
  ],
  "node -e \"const paths = { keep: 'a.md', old: 'b.md' }; fs.rmSync(paths.old)\"": ["delete b.md"],
  "python3 -c \"for key, path in {'old': 'b.md'}.items(): os.remove(path)\"": ["delete b.md"],
  "python3 -c \"os.execvp('rm', ['rm', max(glob.glob('docs/*'))])\"": ["delete docs/c.md"],
  "python3 -c \"os.rmdir('docs')\"": [],
  "node -e \"fs.rmdirSync('docs', { recursive: true })\"": ["delete docs/**"],
  "perl -pi -e s/a/b/ b.md": ["change b.md"],
};
