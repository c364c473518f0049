import type { ExampleFiles } from "../check.ts";

export const SETTINGS = ".claude/settings.json";

export const withSettings = (value: unknown, files: ExampleFiles = {}): ExampleFiles => ({
  [SETTINGS]: JSON.stringify(value, null, 2),
  ...files,
});

export const allowing = (...allow: string[]): ExampleFiles => withSettings({ permissions: { allow } });
export const denying = (...deny: string[]): ExampleFiles => withSettings({ permissions: { deny } });
