import type { Host } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { lineOfKey } from "../../../syntax/markdown/frontmatter.ts";
import { type Markdown, parseMarkdown, readMarkdown } from "../../../syntax/markdown/markdown.ts";
import type { Session } from "../session.ts";
import {
  type DroppedExtension,
  type ExtensionScope,
  type Extensions,
  extensionFolders,
  firstOfEachName,
  nameList,
} from "./extension-folders.ts";
import { BUILT_IN_SUBAGENTS } from "./names.ts";
import { hookFault } from "./subagent-hooks.ts";

export interface Subagent {
  readonly name: string;
  readonly description: string;
  readonly path: string;
  readonly scope: ExtensionScope;
  /** Its `body` is the system prompt. */
  readonly markdown: Markdown;
  readonly fields: Readonly<Record<string, unknown>>;
  /** As written, patterns and unknown names too. Undefined when it has every tool. */
  readonly tools?: readonly string[];
  readonly disallowedTools: readonly string[];
  /** The skills whose text it starts with. */
  readonly skills: readonly string[];
}

function readSubagent(
  host: Host,
  path: string,
  scope: ExtensionScope,
  markdown = readMarkdown(host, path),
): Subagent | DroppedExtension {
  const drop = (reason: DroppedExtension["reason"], why: string, line = 1) => ({ path, reason, why, line });
  if (!markdown) return drop("unreadable", "it cannot be read");
  const { frontmatter } = markdown;
  const { fields, problem, keys } = frontmatter;
  const { name, description } = fields;
  if (problem && !(name && description)) {
    return drop("frontmatter-ignored", `its frontmatter is ignored: ${problem.why}`, problem.line);
  }
  if (keys.length === 0) return drop("no-frontmatter", "it has no frontmatter");
  const lacks = (key: string): string => (fields[key] ? `its \`${key}\` is not text` : `it has no \`${key}\``);
  if (!name || typeof name !== "string") return drop("no-name", lacks("name"), lineOfKey(frontmatter, "name"));
  if (/^-|:/.test(name)) {
    return drop("bad-name", "its `name` holds a colon or starts with a dash", lineOfKey(frontmatter, "name"));
  }
  if (!description || typeof description !== "string") {
    return drop("no-description", lacks("description"), lineOfKey(frontmatter, "description"));
  }
  const fault = hookFault(fields);
  if (fault) return drop("bad-hooks", fault.why, frontmatter.lineOf(fault.path));
  const tools = nameList(fields.tools);
  return {
    ...{ name, path, scope, markdown, fields },
    description: description.replaceAll("\\n", "\n"),
    tools: tools?.includes("*") ? undefined : tools,
    disallowedTools: nameList(fields.disallowedTools) ?? [],
    skills: nameList(fields.skills) ?? [],
  };
}

/** What an `agents` folder holds, at any depth. */
export const subagentsIn = (host: Host, folder: string, scope: ExtensionScope): (Subagent | DroppedExtension)[] =>
  [...walk(host, folder, { followLinks: true })]
    .filter((path) => path.endsWith(".md"))
    .map((path) => readSubagent(host, path, scope));

/** The subagents defined in files. One of these replaces a built-in one of its name. */
export const claudeSubagents = memoize((session: Session): Extensions<Subagent> => {
  const { host, givenSubagents = [] } = session;
  const inScopes = (...scopes: ExtensionScope[]) =>
    extensionFolders(session, scopes).flatMap(([scope, folder]) => subagentsIn(host, join(folder, "agents"), scope));
  const given = givenSubagents.map((text) => readSubagent(host, "--agents", "user", parseMarkdown(text)));
  return firstOfEachName([...inScopes("managed"), ...given, ...inScopes("project", "user")]);
});

export const subagentNamed = (session: Session, name: string): Subagent | undefined =>
  claudeSubagents(session).active.find((subagent) => subagent.name === name);

export const subagentNames = (session: Session): string[] => [
  ...new Set([...claudeSubagents(session).active.map(({ name }) => name), ...BUILT_IN_SUBAGENTS]),
];
