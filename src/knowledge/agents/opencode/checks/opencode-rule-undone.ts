import { type Claim, defineCheck } from "../../../../analysis/checks/check.ts";
import { placeIn } from "../../shared/config-file.ts";
import { opencodeFiles } from "../config.ts";
import { blocksOf, listRules, mapRules, matches, type PermissionRule } from "../rules.ts";

/** A `?` matches the character `*`, but not all that it stands for. */
const takesIn = (wide = "*", narrow = "*"): boolean =>
  !wide.includes("?") && matches(wide, narrow) && matches(wide, narrow.replace(/ \*$/, ""));

const shown = ({ tool, pattern, answer }: PermissionRule): string => `\`"${pattern ?? tool}": "${answer}"\``;

function* undoneAmong(rules: readonly PermissionRule[]): Generator<Claim> {
  for (const [index, rule] of rules.entries()) {
    const later = rules.slice(index + 1);
    const last = later.findLast(({ tool, pattern }) => takesIn(tool, rule.tool) && takesIn(pattern, rule.pattern));
    if (!rule.written || !last?.written || last.answer === rule.answer) continue;
    const { file, line } = placeIn(last.written.file, last.written.path);
    const does = { allow: "runs such a call without asking", ask: "asks", deny: "refuses such a call" }[last.answer];
    yield {
      at: placeIn(rule.written.file, rule.written.path),
      message: `${shown(rule)} never applies: the last rule that matches wins, so by ${shown(last)} on line ${line} OpenCode ${does}.`,
      fix: `move ${shown(last)} above the narrower rules.`,
      cause: `${file} ${line}`,
      severity: last.answer === "allow" ? "error" : undefined,
    };
  }
}

const settings = (value: object): Record<string, string> => ({ "opencode.json": JSON.stringify(value, null, 2) });

export const opencodeRuleUndone = defineCheck({
  code: "opencode-rule-undone",
  severity: "warning",
  what: "A permission rule of OpenCode is followed by a wider one with another answer.",
  why: "In OpenCode the last rule that matches wins, where other clients let a deny win. A catch-all at the end undoes every rule above it.",
  fix: "Put the widest rule first.",
  *find({ session }) {
    for (const block of opencodeFiles(session).flatMap(blocksOf))
      for (const rules of [mapRules(block), listRules(block)]) yield* undoneAmong(rules);
  },
  fires: {
    "a catch-all after a deny, in an agent": {
      ".opencode/agent/planner.md": '---\npermission:\n  bash:\n    "shred *": deny\n    "*": allow\n---\nPlan.\n',
    },
    "a catch-all after an allow": settings({ permission: { bash: { "git status": "allow", "*": "ask" } } }),
    "every tool, at the end": settings({ permission: { edit: "deny", "*": "allow" } }),
    "the list of version 2": settings({
      permissions: [
        { action: "shell", resource: "git push *", effect: "deny" },
        { action: "shell", resource: "git *", effect: "allow" },
      ],
    }),
  },
  quiet: {
    "the catch-all first": settings({ permission: { bash: { "*": "allow", "shred *": "deny" } } }),
    "an exception after a deny": settings({ permission: { read: { "*.env*": "deny", "*.env.example": "allow" } } }),
    "an agent that is given more": settings({
      permission: { edit: "deny" },
      agent: { build: { permission: { edit: "allow" } } },
    }),
    "one character": settings({ permission: { read: { "a*": "deny", "a?": "allow" } } }),
  },
});
