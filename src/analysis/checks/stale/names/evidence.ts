import { memoize } from "../../../../host/lazy.ts";
import { isInside, join } from "../../../../host/paths.ts";
import { agents } from "../../../../knowledge/agents/all.ts";
import {
  defines,
  isDefinedIn,
  isImportedIn,
  isSettings,
  isSource,
  OTHERS_VARIABLE,
  receives,
  TEST_FILE,
  VARIABLE,
  wordPattern,
} from "../../../../knowledge/content/definitions.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { languageOf } from "../../../../syntax/source/lex.ts";
import type { Project } from "../../project.ts";
import { isGeneric, isInstalledSkill, isPrompt } from "../files-in-use.ts";
import { originOf } from "../page-origin.ts";
import { treeOf } from "../tree.ts";
import { isImportedFromOwn } from "./claimed.ts";
import { filesOfNames, hasInCode, lastWordOf, mayBeComposed, sourceAt, withoutPrefix } from "./code.ts";
import type { EarlierLine, NameRemoval } from "./history.ts";
import { isDistinctive, type NameMention } from "./mentions.ts";
import { stanceOf } from "./stance.ts";

// A name that has left the code may have been a library's, and a page that has it may only be showing a style. So a
// warning needs three things: the project defined the name, the page meant that definition, and the text relies on it.

/** A name that a commit took out of the code, or out of the file where the text puts it. */
export interface RemovedName extends NameMention {
  /** No code has it today. */
  readonly isGone: boolean;
  readonly earlier: readonly EarlierLine[];
  readonly removal: NameRemoval;
  /** A file that was called by it has been deleted. */
  readonly wasModule: boolean;
  /** The page named it while the code had it. */
  readonly wasThereThen: boolean;
  /** The page had this very line before the removal, so the line cannot be telling of that. */
  readonly isOlderLine: boolean;
}

/**
 * What a name was to the code. `export`: a file offered it to others. `member`: a method, a field or a dependency.
 * `string`: a variable of the environment, a flag, a tool or an image that the code read. `local`: a key, or a
 * function's own variable. `use`: the code only used it.
 */
type Role = "export" | "member" | "string" | "local" | "use";

const TOP_LEVEL = /^\S|^\s*(?:pub|public|export)\b/;
const LOCAL = /^\s+(?:(?:const|let|var|val) |["']?[\w.]+["']?\s*[:=])/;
/** A project defines these for its language or framework to call, and they keep their meaning when it stops. */
const CALLBACK =
  /^(?:__\w+|method_missing|respond_to_missing|to_[a-z]+|toString|toJSON|hashCode|component[A-Z]\w+|get(?:ServerSide|Static|Initial)(?:Props|Paths)|generate(?:Metadata|StaticParams)|ngOn\w+|set[uU]p\w*|tear[dD]own\w*|on(?:Create|Start|Resume|Destroy)|viewDid\w+|ServeHTTP|(?:Unm|M)arshal[A-Z]+|TestMain)$/;
/** A copy of a library, whose folder or file is named with its release; or markup, whose words are some format's. */
const OTHERS_CODE = /(?:^|\/)(?:deps|vendor|third_party)\/|-\d+\.\d+\.\d+[./]|\.(?:html|xsd)$/;
const TOOLS_SETTINGS = /^\..*\.(?:ya?ml|json)$/;
const JOB = /^ {2}[\w-]+:\s*$/;
const QUALIFIED = /^[A-Z]\w+\.|::/;
const ABOUT_TESTS = /test|\br?specs?\b|bench|mock|fixture|snapshot|e2e/i;
const REEXPORTS_ALL = /^[ \t]*(?:export \* from|pub\S* use .*\*;|from \S+ import \*)/m;

const speaksOfTests = memoize(({ heading, text }: Block) => ABOUT_TESTS.test(`${heading?.text} ${text}`));

function roleOf(project: Project, { name, written, earlier, removal, wasModule }: RemovedName): Role {
  const lines = [...earlier.map(({ text }) => text), ...removal.removed];
  // Alone on its line, it is an enum's member or an import, and only a member is written with a qualifier.
  const definitions = lines.filter(
    (line) => defines(line, name, removal.file) || (written !== name && line.trim() === `${name},`),
  );
  if (wasModule || definitions.some((line) => TOP_LEVEL.test(line))) return "export";
  if (definitions.some((line) => !LOCAL.test(line))) return "member";
  if (lines.some((line) => receives(line, name))) return "string";
  // Nothing defines a field of untyped data, such as `job.digest`, and a library is far more often called than read.
  const wasField =
    lastWordOf(name).some((word) => filesOfNames(project)?.(word).size === 0) ||
    (/^[a-z]\w*\.\w+$/.test(written) &&
      isDistinctive(name) &&
      lines.some((line) => line.includes(written)) &&
      !lines.some((line) => line.includes(`${name}(`)));
  // A module's member, such as `functools.lru_cache`, is written like a field.
  const isOfModule = (): boolean =>
    isImportedIn(
      [...removal.allRemoved, ...sourceAt(project, removal.file).text.split("\n")],
      written.split(".")[0] ?? "",
    );
  return definitions.length > 0 || (wasField && !isOfModule()) ? "local" : "use";
}

const leftHome = ({ home, removal }: RemovedName): boolean =>
  home !== undefined && `${removal.file}/`.startsWith(`${home.path}/`);

const wasReadBySource = ({ name, earlier, removal }: RemovedName): boolean =>
  earlier.some(({ path, text }) => isSource(path) && receives(text, name)) ||
  (isSource(removal.file) && removal.removed.some((line) => receives(line, name)));

/** Whether a name that no code has any more may still be right: it is some other program's, or is put together. */
function mayBeNamesake(project: Project, one: RemovedName, role: Role): boolean {
  const { name, written, file, block, start, language, earlier, removal } = one;
  const wasOnlyIn = (test: (path: string) => boolean) => earlier.length > 0 && earlier.every(({ path }) => test(path));
  const isAboutTests = ABOUT_TESTS.test(file.path.split("/").slice(-2).join()) || speaksOfTests(block);
  const filesOf = filesOfNames(project);
  const gained = (word: string): boolean =>
    removal.added.some((line) => line.includes(word)) &&
    !removal.allRemoved.some((line) => wordPattern(word).test(line));
  const nestsKey = (path: string): boolean =>
    isSettings(path) && name.split(".").every((key) => isDefinedIn(sourceAt(project, path).text, key));
  const hasShorter = (rest: string): boolean => filesOf?.(rest).size !== 0 && (!wasReadBySource(one) || gained(rest));
  return (
    CALLBACK.test(name) ||
    // A library goes on reading its own variable.
    (OTHERS_VARIABLE.test(name.replace(/^(?:NEXT_PUBLIC|VITE)_/, "")) &&
      isSource(removal.file) &&
      !leftHome(one) &&
      !removal.renamedTo) ||
    // The line itself sets this variable of the shell.
    block.text.startsWith(`${name}=$(`, start - block.start) ||
    agents.some(({ knownNames }) => knownNames?.tools?.includes(name)) ||
    (OTHERS_CODE.test(removal.file) && !leftHome(one)) ||
    (wasOnlyIn((path) => TEST_FILE.test(path)) && !isAboutTests) ||
    (language !== undefined && wasOnlyIn((path) => languageOf(path)?.name !== language)) ||
    withoutPrefix(name).some(hasShorter) ||
    // Workflows and other tools' settings have those tools' keys. Only a job's name is the project's.
    (role !== "string" &&
      wasOnlyIn((path) => TOOLS_SETTINGS.test(path)) &&
      !removal.removed.some((line) => JOB.test(line))) ||
    // A file of settings spells `mail.sender` as one key inside another.
    lastWordOf(name).some((word) => [...(filesOf?.(word) ?? [])].some(nestsKey)) ||
    // A test's filter also matches longer names.
    (one.form === "command" && isAboutTests && sourceAt(project, removal.file).text.includes(name)) ||
    // A tool comes from some server, and an inner function of the same name was not it.
    (role === "member" && /^[`*()]* (?:MCP )?tool\b/.test(block.text.slice(start + name.length - block.start))) ||
    // In a sample, or in `query.isError`, any variable would do.
    (role === "local" && (language !== undefined || written.startsWith(`${name}.`)))
  );
}

/** Whether the file in which the text puts a name may still offer it, though its definition has left. */
function mayStillOffer(project: Project, { name, home, removal }: RemovedName, role: Role): boolean {
  const source = sourceAt(project, removal.file);
  return (
    // A class may inherit a method such as `save` from a library.
    (home?.tie === "class" && !isDistinctive(name) && !removal.renamedTo) ||
    (home?.tie !== "defined" && REEXPORTS_ALL.test(source.text)) ||
    // The file may define it in a way that `defines` does not know, and a test only has to use it.
    ((role !== "export" || (home?.tie === "stated" && TEST_FILE.test(removal.file))) && hasInCode(source, name)) ||
    // The text may be telling where to set it.
    isSettings(removal.file)
  );
}

/** For a name that has only moved: whether the text surely says that it is in the file which it left. */
function isWrongPlace({ home, form, wasThereThen }: RemovedName, role: Role): boolean {
  if (home?.tie === "listed") return role === "export" && form === "span" && wasThereThen;
  return home?.tie === "module" || (role !== "local" && role !== "use");
}

/** Most samples show a style, whatever names they use. A project's main notes are more often about its own code. */
function isSampleOfOwnCode(project: Project, one: RemovedName, role: Role): boolean {
  const { written, file, block, removal } = one;
  const isFileKept = treeOf(project).has(removal.file);
  if ((isFileKept && removal.renamedTo) || isImportedFromOwn(project, one)) return true;
  // A function that no file exported stands for the reader's own.
  if (role === "member" && one.isCall && written === one.name) return leftHome(one);
  const isInOwnNotes = file.kind === "instructions" && originOf(project, file) === "own";
  return (
    block.kind === "code" && (isFileKept ? isInOwnNotes || leftHome(one) : isInOwnNotes && QUALIFIED.test(written))
  );
}

/** For a name that is gone: whether the page surely meant the one that the project had. */
function isSameName(project: Project, one: RemovedName, role: Role): boolean {
  const { name, file, form, block, removal, isOlderLine } = one;
  const isSingledOut = leftHome(one) || removal.renamedTo !== undefined;
  // A file that goes on without the name has dropped it. A deleted one may have moved to a library, or been a namesake.
  const isFileKept = treeOf(project).has(removal.file);
  // A line that was edited after the removal may mean something else, or come with the skill that brings the file back.
  const isBoldSubject = block.text.startsWith(`**${name}**`);
  const isMarkedAsCode = form !== "plain" || isBoldSubject || (role === "export" && /^[a-z]/.test(name));
  const wasNamedThen = one.wasThereThen && isMarkedAsCode && role !== "local";
  const wasOwnVariable =
    form === "span" && VARIABLE.test(name) && isFileKept && wasReadBySource(one) && !mayBeComposed(project, name);
  const isLasting = !isPrompt(file) || (isFileKept && role === "export");
  const wasMeant = isOlderLine || (isLasting && (wasNamedThen || wasOwnVariable));
  if (!wasMeant && !isSingledOut) return false;
  if (form === "sample") return isSampleOfOwnCode(project, one, role);
  // A name that is not marked as code may be a word of the prose, and a shell's variable may be the reader's own.
  if (form === "plain" && !isSingledOut && (role === "local" || (isPrompt(file) && !one.isCall))) return false;
  const isShellVariable = block.kind === "code" && VARIABLE.test(name) && !file.markdown.text.endsWith("-D", one.start);
  const isReadByPage = ["$", "${", "env:"].some((sign) => file.markdown.text.includes(sign + name));
  if (isShellVariable && (!isOlderLine || isPrompt(file) || isReadByPage || !wasReadBySource(one))) return false;
  if (role === "export") return true;
  if (role === "use") return removal.renamedTo !== undefined;
  if (role === "local") return isFileKept && (isSingledOut || !isPrompt(file));
  // A bare word from a deleted file is often some format's, and one with hyphens a package that lives on elsewhere.
  const isMarked = one.isCall || one.opensEntry || isBoldSubject || VARIABLE.test(name) || one.written.includes(".");
  return isFileKept || (!isPrompt(file) && (form === "command" || (isMarked && !name.includes("-"))));
}

/** Undefined for a name that is not worth a word. */
export function severityOfName(project: Project, one: RemovedName): "warning" | "info" | undefined {
  const role = roleOf(project, one);
  if ((role === "use" || !one.isGone) && !leftHome(one)) return undefined;
  if ((one.isGone ? mayBeNamesake : mayStillOffer)(project, one, role)) return undefined;
  const stance = stanceOf(project, one);
  if (stance === "denies" || isGeneric(one.file) || isInstalledSkill(project, one.file)) return undefined;
  const isProven = one.isGone ? isSameName(project, one, role) : isWrongPlace(one, role);
  // The notes of many packages may be written in one commit, which looks like the arrival of a kit.
  const { kind, base } = one.file;
  const isOfOwnFolder = kind === "instructions" && isInside(base, join(project.root, one.removal.file));
  const isOwnPage = isOfOwnFolder || originOf(project, one.file) !== "borrowed";
  return isProven && stance === "relies" && isOwnPage ? "warning" : "info";
}
