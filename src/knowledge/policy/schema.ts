import * as v from "valibot";
import { field, flag, patterns, some, text } from "./fields.ts";
import { AGENT_NAMES } from "./known-agents.ts";
import { effectModules } from "./match.ts";
import { PACK_NAMES } from "./packs.ts";
import { programSchema } from "./programs.ts";
import { requirementSchema } from "./requirement.ts";

const texts = v.array(text);
const pattern = v.variant(
  "effect",
  effectModules.map(({ schema }) => schema),
);

const edit = v.strictObject({
  path: v.pipe(text, v.description("A file, from the policy's folder. It need not exist.")),
  add: field(text, "Text to put at its end, or in the place of `remove`."),
  remove: field(text, "Text to take out of it."),
});
const examples = v.array(
  v.lazy((example) => (typeof example === "string" ? text : example ? edit : v.union([text, edit]))),
);

const rule = v.strictObject({
  id: v.pipe(
    v.string(),
    v.regex(/^[^\s"'`$\\/<>|&;]+$/, 'must be one word, such as "no-force-push".'),
    v.description("The rule's name in refusals and commands."),
  ),
  say: v.pipe(text, v.description("The rule, as one sentence for the agent.")),
  from: field(text, "The instruction file that holds the rule's sentence, from the policy's folder."),
  quote: field(text, "That sentence, where `say` differs from it."),
  because: field(text, "Why the rule exists."),
  instead: field(text, "What to do in its place."),
  note: field(text, "The file that holds the long reason, from the policy's folder."),
  deny: field(v.array(pattern), "Effects to refuse. All fields of one entry must match; any entry may match."),
  ask: field(v.array(pattern), "Effects that a person must approve."),
  require: field(v.array(requirementSchema), "What a whole change must hold, by the time that it is committed."),
  stops: field(examples, "Commands, or edits, that the rule must stop."),
  passes: field(examples, "Commands, or edits, that the rule must let through."),
  "unless-via": field(patterns, "Committed, unmodified scripts that may do it."),
  people: flag("Git hooks hold people to the rule too."),
  scope: field(patterns, "Where the sentence is worth loading, and which changes run `check`. Default: all."),
  check: field(text, "A command that enforces the rule by failing. {files} stands for the changed files."),
  when: field(
    v.array(v.picklist(["edit", "stop", "commit", "push", "ci"])),
    "When `check` runs. Default: stop and ci.",
  ),
  "fails-on": field(text, "A patch on which `check` must fail."),
});

const ignored = v.strictObject({
  code: text,
  paths: field(patterns, "Gitignore patterns. Default: every file."),
  because: field(text, "Why the finding is accepted."),
});

const switchedOff = v.strictObject({
  rule: v.pipe(text, v.description("The rule's id.")),
  because: v.pipe(text, v.description("Why it does not hold here.")),
  via: field(some(text), "Only for these scripts, as with a rule's `unless-via`. Default: for everything."),
});

/** The one definition of `cerrojo.toml`: it validates the file, and the JSON Schema is generated from it. */
export const policySchema = v.strictObject({
  version: v.pipe(v.literal(1), v.description("The version of this format.")),
  agents: field(v.array(v.picklist(AGENT_NAMES)), "The agents that `cerrojo sync` writes locks for."),
  mode: field(v.picklist(["enforce", "watch"]), "watch only logs what would have been stopped."),
  unknown: field(v.picklist(["pass", "ask"]), "What happens to a program that the guard does not know."),
  use: field(v.array(v.picklist(PACK_NAMES)), "Packs of stock rules, which improve with each release."),
  extends: field(
    texts,
    "Policies whose rules hold here too: a path, npm:NAME or git+URL#REF. `cerrojo sync` pins them.",
  ),
  off: field(v.array(switchedOff), "Rules of a pack or of an extended policy that do not hold here."),
  "protected-branches": field(some(text), "For the git pack: where agents may not push. Default: main and master."),
  "shared-env-files": field(patterns, "For the secrets pack: files that are named like .env, but hold no secret."),
  "committed-env-files": field(patterns, "For the secrets pack: .env files that may be committed, but not read."),
  check: field(
    v.strictObject({ ignore: field(v.array(ignored), "Findings to leave out.") }),
    "Settings of `cerrojo check`.",
  ),
  notes: field(
    v.strictObject({ stores: field(texts, "Checkouts of shared notes, from the policy's folder or from ~/.") }),
    "Where reasons are kept.",
  ),
  program: field(v.array(programSchema), "The team's own programs that act on a system outside the repository."),
  rule: field(v.array(rule), "The rules."),
});
