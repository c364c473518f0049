import { objectsNamed } from "../../../../host/history.ts";
import { memoize } from "../../../../host/lazy.ts";
import { join, relative } from "../../../../host/paths.ts";
import { type Declared, packageKey } from "../../../../knowledge/content/dependencies/versions.ts";
import type { Claim } from "../../check.ts";
import { concerns, declaredVersions, textOf, versionsOnceIn } from "../../manifests.ts";
import type { Project } from "../../project.ts";
import { filesInUse, isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { originOf } from "../page-origin.ts";
import { placeOf } from "../paths/claim.ts";
import { locatedIn } from "../paths/locate.ts";
import { pointsOfHedges } from "../score.ts";
import { nameOf } from "../tree.ts";
import { commitsThatWrote } from "../when-written.ts";
import { type Statement, statementsIn } from "./statements.ts";

/** The one or two words before a version. */
const NAME_BEFORE =
  /(?:([A-Z][\w.]*) )?(`[\w@/.-]+`?|(?<![\w.@])(?!SDK\b)[\w.@][\w@/.#+-]*)\**(?: SDK| [Vv]ersion| \([A-Z_]+\))?(?: is)?(?::?\** \(?|[@:]|": "| \| | - | = "| ?(?:[>=]=|≥) ?|(?<![\d.v]))[`*]*[v^~]?$/;
/** As in "`Acme.Queues`: the message core (2.1.0)". */
const NAME_OF_ENTRY = /^\**`([\w@/.-]+)`[^`()\d]{0,80}\(v?$/;
const OWN_VERSION =
  /(?:^\W*|\b(?:current|latest|project|app|package|crate|gem) )(?:version|release|versión(?: actual)?)(?: is)?\W{1,6}v?$/i;
/** As in "We are at version 2.4.1", which may also go on about some other thing. */
const PRESENT_VERSION = /\b(?:currently(?: at| on)?|(?:is|are|now) (?:at|on))(?: version)?\W{1,4}v?$/i;
/** What a project's tools, manual and vendored code are built with is not the stack that it describes. */
const BESIDE_THE_PRODUCT = /^(?:tools|tooling|scripts|docs?|website)\/|(?:^|\/)(?:vendor|third.?party|external)\//;
/** A release of these is its first two numbers. */
const MINOR_IS_A_RELEASE = /^(?:go|python|ruby|php|rust|kotlin|elixir|zig|scala|dart|cmake|terraform)$/;
/** An older toolchain refuses to build for a later version of these, so the version in use is a floor too. */
const NEEDS_ITS_VERSION = /^(?:go|java|\.net|c\+\+)$/;
/** Bots raise these by small steps, which change nothing that an agent writes. */
const TOOL = /^(?:golang|node|java|\.net|bun|deno|p?npm|yarn|uv|gradle|typescript|ruff|eslint|prettier|biome)$/;

interface Subject {
  readonly name: string;
  readonly all: readonly Declared[];
  /** The name is only somewhere before the version. */
  readonly isGuessed?: boolean;
}

/** What the text before a version names, and its declarations. */
function subjectOf(project: Project, { file, lead, version }: Statement): Subject | undefined {
  const { own, named } = declaredVersions(project);
  const isFull = version.split(".").length === 3;
  // In a prompt, a bare version is the prompt's own, and the project's is the one that it was tried with.
  const mayBeOwn = isFull && !isPrompt(file);
  if (OWN_VERSION.test(lead)) {
    // A manifest that is only there for tools has a version of its own, such as 0.0.0.
    const major = Number.parseInt(version, 10);
    const alike = own.filter(({ range }) => own.length === 1 || Number.parseInt(range, 10) === major);
    return { name: "version", all: mayBeOwn && file.base === project.root ? alike : [] };
  }
  // "Shop is a web app (v2.4.1)".
  const described = / \(v?$/.test(lead) && isFull ? /^\W*(.{2,40}?)\W* is /.exec(lead)?.[1] : undefined;
  const [, first, last = ""] = NAME_BEFORE.exec(lead.slice(-100)) ?? [];
  // In "the react 2 times", a word in lower case before a plain number is no package.
  const isVersion = version.includes(".") || /(?:\bv|@|[>=]= ?)$/.test(lead);
  const names = [first && `${first} ${last}`, last.replaceAll("`", ""), NAME_OF_ENTRY.exec(lead)?.[1], described];
  const isDeclared = (name: string | undefined): boolean => !!name && named(packageKey(name)).length > 0;
  const sure = isVersion || /[A-Z]|^[`.]/.test(last) ? names.find(isDeclared) : undefined;
  const nearby = isVersion ? lead.replace(/.*\d/s, "").match(/[@.]?\w[\w@/.#+-]*/g) : undefined;
  const name = sure ?? nearby?.slice(-6).findLast(isDeclared);
  if (!name) return mayBeOwn && PRESENT_VERSION.test(lead) ? { name: "version", all: own, isGuessed: true } : undefined;
  const all = named(packageKey(name)).filter(
    (one) => concerns(project, file.base, one.file) && (mayBeOwn || !one.isOwn),
  );
  return { name, all, isGuessed: !sure };
}

/** The first number in which `range` differs from `stated`, if it is higher there: 0 for the major version. */
function newerAt(stated: string, range: string): number | undefined {
  const declared = numberOf(range)?.split(".").map(Number) ?? [];
  const numbers = stated.split(".").map(Number);
  const at = numbers.findIndex((number, index) => number !== declared[index]);
  return (declared[at] ?? -1) > (numbers[at] ?? Infinity) ? at : undefined;
}

/** Undefined for a choice of several ranges. */
const numberOf = (range: string): string | undefined =>
  /^(?:[\^~]|>= ?)?(\d+(?:\.\d+)*)(?:[-.][\w.*-]*)?$/.exec(range)?.[1];
const isSame = (stated: string, { range }: Declared): boolean => `${numberOf(range)}.0.0.`.startsWith(`${stated}.`);

interface Mismatch extends Statement {
  readonly name: string;
  readonly declared: Declared;
  /** The declared version, in as many numbers as the stated one. */
  readonly now: string;
  /** The two are different releases, which may have different APIs. */
  readonly isRelease: boolean;
  /** A language's patch, or a step of a tool within one major version, that raises no floor. */
  readonly isRoutine: boolean;
  /** What the text and today's manifests alone are worth. */
  readonly severity?: "warning" | "info";
}

/** As in "See `.rubocop.yml`. Target Ruby: 3.0": another file that the section names still has the version. */
function isOfAnotherFile(
  project: Project,
  { file, block, version }: Statement,
  name: string,
  manifest: string,
): boolean {
  const hasBoth = (line: string): boolean =>
    line.toLowerCase().includes(name.toLowerCase()) && line.match(/\d+(?:\.\d+)*/g)?.includes(version) === true;
  return locatedIn(project, file)
    .filter(
      (path) => path.exists && path.block.heading === block.heading && path.start < block.start + block.text.length,
    )
    .flatMap(({ readings }) =>
      readings.filter((path) => path !== manifest && /\.(?:ya?ml|toml|json|cfg|ini)$/.test(path)),
    )
    .some((path) => textOf(project, path).split("\n").some(hasBoth));
}

function mismatchOf(project: Project, statement: Statement): Mismatch | undefined {
  const { file, block, start, version, text, lead, isFloor, standsAlone } = statement;
  const { name = "", all: every = [], isGuessed } = subjectOf(project, statement) ?? {};
  const isOfProduct = ({ file: manifest, name }: Declared): boolean => {
    const fromBase = relative(file.base, join(project.root, manifest));
    // One deep package may need a later runtime than the project does.
    return !BESIDE_THE_PRODUCT.test(fromBase) && !(/^(?:python|node)$/.test(name) && /^\w.*\/.*\//.test(fromBase));
  };
  // A floor is compared with floors, whatever release is pinned beside them.
  const floors = every.filter(({ range }) => range.startsWith(">="));
  const all = isFloor && floors.length > 0 ? floors : every;
  const declared = all.toSorted((a, b) => a.file.length - b.file.length).find(isOfProduct);
  const numbers = version.split(".").length;
  const now = declared && numberOf(declared.range)?.split(".").slice(0, numbers).join(".");
  // A sentence that has the present version too is comparing the two.
  if (!declared || !now || (numbers > 1 && text.includes(now))) return undefined;
  if (all.some((one) => one.file === declared.file && isSame(version, one))) return undefined;
  const isBehindAll = all.every(({ range }) => newerAt(version, range) !== undefined);
  const step = newerAt(version, declared.range);
  // The text's "~> 3.0.0" takes in any later patch, and its "~> 0.5" any later minor version.
  if ((step === 2 && /[~^]>? ?$/.test(lead)) || (step === 1 && numbers === 2 && /~> ?$/.test(lead))) return undefined;
  // "React 19.0" is right enough for 19.1. Three numbers must match a pin, though a patch changes little.
  const isLanguage = MINOR_IS_A_RELEASE.test(packageKey(name));
  // The manifest gives a language's floor, and a later release may be the one that is installed.
  if (isLanguage && step === undefined) return undefined;
  const isSmallStep = isLanguage ? step === 2 : !!step && TOOL.test(packageKey(name));
  const isRoutine = isSmallStep && !declared.isOwn && !declared.range.startsWith(">=");
  const isPin = numbers === 3 && /^\d/.test(declared.range);
  const isRelease = step === 0 || (step === 1 && (isPin || isLanguage || /^0\.\d\d?\b/.test(version)));
  // "React 18+" takes in the release in use, so only a higher floor contradicts it.
  const lacksFloor = isFloor && floors.length === 0;
  const isExact = numbers === 3 && !lacksFloor;
  if (!isExact && !(isRelease && isBehindAll)) return undefined;
  const isRequirement = standsAlone && block.kind !== "heading";
  if (lacksFloor && !(isRequirement && NEEDS_ITS_VERSION.test(packageKey(name)))) return undefined;
  // "Written in Svelte 4" tells of no file that is yet to be written.
  const hedges = [...hedgesAt(file.markdown, block, start)].filter(([hedge]) => hedge !== "written");
  if (pointsOfHedges(hedges, declared.isOwn === true) <= -7) return undefined;
  if (isOfAnotherFile(project, statement, name, declared.file)) return undefined;
  // A "v2" that is far behind its package may number something else, such as a schema.
  const isSameThing = !isGuessed && !(/^[1-3]$/.test(version) && Number(now) > Number(version) + 3);
  const isPlain = isBehindAll && standsAlone && !lacksFloor && isSameThing && !isPrompt(file) && block.kind !== "code";
  // A range such as ^4.1.7 hardly contradicts the text's 4.1.2.
  const matters = isRelease || !/^[\^~]/.test(declared.range) || lead.includes(nameOf(declared.file));
  const severity = matters && !isRoutine ? "warning" : "info";
  return { ...statement, name, declared, now, isRelease, isRoutine, severity: isPlain ? severity : undefined };
}

/** The words from the name to the version. */
const wordsOf = ({ lead, name, version }: Mismatch): string =>
  lead.slice(Math.max(lead.lastIndexOf(name), lead.lastIndexOf("\n") + 1)) + version;

/** Whether the manifest had just the stated version when the page came to state it. Then the page was quoting it. */
function wasQuotedAmong(project: Project, mismatches: readonly Mismatch[]): (one: Mismatch) => boolean {
  const manifestsThen = (one: Mismatch): string[] =>
    commitsThatWrote(project)(wordsOf(one)).map((commit) => `${commit}:${one.declared.file}`);
  const texts = project.repository && objectsNamed(project.repository, mismatches.flatMap(manifestsThen));
  const declaredIn = memoize((object: string) =>
    versionsOnceIn(object.slice(object.indexOf(":") + 1), texts?.get(object)?.replace(/^blob\n/, "") ?? ""),
  );
  return (one) =>
    manifestsThen(one)
      .flatMap(declaredIn)
      .some((then) => then.name === one.declared.name && isSame(one.version, then));
}

function claimOf(mismatch: Mismatch, severity: Claim["severity"]): Claim {
  const { name, lead, version, declared, now, isRelease, isRoutine } = mismatch;
  const label = lead.endsWith(name) ? name : `${name} `;
  const outcome = isRelease && !isRoutine && !declared.isOwn ? ", so the agent writes for the wrong release" : "";
  return {
    at: placeOf(mismatch),
    message: `This says ${label}${version}, but ${declared.file} has ${declared.range}${outcome}.`,
    severity,
    // A page's versions are brought up to date in one edit, and so are the pages that give the same one.
    cause: [packageKey(name), mismatch.file.path],
    change: "version",
    fix: `write \`${label}${now}\`, or leave the version out.`,
  };
}

export const outdatedVersions = memoize((project: Project): Claim[] => {
  const mismatches = filesInUse(project)
    .flatMap((file) => [...statementsIn(file)])
    // A prompt may teach any release. It describes the project in lines such as "Framework: Astro 4".
    .filter(
      ({ file, block, lead, isFloor }) => !isPrompt(file) || (block.kind !== "code" && !isFloor && /[:|]/.test(lead)),
    )
    .flatMap((statement) => mismatchOf(project, statement) ?? []);
  const wasQuoted = wasQuotedAmong(
    project,
    mismatches.filter(({ severity }) => severity !== "warning"),
  );
  function severityOf(one: Mismatch): Mismatch["severity"] {
    if (one.severity === "warning" || !wasQuoted(one)) return one.severity;
    // A borrowed skill may have named the project's version by chance.
    return isPrompt(one.file) && originOf(project, one.file) === "borrowed" ? one.severity : "warning";
  }
  return mismatches.flatMap((one) => {
    const severity = severityOf(one);
    return severity ? claimOf(one, severity) : [];
  });
});
