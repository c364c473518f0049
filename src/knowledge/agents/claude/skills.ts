import { type Host, isFolder } from "../../../host/host.ts";
import { memoize } from "../../../host/lazy.ts";
import { basename, join, relative } from "../../../host/paths.ts";
import { walk } from "../../../host/walk.ts";
import { shortened } from "../../../syntax/formats/wording.ts";
import { type Markdown, readMarkdown } from "../../../syntax/markdown/markdown.ts";
import type { Session } from "../session.ts";
import {
  type DroppedExtension,
  type ExtensionScope,
  type Extensions,
  extensionFolders,
  firstOfEachName,
  isTrue,
} from "./extension-folders.ts";

/** A skill or a slash command: the client treats them alike. Its fields are in `markdown.frontmatter`. */
export interface Skill {
  /** From its folder or file, whatever the frontmatter says. A command in a subfolder is `folder:name`. */
  readonly name: string;
  readonly kind: "skill" | "command";
  readonly path: string;
  readonly scope: ExtensionScope;
  /** The folder that holds its `.claude`. */
  readonly base: string;
  readonly markdown: Markdown;
}

const MAX_LISTED_CHARACTERS = 1536;
const MAX_FIRST_LINE = 100;

/** What the model is told of it. Without a description, the first line of text is used. */
export function skillDescription({ markdown }: Skill): string {
  const { description, when_to_use: when } = markdown.frontmatter.fields;
  const firstLine = shortened(/\S.*/.exec(markdown.body)?.[0].replace(/^#+\s+/, "") ?? "Skill", MAX_FIRST_LINE);
  const said = typeof description === "string" && description.trim() !== "" ? description.trim() : firstLine;
  const whole = typeof when === "string" ? `${said} - ${when}` : said;
  const lines = whole.split("\n").map((line) => line.trim());
  return shortened(lines.filter(Boolean).join(" "), MAX_LISTED_CHARACTERS);
}

export const isOfferedToModel = ({ markdown }: Skill): boolean =>
  !isTrue(markdown.frontmatter.fields["disable-model-invocation"]);

function read(host: Host, skill: Omit<Skill, "markdown">): Skill | DroppedExtension {
  const markdown = readMarkdown(host, skill.path);
  if (markdown) return { ...skill, markdown };
  return { path: skill.path, reason: "unreadable", why: "it cannot be read", line: 1 };
}

/** What `skills` holds in a `.claude` folder or a plugin, with the files that look like skills and are not found. */
export function skillsIn(host: Host, dotClaude: string, scope: ExtensionScope): (Skill | DroppedExtension)[] {
  const [folder, base] = [join(dotClaude, "skills"), join(dotClaude, "..")];
  return host.list(folder).flatMap(({ name }): Skill | DroppedExtension | DroppedExtension[] => {
    const entry = join(folder, name);
    if (!isFolder(host, entry)) {
      const why = "a skill must be a folder with a SKILL.md in it";
      return name.endsWith(".md") ? { path: entry, reason: "loose-file", why, line: 1 } : [];
    }
    if (host.list(entry).some((file) => file.name === "SKILL.md")) {
      return read(host, { name, kind: "skill", path: join(entry, "SKILL.md"), scope, base });
    }
    const isNamedOtherwise = (path: string): boolean =>
      [`${name}.md`, "skills.md", "index.md", "readme.md"].includes(relative(entry, path).toLowerCase()) &&
      readMarkdown(host, path)?.frontmatter.fields.description !== undefined;
    const enter = (inner: string): boolean => relative(entry, inner).split("/").length <= 2;
    return [...walk(host, entry, { enter })]
      .filter((path) => basename(path).toLowerCase() === "skill.md" || isNamedOtherwise(path))
      .map((path) =>
        relative(entry, path).includes("/")
          ? { path, reason: "too-deep", why: "it looks for skills only one folder down", line: 1 }
          : { path, reason: "wrong-case", why: "the file must be named exactly SKILL.md", line: 1 },
      );
  });
}

/** What `commands` holds in a `.claude` folder or a plugin. */
export function commandsIn(host: Host, dotClaude: string, scope: ExtensionScope): (Skill | DroppedExtension)[] {
  const [folder, base] = [join(dotClaude, "commands"), join(dotClaude, "..")];
  return [...walk(host, folder, { followLinks: true })]
    .filter((path) => path.endsWith(".md"))
    .map((path) => {
      const name = relative(folder, path).replace(/(\/SKILL)?\.md$/, "");
      return read(host, { name: name.replaceAll("/", ":"), kind: "command", path, scope, base });
    });
}

/** The skills and commands known at the start. A skill beats a command of its name. */
export const claudeSkills = memoize((session: Session): Extensions<Skill> => {
  const folders = extensionFolders(session, ["managed", "user", "project"]);
  return firstOfEachName(
    [skillsIn, commandsIn].flatMap((find) => folders.flatMap(([scope, folder]) => find(session.host, folder, scope))),
  );
});

export const skillNamed = (session: Session, name: string): Skill | undefined =>
  claudeSkills(session).active.find((skill) => skill.name === name);
