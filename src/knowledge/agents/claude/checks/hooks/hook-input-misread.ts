import { type Claim, defineCheck } from "../../../../../analysis/checks/check.ts";
import { withHook, withScript } from "../../../../../analysis/checks/examples.ts";
import { type HookCode, hookCode } from "./code.ts";

/** An assignment outside any branch or function that takes all of stdin. */
const DRAINS_STDIN =
  /^\w+="?\$\((?:cat(?: -| \/dev\/stdin)?|jq(?: -[rce]+)* '[^']*')(?: 2>\/dev\/null)?(?: \|\| [^()]*)?\)/;
const FROM_STDIN = /\$\((?:cat|jq)\b|^jq |\bstdin\b/m;
/** Where people look for the call's arguments, in jq and in Python. */
const WRONG_FIELD =
  /\bjq (?:-\w+ )*['"]?(\.(?:(?:input|params|parameters|args|arguments|toolInput|tool\.input)\.)?(command|file_path|filePath))\b|(?:json\.load\(sys\.stdin\)|\b(?:data|input_data|hook_input|payload|d))(?:\.get\(|\[)\\?["'](command|file_path)\\?["']/;
const FROM_ARGUMENT = /^(?:FILE|FILE_?PATH|COMMAND|CMD|TOOL_NAME|TOOL_INPUT)="?\$(?:1\b|\{1(?::-)?\})/i;
const ENDS_IN_SCRIPT = /\.(?:sh|bash)["']?$/;

/** An empty value is harmless if nothing reads it. A sourced script might, or a child process if it is exported. */
function isUsed({ code, text }: HookCode, index: number): boolean {
  const name = code[index]?.split("=")[0];
  return new RegExp(String.raw`\$\{?#?${name}\b|^[ \t]*(?:(?:source|\.|set -a)\s|export\b.*\b${name}\b)`, "m").test(
    text,
  );
}

function* readTwice(part: HookCode): Generator<Claim> {
  const [first, ...later] = part.code.flatMap((line, index) => (DRAINS_STDIN.test(line) ? index : []));
  const second = later.find((index) => isUsed(part, index));
  if (first === undefined || second === undefined) return;
  if (part.code.slice(first, second).some((line) => /^(?:exec\b.*<|else\b|elif\b|;;|\})/.test(line))) return;
  yield {
    at: part.placeOf(second),
    message: `${part.subject} reads stdin again after line ${first + 1} has consumed it, so this read is empty.`,
    fix: 'read it once with `INPUT=$(cat)`, and give each reader `<<<"$INPUT"`.',
    cause: "twice",
  };
}

function* wrongPlace(part: HookCode, readsStdin: boolean): Generator<Claim> {
  const isBare =
    !part.isInline &&
    !part.handler.args &&
    ENDS_IN_SCRIPT.test(part.handler.command) &&
    !/\||xargs/.test(part.handler.command);
  for (const [index, line] of part.code.entries()) {
    const [, path, inJq, inPython] = (readsStdin && WRONG_FIELD.exec(line)) || [];
    const field = (inJq ?? inPython)?.replace("filePath", "file_path");
    if (field) {
      const message = `${part.subject} reads \`${path ?? field}\` from its input, which has no such field, so the value is always empty.`;
      yield { at: part.placeOf(index), message, fix: `read \`tool_input.${field}\`.`, cause: "field" };
      return;
    }
    if (isBare && !readsStdin && FROM_ARGUMENT.test(line)) {
      const message = `${part.subject} reads \`$1\`, but it is started with no arguments, so the value is always empty.`;
      const fix = "take it from the JSON on stdin, such as with `jq -r .tool_input`.";
      yield { at: part.placeOf(index), message, fix, cause: "argument" };
      return;
    }
  }
}

export const hookInputMisread = defineCheck({
  code: "hook-input-misread",
  severity: "error",
  what: "A hook looks for the call where it is not: in a field that its input lacks, in `$1`, or in a second reading of stdin.",
  why: "The value is empty, so a formatter formats nothing and a guard finds nothing to stop.",
  fix: "Read stdin once. A tool's arguments are under `tool_input`.",
  *find(project) {
    for (const [handler, parts] of hookCode(project)) {
      for (const part of parts) yield* readTwice(part);
      const whole = parts.map(({ text }) => text).join("\n");
      // Variables are reported by `hook-variable-unset`.
      if (/\$\{?CLAUDE_TOOL/.test(whole) || (whole.includes("$TOOL_INPUT") && !whole.includes("TOOL_INPUT="))) continue;
      // If the script also names the right field, the wrong ones are only fallbacks.
      if (!/^P(?:re|ost)ToolUse$/.test(handler.event) || /tool_input|^[ \t]*(?:source|\.) /m.test(whole)) continue;
      for (const part of parts) yield* wrongPlace(part, FROM_STDIN.test(whole));
    }
  },
  fires: {
    "stdin twice": withScript("TOOL=$(jq -r '.tool_name')\nFILE=$(jq -r '.tool_input.file_path')\nwc \"$FILE\""),
    "a field at the top": withScript("INPUT=$(cat)\nCMD=$(echo \"$INPUT\" | jq -r '.command // empty')"),
    "in Python": withHook(`python3 -c "import json, sys; print(json.load(sys.stdin).get('file_path'))"`),
    "an argument": withScript('FILE="$1"\nprettier --write "$FILE"'),
  },
  quiet: {
    "read once": withScript("INPUT=$(cat)\nCMD=$(jq -r '.tool_input.command' <<<\"$INPUT\")"),
    "a second reading that nothing uses": withScript("FILE=$(jq -r '.tool_input')\nTOOL=$(jq -r '.tool_name')"),
    "one of two branches": withScript("if command -v jq; then\nA=$(jq -r '.tool_input')\nelse\nA=$(cat)\nfi\necho $A"),
    "from a variable": withHook(`echo "$TOOL_INPUT" | python3 -c "import json, sys; json.load(sys.stdin)['command']"`),
    "a fallback": withScript("CMD=$(jq -r '.command // .tool_input.command')"),
    "a function's argument": withScript('lint() {\n  FILE="$1"\n}\nlint a.ts'),
  },
});
