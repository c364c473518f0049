import { type Removal, removalsOf } from "../../../host/history.ts";
import { memoize } from "../../../host/lazy.ts";
import { groupOf } from "../../../syntax/markdown/sentences.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { Project } from "../project.ts";
import { causedBy, placeOf } from "../stale/paths/claim.ts";
import { definedNames, type NamedExtension, SUPPORTS, undefinedExtensions } from "./named-extensions.ts";

/** What git knows of the files that would define the names which nothing defines now. */
const removedDefinitions = memoize((project: Project): ReadonlyMap<string, Removal> => {
  const paths = undefinedExtensions(project).flatMap(({ definedAt }) => definedAt);
  return project.repository ? removalsOf(project.repository, paths) : new Map();
});

/** Several unknown slash commands in one list probably belong to the product itself, such as a chat bot. */
const isAmongUnknownCommands = memoize((project: Project) => {
  const counts = memoize((_: object) => ({ unknown: 0 }));
  for (const { kind, block, definedAt } of undefinedExtensions(project)) {
    if (kind === "command" && !definedAt.some((path) => removedDefinitions(project).has(path)))
      counts(groupOf(block)).unknown++;
  }
  return ({ kind, block }: NamedExtension): boolean => kind === "command" && counts(groupOf(block)).unknown >= 3;
});

/** A commit that deletes this many definitions removes a kit. */
const DEFINITIONS_IN_A_KIT = 5;
const DEFINITION = /(?:commands|agents)\/.*\.md$|\/SKILL\.md$/gm;
const OUT_OF_USE = /^.*\b(?:unused|obsolete|irrelevant|legacy|dead|outdated|deprecated)\b/i;

/** A kit that leaves the repository mostly lives on in a plugin, a server or HOME, unless the commit says otherwise. */
const removedKit = memoize(({ repository }: Project) =>
  memoize((commit: string): boolean => {
    const options = ["--no-renames", "--diff-filter=D", "--name-only", "--format=%s"];
    const shown = repository?.git(["log", "-1", ...options, commit], "", "slow") ?? "";
    return (shown.match(DEFINITION)?.length ?? 0) >= DEFINITIONS_IN_A_KIT && !OUT_OF_USE.test(shown);
  }),
);

function claimsOf(project: Project, named: NamedExtension): Claim[] {
  const { kind, name, file, start, definedAt } = named;
  const removed = definedAt.find((path) => removedDefinitions(project).has(path));
  const removal = removedDefinitions(project).get(removed ?? "");
  if (!removal || isAmongUnknownCommands(project)(named)) return [];
  // A project often gives up its own copy of something for the plugin that ships it.
  const mayBeInPlugin = SUPPORTS.some((support) => support.gainedPlugins(project.session, removal.commit));
  const newName = /([^/]+?)(?:\/SKILL)?\.md$/.exec(removal.movedTo ?? "")?.[1];
  const renamedTo = newName !== undefined && definedNames(project)[kind].has(newName) ? newName : undefined;
  if (!renamedTo && mayBeInPlugin) return [];
  const subject = kind === "command" ? `The command /${name}` : `The ${kind} ${name}`;
  const edits = [{ start, end: start + name.length, text: renamedTo ?? "" }];
  return [
    {
      at: placeOf(named),
      severity: !renamedTo && removedKit(project)(removal.commit) ? "info" : undefined,
      message: `${subject} is gone: ${removed} was ${renamedTo ? "renamed" : "deleted"} in ${removal.commit} (${removal.date}).`,
      fix: renamedTo
        ? `write \`${kind === "command" ? "/" : ""}${renamedTo}\`.`
        : `remove the mention, or add ${removed}.`,
      ...causedBy(removal, renamedTo && removal.movedWhole ? [{ file: file.path, edits }] : undefined),
    },
  ];
}

const commands = (...names: string[]): ExampleFiles =>
  Object.fromEntries(names.map((name) => [`.claude/commands/${name}.md`, `Do ${name}.`]));
const KIT = ["plan", "build", "check", "ship", "tidy"];
const withPlugin: ExampleFiles = { ".claude/settings.json": '{ "enabledPlugins": { "tools@acme": true } }' };
const reviewer = "---\nname: reviewer\ndescription: Reviews.\n---\nReview.";

export const missingExtension = defineCheck({
  code: "missing-extension",
  severity: "warning",
  what: "An instruction calls a slash command, skill or subagent by name, and git shows its file deleted or renamed. It is a suggestion if a whole kit went with it, which may now be installed elsewhere.",
  why: "The call fails, or the agent does the step without the instructions that were meant to guide it. Other unknown names are not reported, since a plugin or the user may supply them.",
  fix: "Write the present name, or remove the mention.",
  find: (project) => undefinedExtensions(project).flatMap((named) => claimsOf(project, named)),
  fires: {
    "a renamed command": [
      { "CLAUDE.md": "Finish with `/ship`.", ...commands("ship") },
      { ".claude/commands/ship.md": null, ".claude/commands/release.md": "Do ship." },
    ],
    "a deleted command in plain text, beside a plugin that was always there": [
      { "CLAUDE.md": "Don't push by hand; run /ship.", ...commands("ship"), ...withPlugin },
      { ".claude/commands/ship.md": null },
    ],
    "a whole kit that was removed, as info": [
      { "CLAUDE.md": "Finish with `/ship`.", ...commands(...KIT) },
      Object.fromEntries(Object.keys(commands(...KIT)).map((path) => [path, null])),
    ],
    "a deleted subagent": [
      { "CLAUDE.md": "Delega en el subagente `reviewer`.", ".claude/agents/reviewer.md": reviewer },
      { ".claude/agents/reviewer.md": null },
    ],
  },
  quiet: {
    "a command that gave way to a plugin": [
      { "CLAUDE.md": "Finish with `/ship`.", ...commands("ship") },
      { ".claude/commands/ship.md": null, ...withPlugin },
    ],
    "a command that became a skill": [
      { "CLAUDE.md": "Finish with `/ship`.", ...commands("ship") },
      { ".claude/commands/ship.md": null, ".claude/skills/ship/SKILL.md": "Do ship." },
    ],
    "the commands of the project's own bot": [
      { "CLAUDE.md": "The bot answers `/reset`, `/queue`, `/whoami` and `/ship`.", ...commands("ship") },
      { ".claude/commands/ship.md": null },
    ],
    "a route, a built-in, a plugin's": {
      "CLAUDE.md": "`/orders`, `/security-review`, the `pdf` skill",
      ...commands("ship"),
    },
  },
});
