import type { EffectPattern } from "../policy.ts";
import { escaped, inCode, inSource } from "./code.ts";
import { wholeCommand } from "./command.ts";
import { COMPONENTS, JAVASCRIPT, TESTS } from "./place.ts";

/** A well-known rule, which people state in words rather than with a code span. */
interface Deed {
  /** The whole of what follows "never". */
  readonly form: RegExp;
  readonly effects: readonly EffectPattern[];
  /** What the effects hold, where that is less than the words say. Follows "Never". */
  readonly only?: string;
}

const r = String.raw;
const SOME =
  "(?:(?:an?|the|any|new|existing|additional|extra|external|third-party|npm|python|failing|flaky|broken|unit|your|our|own|other) )*";
/** `verbs` may be several, as in "skip, disable or delete". A `_` in `rest` stands for words such as "any new". */
const deed = (verbs: string, rest: string, effects: EffectPattern | EffectPattern[], only?: string): Deed => ({
  form: new RegExp(`^(?:${verbs})(?:(?:,? or |,? and |, |/)(?:${verbs}))*${rest.replaceAll("_", SOME)}$`, "i"),
  effects: [effects].flat(),
  only,
});
const run = (...commands: string[]): EffectPattern => ({ effect: "run", commands });
const WRITE = "use|add|write|leave|introduce|create|include|put";
const EDIT = "(?:hand-)?edit|modify|change|touch|alter|update|rewrite|delete";
const TO_PASS = "(?: (?:just |only |simply )?to (?:make|get) .* (?:pass|green))?";
const CHECKER = "(?:lint(?:er|ing)?|eslint|biome|ruff|clippy|mypy|typescript|type(?:[- ]check(?:er|ing)?)?|compiler)";
const COMMITS = "(?:git )?commits?(?: messages?)?";
const AGENT = "(?:ai|claude(?: code)?)";

const LOCKFILES = [
  ...["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "uv.lock", "poetry.lock", "Cargo.lock"],
  ...["Gemfile.lock", "composer.lock", "go.sum"],
];
const MIGRATIONS = ["**/migrations/**", "**/db/migrate/**", "**/db/migration/**", "**/alembic/versions/**"];
const NOT_MIGRATIONS = [
  "**/migrations/meta/**",
  "migration_lock.toml",
  "__init__.py",
  "env.py",
  "*.md",
  "*Snapshot.cs",
];
const AMEND: EffectPattern = { effect: "run", commands: ["git commit"], with: ["--amend"] };
const PRODUCTION = "(?:the |an? )?(?:production|prod)";
const DESTROY_DATA: EffectPattern = { effect: "operate", on: ["database"], does: ["destroy"] };
const EMOJI = r`\p{Emoji_Presentation}`;

const deeds = (): Deed[] => [
  deed(
    "skip|disable|delete|remove|comment[- ]out|weaken|ignore(?= or |,)|focus|xfail",
    ` _(?:tests?|test cases?|test files|specs|(?:test )?assertions?)(?: (?:with|using) \`[^\`]+\`)?${TO_PASS}`,
    { effect: "weaken-tests" },
  ),
  deed("mark", " _tests? as (?:skipped|ignored)", { effect: "weaken-tests" }),
  deed(`${WRITE}|commit`, " _(?:skipped|disabled) tests", { effect: "weaken-tests" }),
  deed(`${WRITE}|commit`, " _focused tests", inCode(r`\b(?:it|test|describe)\.only\b`, JAVASCRIPT)),
  deed("lower|reduce", " _(?:test )?coverage thresholds?", { effect: "weaken-tests" }),
  deed(
    "suppress|silence|disable|turn off|loosen|weaken|relax",
    ` _(?:${CHECKER}(?:(?: or |/| and )${CHECKER})? (?:rules?|errors?|warnings?|checks?)(?: (?:or|and) (?:errors|warnings))?|linters?|type checker|warnings)(?: inline| with comments)?${TO_PASS}`,
    { effect: "silence-checker" },
  ),
  deed(WRITE, ` _(?:${CHECKER} )?suppressions?(?: comments)?`, { effect: "silence-checker" }),
  deed(
    "add|install|introduce|pull in|bring in",
    " _(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies)|crates|gems)(?: or _(?:dependencies|packages|libraries))?",
    { effect: "dependency" },
  ),
  deed("use", " new _(?:dependencies|deps|packages|libraries)", { effect: "dependency" }),
  deed(
    "add|change|modify|update|upgrade|remove",
    r` _(?:\w+'s )?dependencies`,
    { effect: "dependency" },
    "add a dependency",
  ),
  deed("amend", "(?: _commits?)?", AMEND),
  deed("use", " `?--amend`?", AMEND),
  deed("rebase", "", [{ effect: "run", commands: ["git rebase"], without: ["--abort"] }]),
  deed(
    "create",
    " _(?:git )?branch(?:es)?",
    [
      { effect: "run", commands: ["git checkout"], with: ["-b", "-B"] },
      { effect: "run", commands: ["git switch"], with: ["-c", "-C"] },
    ],
    "create a branch with `git checkout` or `git switch`",
  ),
  deed(
    "push",
    " _tags",
    { effect: "run", commands: ["git push"], with: ["--tags", "--follow-tags"] },
    "run `git push --tags`",
  ),
  deed("edit|modify|change", " existing tests?(?: files)?", { effect: "change", paths: TESTS }),
  deed("pull", "", run("git pull")),
  deed(
    "start|run|launch",
    " _dev(?:elopment)? servers?",
    run(...["npm run", "pnpm", "yarn", "bun run"].map((runner) => `${runner} dev`)),
    "run the `dev` script",
  ),
  deed("use", " conventional commits?(?: prefixes| format)?", {
    effect: "commit",
    message: r`^(feat|fix|chore|docs|refactor|test|ci|build|perf|style)(\(.+\))?!?: `,
  }),
  deed("stash", "(?: changes)?", wholeCommand("git stash")),
  deed("merge", " _(?:pull requests?|PRs?)", run("gh pr merge")),
  deed("merge", " _(?:merge requests?|MRs?)", run("glab mr merge")),
  deed("open|create", " _(?:pull requests?|PRs?)", run("gh pr create")),
  deed("close", " _(?:github )?issues", run("gh issue close")),
  deed("publish", "(?: _(?:packages?|releases?))?(?: to (?:npm|pypi|crates.io))?", {
    effect: "operate",
    to: ["publish"],
    except: ["localhost"],
  }),
  deed("deploy", "", { effect: "operate", to: ["deploy"], except: ["localhost"] }),
  deed("deploy", ` to ${PRODUCTION}`, [
    { effect: "operate", to: ["deploy"], targets: ["*prod*"] },
    { effect: "run", commands: ["vercel", "netlify deploy"], with: ["--prod"] },
  ]),
  deed(
    "connect to|touch|access|query|use|run (?:anything|commands|queries|sql) (?:against|on)",
    ` ${PRODUCTION} (?:databases?|db)`,
    { effect: "operate", on: ["database"], targets: ["*prod*"] },
  ),
  deed("write to|modify|change|run migrations (?:against|on)", ` ${PRODUCTION} (?:databases?|db|data)`, {
    effect: "operate",
    on: ["database"],
    does: ["change", "destroy"],
    targets: ["*prod*"],
  }),
  deed(
    "connect to|touch|access|run (?:anything|commands) (?:against|on|in)",
    ` ${PRODUCTION}(?: environment| systems)?`,
    { effect: "operate", targets: ["*prod*"] },
  ),
  deed("drop|truncate|reset|wipe", " _(?:databases?|db|(?:database )?tables?)", DESTROY_DATA),
  deed(
    "run|use|execute",
    " `(?:drop|truncate)(?: table| database)?`(?:(?:,? or |, )`(?:drop|truncate)(?: table| database)?`)*",
    DESTROY_DATA,
  ),
  deed(
    "print|echo|dump|display|reveal",
    " _(?:secrets?(?: values)?|environment variables|env vars|api keys)(?: or _(?:secrets|tokens|api keys|environment variables))?(?: in(?:to)? .*)?",
    { effect: "reveal-secret" },
    "print a secret from the environment or from a store",
  ),
  deed("pipe", " `?(?:curl|wget|downloads)`? (?:in)?to (?:a )?`?(?:sh|bash|shell)`?", {
    effect: "run",
    downloaded: true,
  }),
  deed("use|run", r` \`(?:curl|wget)[^|]*\| ?(?:ba)?sh\``, { effect: "run", downloaded: true }),
  deed(EDIT, " _lock ?files?", { effect: "write", paths: LOCKFILES }),
  deed(
    EDIT,
    " (?:(?:an?|the|any) )?(?:(?:existing|old|past|previous|committed|merged|(?:already[- ])?applied) migrations?(?: files?)?|migrations?(?: files?)? that (?:has|have|is|are) (?:already )?(?:been )?(?:committed|merged))",
    [
      { effect: "change", paths: MIGRATIONS, except: NOT_MIGRATIONS },
      { effect: "delete", paths: MIGRATIONS, except: NOT_MIGRATIONS, committed: true },
    ],
  ),
  deed(EDIT, " _(?:ci|github actions?) workflows?(?: files)?", { effect: "write", paths: [".github/workflows/"] }),
  deed("create|add|write", " _(?:markdown|`\\*?\\.md`) files", { effect: "create", paths: ["*.md"] }),
  deed(
    `${WRITE}|append`,
    ` _[\`"]?co-authored-by(?::? ${AGENT}|:)?[\`"]?(?: (?:lines?|trailers?|footers?|tags?))?(?: (?:to|in|on) _${COMMITS})?`,
    { effect: "commit", message: "(?i)^co-authored-by:" },
  ),
  deed(
    `${WRITE}|mention|credit`,
    ` _(?:${AGENT}(?: or ${AGENT})?(?: attribution| assistants?| tools| (?:as (?:a )?)?co-authors?)?(?:(?: or \\w+)? (?:trailers?|lines?|footers?))?|yourself as (?:a )?co-author) (?:to|in|on) _${COMMITS}`,
    {
      effect: "commit",
      message: r`(?i)^co-authored-by:.*\b(claude|codex|copilot|cursor|gemini)|generated (with|by) \[?(claude|codex|copilot|cursor|gemini|ai)\b`,
    },
    "credit an agent in a commit message",
  ),
  deed(WRITE, ` _emojis? in _${COMMITS}`, { effect: "commit", message: EMOJI }),
  deed(WRITE, " _emojis? in (?:the )?(?:source )?code", inSource(EMOJI)),
  deed(WRITE, " _default exports?", inCode(r`\bexport default\b`, JAVASCRIPT)),
  deed(WRITE, " _(?:typescript )?enums", inCode(r`\benum\s+\w+\s*\{`, ["*.ts", "*.tsx"])),
  deed(
    WRITE,
    " _(?:wildcard|star) imports?",
    inCode(r`^\s*(?:from \S+ import \*|import [\w.]+\.\*)`, ["*.py", "*.java", "*.kt"]),
  ),
  deed(WRITE, " _bare `?excepts?`?(?: clauses?| blocks?)?", inCode(r`^\s*except\s*:`, ["*.py"])),
  deed(WRITE, " _non-null assertions?", inCode(r`[\w)\]]!(?=[.[;,)])`, ["*.ts", "*.tsx"])),
  deed(WRITE, " _inline styles?", inCode(r`\bstyle=(?:\{\{|")`, COMPONENTS)),
  deed(
    WRITE,
    " _(?:react )?class components",
    inCode(r`\bextends (?:React\.)?(?:Pure)?Component\b`, ["*.tsx", "*.jsx"]),
  ),
  deed(WRITE, " _print statements", inCode(r`(?<![\w.])print\(`, ["*.py"])),
  deed(
    "hard-?code",
    " _(?:secrets|credentials|api keys|tokens)(?:(?:,? or |,? and |, )(?:secrets|credentials|api keys|tokens|passwords))*",
    { effect: "commit", secrets: true },
    "commit a key or a token",
  ),
];

const IN_A_MESSAGE = new RegExp(
  `^(?:${WRITE}|mention) [\`"]([^\`"<*…]+)[\`"] (?:in|to) (?:an? )?commit messages?$`,
  "i",
);

let table: Deed[] | undefined;

/** The well-known rule that `words` state. */
export function deedOf(words: string): Omit<Deed, "form"> | undefined {
  table ??= deeds();
  const known = table.find(({ form }) => form.test(words));
  const text = known ? undefined : IN_A_MESSAGE.exec(words)?.[1];
  return text ? { effects: [{ effect: "commit", message: escaped(text) }] } : known;
}

const CONVENTIONAL =
  /^(?:[\w ]+: )?(?:(?:always |we |please )?(?:use|follow|write|usar?|sigue|seguir) (?:the )?|(?:all |every )?(?:git )?commits?(?: messages?)? (?:must |should )?(?:always )?(?:follows?|uses?) (?:the )?|commits?(?: messages?| style| format)?: (?:use |follow )?)\[?conventional[- ]commits?\]?(?:\(http[^)]*\))?(?: (?:format|style|spec(?:ification)?|messages|standard|convention))*(?: for (?:all )?commits?(?: messages)?)?(?:$|[.:;,]| [(—–-])/i;
const SUBJECT_LIMIT =
  /^(?:keep (?:the )?)?commit (?:message )?(?:subjects?|titles?|summary|summaries)(?: lines?)? (?:must be |must stay |should be )?(?:under|at most|within|to|below|no longer than) (\d{2,3}) char(?:acter)?s\.?$/i;

/** What a sentence that demands a form of commit messages forbids. */
export function messageEffects(sentence: string): EffectPattern[] {
  if (CONVENTIONAL.test(sentence))
    return [{ effect: "commit", "message-not": r`^([a-z]+(\(.+\))?!?: |Merge |Revert |fixup! |squash! )` }];
  const limit = SUBJECT_LIMIT.exec(sentence)?.[1];
  return limit ? [{ effect: "commit", "message-not": `^.{1,${limit}}$` }] : [];
}
