import { cited, removalsOf } from "../../../host/history.ts";
import { isInside, join, relative } from "../../../host/paths.ts";
import type { Agent } from "../../../knowledge/agents/agent.ts";
import type { ScopedRule } from "../../../knowledge/agents/shared/context-files.ts";
import { type Claim, defineCheck } from "../check.ts";
import { ruleLibrary } from "../examples.ts";
import { missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { anyOf, judgeUnmatched, libraryAmong, sampleOf } from "../rule-patterns.ts";
import { causedBy } from "../stale/paths/claim.ts";

/** Testing a literal part of the pattern first rules out most files much faster than the matcher. */
function matchesAny(project: Project, rule: ScopedRule, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => {
    const piece = pattern.startsWith("!")
      ? ""
      : (/(?:^|[/*])([\w.-]{2,})(?:[/*]|$)/.exec(pattern.split(/[{[]/)[0] ?? "")?.[1] ?? "");
    const matches = rule.matcher(pattern);
    return project.files().some((file) => file.includes(piece) && matches(file));
  });
}

/** Single files that git shows removed, in rules whose other patterns still match. */
function* removedFilesIn(project: Project, rules: readonly ScopedRule[], agent: Agent): Generator<Claim> {
  const files = rules.flatMap((rule) =>
    rule.patterns
      .filter((pattern) => /^[\w.-]+(?:\/[\w.-]+)+\.\w+$/.test(pattern) && !matchesAny(project, rule, [pattern]))
      .map((pattern) => ({ rule, pattern, path: join(rule.base, pattern) })),
  );
  const missing = missingAmong(
    project,
    files.map(({ path }) => path),
  );
  const asked = [...missing].map((path) => relative(project.root, path));
  const removals = project.repository && removalsOf(project.repository, asked);
  for (const { rule, pattern, path } of files) {
    const removal = removals?.get(relative(project.root, path));
    if (!removal) continue;
    yield {
      at: rule.at,
      agents: [agent],
      message: `\`${pattern}\` was ${removal.movedTo ? "moved" : "deleted"} in ${cited(removal)}, so this pattern matches no file.`,
      fix: removal.movedTo
        ? `point it at \`${removal.movedTo}\`.`
        : "remove the pattern, or name what replaced the file.",
      ...causedBy(removal),
    };
  }
}

const copilotRule = (applyTo: string, others: Record<string, string> = {}): Record<string, string> => ({
  ".github/instructions/a.instructions.md": `---\napplyTo: ${applyTo}\n---\nUse pnpm.`,
  "src/api/orders.ts": "",
  ...others,
});

export const agentRuleMatchesNothing = defineCheck({
  code: "agent-rule-matches-nothing",
  severity: "warning",
  what: "No file of the project matches the `applyTo` of a Copilot rule, or the `globs` of a Cursor rule; or one of several patterns names a file that git shows removed.",
  why: "Such a rule loads only with a matching file. Copilot CLI anchors a pattern that has a slash at the repository's root; VS Code does not.",
  fix: "Correct the pattern, or remove the rule.",
  *find(project) {
    for (const agent of project.agentsInUse()) {
      const rules = (agent.scopedRules?.(project.session) ?? []).filter(({ path }) => isInside(project.root, path));
      const unmatched = rules.filter((rule) => rule.patterns.length > 0 && !matchesAny(project, rule, rule.patterns));
      const matched = rules.filter((rule) => !unmatched.includes(rule));
      yield* removedFilesIn(project, matched, agent);
      const library = libraryAmong(
        project,
        unmatched.map(({ path }) => path),
      );
      for (const rule of unmatched.filter(({ path }) => !library.has(path))) {
        const samples = rule.patterns.map((pattern) => `${sampleOf(rule.base, pattern.replace(/^\.?\//, ""))}/x`);
        const missing = missingAmong(project, samples);
        if (!samples.every((path) => missing.has(path))) continue;
        const all = anyOf(rule.patterns);
        const loosened = rule.patterns.map((pattern) => `**/${pattern.replace(/^\.?\//, "")}`);
        const matches = (path: string): boolean => rule.patterns.some((pattern) => rule.matcher(pattern)(path));
        const where = { at: rule.at, agents: [agent] };
        yield matchesAny(project, rule, loosened)
          ? {
              ...where,
              message: `No file matches ${all} from the repository's root, so ${agent.title}'s CLI never loads this rule.`,
              cause: "not from the root",
              fix: "write the path from the root, with no leading slash, or start it with `**/`.",
            }
          : {
              ...where,
              ...judgeUnmatched(project, rule.base, rule.patterns, matches),
              message: `No file matches ${all}, so ${agent.title} never applies this rule automatically.`,
              fix: "point it at the files that it is about, or remove it.",
            };
      }
    }
  },
  fires: {
    "no such folder": copilotRule('"server/**"'),
    "not from the root": copilotRule('"api/**"'),
    "a leading slash": copilotRule('"/src/**"'),
    "Cursor's globs": { ".cursor/rules/a.mdc": "---\nglobs: api/*.py,*.pyi\nalwaysApply: false\n---\nA", "a.ts": "" },
    "one of two files has moved": [
      copilotRule("src/api/orders.ts,src/pool.ts", { "src/pool.ts": "pool" }),
      { "src/pool.ts": null, "src/db/pool.ts": "pool" },
    ],
    "a language that the project lacks, as info": copilotRule('"**/*.cs"'),
  },
  quiet: {
    "a library of rules": ruleLibrary(".cursor/rules", "mdc", "globs: app/**"),
    "one of two matches": copilotRule("**/*.py, **/*.{ts,tsx}"),
    "one of two files is yet to come": copilotRule("src/api/orders.ts,src/pool.ts"),
    "a bare name at any depth": copilotRule('"*.ts"'),
    "files that git ignores": copilotRule('"dist/**"', { ".gitignore": "dist/" }),
    "a Cursor rule that always applies": { ".cursor/rules/a.mdc": "---\nglobs: *.py\nalwaysApply: true\n---\nA" },
    "a Cursor list that is not YAML": { ".cursor/rules/a.mdc": "---\nglobs: [*.py, *.ts]\n---\nA", "src/a.ts": "" },
  },
});
