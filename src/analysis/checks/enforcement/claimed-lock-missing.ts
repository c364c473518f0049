import { memoize } from "../../../host/lazy.ts";
import { join } from "../../../host/paths.ts";
import { defaultAgent } from "../../../knowledge/agents/all.ts";
import { type Sentence, sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { defineCheck, type ExampleFiles } from "../check.ts";
import { withHook } from "../examples.ts";
import { filesNamed, manifestsOf, textOf } from "../manifests.ts";
import { missingAmong } from "../missing-files.ts";
import type { Project } from "../project.ts";
import { hedgesAt } from "../stale/hedges.ts";
import { missingPaths } from "../stale/paths/missing.ts";
import { nameOf, treeOf } from "../stale/tree.ts";
import { standingFiles } from "../standing-files.ts";
import { ownLocks } from "./of-agents.ts";

const ENFORCES =
  /\b(?:enforc(?:es?|ed)|block(?:s|ed)|will (?:block|reject|fail)|reject(?:s|ed)|prevent(?:s|ed)|validates|catches|caught|guard(?:s|ed)|bloquea\w*|impide|rechaza\w*|lo (?:comprueba|verifica))\b/i;
/** Where instructions expect a hook's script when they name no folder, and the file that must register it. */
const [SCRIPTS, REGISTRY] = [`${defaultAgent.hookFolder}/hooks/`, defaultAgent.locks.hooks?.file];
const HOOK_SCRIPT = new RegExp(
  [
    /(?<![\w./-])((?:[\w.-]+\/){0,6}[\w-]+\.(?:sh|py|[cm]?js|ts))`? hook\b|\b[Hh]ook `((?:[\w.-]+\/){0,6}[\w-]+\.(?:sh|py|[cm]?js))`/
      .source,
    `\`(${SCRIPTS.replaceAll(".", "\\.")}[\\w./-]+\\.\\w+)\``,
  ].join("|"),
);
const GIT_HOOK = /\b(pre-commit|pre-push|commit-msg) hooks?\b|\bhooks? (?:de )?(pre-commit|pre-push|commit-msg)\b/i;
const TEST_FILE =
  /(?:\b(?:by|por) `(?=[^`]+`)|`(?=[^`]+` (?:test )?(?:enforces|guards|will fail)))((?:[\w.-]+\/){0,8}(?:[\w.-]+\.(?:test|spec)\.[jt]sx?|test_\w+\.py|\w+_test\.(?:go|py)))`/;
const LINT_RULE = /`((?:@?[\w-]+\/)?[a-z]+(?:-[a-z]+)+|import\/\w+)`/g;
const ESLINT_CONFIG = /(?:^|\/)(?:\.eslintrc(?:\.\w+)?|eslint\.config\.\w+|[^/]*eslint-config[^/]*\/[^/]+\.[cm]?js)$/;
const GIT_HOOK_SETUP =
  /pre-?(?:commit|push)|commit-msg|lefthook|husky|git-?hooks|overcommit|captainhook|grumphp|(?:install|setup)[-_]hooks|(?:^|\/)(?:prek\.toml|hk\.pkl|flake\.nix|devenv\.nix)$/i;
/** Where else a script may be named and so be run: another agent's hooks, git's, a plugin's. */
const OTHER_REGISTRATIONS =
  /(?:^|\/)(?:hooks\.json|plugin\.json|settings[\w.-]*\.json[\w.]*|\.?lefthook\.ya?ml|\.pre-commit-config\.yaml|\.husky\/[^/]+|\.githooks\/[^/]+)$/;

/** What is wrong with a claim, as a clause; and what to do about it. */
type Gap = readonly [fault: string, fix: string];

const filesCalled = (project: Project, path: string): string[] =>
  treeOf(project)
    .withStemOf(path)
    .filter((real) => nameOf(real) === nameOf(path));

const registrations = memoize((project: Project) =>
  [
    ...ownLocks.flatMap(({ hookTexts }) => hookTexts(project)),
    ...filesNamed(project, OTHER_REGISTRATIONS).map((file) => textOf(project, file)),
  ].join("\n"),
);

function agentHookGap(project: Project, text: string): Gap | undefined {
  const script = HOOK_SCRIPT.exec(text)?.slice(1).find(Boolean);
  // A dispatcher may name it without its extension.
  if (!script || registrations(project).includes(nameOf(script).replace(/\.\w+$/, ""))) return undefined;
  const found = filesCalled(project, script);
  if (found.length === 0) {
    // Where git ignores it, it may be on its author's machine.
    const path = join(project.root, script.includes("/") ? script : SCRIPTS + script);
    return missingAmong(project, [path]).has(path)
      ? [`the hook ${script} is not in the repository`, "add the hook"]
      : undefined;
  }
  const isAgentHook = found.every((path) => path.startsWith(SCRIPTS)) && !GIT_HOOK.test(text);
  return isAgentHook ? [`no settings file registers the hook ${script}`, `register it in ${REGISTRY}`] : undefined;
}

function gitHookGap(project: Project, text: string): Gap | undefined {
  const name = GIT_HOOK.exec(text)?.slice(1).find(Boolean);
  if (!name || filesNamed(project, GIT_HOOK_SETUP).length > 0 || /commit|push/.test(registrations(project)))
    return undefined;
  if (
    manifestsOf(project).some(({ fields }) =>
      /husky|git-?hooks|hooksPath|lefthook|pre-commit/i.test(JSON.stringify(fields)),
    )
  )
    return undefined;
  return [
    `nothing in the repository sets up a ${name} hook, so a fresh clone has none`,
    "commit the hook with a way to install it",
  ];
}

function testGap(project: Project, text: string): Gap | undefined {
  const file = TEST_FILE.exec(text)?.[1];
  return file && filesCalled(project, file).length === 0
    ? [`the test ${file} is not in the repository`, "add the test"]
    : undefined;
}

function lintGap(project: Project, text: string): Gap | undefined {
  if (!/\b(?:es)?lint/i.test(text)) return undefined;
  for (const { 1: rule = "" } of text.matchAll(LINT_RULE)) {
    const setting = new RegExp(`["'/]${rule}["']\\s*:\\s*\\[?\\s*["']?(\\w+)`, "g");
    const levels = filesNamed(project, ESLINT_CONFIG).flatMap((file) =>
      Array.from(textOf(project, file).matchAll(setting), ({ 1: level, index }) => ({ file, level, index })),
    );
    // Off for some files only, it may be on for the rest through a preset.
    const isOffForAll = ({ file, level, index }: (typeof levels)[number]): boolean =>
      /^(?:off|0)$/.test(level ?? "") && !/\b(?:files|overrides)["']?:/.test(textOf(project, file).slice(0, index));
    if (levels[0] && levels.every(isOffForAll)) return [`${levels[0].file} turns ${rule} off`, "turn the rule on"];
  }
  return undefined;
}

const claiming = (command: string): ExampleFiles =>
  withHook(command, {
    files: { "CLAUDE.md": "The `safety.py` hook blocks pushes to main.", ".claude/hooks/safety.py": "" },
  });
const onLint = (config: string): ExampleFiles => ({
  "CLAUDE.md": "No logging: ESLint's `no-console` enforces it.",
  "eslint.config.js": `export default [${config}];`,
});

export const claimedLockMissing = defineCheck({
  code: "claimed-lock-missing",
  severity: "warning",
  what: "An instruction says that a hook, test or lint rule enforces something, and it does not exist, is not registered, or is turned off.",
  why: "People and agents take less care over what they believe a machine will catch.",
  fix: "Add the hook, test or lint rule, or remove the claim.",
  *find(project) {
    for (const file of standingFiles(project).filter(({ markdown }) => ENFORCES.test(markdown.text))) {
      const isReported = ({ start, end }: Sentence): boolean =>
        missingPaths(project).some(
          ({ mention }) => mention.file === file && mention.start >= start && mention.start < end,
        );
      for (const sentence of sentencesOf(file.markdown)) {
        const { text, block, start, line } = sentence;
        if (
          !ENFORCES.test(text.replace(/`[^`]*`/g, "")) ||
          /~\/|\b(?:global|user-level|plugin|not|no longer|should|(?:no|without) (?:\w+ )?(?:pre-|commit-msg|hooks?)\w*)\b/i.test(
            text,
          )
        )
          continue;
        const gap =
          agentHookGap(project, text) ?? gitHookGap(project, text) ?? testGap(project, text) ?? lintGap(project, text);
        if (!gap || isReported(sentence)) continue;
        const hedges = hedgesAt(file.markdown, block, start);
        if ((["gone", "optional", "conditional", "example", "elsewhere"] as const).some((hedge) => hedges.has(hedge)))
          continue;
        yield {
          at: { file: file.path, line },
          message: `This line says that a rule is enforced, but ${gap[0]}.`,
          fix: `${gap[1]}, or remove the claim.`,
        };
      }
    }
  },
  fires: {
    "a hook that is not registered": claiming("true"),
    "a hook that does not exist": { "CLAUDE.md": "El hook `secretos.sh` lo bloquea." },
    "a git hook": { "AGENTS.md": "Formatting is enforced by a pre-commit hook." },
    "a test": { "CLAUDE.md": "Layers are enforced by `layers.test.ts`." },
    "a lint rule": onLint('{ rules: { "no-console": "off" } }'),
  },
  quiet: {
    registered: claiming("python3 .claude/hooks/safety.py"),
    "hooks that git ignores": { "CLAUDE.md": "The `safety.py` hook blocks pushes to main.", ".gitignore": ".claude/" },
    "said not to exist": { "AGENTS.md": "No pre-commit hooks: formatting is enforced in CI." },
    husky: { "AGENTS.md": "Formatting is enforced by a pre-commit hook.", ".husky/pre-commit": "npm test" },
    "off for tests only": onLint('{ files: ["test/**"], rules: { "no-console": "off" } }'),
  },
});
