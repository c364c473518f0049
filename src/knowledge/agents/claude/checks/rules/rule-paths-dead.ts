import { type Claim, defineCheck, type Repair } from "../../../../../analysis/checks/check.ts";
import { ruleLibrary, ruleWith } from "../../../../../analysis/checks/examples.ts";
import { type InstructionFile, instructionFiles } from "../../../../../analysis/checks/instruction-files.ts";
import { missingAmong } from "../../../../../analysis/checks/missing-files.ts";
import type { Project } from "../../../../../analysis/checks/project.ts";
import { anyOf, judgeUnmatched, libraryAmong, sampleOf } from "../../../../../analysis/checks/rule-patterns.ts";
import { hasExtension } from "../../../../../analysis/checks/stale/paths/mentions.ts";
import { isBelow, treeOf } from "../../../../../analysis/checks/stale/tree.ts";
import { dirname, join, relative } from "../../../../../host/paths.ts";
import { yamlString } from "../../../../../syntax/formats/yaml.ts";
import { pathScopeOf, type RulePattern } from "../../rules.ts";
import { faultOf, matchesAFile } from "./pattern-use.ts";
import { claudeRules } from "./rule-files.ts";

const MAX_SAMPLES = 20;

function withoutLeadingDot({ path, markdown }: InstructionFile, { written }: RulePattern): Repair[] | undefined {
  const start = markdown.text.indexOf(written);
  const isSafe = written.startsWith("./") && start !== -1 && start < markdown.bodyStart;
  return isSafe ? [{ file: path, edits: [{ start, end: start + 1, text: "" }] }] : undefined;
}

/**
 * Signs that the pattern once matched: it names a missing file in a folder that exists, or a folder whose name is
 * found elsewhere. Any other pattern may be waiting for files to come.
 */
function hasMoved(project: Project, rule: InstructionFile, { written }: RulePattern): boolean {
  const { host, root } = project;
  const named = sampleOf(rule.base, written.replace(/\/\*.*/, ""));
  if (!/^[^*{[]+\/[^*{[/]+(?:$|\/\*)/.test(written) || host.stat(named) || !host.stat(dirname(named))) return false;
  if (hasExtension(named)) return true;
  const { withStemOf, isFolder } = treeOf(project);
  const namesakes = withStemOf(named).filter(isFolder);
  const isCovered = (folder: string): boolean =>
    project
      .files()
      .some(
        (file) => isBelow(folder, file) && pathScopeOf(rule.markdown)?.matches(relative(rule.base, join(root, file))),
      );
  return namesakes.length > 0 && !namesakes.some(isCovered);
}

function* claimsFor(
  project: Project,
  rule: InstructionFile,
  dead: readonly RulePattern[],
  all: number,
): Generator<Claim> {
  const never = dead.length === all ? `, so this ${rule.kind} never loads` : "";
  const at = ({ line }: RulePattern) => ({ file: rule.path, line });
  const faulty = dead.flatMap((pattern) => ({ pattern, fault: faultOf(pattern) })).filter(({ fault }) => fault);
  for (const { pattern, fault } of faulty) {
    yield {
      at: at(pattern),
      cause: fault?.because,
      message: `\`${pattern.written}\` matches no file${never}: ${fault?.because}.`,
      fix: fault?.instead
        ? `write ${fault.instead.map(yamlString).join(" and ")}.`
        : "list simple patterns, each in quotes.",
      repairs: withoutLeadingDot(rule, pattern),
    };
  }
  const [first] = dead;
  if (faulty.length > 0 || !first) return;
  const from = rule.base === project.root ? "" : ` (patterns start from ${project.show(rule.base)}/)`;
  const fix = `point it at the files that it is about${from}, or remove it.`;
  const matches = (path: string): boolean => pathScopeOf(rule.markdown)?.matches(path) ?? false;
  const judged = (patterns: readonly string[], isSuspect: boolean): Partial<Claim> =>
    rule.kind === "rule" && isSuspect
      ? judgeUnmatched(project, rule.base, patterns, matches)
      : { severity: "info", cause: rule.path };
  if (never) {
    const patterns = dead.map(({ written }) => written);
    yield { at: at(first), message: `No file matches ${anyOf(patterns)}${never}.`, fix, ...judged(patterns, true) };
    return;
  }
  for (const pattern of dead) {
    const message = `No file matches \`${pattern.written}\`; the other patterns still load this ${rule.kind}.`;
    yield { at: at(pattern), message, fix, ...judged([pattern.written], hasMoved(project, rule, pattern)) };
  }
}

export const rulePathsDead = defineCheck({
  code: "rule-paths-dead",
  severity: "warning",
  what: "A pattern under `paths` matches no file of the project. It is a warning if it is miswritten, if git shows its files removed, or if it names a place that the project lacks.",
  why: "A scoped rule loads only when a matching file is read. Patterns work like .gitignore lines, from the folder that holds .claude.",
  fix: "Correct the pattern, or remove it.",
  *find(project) {
    const skills = instructionFiles(project).filter(({ kind, agent }) => kind === "skill" && agent === "claude");
    const rules = [...claudeRules(project), ...skills].map((rule) => {
      const patterns = pathScopeOf(rule.markdown)?.patterns.filter(({ written }) => !written.startsWith("!")) ?? [];
      return { rule, patterns, dead: patterns.filter(({ lines }) => !matchesAFile(project, rule.base, lines)) };
    });
    const samples = ({ base }: InstructionFile, pattern: RulePattern): string[] =>
      faultOf(pattern) ? [] : pattern.lines.slice(0, MAX_SAMPLES).map((line) => `${sampleOf(base, line)}/x`);
    const missing = missingAmong(
      project,
      rules.flatMap(({ rule, dead }) => dead.flatMap((pattern) => samples(rule, pattern))),
    );
    const unmatched = rules.filter(({ dead }) => dead.length > 0).map(({ rule }) => rule.path);
    const library = libraryAmong(project, unmatched);
    for (const { rule, patterns, dead } of rules) {
      if (library.has(rule.path) && !dead.some(faultOf)) continue;
      const certain = dead.filter((pattern) => samples(rule, pattern).every((path) => missing.has(path)));
      yield* claimsFor(project, rule, certain, patterns.length);
    }
  },
  fires: {
    "no such folder": ruleWith('paths:\n  - "server/**/*.ts"'),
    "a language that the project lacks, as info": ruleWith('paths: "**/*.svelte"'),
    "a stock rule for any depth, as info": ruleWith('paths: ["charts/**", "**/charts/**"]'),
    "files that are yet to come or must not, as info": ruleWith('paths: "src/*.ts"'),
    "files that have moved down": [
      ruleWith('paths: "src/*.ts"', { "src/a.ts": "a" }),
      { "src/a.ts": null, "src/b/a.ts": "a" },
    ],
    "in a kit for other projects, as info": {
      ...Object.fromEntries(["b", "c", "d", "e"].map((name) => [`.claude/commands/${name}.md`, "Review."])),
      ".claude/rules/a.md": "---\npaths: src/**\n---\nUse hooks.",
    },
    "reports that a task will write, as info": ruleWith('paths: "docs/reviews/*.md"'),
    "a leading dot": ruleWith('paths:\n  - "./src/**/*.ts"'),
    "spaces between patterns": ruleWith('paths: "src/** lib/**"'),
    "a route's brackets": ruleWith('paths: "app/[id]/*.tsx"', { "app/[id]/page.tsx": "" }),
    "another usual place, as info": ruleWith('paths: ["src/api/**", "lib/api/**"]', { "lib/a.ts": "" }),
    "one of two has moved": ruleWith('paths: ["src/api/**", "src/db/**"]', { "lib/db/pool.ts": "" }),
  },
  quiet: {
    "a library of rules": ruleLibrary(".claude/rules", "md", "paths: app/**"),
    braces: ruleWith('paths: "src/**/*.{ts,tsx}"'),
    "at any depth, in any case": ruleWith('paths: "API/**"'),
    "files that git ignores": ruleWith('paths: "dist/**/*.js"', { ".gitignore": "dist/" }),
    "a preset for other projects": { "presets/go/.claude/rules/go.md": "---\npaths: cmd/**\n---\nUse slog." },
    "a negation": ruleWith('paths: ["src/**/*.ts", "!**/*.test.ts"]'),
  },
});
