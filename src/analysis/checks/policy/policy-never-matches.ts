import { manualOf } from "../../../knowledge/policy/match.ts";
import type { EffectPattern, Policy, Rule } from "../../../knowledge/policy/policy.ts";
import { patternsOf } from "../../../knowledge/policy/policy.ts";
import { nearestName } from "../../../syntax/formats/nearest.ts";
import { type Claim, defineCheck } from "../check.ts";
import { policyWith } from "../examples.ts";
import { placeIn, rulesOf, soundPolicies } from "./project-policy.ts";

/** The field, the mistake in one of its values, why it matches nothing, and the fix. */
const MISTAKES: readonly (readonly [string, RegExp, string, string])[] = [
  [
    "paths",
    /\/\.\.(\/|$)|^~\w+\/|^[A-Z]:\/|^\$\{?[A-Z_]+\}?\//,
    "no file has such a path",
    "start at the policy's folder, or at ~/.",
  ],
  ["paths", /^\^|\(\w+\|\w+/, "it is not a regular expression", "use gitignore syntax."],
  ["branches", /^(refs\/remotes|origin)\//, "branches are matched by name, without a remote", "leave out the prefix."],
  ["branches", /^refs\/tags\//, "a tag is not a branch", 'use `commands = ["git push --tags"]` with the `run` effect.'],
  ...["branches", "remotes", "hosts", "names"].map(
    (field) => [field, /^!|\?|\w\[.+\]/, "the only wildcard here is *", "list each name, or use *."] as const,
  ),
  ...["remotes", "hosts", "names"].map(
    (field) =>
      [
        field,
        /^\^|\$$|\w\|\w|, |\\\./,
        "it is neither a list nor a regular expression",
        "list each name, or use *.",
      ] as const,
  ),
  [
    "commands",
    /^\s*(\w+=|-|\^)|\s>|["']/,
    "it is matched against a program and its arguments, not against shell syntax",
    "leave out variables, quotes and redirects.",
  ],
  ["branches", /^\^|\$$|\w\|\w|, /, "it is neither a list nor a regular expression", "list each branch, or use *."],
  [
    "commands",
    /\s(\||&&|;)\s/,
    "it is matched against one command at a time",
    "name one program, or use `downloaded = true`.",
  ],
  [
    "commands",
    /^Bash\(|^(\S+|(git|gh|npm|docker|kubectl|terraform)( (?!run)[a-z-]+)+):\*$/,
    "this is the syntax of a permission rule, which the policy does not use",
    'give the words alone, such as "npm publish".',
  ],
  ["names", /\(.*\)$/, "it is matched against the tool's name only", "use the `run`, `read` or `write` effect."],
];

function valuesOf(pattern: EffectPattern, field: string): readonly string[] {
  const values: unknown = Reflect.get(pattern, field);
  return Array.isArray(values) ? values : [];
}

function contradictionIn(pattern: EffectPattern): string | undefined {
  const except = valuesOf(pattern, "except");
  const listed = [...valuesOf(pattern, "paths"), ...valuesOf(pattern, "hosts")];
  const isEmptied = listed.length > 0 && listed.every((value) => value.startsWith("!") || except.includes(value));
  return isEmptied
    ? "everything that it lists is negated, or is also in `except`"
    : manualOf(pattern).contradiction?.(pattern);
}

const nameOf = ({ id, origin }: Rule): string => (origin ? `${id}, from ${origin},` : id);

const idleSwitches = ({ inherits, rules }: Policy): Claim[] =>
  (inherits?.off ?? [])
    .filter(({ isIdle }) => isIdle)
    .map(({ rule, at }) => {
      const nearest = nearestName(
        rule,
        rules.flatMap(({ id, origin }) => (origin ? id : [])),
      );
      return {
        at: at(),
        message: `No pack or extended policy has a rule ${rule}, so this switches nothing off.`,
        fix: nearest ? `write ${nearest}.` : "remove it. A personal or an organisation's rule cannot be switched off.",
      };
    });

export const policyNeverMatches = defineCheck({
  code: "policy-never-matches",
  severity: "error",
  what: "A path, branch, command or tool in a rule is written in a syntax that the policy does not have, or its fields exclude each other.",
  why: "The rule loads, and looks enforced, but nothing ever matches it.",
  fix: "Use gitignore syntax for paths, and plain names with * for the rest.",
  *find(project) {
    yield* soundPolicies(project).flatMap(idleSwitches);
    for (const { rule } of rulesOf(project)) {
      for (const pattern of patternsOf(rule)) {
        const why = contradictionIn(pattern);
        const fix = "correct the entry, or remove it.";
        if (why)
          yield {
            at: placeIn(project, rule, pattern.effect),
            message: `An entry of rule ${nameOf(rule)} stops nothing: ${why}.`,
            fix,
          };
        for (const [field, mistake, why, fix] of MISTAKES) {
          for (const value of valuesOf(pattern, field).filter((one) => mistake.test(one))) {
            const message = `\`${value}\` in rule ${nameOf(rule)} stops nothing: ${why}.`;
            yield { at: placeIn(project, rule, value), message, fix };
          }
        }
      }
    }
  },
  fires: {
    "a misspelt rule in off": {
      "cerrojo.toml": 'version = 1\nuse = ["git"]\noff = [{ rule = "no-force-psuh", because = "A fork." }]\n',
    },
    "in a subfolder": {
      "api/cerrojo.toml": policyWith('deny = [{ effect = "push", branches = ["v?"] }]')["cerrojo.toml"],
    },
    "a parent folder": policyWith('deny = [{ effect = "read", paths = ["src/../.env"] }]'),
    "a question mark": policyWith('deny = [{ effect = "push", branches = ["v?"] }]'),
    "a variable": policyWith('deny = [{ effect = "run", commands = ["ENV=prod make deploy"] }]'),
    "only a negation": policyWith('deny = [{ effect = "read", paths = ["!.env"] }]'),
    "a lease without force": policyWith('deny = [{ effect = "push", force = false, lease = true }]'),
    "a remote's branch": policyWith('deny = [{ effect = "push", branches = ["origin/main"] }]'),
    "a pipe": policyWith('ask = [{ effect = "run", commands = ["curl * | sh"] }]'),
    "a prefix rule": policyWith('deny = [{ effect = "run", commands = ["npm publish:*"] }]'),
    "a permission rule": policyWith('deny = [{ effect = "tool", names = ["Bash(git push *)"] }]'),
  },
  quiet: {
    braces: policyWith('deny = [{ effect = "read", paths = ["*.{pem,key}"] }]'),
    backslashes: policyWith(String.raw`deny = [{ effect = "change", paths = ['db\migrations\**'] }]`),
    "an empty list of options": policyWith('deny = [{ effect = "run", commands = ["npm publish"], with = [] }]'),
    "tasks with a colon": policyWith('deny = [{ effect = "run", commands = ["rake db:*", "npm run deploy:*"] }]'),
    "plain names": policyWith(
      'deny = [{ effect = "read", paths = ["*.pem", "~/.ssh/**"] }, { effect = "push", branches = ["release/*"] }]',
    ),
  },
});
