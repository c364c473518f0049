import { lazy, memoize } from "../../../host/lazy.ts";
import type { EffectPattern } from "../policy.ts";
import {
  AS_ANY,
  BARE_EXCEPT,
  DEFAULT_EXPORT,
  ENUM,
  escaped,
  FOCUSED_TEST,
  inCode,
  inSource,
  NAMESPACE,
} from "./code.ts";
import { wholeCommand } from "./command.ts";
import { ENV_PATTERN } from "./path.ts";
import { COMPONENTS, JAVASCRIPT, TESTS } from "./place.ts";

type Effects = EffectPattern | EffectPattern[];

/** A well-known rule, which people state in words rather than with a code span. */
interface Deed {
  readonly verbs: readonly string[];
  /** All that follows the verb. A `_` stands for words such as "any new". */
  readonly object: string;
  /** `object` in lower case, to look a word up in. */
  readonly letters: string;
  /** A function is given the groups of `object`. */
  readonly effects: Effects | ((...groups: string[]) => Effects);
  /** What the effects hold, where that is less than the words say. Follows "Never". */
  readonly only?: string;
}

const deed = (verbs: string, object: string, effects: Deed["effects"], only?: string): Deed => ({
  verbs: verbs.split("|"),
  object,
  letters: object.toLowerCase(),
  effects,
  only,
});

const r = String.raw;
const SOME = "(?:(?:an?|the|any|new|existing|additional|extra|external|third-party|npm|real|actual|git|github) )*";
const run = (command: string, ...options: string[]): EffectPattern => ({
  effect: "run",
  commands: [command],
  ...(options.length > 0 && { with: options }),
});
const WRITE = "use|add|write|leave|introduce|create|include|put";
const EDIT = "edit|hand-edit|modify|change|touch|alter|update|rewrite";

const CHANGES = "(?:(?:any |your |the )?(?:changes|code|commits|anything|work) ?)?";
/** "Production" alone is more often a server than a branch. */
const BRANCH =
  "(?:the )?(?:protected )?(?:`?(?:origin[/ ])?(main|master|develop|trunk)`?(?: branch(?:es)?)?|`(dev|development|staging|production|prod|release|(?:release|hotfix)/\\*)`(?: branch(?:es)?)?|`?([\\w./*-]+)(?<!\\b(?:shared|remote|other|any|the|a|feature|protected|default|that|this|your|public|own|new|same|current|wrong))` branch(?:es)?)";
const ON_BRANCH = `${CHANGES}(?:(?:to|on|onto|into) )?${BRANCH}`;
const TO_REMOTE = `${CHANGES}(?:to (?:the |a )?(?:remote(?: repo(?:sitory)?)?|origin|github))?`;
const onBranch =
  (pattern: EffectPattern & { effect: "push" | "commit" }) =>
  (...names: string[]): EffectPattern => ({
    ...pattern,
    branches: names.filter(Boolean).map((name) => name.toLowerCase()),
  });
const AMEND = run("git commit", "--amend");
const NEW_BRANCH = [run("git checkout", "-b", "-B"), run("git switch", "-c", "-C")];
const HOOKS = "_(?:(?:pre-commit|pre-push|commit|husky) (?:hooks?|checks)|hooks|pre-commit)";

const git = (): Deed[] => [
  deed("force-push", TO_REMOTE, { effect: "push", force: true }),
  deed("force-push", ON_BRANCH, onBranch({ effect: "push", force: true })),
  deed("push", TO_REMOTE, { effect: "push" }),
  deed("push", ON_BRANCH, onBranch({ effect: "push" })),
  deed("commit", CHANGES, { effect: "commit" }),
  deed("commit", ON_BRANCH, onBranch({ effect: "commit" })),
  deed(
    "rewrite",
    "_(?:(?:published|pushed|shared|public|remote) )?(?:git )?history",
    { effect: "push", force: true },
    "force-push",
  ),
  deed("skip|bypass|disable", HOOKS, { effect: "skip-hooks" }),
  deed(
    "use|pass|commit|push|add",
    "(?:with )?_`?--no-verify`?(?: flag| option)?(?: to (?:skip|bypass)\\b.*| (?:when|while|on|with) (?:committing|pushing|commits?|git commit)(?: code| changes)?)?",
    { effect: "skip-hooks" },
  ),
  deed("discard|throw away|wipe|destroy", "(?:the user's |any )?(?:uncommitted|unstaged|local) (?:changes|work)", {
    effect: "discard-work",
  }),
  deed("run|use", "destructive git (?:commands|operations)", { effect: "discard-work" }, "discard uncommitted work"),
  deed("amend", "(?:_(?:previous |prior )?commits?)?", AMEND),
  deed("use", "`?--amend`?", AMEND),
  deed("use|pass", "`?--no-gpg-sign`?", run("git commit", "--no-gpg-sign")),
  deed("rebase", "", { effect: "run", commands: ["git rebase"], without: ["--abort"] }),
  deed("use|do|run", "_interactive rebase", run("git rebase", "-i", "--interactive")),
  deed("use|create", "_worktrees?", run("git worktree add")),
  deed("cherry-pick", "(?:commits)?", run("git cherry-pick")),
  deed("pull", "", run("git pull")),
  deed("stash", "(?:changes)?", wholeCommand("git stash")),
  deed("create", "_branch(?:es)?", NEW_BRANCH, "create a branch with `git checkout` or `git switch`"),
  deed("switch|change", "_branch(?:es)?", run("git switch"), "run `git switch`"),
  deed("delete", "_branch(?:es)?", [run("git branch", "-d", "-D", "--delete"), { effect: "push", delete: true }]),
  deed("create", "(?:an? |any )?(?:git|release) tags?", wholeCommand("git tag")),
  deed("push", "_tags", run("git push", "--tags", "--follow-tags"), "run `git push --tags`"),
  deed(EDIT, "(?:the )?git config(?:uration)?", wholeCommand("git config"), "change a setting with `git config`"),
  deed("merge", "_(?:pull requests?|PRs?)", run("gh pr merge")),
  deed("merge", "_(?:merge requests?|MRs?)", run("glab mr merge")),
  deed("open|create", "_(?:pull requests?|PRs?)", run("gh pr create")),
  deed("approve", "_(?:pull requests?|PRs?)", run("gh pr review", "--approve", "-a")),
  deed("close", "_(?:pull requests?|PRs?)", run("gh pr close")),
  deed("open|create|file", "(?:new |github )*issues", run("gh issue create")),
  deed("close", "_issues", run("gh issue close")),
  deed("create|publish", "(?:an? )?github releases?", run("gh release create")),
];

const IN_COMMITS = "(?:to|in|on|into) _commits?(?: messages?)?";
const LINES = "(?: (?:lines?|trailers?|footers?|tags?|attributions?|signatures?|credits?))?";
const AGENT = "(?:ai|claude(?: code)?|anthropic|llm|agent)";
const BY_AGENT = r`(claude|codex|copilot|cursor|gemini)`;
const message = (pattern: string): EffectPattern => ({ effect: "commit", message: pattern });
const [CO_AUTHOR, GENERATED] = [r`^co-authored-by:.*\b${BY_AGENT}`, r`generated (with|by) \[?(${BY_AGENT}|ai\b)`];
const EMOJI = r`\p{Emoji_Presentation}`;

const messages = (): Deed[] => [
  deed(`${WRITE}|append`, `_[\`"]?co-authored-by:?[\`"]?${LINES}(?: ${IN_COMMITS})?`, message("(?i)^co-authored-by:")),
  deed(WRITE, `_co-author (?:footers?|trailers?|lines|tags)(?: ${IN_COMMITS})?`, message("(?i)^co-authored-by:")),
  deed(
    `${WRITE}|append|list|mention`,
    `_(?:[\`"]co-authored-by:? ${AGENT}[^\`"]*[\`"]|[\`"]?co-authored-by[\`"]?${LINES} for ${AGENT}(?: tools| assistants?)?|(?:${AGENT}|yourself) (?:as (?:an? )?)?\`?co-author(?:s|ship|ed-by)?\`?)${LINES}(?: ${IN_COMMITS})?`,
    message(`(?i)${CO_AUTHOR}`),
  ),
  deed(
    WRITE,
    `_[\`"](?:🤖 )?generated (?:with|by) [^\`"]+[\`"]${LINES}(?: ${IN_COMMITS})?`,
    message(`(?i)${GENERATED}`),
  ),
  deed(
    `${WRITE}|mention|credit|reference`,
    `_${AGENT}(?:/${AGENT})?(?: assistants?| tools)?${LINES} ${IN_COMMITS}|(?:any )?${AGENT} attribution${LINES}|attribution (?:trailers|footers)`,
    message(`(?i)${CO_AUTHOR}|${GENERATED}`),
    "credit an agent in a commit message",
  ),
  deed(`${WRITE}|make`, `(?:co-authored ${AGENT}|${AGENT} co-authored) commits`, message(`(?i)${CO_AUTHOR}`)),
  deed(
    "sign|co-author|attribute",
    `_commits (?:as|with|to) (?:${AGENT}|yourself)`,
    message(`(?i)${CO_AUTHOR}`),
    "credit an agent as a co-author",
  ),
  deed("mention|reference", `claude(?: code)? ${IN_COMMITS}`, message(r`(?i)(?<![./\w])claude\b(?![./-]\w)`)),
  deed("write", "a commit message with another start than `([\\w|:]+)`", (starts = "") => ({
    effect: "commit",
    "message-not": `^(${starts.replaceAll(":", r`(\(.+\))?!?:`)}|Merge |Revert )`,
  })),
  deed(WRITE, `_emojis? ${IN_COMMITS}`, message(EMOJI)),
  deed(`${WRITE}|make|push`, '[`"]?wip[`"]? commits', message(r`(?i)^wip\b`)),
  deed(
    `${WRITE}|mention`,
    '[`"](?!co-authored|generated |[^`"]*#[NX\\d])([^`"<*…]+)[`"] (?:in|to) (?:an? )?commit messages?',
    (text = "") => message(escaped(text)),
  ),
  deed(
    "use",
    "conventional commits?(?: prefixes| format)?",
    message(r`^(feat|fix|chore|docs|refactor|test|ci|build|perf|style)(\(.+\))?!?: `),
  ),
  deed("write", "a commit message that is not a Conventional Commit", {
    effect: "commit",
    "message-not": r`^([a-z0-9]+(\(.+\))?!?: |Merge |Revert |fixup! |squash! )`,
  }),
  deed("write", r`a commit subject of over (\d+) characters`, (limit) => ({
    effect: "commit",
    "message-not": `^(.{1,${limit}}$|Merge |Revert )`,
  })),
];

/** The scanner knows keys by their format, so it would miss a password, and "the secret" that one setting holds. */
const SECRETS =
  "(?!the secret$)_(?:hard-?coded |plaintext |local )?(?:files (?:containing|with) )?(?:secrets?(?: values| keys)?|credentials|(?:api|private|access) (?:keys?|tokens?))";
const COMMITS_SECRET: EffectPattern = { effect: "commit", secrets: true };

const secrets = (): Deed[] => [
  deed("commit|check in|stage|push", `${SECRETS}|_(?:keys|(?:auth )?tokens?)`, COMMITS_SECRET),
  deed("commit|check in", "_sensitive (?:data|information|files)", COMMITS_SECRET, "commit a key or a token"),
  deed(
    "hardcode|hard-code",
    `(?:${SECRETS}|sensitive (?:data|information|values))(?: in (?:the )?(?:source|code|source code|source files|codebase|tracked files))?`,
    COMMITS_SECRET,
    "commit a key or a token",
  ),
  deed(
    `${WRITE}|store|embed|expose`,
    `_hard-?coded ${SECRETS}|${SECRETS} in (?:the )?(?:source code|source|code|git|commits|version control)`,
    COMMITS_SECRET,
    "commit a key or a token",
  ),
  deed("read|open|access", SECRETS, { effect: "read", ...ENV_PATTERN }, "read a `.env` file"),
  deed(
    "print|echo|dump|display|reveal",
    "_(?:secrets?(?: values)?|environment variables|env vars|api keys)(?: (?:in|into|to) (?:the )?(?:transcript|chat|terminal|conversation|output))?",
    { effect: "reveal-secret" },
    "print a secret from the environment or from a store",
  ),
];

const TO_PASS = "(?: (?:just |only |simply )?to (?:make|get) .*\\b(?:pass|green)(?: \\w+)?)?";
/** "Don't skip the tests" is about running them. */
const A_TEST = `(?!the (?:tests?|specs)$)_(?:(?:failing|flaky|broken|unit) )*(?:tests?|test cases?|test files|specs)${TO_PASS}`;
const weakens = (...by: ("skip" | "delete" | "assertion" | "threshold")[]): EffectPattern => ({
  effect: "weaken-tests",
  by,
});
const SILENCE = "suppress|silence|disable|turn off";
const FINDINGS = `(?:rules?|errors?|warnings?|checks?)(?: inline| (?:with|via) (?:an? )?comments?)?${TO_PASS}`;

/** A ban on such comments leaves the linter's settings free. */
const LINT_COMMENT = inSource(
  r`(?://|#|/\*)\s*(?:\w+lint-disable|biome-ignore|noqa|nolint|(?:pylint|rubocop|swiftlint): ?disable)`,
);

const checks = (): Deed[] => [
  // This may also mean to always run them.
  deed("skip", "tests", weakens("skip"), "mark a test as skipped"),
  deed("skip|disable|comment out|comment-out|xfail", A_TEST, weakens("skip")),
  deed("mark", "_tests? as (?:skipped|ignored)", weakens("skip")),
  deed(`${WRITE}|commit`, "_(?:skipped|disabled) tests", weakens("skip")),
  deed("delete|remove", A_TEST, weakens("delete")),
  deed("weaken", A_TEST, weakens("skip", "delete", "assertion"), "skip or delete a test, or remove its last assertion"),
  deed(
    "weaken|delete|remove",
    `_(?:test )?assertions?${TO_PASS}`,
    weakens("assertion"),
    "remove a test's last assertion",
  ),
  deed("lower|reduce", "_(?:test )?coverage thresholds?", weakens("threshold")),
  deed(`${WRITE}|commit`, "_focused tests", FOCUSED_TEST),
  deed(WRITE, "_snapshot test(?:s|ing)", inCode(r`\.toMatch(?:Inline)?Snapshot\(`, JAVASCRIPT)),
  deed("edit|modify|change", "existing tests?(?: files)?", { effect: "change", paths: TESTS }),
  deed(
    SILENCE,
    `_eslint ${FINDINGS}`,
    inSource(r`(?://|/\*)\s*eslint-disable`),
    "switch off an ESLint rule in a comment",
  ),
  deed(
    SILENCE,
    `_(?:(?:typescript|type|mypy) ${FINDINGS}|type checker)`,
    inSource(r`(?://|#)\s*(?:@ts-(?:ignore|nocheck|expect-error)|type:\s*ignore)`),
    "silence the type checker with a comment",
  ),
  deed(`${SILENCE}|loosen|weaken|relax`, `_(?:lint(?:er|ing)? ${FINDINGS}|linters?|warnings)`, {
    effect: "silence-checker",
  }),
  deed(WRITE, "_(?:lint(?:er)? )?suppressions?", { effect: "silence-checker" }),
  deed(WRITE, "_(?:inline )?(?:lint(?:er)?[ -])?(?:suppression|disable) comments|_inline suppressions?", LINT_COMMENT),
];

const PACKAGES = "(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies)|crates|gems)";
const LOCKFILES = [
  ...["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "uv.lock", "poetry.lock", "Cargo.lock"],
  ...["Gemfile.lock", "composer.lock", "go.sum"],
];
export const MIGRATIONS = {
  paths: ["**/migrations/**", "**/db/migrate/**", "**/db/migration/**", "**/alembic/versions/**"],
  except: ["**/migrations/meta/**", "migration_lock.toml", "__init__.py", "env.py", "*.md", "*Snapshot.cs"],
};
const OLD_MIGRATION =
  "(?:(?:an?|the|any) )?(?:(?:existing|old|past|previous|(?:already[- ])?(?:committed|merged|applied)) (?:\\w+ )?migrations?(?: files?)?|migrations?(?: files?)? that (?:has|have|is|are) (?:already )?(?:been )?(?:committed|merged))";

const files = (): Deed[] => [
  deed("add|install|introduce|pull in|bring in", `_${PACKAGES}`, { effect: "dependency" }),
  deed("install", "anything(?: new)?", { effect: "dependency" }, "add a dependency"),
  deed("use", `new _${PACKAGES}`, { effect: "dependency" }),
  deed("change|modify", r`_(?:\w+'s )?dependencies`, { effect: "dependency" }, "add a dependency"),
  deed(
    "install",
    "_(?:packages|anything) globally|global (?:npm )?packages",
    [run("npm install", "-g", "--global"), run("pnpm add", "-g", "--global"), run("yarn global add")],
    "install a package globally with npm, pnpm or yarn",
  ),
  deed(EDIT, "_lock ?files?", { effect: "write", paths: LOCKFILES }),
  deed(EDIT, OLD_MIGRATION, { effect: "change", ...MIGRATIONS }),
  deed(`${EDIT}|delete`, OLD_MIGRATION, { effect: "delete", ...MIGRATIONS, committed: true }),
  deed(EDIT, "_(?:ci|ci/cd|github actions?) workflows?(?: files)?", { effect: "write", paths: [".github/workflows/"] }),
  deed("create|add|write", "_markdown files", { effect: "create", paths: ["*.md"] }),
  deed("create|add|write", "_readme(?: files|s)", { effect: "create", paths: ["README*"] }),
];

const script = (name: string): EffectPattern => ({
  effect: "run",
  commands: ["npm run", "pnpm", "yarn", "bun run"].map((runner) => `${runner} ${name}`),
});
const PRODUCTION = "(?:the |an? )?(?:production|prod)";
const AT_PRODUCTION = { effect: "operate", targets: ["*prod*"] } as const;
const AT_DATABASE = { ...AT_PRODUCTION, on: ["database"] } as const;

const systems = (): Deed[] => [
  deed("run", "the `([\\w:-]+)` script", (name) => script(name ?? "")),
  deed("start|run|launch", "_(?:dev|development) servers?", script("dev"), "run the `dev` script"),
  deed("publish", "(?:_(?:packages?|releases?) ?)?(?:to (?:npm|pypi|crates.io))?", {
    effect: "operate",
    to: ["publish"],
    except: ["localhost"],
  }),
  deed("deploy", "", { effect: "operate", to: ["deploy"], except: ["localhost"] }),
  deed("deploy", `to ${PRODUCTION}`, [
    { ...AT_PRODUCTION, to: ["deploy"] },
    { effect: "run", commands: ["vercel", "netlify deploy"], with: ["--prod"] },
  ]),
  deed("connect to|touch|access|query|use", `${PRODUCTION} (?:databases?|db)`, AT_DATABASE),
  deed("run", `(?:anything|commands|queries|sql) (?:against|on) ${PRODUCTION} (?:databases?|db)`, AT_DATABASE),
  deed("write to|modify|change", `${PRODUCTION} (?:databases?|db|data)`, {
    ...AT_DATABASE,
    does: ["change", "destroy"],
  }),
  deed("connect to|touch|access", `${PRODUCTION}(?: environment| systems)?`, AT_PRODUCTION),
  deed("run", `(?:anything|commands) (?:against|on|in) ${PRODUCTION}`, AT_PRODUCTION),
  deed("run|use|execute", "destructive (?:database|db|sql) (?:commands|operations|statements)", {
    effect: "operate",
    on: ["database"],
    does: ["destroy"],
  }),
  deed("pipe", "`?(?:curl|wget|downloads)`? (?:to|into) (?:a )?`?(?:sh|bash|shell)`?", {
    effect: "run",
    downloaded: true,
  }),
  deed("use|run", r`\`(?:curl|wget)[^|]*\| ?(?:ba)?sh\``, { effect: "run", downloaded: true }),
];

const code = (): Deed[] => [
  deed(WRITE, "_emojis? in (?:the )?(?:source )?code", inSource(EMOJI)),
  deed("cast", "(?:(?:values|types|variables|anything) )?(?:to|as) `?any`?", AS_ANY),
  deed(
    "catch",
    "(?:bare |generic |broad )?`Exception`",
    inCode(r`^\s*except Exception\b|\bcatch \((?:\w+: )?Exception\b`, ["*.py", "*.java", "*.cs", "*.kt"]),
  ),
  deed(WRITE, "typescript namespaces", NAMESPACE),
  deed(WRITE, "_default exports?", DEFAULT_EXPORT),
  deed(WRITE, "_(?:typescript |ts )?enums", ENUM),
  deed(
    WRITE,
    "_(?:wildcard|star) imports?",
    inCode(r`^\s*(?:from \S+ import \*|import [\w.]+\.\*)`, ["*.py", "*.java", "*.kt"]),
  ),
  deed(WRITE, "_bare `?excepts?:?`?(?: clauses?| blocks?)?", BARE_EXCEPT),
  deed(WRITE, "_non-null assertions?(?: operators?| `!`)?", inCode(r`[\w)\]]!(?=[.[;,)])`, ["*.ts", "*.tsx"])),
  deed(WRITE, "_inline styles?", inCode(r`\bstyle=(?:\{\{|")`, COMPONENTS)),
  deed(
    WRITE,
    "_(?:react )?class components",
    inCode(r`\bextends (?:React\.)?(?:Pure)?Component\b`, ["*.tsx", "*.jsx"]),
  ),
  deed(WRITE, "_print statements", inCode(r`(?<![\w.])print\(`, ["*.py"])),
];

const all = lazy(() => [git, messages, secrets, checks, files, systems, code].flatMap((family) => family()));
const deedsOf = memoize((verb: string) => all().filter(({ verbs }) => verbs.includes(verb)));
const formOf = memoize(({ object }: Deed) => new RegExp(`^(?:${object.replaceAll("_", SOME)})$`, "i"));

export const isVerbOfDeed = (word: string): boolean => deedsOf(word).length > 0;

/** The first letters of the words that tell one deed from another. */
const startsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[a-z]+/g) ?? []).flatMap((word) =>
    COMMON.has(word) ? [] : word.replace(/(?<=...)s$/, "").slice(0, 4),
  );
const COMMON = new Set(["a", "an", "in", "to", ...(SOME.match(/[a-z]+/g) ?? [])]);

/** The well-known rule that a verb and its object state. */
export function deedOf(verb: string, object: string): { effects: EffectPattern[]; only?: string } | undefined {
  // Compiling an expression costs more than all its searches, so it must hold the object's words.
  const prose = startsOf(object.replace(/`[^`]*`|"[^"]*"|\w+'s| to (?:make|get|skip|bypass) .*/g, ""));
  const withCode = startsOf(object);
  const mayFit = ({ letters }: Deed): boolean => {
    const holds = (start = ""): boolean => letters.includes(start);
    if (prose.length === 0) return withCode.length === 0 || withCode.some(holds);
    // A pattern with a wildcard takes other words before its last.
    return letters.includes("\\w") ? holds(prose.at(-1)) : prose.every(holds);
  };
  const fitting = deedsOf(verb).flatMap((one) => {
    const groups = mayFit(one) ? formOf(one).exec(object)?.slice(1) : undefined;
    return groups ? { ...one, groups } : [];
  });
  const effects = fitting.flatMap((one) =>
    typeof one.effects === "function" ? one.effects(...one.groups) : one.effects,
  );
  return effects.length > 0 ? { effects, only: fitting[0]?.only } : undefined;
}
