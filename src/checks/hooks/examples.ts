import type { ExampleFiles } from "../check.ts";
import { withSettings } from "../settings/examples.ts";

export const SCRIPT = ".claude/hooks/guard.sh";
export const RUN_SCRIPT = `"$CLAUDE_PROJECT_DIR"/${SCRIPT}`;

interface HookOptions {
  readonly event?: string;
  /** More keys of the entry, beside `hooks`. */
  readonly entry?: object;
  /** More keys of the handler. */
  readonly handler?: object;
  readonly files?: ExampleFiles;
}

export const withHook = (
  command: string,
  { event = "PreToolUse", entry, handler, files }: HookOptions = {},
): ExampleFiles =>
  withSettings({ hooks: { [event]: [{ ...entry, hooks: [{ type: "command", command, ...handler }] }] } }, files);

export const withScript = (body: string, options: HookOptions = {}): ExampleFiles =>
  withHook(RUN_SCRIPT, { ...options, files: { [SCRIPT]: { executable: `#!/bin/sh\n${body}\n` } } });
