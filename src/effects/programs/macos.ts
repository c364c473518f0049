import { unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { glob } from "../interpreter/glob.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Call, Examples, Program } from "../program.ts";
import { hole } from "../unknown.ts";

/** zsh's `zmv '(*).sql' '$1.txt'`. Where the new name holds more than `$1` and its like, it is not known. */
function renameAll(call: Call): undefined {
  const [pattern = "", name = ""] = call.operands;
  const source = pattern.replace(/[^\w()|/]/g, (sign) => ({ "*": ".*", "?": "." })[sign] ?? `\\${sign}`);
  const isPlain = /^[^()]*(\([^()]*\)[^()]*)*$/.test(pattern) && !/\$(?!\d)|\*/.test(name);
  for (const path of glob(call, pattern.replace(/\(([^()|]*)\)/g, "$1").replace(/\(/g, "@(")))
    start(call, ["mv", path, isPlain ? path.replace(new RegExp(`^${source}$`), name) : hole(name)]);
}

export const macos: readonly Program[] = [
  {
    names: "arch xcrun",
    options: "-arch= -sdk,--sdk=",
    unbundled: true,
    optionsFirst: true,
    run: (call) => (call.operands.length > 0 ? start(call, call.operands) : unknownFlow(call.name)),
  },
  { names: "plutil textutil", options: "-cat= -convert= -o=", unbundled: true, when: "-p -stdout", operands: ["show"] },
  { names: "zmv", options: "-o= -p= -P=", run: (call) => (call.options.has("-n") ? undefined : renameAll(call)) },
  {
    names: "osascript",
    options: "-e= -l=",
    run(call) {
      const command = call.options
        .values("-e")
        .join("\n")
        .match(/do shell script "((?:\\.|[^"\\])*)"/)?.[1];
      return command ? runShell(call, command.replace(/\\(.)/g, "$1")) : undefined;
    },
  },
];

export const examples: Examples = {
  "arch -arm64 rm b.md": ["delete b.md"],
  "plutil -p .env": ["read .env"],
  "osascript -e 'do shell script \"rm b.md\"'": ["delete b.md"],
};
