import { unknownFlow } from "../flow.ts";
import { start } from "../follow.ts";
import { runShell } from "../interpreter/scripts.ts";
import type { Examples, Program } from "../program.ts";

export const macos: readonly Program[] = [
  {
    names: "arch xcrun",
    options: "-arch= -sdk,--sdk=",
    unbundled: true,
    optionsFirst: true,
    run: (call) => (call.operands.length > 0 ? start(call, call.operands) : unknownFlow(call.name)),
  },
  { names: "plutil textutil", options: "-cat= -convert= -o=", unbundled: true, when: "-p -stdout", operands: ["show"] },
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
