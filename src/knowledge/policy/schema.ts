import * as v from "valibot";
import { MAX_PATTERN_LENGTH } from "../../syntax/formats/gitignore.ts";
import { AGENT_NAMES } from "./known-agents.ts";

const text = v.pipe(v.string(), v.nonEmpty("is empty."));
const texts = v.array(text);
/** In a pattern, an empty list would match nothing, and the rule would only look enforced. */
const some = <T extends v.GenericSchema>(item: T) =>
  v.pipe(v.array(item), v.nonEmpty("is an empty list, which matches nothing. Leave it out to match everything."));
const field = <T extends v.GenericSchema>(schema: T, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));
const flag = (description: string) => field(v.boolean(), description);

const anyPath = v.pipe(
  text,
  v.maxLength(MAX_PATTERN_LENGTH, `is longer than ${MAX_PATTERN_LENGTH} characters, and would match nothing.`),
);
const patterns = v.array(anyPath);
const path = v.pipe(
  anyPath,
  v.regex(
    /^(?!!?\.\.(\/|$)|\$\{?HOME\b)/,
    "can never match: a path starts at the policy's folder, or at ~/ for the home folder.",
  ),
);
const host = v.pipe(text, v.regex(/^[^/\s]+$/, 'must be a host alone, such as "example.com" or "*.example.com".'));
const option = v.pipe(text, v.regex(/^-/, 'must be an option, such as "--force".'));

const paths = {
  paths: field(some(path), "Gitignore patterns from the policy's folder, or from ~/. Default: every file."),
  except: field(v.array(path), "Patterns carved out of `paths`."),
};
const branches = field(some(text), "Branch names, in which * stands for any text. Default: every branch.");

const pattern = v.variant("effect", [
  v.strictObject({
    effect: v.literal("run"),
    commands: field(some(text), 'A program and its subcommands, such as "npm publish".'),
    with: field(v.array(option), "Only when one of these options is given."),
    without: field(v.array(option), "Only when none of these options is given."),
    downloaded: flag("The code that runs comes from the network, as in `curl … | sh`."),
  }),
  v.strictObject({ effect: v.literal("read"), ...paths }),
  v.strictObject({
    effect: v.picklist(["create", "change", "delete", "write"]),
    ...paths,
    outside: flag("The file is not in the project, its worktrees or the temporary folder."),
  }),
  v.strictObject({
    effect: v.literal("push"),
    branches,
    remotes: field(some(text), "Remote names. Default: every remote."),
    force: flag("The push is forced, with or without a lease."),
    lease: flag("The push uses --force-with-lease."),
    delete: flag("The push deletes the remote ref."),
  }),
  v.strictObject({
    effect: v.literal("commit"),
    ...paths,
    branches,
    secrets: flag("The committed content holds a secret."),
  }),
  v.strictObject({ effect: v.literal("discard-work"), worktrees: flag("False exempts linked worktrees.") }),
  v.strictObject({ effect: v.literal("skip-hooks") }),
  v.strictObject({
    effect: v.literal("fetch"),
    hosts: field(some(host), "Host names, in which * stands for any text. Default: every host."),
    except: field(v.array(host), "Hosts carved out of `hosts`."),
  }),
  v.strictObject({
    effect: v.literal("tool"),
    names: field(some(text), "Tool names, in which * stands for any text, such as mcp__github__*."),
  }),
]);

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
