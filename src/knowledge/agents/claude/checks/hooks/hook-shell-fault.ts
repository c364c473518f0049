import { forEachChild, type SyntaxNode } from "unbash";
import { defineCheck } from "../../../../../analysis/checks/check.ts";
import { RUN_SCRIPT, SCRIPT, withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import { startOf } from "../../../../../syntax/formats/place.ts";
import { parseShell } from "../../../../../syntax/shell/parse.ts";
import { commandHandlers, scriptRuns } from "./scripts.ts";

function hasDoubleBrackets(node: SyntaxNode): boolean {
  let found = node.type === "TestCommand";
  forEachChild(node, (child) => {
    found ||= hasDoubleBrackets(child);
  });
  return found;
}

export const hookShellFault = defineCheck({
  code: "hook-shell-fault",
  severity: "warning",
  what: "A hook's command uses bash's `[[ … ]]`, or its script has Windows line endings or is saved as UTF-16.",
  why: "Commands run in `/bin/sh`, which is dash on Debian and Ubuntu and has no `[[`. A script with CRLF fails on Linux and macOS. Either way the hook's test is skipped.",
  fix: "Use `[ … ]` or `case`, or move the code to a bash script. Save scripts with LF, and keep them so in `.gitattributes`.",
  *find(project) {
    for (const { command, args, fields, at } of commandHandlers(project)) {
      if (args || fields.shell || !command.includes("[[") || !hasDoubleBrackets(parseShell(command).script)) continue;
      yield {
        at,
        message: "This hook runs in /bin/sh, which on Debian and Ubuntu has no `[[`, so this test always fails there.",
        fix: "use `[ … ]` or `case`, or move the code to a script that starts with `#!/usr/bin/env bash`.",
      };
    }
    for (const { path, interpreter } of scriptRuns(project)) {
      const content = path === undefined ? undefined : project.host.read(path);
      if (!path || !content || !("text" in content)) continue;
      const { text, utf16 } = content;
      if (utf16 !== undefined && !/\.ps1$/i.test(path)) {
        const message = `${project.show(path)} is saved as UTF-16, which only PowerShell can run, so this hook fails.`;
        yield { at: startOf(path), severity: "error", message, fix: "save it as UTF-8." };
      }
      const isBroken = interpreter
        ? /^(ba|z|da)?sh$/.test(interpreter) && /^(fi|done|esac)\r\n/m.test(text)
        : /^#![^\n]*\r\n/.test(text);
      if (!isBroken) continue;
      const edits = [...text.matchAll(/\r(?=\n)/g)].map(({ index }) => ({ start: index, end: index + 1, text: "" }));
      yield {
        at: startOf(path),
        severity: "error",
        message: `${project.show(path)} has Windows line endings (CRLF), so on Linux and macOS this hook fails.`,
        fix: "save it with LF, and add `*.sh text eol=lf` to .gitattributes.",
        cause: "line endings",
        repairs: [{ file: path, edits }],
      };
    }
  },
  fires: {
    "double brackets": withHook('[[ "$(git branch --show-current)" == main ]] && exit 2'),
    CRLF: withHook(RUN_SCRIPT, { files: { [SCRIPT]: { executable: "#!/bin/sh\r\nexit 2\r\n" } } }),
    "CRLF through bash": withHook(`bash ${RUN_SCRIPT}`, { files: { [SCRIPT]: "if true; then\r\n  exit 2\r\nfi\r\n" } }),
  },
  quiet: {
    "a character class": withHook("grep -q '[[:space:]]rm' && exit 2"),
    "inside bash": withHook("bash -c '[[ -n $A ]]'"),
    "in a script": withScript("exit 0"),
    "Python with CRLF": withHook("python3 a.py", { files: { "a.py": "#!/usr/bin/env python3\r\npass\r\n" } }),
  },
});
