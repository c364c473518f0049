// Codex's `exec` tool takes JavaScript, which calls the other tools: `await tools.exec_command({ cmd: "ls" })`.

import { type Token, tokensOf } from "../../../effects/code/tokens.ts";
import type { ToolCall } from "../session.ts";

const ENDS_VALUE = /^[,;)}\n]$/;

/** The text of the expression at `at`, if it is one plain string, or a constant that holds one. */
function textAt(tokens: readonly Token[], at: number, followsNames = true): string | undefined {
  const [value, next] = [tokens[at], tokens[at + 1]];
  if (!value || (next && !ENDS_VALUE.test(next.text))) return undefined;
  if (value.kind === "string") return value.quote === "`" && value.text.includes("${") ? undefined : value.text;
  const declares = (token: Token, index: number): boolean =>
    index < at && token.text === value.text && tokens[index - 1]?.text === "const" && tokens[index + 1]?.text === "=";
  const declared = followsNames ? tokens.findLastIndex(declares) : -1;
  return declared === -1 ? undefined : textAt(tokens, declared + 2, false);
}

/** A field of the object whose brace is at `from`. */
function fieldAt(tokens: readonly Token[], from: number, name: string): string | undefined {
  for (let at = from + 1; at < (tokens[from]?.closer ?? 0); at = (tokens[at]?.closer ?? at) + 1) {
    const isKey = tokens[at]?.text === name && /^[{,\n]$/.test(tokens[at - 1]?.text ?? "");
    if (isKey) return textAt(tokens, tokens[at + 1]?.text === ":" ? at + 2 : at);
  }
  return undefined;
}

function callAt(tokens: readonly Token[], tool: string, argument: number): ToolCall | undefined {
  if (tool === "apply_patch") {
    const input = textAt(tokens, argument);
    return input === undefined ? undefined : { tool, input: { input } };
  }
  const [cmd, workdir, permissions] = ["cmd", "workdir", "sandbox_permissions"].map((name) =>
    fieldAt(tokens, argument, name),
  );
  return cmd === undefined ? undefined : { tool, input: { cmd, workdir, sandbox_permissions: permissions } };
}

/** A script's calls of `tools`, which run commands or apply patches. Undefined stands for one whose input it computes. */
export function scriptedCalls(script: string, tools: readonly string[]): (ToolCall | undefined)[] {
  const tokens = tokensOf(script, "javascript");
  return tokens.flatMap(({ kind, text }, at) => {
    const isCall = kind === "name" && tools.includes(text) && tokens[at + 1]?.text === "(";
    return isCall ? [callAt(tokens, text, tokens[at + 2]?.text === "\n" ? at + 3 : at + 2)] : [];
  });
}
