import * as v from "valibot";
import { SYSTEMS } from "../../effects/effect.ts";
import type { Tool } from "../../effects/systems/tool.ts";
import { field, some, text } from "./fields.ts";

const phrases = (description: string) => field(v.array(text), description);

/** A `[[program]]` table: the fields with which the guard describes kubectl or aws, for a program of the team's own. */
export const programSchema = v.strictObject({
  names: v.pipe(
    v.array(v.pipe(text, v.regex(/^[^\s/]+$/, "must be a program's name, without its folder."))),
    v.nonEmpty("is empty."),
    v.description("The program's names."),
  ),
  on: v.pipe(v.picklist(SYSTEMS), v.description("The kind of system that it acts on.")),
  options: field(some(text), 'Options that take a value or have several spellings: "-e,--env=".'),
  local: phrases("Commands that reach no system."),
  read: phrases('Commands that only read, such as "status" or "jobs list|show".'),
  secret: phrases("Commands that print a secret."),
  change: phrases("Commands that change something."),
  deploy: phrases("Commands that deploy."),
  publish: phrases("Commands that publish."),
  destroy: phrases("Commands that lose data or resources."),
  otherwise: field(
    v.picklist(["local", "read", "change", "destroy"]),
    "The class of any other command. Default: by its verb, or else a change.",
  ),
  "dry-run": phrases("Options or commands that make any call a read."),
  targets: field(
    some(text),
    'For each name of a target, where to look for it, in order: "--env $SHIP_ENV ship.toml:env =dev".',
  ),
});

export function toolFrom({
  names,
  on,
  options,
  otherwise,
  targets,
  "dry-run": dryRun,
  ...classes
}: v.InferOutput<typeof programSchema>): Tool {
  const lists = Object.entries({ ...classes, dryRun }).flatMap(([key, list]) =>
    list?.length ? [[key, list.join(", ")]] : [],
  );
  // An option that names a target takes a value.
  const named = targets
    ?.flatMap((sources) => sources.match(/(?<=^|\s)-[\w-]+(?=\s|$)/g) ?? [])
    .map((option) => `${option}=`);
  return {
    ...Object.fromEntries(lists),
    names: names.join(" "),
    on,
    options: [...(named ?? []), ...(options ?? [])].join(" "),
    otherwise,
    targets,
  };
}
