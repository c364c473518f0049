import * as v from "valibot";
import * as effects from "./effects/all.ts";
import { field, flag, patterns, text } from "./fields.ts";
import { AGENT_NAMES } from "./known-agents.ts";

const texts = v.array(text);
const pattern = v.variant(
  "effect",
  Object.values(effects).map(({ schema }) => schema),
);

const rule = v.strictObject({
  id: v.pipe(
    v.string(),
    v.regex(/^[^\s"'`$\\/<>|&;]+$/, 'must be one word, such as "no-force-push".'),
    v.description("The rule's name in refusals and commands."),
  ),
  say: v.pipe(text, v.description("The rule, as one sentence for the agent.")),
  because: field(text, "Why the rule exists."),
  instead: field(text, "What to do in its place."),
  note: field(text, "The file that holds the long reason, from the policy's folder."),
  deny: field(v.array(pattern), "Effects to refuse. All fields of one entry must match; any entry may match."),
  ask: field(v.array(pattern), "Effects that a person must approve."),
  stops: field(texts, "Commands that the rule must stop."),
  passes: field(texts, "Commands that the rule must let through."),
  "unless-via": field(patterns, "Committed, unmodified scripts that may do it."),
  people: flag("Git hooks hold people to the rule too."),
  scope: field(patterns, "Where the sentence is worth loading. Default: always."),
  check: field(text, "A command that enforces the rule by failing."),
  when: field(v.array(v.picklist(["stop", "commit", "push", "ci"])), "When `check` runs. Default: stop and ci."),
  "fails-on": field(text, "A patch on which `check` must fail."),
});

const ignored = v.strictObject({
  code: text,
  paths: field(patterns, "Gitignore patterns. Default: every file."),
  because: field(text, "Why the finding is accepted."),
});

/** The one definition of `cerrojo.toml`: it validates the file, and the JSON Schema is generated from it. */
export const policySchema = v.strictObject({
  version: v.pipe(v.literal(1), v.description("The version of this format.")),
  agents: field(v.array(v.picklist(AGENT_NAMES)), "The agents that `cerrojo sync` writes locks for."),
  mode: field(v.picklist(["enforce", "watch"]), "watch only logs what would have been stopped."),
  unknown: field(v.picklist(["pass", "ask"]), "What happens to a program that the guard does not know."),
  check: field(
    v.strictObject({ ignore: field(v.array(ignored), "Findings to leave out.") }),
    "Settings of `cerrojo check`.",
  ),
  notes: field(
    v.strictObject({ stores: field(texts, "Checkouts of shared notes, from the policy's folder or from ~/.") }),
    "Where reasons are kept.",
  ),
  rule: field(v.array(rule), "The rules."),
});
