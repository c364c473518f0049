import type { ExampleFiles } from "./check.ts";

// The tiny repositories from which checks build their examples.

export const SETTINGS = ".claude/settings.json";

export const withSettings = (value: unknown, files: ExampleFiles = {}): ExampleFiles => ({
  [SETTINGS]: JSON.stringify(value, null, 2),
  ...files,
});

export const allowing = (...allow: string[]): ExampleFiles => withSettings({ permissions: { allow } });
export const denying = (...deny: string[]): ExampleFiles => withSettings({ permissions: { deny } });

/** A file of hooks for any agent. */
export const hooksIn = (file: string, hooks: object): ExampleFiles => ({ [file]: JSON.stringify({ hooks }, null, 2) });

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

export const subagentWith = (frontmatter: string, prompt = "Review the diff.") => ({
  ".claude/agents/reviewer.md": `---\nname: reviewer\n${/^description:/m.test(frontmatter) ? "" : "description: Use after a change.\n"}${frontmatter}\n---\n${prompt}\n`,
});

export const skillWith = (frontmatter: string) => ({
  ".claude/skills/deploy/SKILL.md": `---\n${frontmatter}\n---\nRun the release script.\n`,
});

export const ruleWith = (frontmatter: string, more: Readonly<Record<string, string>> = {}) => ({
  ".claude/rules/api.md": `---\n${frontmatter}\n---\nValidate input.\n`,
  "src/api/orders.ts": "",
  ...more,
});

/** Ten pages in `rules/`, each with a copy for an agent. */
export const ruleLibrary = (folder: string, extension: string, frontmatter: string): ExampleFiles =>
  Object.fromEntries(
    [..."abcdefghij"].flatMap((name) => [
      [`rules/${name}.md`, "Validate input."],
      [`${folder}/${name}.${extension}`, `---\n${frontmatter}\n---\nValidate input.`],
    ]),
  );

export const policyWith = (fields: string): { "cerrojo.toml": string } => ({
  "cerrojo.toml": `version = 1\n\n[[rule]]\nid = "example"\nsay = "Never do that."\n${fields}\n`,
});
