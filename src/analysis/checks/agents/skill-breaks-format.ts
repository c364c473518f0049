import { basename, dirname } from "../../../host/paths.ts";
import { withoutMark } from "../../../host/text.ts";
import {
  type DefinitionFault,
  type Header,
  isSlug,
  lacking,
  overLimit,
  readHeader,
} from "../../../knowledge/agents/shared/definitions.ts";
import { ignoredPrompt } from "../../../knowledge/agents/shared/ignored-keys.ts";
import { groupsOf } from "../../../syntax/formats/groups.ts";
import { listed } from "../../../syntax/formats/wording.ts";
import { readMarkdown } from "../../../syntax/markdown/markdown.ts";
import { type Claim, defineCheck } from "../check.ts";
import { skillWith } from "../examples.ts";
import { instructionFiles } from "../instruction-files.ts";
import type { Project } from "../project.ts";
import { originOf } from "../stale/page-origin.ts";
import { quoted } from "../wording.ts";
import { causeOf, faultsThatCount, ownerOf, type Reading, readings } from "./definition-faults.ts";

type Breach = DefinitionFault & { readonly isMinor?: boolean };

/** A client that accepts a long description still shows the model only this many characters of it. */
const CUT_BY_LENIENT_CLIENTS = 1536;

function nameBreach({ fields: { name }, lineOf }: Header, folder: string): Breach | undefined {
  if (typeof name !== "string") return undefined;
  const at = { kind: "name", line: lineOf("name") } as const;
  const fix = isSlug(folder) ? `write \`name: ${folder}\`.` : "rename it and its folder.";
  if (!isSlug(name)) {
    const why = `its name \`${name}\` is not made of lower-case letters, digits and hyphens`;
    // Teams group their skills on purpose with names such as `team:deploy`.
    const isDeliberate = name.split(":").every(isSlug) || (name === folder && !/\s/.test(name));
    return { ...at, why, fix, isMinor: isDeliberate };
  }
  const why = `its name \`${name}\` is not its folder's, so clients list it under different names`;
  // Another wording of the folder's name is a habit. A name that has nothing of it is left from a copy.
  const isRewording = folder.split("-").some((word) => name.includes(word.slice(0, 5)));
  return name === folder ? undefined : { ...at, why, fix, isMinor: isRewording };
}

/** In YAML a space and a `#` start a comment, so the end of such a description is lost. */
function cutAtHash(text: string, { lineOf }: Header): Breach | undefined {
  const [, kept = "", lost] = /^description: +([^\s"'|>].*?) (#\S.*)/m.exec(text.split(/\n---/, 1)[0] ?? "") ?? [];
  if (lost === undefined) return undefined;
  const why = `its \`description\` loses ${quoted(lost.trim())}, since \`#\` starts a comment`;
  // The last few words of a long description seldom say when to use the skill.
  const isMinor = lost.length * 8 < kept.length;
  return { kind: "value", line: lineOf("description"), why, fix: "put the description in quotes.", isMinor };
}

/** The format's rules, the gravest first. */
function breachIn(project: Project, { file, foundAs, text }: Reading): Breach | undefined {
  const header = readHeader(withoutMark(text));
  const lenient = readMarkdown(project.host, file)?.frontmatter;
  // An agent with checks of its own reports a skill that lies too deep, and frontmatter that it cannot read.
  const isLeftToOwner =
    ownerOf(project, foundAs)?.extensions && (lenient?.problem || basename(dirname(dirname(foundAs))) !== "skills");
  if (isLeftToOwner) return undefined;
  const { fields } = header;
  const isShared = !ownerOf(project, foundAs);
  // The folder's own client loads a page with no frontmatter. That is enough for a skill that people call by name.
  const isCalled = (): boolean =>
    /\$ARGUMENTS|SKILL\.md/.test(text) ||
    instructionFiles(project).some(({ markdown }) => markdown.body.includes(`\`/${basename(dirname(foundAs))}`));
  const isDescribed = header.fault?.kind === "header" ? isCalled() : !!fields.description;
  const invalid = header.fault && { ...header.fault, isMinor: !isShared && isDescribed };
  const undescribed = header.fault ? undefined : lacking(header, "description");
  const isForModel = String(fields["disable-model-invocation"]) !== "true" && !fields.when_to_use;
  const tooLong = (key: "name" | "description"): Breach | undefined => {
    const fault = overLimit(header, key);
    return fault && { ...fault, isMinor: !isShared && String(fields[key]).length <= CUT_BY_LENIENT_CLIENTS };
  };
  const breaches: (Breach | undefined)[] = [
    invalid,
    undescribed && { ...undescribed, isMinor: !isForModel },
    header.fault ? undefined : cutAtHash(text, header),
    ownerOf(project, foundAs)?.extensions ? undefined : ignoredPrompt(header, text),
    tooLong("name"),
    nameBreach(header, basename(dirname(foundAs))),
    tooLong("description"),
  ];
  return breaches.find((breach) => breach && !breach.isMinor) ?? breaches.find(Boolean);
}

function claimFor(project: Project, sameFile: readonly Reading[]): Claim | [] {
  // A skill that is linked into an agent's own folder is judged as that agent's.
  const reading = sameFile.find(({ foundAs }) => ownerOf(project, foundAs)) ?? sameFile[0];
  const breach = reading && breachIn(project, reading);
  if (!reading || !breach) return [];
  const refusing = sameFile.filter(({ fault }) => fault?.kind === breach.kind).map(({ agent }) => agent);
  const titles = [...new Set(refusing.map(({ title }) => title))];
  const isRefusedHere = refusing.some((agent) => project.agentsInUse().includes(agent));
  const isFelt = isRefusedHere && ["length", "header"].includes(breach.kind);
  const verb = isRefusedHere ? `skip${titles.length > 1 ? "" : "s"}` : "would skip";
  const skips = titles.length > 0 ? ` ${listed(titles)} ${verb} it.` : "";
  const isUndescribed = !isFelt && ["header", "missing"].includes(breach.kind);
  const outcome = isUndescribed ? " The model is not told when to use it." : skips;
  // A skill that was copied in is its author's to mend.
  const isLeftToItsAuthor = (): boolean =>
    !isUndescribed &&
    instructionFiles(project).some((file) => file.path === reading.file && originOf(project, file) === "borrowed");
  return {
    at: { file: reading.file, line: breach.line },
    severity: (breach.isMinor && !isFelt) || isLeftToItsAuthor() ? "info" : undefined,
    message: `The skill ${basename(dirname(reading.foundAs))} breaks the Agent Skills format: ${breach.why}.${outcome}`,
    fix: breach.fix,
    ...causeOf("skill", breach),
  };
}

export const skillBreaksFormat = defineCheck({
  code: "skill-breaks-format",
  severity: "warning",
  what: "A SKILL.md breaks the Agent Skills format: its frontmatter is not valid YAML, its description is missing, too long or cut short by `#`, or its name is not its folder's, in lower case with hyphens. It is a suggestion where the skill works as it was meant to in the clients that the project uses.",
  why: "Clients forgive different faults, so the skill loads in one and is missing, or has another name, in the next. Without a description, the model cannot tell when to use it.",
  fix: "Mend the line that is named.",
  find(project) {
    const reported = new Set(faultsThatCount(project).map(({ file }) => file));
    const skills = readings(project).filter(({ foundAs }) => basename(foundAs) === "SKILL.md");
    return groupsOf(
      skills.filter(({ file }) => !reported.has(file)),
      ({ file }) => file,
    ).flatMap((sameFile) => claimFor(project, sameFile));
  },
  fires: {
    "a title for a name": skillWith("name: Deploy The Shop\ndescription: Deploys."),
    "a colon, in the shared folder": {
      ".agents/skills/a/SKILL.md": "---\nname: a\ndescription: Use when: asked\n---\n",
    },
    "a colon that Claude Code mends, as info": skillWith("description: Use when: deploying"),
    "another name than the folder's": skillWith("name: ship\ndescription: Deploys."),
    "the folder's name and more, as info": skillWith("name: shop-deploy\ndescription: Deploys."),
    "a name with a prefix, as info": skillWith("name: team:deploy\ndescription: Deploys."),
    "no frontmatter": { ".claude/skills/a/SKILL.md": "# Deploy the shop\n" },
    "no frontmatter in a skill that is called by name, as info": { ".claude/skills/a/SKILL.md": "Deploy $ARGUMENTS." },
    "no frontmatter, beside Copilot's files": {
      ".claude/skills/a/SKILL.md": "# Deploy the shop\n",
      ".github/copilot-instructions.md": "Use pnpm.",
    },
    "a hash in the description": skillWith("description: Use for #incident reports."),
    "a hash at the end of a long one, as info": skillWith(`description: ${"Deploys. ".repeat(12)}See #12.`),
    "no description": skillWith("name: deploy"),
    "a long description that no client in use minds, as info": skillWith(`description: ${"Deploys. ".repeat(120)}`),
    "a long description, beside Copilot's files": {
      ...skillWith(`name: deploy\ndescription: ${"Deploys. ".repeat(120)}`),
      ".github/copilot-instructions.md": "Use pnpm.",
    },
    "a description that is cut short": skillWith(`description: ${"Deploys. ".repeat(200)}`),
  },
  quiet: {
    "in the format": skillWith("name: deploy\ndescription: Deploys.\nargument-hint: [env]"),
    "a byte order mark and CRLF": { ".claude/skills/a/SKILL.md": "\uFEFF---\r\nname: a\r\ndescription: A.\r\n---\r\n" },
    "frontmatter that Claude Code's own check reports": skillWith("description: Use for these:"),
    "a skill that its own client skips": { ".codex/skills/a/SKILL.md": "---\nname: a\n---\n" },
  },
});
