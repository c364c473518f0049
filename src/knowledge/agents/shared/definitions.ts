// Files that each define one thing for a client: a skill, a subagent, a command or a set of servers.

import { type Host, isFile, isFolder, readDecoded, readText } from "../../../host/host.ts";
import { basename, join } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { isRecord } from "../../../syntax/formats/json.ts";
import { lineFinder } from "../../../syntax/formats/place.ts";
import { NOT_UTF8 } from "../../../syntax/formats/wording.ts";
import { parseHeader } from "../../../syntax/formats/yaml.ts";
import { CR_ONLY, crOnlyHeaderOf } from "../../../syntax/markdown/frontmatter.ts";
import type { Fields } from "./payload.ts";
import { readRuleHeader } from "./rule-header.ts";

export interface Definition {
  readonly host: Host;
  readonly root: string;
  /** Where the client looks. It may be a link. */
  readonly path: string;
  readonly text: string;
}

export interface DefinitionFault {
  /** Faults of one kind are reported together. `place` is a wrong name or folder. */
  readonly kind: "place" | "header" | "yaml" | "missing" | "name" | "length" | "key" | "value";
  readonly line: number;
  /** A clause that follows "because". */
  readonly why: string;
  readonly fix: string;
  /** What happens, if the client loads the file all the same. It follows the client's name. */
  readonly effect?: string;
}

export interface DefinitionFormat {
  readonly kind: "skill" | "subagent" | "command" | "file";
  /** The files that it reads, and those that look meant for it. */
  filesIn(host: Host, root: string): readonly string[];
  faultIn(definition: Definition): DefinitionFault | undefined;
}

export interface Header {
  readonly fields: Fields;
  readonly fault?: DefinitionFault;
  lineOf(key: string): number;
}

export const SKILL_LIMITS = { name: 64, description: 1024 };
const MAX_GROUP_DEPTH = 3;
const MAX_HEADER_CHARACTERS = 256 * 1024;

export const lineEndingFault = (text: string): DefinitionFault | undefined =>
  crOnlyHeaderOf(text) ? { ...CR_ONLY, kind: "header", fix: "save it with LF." } : undefined;

function fenceFault(text: string): DefinitionFault {
  const fault = (why: string, fix: string): DefinitionFault => ({ kind: "header", line: 1, why, fix });
  if (text.startsWith("\uFEFF---")) return fault("it starts with a byte order mark", "save it without one.");
  if (text.includes("\0")) return fault(`it holds ${NOT_UTF8}`, "save it as UTF-8.");
  if (text.startsWith("---"))
    return lineEndingFault(text) ?? fault("its frontmatter has no closing `---`", "end it with a line of `---`.");
  return /^---\s*\n(?:name|description):/m.test(text.slice(0, 500))
    ? fault("its frontmatter is not the first thing in the file", "move the block to the very top of the file.")
    : fault("it has no frontmatter", "start it with a `name` and a `description` between two lines of `---`.");
}

/** Frontmatter as strict YAML. `mend` is the client's second try, which keeps each line in its place. */
export function readHeader(text: string, mend?: (yaml: string) => string): Header {
  const { fields: byLine, lineOf } = readRuleHeader(text);
  const yaml = /^---[ \t\r]*\n((?:[^\n]*\n)*?)---[ \t\r]*(?:\n|$)/.exec(text.slice(0, MAX_HEADER_CHARACTERS))?.[1];
  if (yaml === undefined) return { fields: {}, lineOf, fault: fenceFault(text) };
  const strict = parseHeader(yaml);
  const source = "error" in strict && mend ? mend(yaml) : yaml;
  const parsed = source === yaml ? strict : parseHeader(source);
  const invalid = (offset: number, why: string, fix: string): Header => {
    const line = lineFinder(source)(Math.min(offset, source.length - 1)) + 1;
    return { fields: byLine, lineOf, fault: { kind: "yaml", line, why, fix } };
  };
  if ("error" in parsed)
    return invalid(
      parsed.offset,
      "its frontmatter is not valid YAML",
      "put the value in quotes, or indent it under a `|`.",
    );
  const seen = new Set<string>();
  const repeated = parsed.keys.find(({ name }) => seen.has(name) || !seen.add(name));
  if (repeated) return invalid(repeated.start, `it has \`${repeated.name}\` twice`, "remove one.");
  return { fields: isRecord(parsed.value) ? parsed.value : {}, lineOf };
}

/** The first of `keys` that holds no text. */
export function lacking({ fields, lineOf }: Header, ...keys: string[]): DefinitionFault | undefined {
  const key = keys.find((name) => typeof fields[name] !== "string" || fields[name].trim() === "");
  if (key === undefined) return undefined;
  return fields[key]
    ? { kind: "value", line: lineOf(key), why: `its \`${key}\` is not text`, fix: "put the value in quotes." }
    : { kind: "missing", line: lineOf(key), why: `it has no \`${key}\``, fix: `add a \`${key}\`.` };
}

export function overLimit({ fields, lineOf }: Header, key: keyof typeof SKILL_LIMITS): DefinitionFault | undefined {
  const [length, most] = [[...String(fields[key] ?? "").trim()].length, SKILL_LIMITS[key]];
  const why = `its \`${key}\` has ${length} characters, and ${most} is the most`;
  return length > most ? { kind: "length", line: lineOf(key), why, fix: "shorten it." } : undefined;
}

/** A name as the Agent Skills format wants it. */
export const isSlug = (name: string): boolean => /^[\p{Ll}\p{Lo}\d]+(?:-[\p{Ll}\p{Lo}\d]+)*$/u.test(name);

export const badName = ({ fields, lineOf }: Header): DefinitionFault => ({
  kind: "name",
  line: lineOf("name"),
  why: `it does not accept the name \`${fields.name}\``,
  fix: "use lower-case letters, digits and hyphens.",
});

export const misplaced = (why: string, fix: string): DefinitionFault => ({ kind: "place", line: 1, why, fix });

const LATE_FRONTMATTER =
  /^(?:(?:#.*|[ \t]*)\n){1,4}---[ \t]*\n(?:\w.*\n){0,4}?(applyTo|globs|alwaysApply): *(?!false)\S/;

/** Rules whose frontmatter stands below a blank line or a title, where it is only text. */
export const ruleFormat = (folder: string, ending: string): DefinitionFormat => ({
  kind: "file",
  filesIn: (host, root) => [...walk(host, join(root, folder))].filter((path) => path.endsWith(ending)),
  faultIn({ text }) {
    const unread = lineEndingFault(text);
    if (unread) return { ...unread, effect: "ignores this rule's frontmatter" };
    const key = LATE_FRONTMATTER.exec(text.replace(/\r\n?/g, "\n"))?.[1];
    if (key === undefined) return undefined;
    const why = "the frontmatter is not the first thing in the file";
    return { kind: "header", line: 1, effect: `ignores this rule's \`${key}\``, why, fix: "move it to the very top." };
  },
});

const hasDescription = (host: Host, path: string): boolean =>
  readRuleHeader(readDecoded(host, path) ?? "").fields.description !== undefined;

/** Each SKILL.md, and the files that look like a skill under another name. */
function skillFilesIn(host: Host, folder: string, depth = 0): string[] {
  const names = host.list(folder).map(({ name }) => name);
  if (depth > 0 && names.includes("SKILL.md")) return [join(folder, "SKILL.md")];
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (/^[._]|^readme|template/i.test(name)) return [];
    if (isFolder(host, path)) return depth < MAX_GROUP_DEPTH ? skillFilesIn(host, path, depth + 1) : [];
    const mayBeSkill = depth === 0 ? name.endsWith(".md") && name !== "SKILL.md" : /^skills?\.md$/i.test(name);
    return mayBeSkill && hasDescription(host, path) ? path : [];
  });
}

/** The skills of a client that looks in `folders`. Only a file named SKILL.md reaches `faultIn`. */
export const skillFormat = (folders: readonly string[], faultIn: DefinitionFormat["faultIn"]): DefinitionFormat => ({
  kind: "skill",
  filesIn: (host, root) => folders.flatMap((folder) => skillFilesIn(host, join(root, folder))),
  faultIn: (definition) =>
    basename(definition.path) === "SKILL.md"
      ? faultIn(definition)
      : misplaced("a skill is a folder that holds a file named exactly SKILL.md", "move it to NAME/SKILL.md."),
});

/** The files with one of `endings` in a folder. Markdown without a description is documentation. */
export const filesEnding =
  (folder: string, ...endings: string[]): DefinitionFormat["filesIn"] =>
  (host, root) =>
    [...walk(host, join(root, folder), { followLinks: true })].filter((path) => {
      const name = basename(path);
      if (/^_|^readme/i.test(name) || !endings.some((ending) => name.endsWith(ending))) return false;
      return !name.endsWith(".md") || /^name:|^description:/m.test(readDecoded(host, path)?.slice(0, 2000) ?? "");
    });

/** For a client that takes only TOML. Beside a TOML file of the same name, the Markdown is taken to be its source. */
export const notToml = ({ host, path }: Definition): DefinitionFault | undefined =>
  isFile(host, path.replace(/\.md$/, ".toml"))
    ? undefined
    : misplaced("only .toml files are read here", "write it as TOML.");

export const fileAt =
  (name: string): DefinitionFormat["filesIn"] =>
  (host, root) =>
    [join(root, name)].filter((path) => isFile(host, path));

/** A file that other clients have, and this one never opens. It is no fault if `home` has the `key` as well. */
export const strayFile = (name: string, home: string, key: string): DefinitionFormat => ({
  kind: "file",
  filesIn: fileAt(name),
  faultIn: ({ host, root, text }) =>
    /"(?:command|url)"/.test(text) && !readText(host, join(root, home))?.includes(key)
      ? misplaced(`it takes these from ${home}`, `move them there, under \`${key}\`.`)
      : undefined,
});
