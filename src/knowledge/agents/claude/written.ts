import { join } from "../../../host/paths.ts";
import type { Markdown } from "../../../syntax/markdown/markdown.ts";
import type { WrittenSettings } from "../agent.ts";
import type { Session } from "../session.ts";
import { json, readConfig } from "../shared/config-file.ts";
import { settingsFiles } from "./settings/files.ts";
import { claudeSkills } from "./skills.ts";
import { claudeSubagents } from "./subagents.ts";

const SUBAGENT_POWERS = ["tools", "disallowedTools", "permissionMode", "hooks", "mcpServers"];
const SKILL_POWERS = ["allowed-tools", "hooks"];

const powersOf = (path: string, { frontmatter }: Markdown, keys: readonly string[]): WrittenSettings => ({
  path,
  value: Object.fromEntries(Object.entries(frontmatter.fields).filter(([key]) => keys.includes(key))),
  lineOf: frontmatter.lineOf,
});

export const claudeWrittenSettings = (session: Session): WrittenSettings[] => [
  ...settingsFiles(session).map(({ path, value, document, dropped }) => ({
    ...{ path, value, lineOf: document.lineOf },
    error: dropped && { line: dropped.line, cause: dropped.why },
  })),
  ...readConfig(session.host, join(session.cwd, ".mcp.json"), "project", {
    parse: json(),
    ifBroken: "starts none of its servers",
  }),
  ...claudeSubagents(session).active.map(({ name, path, markdown }) => ({
    ...powersOf(path, markdown, SUBAGENT_POWERS),
    subagent: name,
  })),
  ...claudeSkills(session).active.map(({ name, path, markdown }) => ({
    ...powersOf(path, markdown, SKILL_POWERS),
    skill: name,
  })),
];
