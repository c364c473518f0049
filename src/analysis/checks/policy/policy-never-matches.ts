import type { EffectPattern } from "../../../knowledge/policy/policy.ts";
import { defineCheck } from "../check.ts";
import { policyWith } from "../examples.ts";
import { placeIn, policyOf } from "./project-policy.ts";

/** The field, the mistake in one of its values, why it matches nothing, and the fix. */
const MISTAKES: readonly (readonly [string, RegExp, string, string])[] = [
  ["paths", /\{[^{}]*,[^{}]*\}/, "gitignore patterns have no braces", "list each alternative as a pattern."],
  ["paths", /\w\\[\w*]/, "a backslash does not separate folders", "write / between folders."],
  ["paths", /^#/, "a pattern that starts with # is a comment", "put a backslash before the #."],
  ["paths", /^\/(home|Users)\/\w+\//, "a leading / is the policy's folder", "start it with ~/."],
  ["branches", /^(refs\/heads|origin)\//, "a branch is known by its name alone", "leave out the prefix."],
  ["branches", /^\^|\$$|\w\|\w|, /, "it is neither a list nor a regular expression", "list each branch, or use *."],
  [
    "commands",
    /\s(\||&&|;)\s/,
    "it is compared with one program at a time",
    "name one program, or use `downloaded = true`.",
  ],
  [
    "commands",
    /^Bash\(|^(\S+|(git|gh|npm|docker|kubectl|terraform)( (?!run)[a-z-]+)+):\*$/,
    "it is no permission rule",
    'give the words alone, such as "npm publish".',
  ],
  ["names", /\(.*\)$/, "it is compared with the tool's name alone", "use the `run`, `read` or `write` effect."],
];

function valuesOf(pattern: EffectPattern, field: string): readonly string[] {
  const values: unknown = Reflect.get(pattern, field);
  return Array.isArray(values) ? values : [];
}

export const policyNeverMatches = defineCheck({
  code: "policy-never-matches",
  severity: "error",
  what: "A path, branch, command or tool in a rule is written in a syntax that the policy does not have.",
  why: "The rule loads, and looks enforced, but nothing ever matches it.",
  fix: "Use gitignore syntax for paths, and plain names with * for the rest.",
  *find(project) {
    for (const rule of policyOf(project)?.policy?.rules ?? []) {
      for (const pattern of [...rule.deny, ...rule.ask]) {
        for (const [field, mistake, why, fix] of MISTAKES) {
          for (const value of valuesOf(pattern, field).filter((one) => mistake.test(one))) {
            const message = `\`${value}\` in rule ${rule.id} stops nothing: ${why}.`;
            yield { at: placeIn(project, rule, value), message, fix };
          }
        }
      }
    }
  },
  fires: {
    braces: policyWith('deny = [{ effect = "read", paths = ["*.{pem,key}"] }]'),
    backslashes: policyWith(String.raw`deny = [{ effect = "change", paths = ['db\migrations\**'] }]`),
    "a remote's branch": policyWith('deny = [{ effect = "push", branches = ["origin/main"] }]'),
    "a pipe": policyWith('ask = [{ effect = "run", commands = ["curl * | sh"] }]'),
    "a prefix rule": policyWith('deny = [{ effect = "run", commands = ["npm publish:*"] }]'),
    "a permission rule": policyWith('deny = [{ effect = "tool", names = ["Bash(git push *)"] }]'),
  },
  quiet: {
    "tasks with a colon": policyWith('deny = [{ effect = "run", commands = ["rake db:*", "npm run deploy:*"] }]'),
    "plain names": policyWith(
      'deny = [{ effect = "read", paths = ["*.pem", "~/.ssh/**"] }, { effect = "push", branches = ["release/*"] }]',
    ),
  },
});
