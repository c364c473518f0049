import { join, relative } from "../../../host/paths.ts";
import { type Declared, packageKey } from "../../../knowledge/content/dependencies/versions.ts";
import { type Sentence, sentencesOf } from "../../../syntax/markdown/sentences.ts";
import { type Claim, defineCheck, type ExampleFiles } from "../check.ts";
import type { InstructionFile } from "../instruction-files.ts";
import { concerns, declaredVersions } from "../manifests.ts";
import type { Project } from "../project.ts";
import { filesInUse } from "./files-in-use.ts";
import { hedgesAt } from "./hedges.ts";
import { pointsOfHedges } from "./score.ts";
import { nameOf } from "./tree.ts";

const VERSION =
  /(?<=[ (@|:`*"])[v^~]?(\d{1,3}(?:\.\d+){0,2})(?:\.x)?(\+| or (?:later|newer|higher|above)| o superior)?(?:-(?:alpine|slim|bookworm|alpha|beta|rc|preview)(?:\.?\w)*)?(?![\w%/-]|[.–]\d)/g;
/** The one or two words before a version. */
const NAME_BEFORE =
  /(?:([A-Z][\w.]*) )?(`[\w@/.-]+`?|[\w.@][\w@/.-]*)\**(?: SDK| version)?(?::?\** \(?|[@:]|": "| \| | - )`?$/;
/** As in "`Acme.Queues`: the message core (2.1.0)". */
const NAME_OF_ENTRY = /^\**`([\w@/.-]+)`[^`()\d]{0,80}\($/;
const OWN_VERSION =
  /(?:^\W*|\b(?:current|latest|project|app|package) )(?:version|release|versión(?: actual)?)\W{1,6}$/i;
/** The text before a version shows that it is another than the one in use. */
const OTHER_VERSIONS =
  /\b(?:since|until|before|after|from|in|on|as of|upgrad\w+|migrat\w+|support\w*|compatib\w+|introduc\w+|test(?:ed|s)?|verified|against|matrix|ci|docker(?!file)\w*|lambda|min\w*|least|desde|hasta|en|soport\w+)\b/i;
const STATES_THE_STACK = /\b(?:built|based|run(?:s|ning)|written|service|app(?:lication)?|backend|API) (?:on|in)\b/i;
/** As in a list of the stack. "Svelte 4 stores" speaks of what that release had. */
const ENDS_THE_NAME =
  /^"?`?\**(?:\s*$|[,.;:)]| ?[+(/|·&→—–-]| (?:with|and|for|app|application|project|monorepo|monolith|LTS|con|y)\b)/i;
/** What a project's tools and manual are built with is not the stack that it describes. */
const BESIDE_THE_PRODUCT = /^(?:tools|tooling|scripts|docs?|website)\//;
/** A release of these is its first two numbers. */
const MINOR_IS_A_RELEASE = /^(?:go|python|ruby|php|rust|kotlin|elixir|zig)$/;
/** Spec Kit records what each feature was built with, in a line that starts or ends with the feature's branch. */
const FEATURE_RECORD = /^\d{3}-[a-z][\w-]*: |\(\d{3}-[a-z][\w-]*\)\s*$/;
/** These number a standard or a platform's generation, which any recent release of its package serves. */
const GENERATION = /\b(?:firebase[ -]functions|uuid|oauth|openapi|swagger|semver|json-?rpc|jwt|mqtt)\W+v?[\d.]+$/i;

const FLOOR = /\b(?:MSRV|min(?:imum)?|mínim[oa])\b/i;
/** A statement of the stack is short. Further into a sentence, a version is part of some account. */
const LONGEST_LEAD = 200;

/** As in "`os.Root` (Go 1.24)" and "Use weak pointers (Go 1.24)": the release that brought something. */
const isAside = (lead: string, rest: string): boolean =>
  lead.length > LONGEST_LEAD ||
  (rest.startsWith(")") && /(?:`[^`(]{0,20}|(?:\S+ ){3}|\b(?:Use|Prefer) [^(]*)\([\w.]+ $/.test(lead));

/** The first number in which `range` differs from `stated`, if it is higher there: 0 for the major version. */
function newerAt(stated: string, range: string): number | undefined {
  // A choice of several ranges is never newer.
  const declared = /^(?:[\^~]|>= ?)?(\d+(?:\.\d+)*)(?:[-.][\w.-]*)?$/.exec(range)?.[1]?.split(".").map(Number) ?? [];
  const numbers = stated.split(".").map(Number);
  const at = numbers.findIndex((number, index) => number !== declared[index]);
  return (declared[at] ?? -1) > (numbers[at] ?? Infinity) ? at : undefined;
}

/** What the text before a version names, and its declarations. */
function declaredFor(project: Project, file: InstructionFile, lead: string, version: string): [string, Declared[]] {
  const { own, named } = declaredVersions(project);
  const isFull = version.split(".").length === 3;
  if (OWN_VERSION.test(lead)) {
    // A manifest that is only there for tools has a version of its own, such as 0.0.0.
    const major = Number.parseInt(version, 10);
    const alike = own.filter(({ range }) => own.length === 1 || Number.parseInt(range, 10) === major);
    return ["version", isFull && file.base === project.root ? alike : []];
  }
  // "Shop is a web app (v2.4.1)".
  const subject = lead.endsWith(" (") && isFull ? /^\W*(.{2,40}?)\W* is /.exec(lead)?.[1] : undefined;
  const [, first, last = ""] = NAME_BEFORE.exec(lead.slice(-100)) ?? [];
  // In "the react 2 times", a word in lower case before a plain number is no package.
  const isName = /^[A-Z`.]/.test(last) || version.includes(".");
  const names = isName
    ? [first && `${first} ${last}`, last.replaceAll("`", ""), NAME_OF_ENTRY.exec(lead)?.[1], subject]
    : [];
  const name = names.find((one) => one && named(packageKey(one)).length > 0) ?? "";
  const all = name ? named(packageKey(name)) : [];
  return [name, all.filter((one) => concerns(project, file.base, one.file) && (isFull || !one.isOwn))];
}

function* outdatedIn(project: Project, file: InstructionFile, { block, start, end }: Sentence): Generator<Claim> {
  if (FEATURE_RECORD.test(block.text)) return;
  const { path, markdown, base } = file;
  const isOfProduct = ({ file, name }: Declared): boolean => {
    const fromBase = relative(base, join(project.root, file));
    // One deep package may need a later runtime than the project does.
    return !BESIDE_THE_PRODUCT.test(fromBase) && !(/^(?:python|node)$/.test(name) && /^\w.*\/.*\//.test(fromBase));
  };
  // A table has the name in one cell and the version in the next.
  const from = block.kind === "row" ? block.start : start;
  const text = markdown.text.slice(from, Math.min(end, from + 1000));
  for (const { 0: said, 1: version = "", 2: orLater, index } of text.matchAll(VERSION)) {
    const lead = text.slice(0, index);
    if (from + index < start || !ENDS_THE_NAME.test(text.slice(index + said.length))) continue;
    // What is supported may be a range of releases, unless the text gives its floor.
    const stating = orLater ? lead.replace(/\bsupports?\b/i, "") : lead;
    const wording = stating.replace(STATES_THE_STACK, "").replace(/^[^:]{0,30}:/, "");
    if (OTHER_VERSIONS.test(wording) || GENERATION.test(lead + said)) continue;
    if (isAside(lead, text.slice(index + said.length))) continue;
    const isFloor = orLater !== undefined || FLOOR.test(lead + text.slice(index, index + said.length + 10));
    const [name, every] = declaredFor(project, file, lead, version);
    // A floor is compared with floors, whatever release is pinned beside them.
    const floors = every.filter(({ range }) => range.startsWith(">="));
    const all = isFloor && floors.length > 0 ? floors : every;
    const steps = all.map(({ range }) => newerAt(version, range));
    const declared = all.toSorted((a, b) => a.file.length - b.file.length).find(isOfProduct);
    // A floor such as "Go 1.21+" takes in the release in use, so only a higher floor contradicts it.
    if (!declared || steps.includes(undefined) || (isFloor && !declared.range.startsWith(">="))) continue;
    if (pointsOfHedges(hedgesAt(markdown, block, from + index), declared.isOwn === true) <= -7) continue;
    const step = steps[all.indexOf(declared)] ?? 0;
    const numbers = version.split(".").length;
    // "React 19.0" is right enough for 19.1. Three numbers must match a pin, though a patch changes little.
    const isPin = numbers === 3 && /^\d/.test(declared.range);
    const isRelease =
      step === 0 || (step === 1 && (isPin || /^0\.\d\d?\b/.test(version) || MINOR_IS_A_RELEASE.test(packageKey(name))));
    if (!isRelease && numbers < 3) continue;
    const now = /[\d.]*\d/.exec(declared.range)?.[0].split(".").slice(0, numbers).join(".");
    // A sentence that has the present version too is comparing the two.
    if (numbers > 1 && now && text.includes(now)) continue;
    const outcome = declared.isOwn ? "" : ", so the agent writes for the wrong release";
    yield {
      at: { file: path, line: markdown.lineAt(from + index) },
      message: `This says ${name} ${version}, but ${declared.file} has ${declared.range}${outcome}.`,
      severity: isRelease || declared.isOwn || lead.includes(nameOf(declared.file)) ? undefined : "info",
      cause: packageKey(name),
      change: "version",
      fix: `write \`${name} ${now}\`, or leave the version out.`,
    };
  }
}

const onReact = (range: string, text: string): ExampleFiles => ({
  "package.json": JSON.stringify({ dependencies: { react: range } }),
  "CLAUDE.md": text,
});

export const staleVersion = defineCheck({
  code: "stale-version",
  severity: "warning",
  what: "An instruction file gives the version of a language, a dependency or the project itself, and the repository has moved on to a later one.",
  why: "The agent writes code for the release that it was told, with the APIs that the later one has dropped.",
  fix: "Write the present version, or leave it out: the agent can read the manifest.",
  find: (project) =>
    filesInUse(project)
      .filter(({ kind }) => kind === "instructions" || kind === "rule" || kind === "import")
      .flatMap((file) => sentencesOf(file.markdown).flatMap((sentence) => [...outdatedIn(project, file, sentence)])),
  fires: {
    "the project's own": {
      "pyproject.toml": 'name = "shop"\nversion = "2.5.0"',
      "AGENTS.md": "**Current version:** v2.4.1",
    },
    "a crate, in a table": {
      "Cargo.toml": 'axum = "0.8.1"',
      "AGENTS.md": "| Crate | Version |\n|-|-|\n| `axum` | 0.7 |",
    },
    "a NuGet package": {
      "a.csproj": '<PackageReference Include="Acme.Mail" Version="3.4.0" />',
      "AGENTS.md": "- `Acme.Mail`: outgoing mail (3.1.2)",
    },
    "a framework": onReact("^19.1.0", "- **Stack**: React 18, Zustand"),
    "a language": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21" },
  },
  quiet: {
    "Spec Kit's record of a feature": onReact("^19.1.0", "- React 18, Zustand (005-chat)\n- 005-chat: React 18"),
    "a platform's generation": {
      "package.json": '{ "dependencies": { "firebase-functions": "^6.0.1" } }',
      "CLAUDE.md": "- Firebase Functions v2",
    },
    "the same release": onReact("^19.1.0", "React 19.0"),
    "or later": onReact("^19.1.0", "React 18+"),
    "a language's floor": { "go.mod": "module a\n\ngo 1.24.0\n", "AGENTS.md": "Language: Go 1.21+" },
    "the oldest release that is supported": {
      "rust-toolchain.toml": 'channel = "1.96.0"',
      "Cargo.toml": 'rust-version = "1.85"',
      "AGENTS.md": "- **MSRV:** Rust 1.85",
    },
    "a range that admits it": onReact("^18 || ^19", "React 18"),
    "about that release's ways": onReact("^19.1.0", "Drop the React 18 `forwardRef` wrappers."),
    "a span of releases": onReact("^19.1.0", "Most answers online are for React 16–18."),
    "only a tool of the project has it": {
      "CLAUDE.md": "Stack: React 18",
      "tools/viewer/package.json": '{ "dependencies": { "react": "19.1.0" } }',
    },
    "only one deep package needs it": {
      "CLAUDE.md": "The image has Python 3.11.",
      "bridge/harness/pyproject.toml": 'requires-python = ">=3.12"',
    },
    "the release that brought something": onReact("^19.1.0", "Prefer `useId` (React 18) to counters."),
    "about the past": onReact("^19.1.0", "We migrated from React 18."),
    "one package still uses it": {
      ...onReact("^19.1.0", "React 18"),
      "app/package.json": '{ "dependencies": { "react": "18.3.1" } }',
    },
  },
});
