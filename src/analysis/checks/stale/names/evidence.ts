import { lazy } from "../../../../host/lazy.ts";
import { agents } from "../../../../knowledge/agents/all.ts";
import type { Block } from "../../../../syntax/markdown/blocks.ts";
import { LANGUAGES } from "../../../../syntax/source/languages.ts";
import { languageOf } from "../../../../syntax/source/lex.ts";
import { isSampleFolder } from "../../instruction-files.ts";
import { isGeneric, isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { cappedUnlessProven, pointsOf, pointsOfHedges, type Sign, severityOf } from "../score.ts";
import { defines, type EarlierLine, isDefinedIn, type NameRemoval, TEST_FILE } from "./code.ts";
import { CAPITALISED, isDistinctive, type NameMention } from "./mentions.ts";

/** A name that is not in the code, or not in the file where the text puts it. */
export interface AbsentName extends NameMention {
  /** The files that have it today. */
  readonly foundIn: readonly string[];
  readonly earlier: readonly EarlierLine[];
  readonly removal?: NameRemoval;
  /** Of the file in which the text puts it. */
  readonly homeText: string;
  /** Of `job.digest`: the code has no `digest` either. */
  readonly isLastWordGone: boolean;
  /** The file that it left is gone too. */
  readonly isFileGone: boolean;
  /** The name of one of the project's files, which differs only by a word in the middle. */
  readonly lookalike?: string;
  /** The code lacks most of the names in its block, which therefore shows some other project. */
  readonly isAmongStrangers: boolean;
  /** Its page describes a library, whose names the project's code may once have repeated. */
  readonly inInstalledSkill: boolean;
  readonly inMainPage: boolean;
}

const REEXPORTS_ALL = /^[ \t]*(?:export \* from|pub\S* use .*\*;|from \S+ import \*)/m;
/** A project defines these for its language or framework to call, and they keep their meaning when it stops. */
const CALLBACK =
  /^(?:__\w+__|method_missing|respond_to_missing|to_[a-z]+|toString|toJSON|hashCode|component[A-Z]\w+|get(?:ServerSide|Static|Initial)(?:Props|Paths)|generate(?:Metadata|StaticParams)|ngOn\w+|set[uU]p\w*|tear[dD]own\w*|on(?:Create|Start|Resume|Destroy)|viewDid\w+|ServeHTTP|(?:Unm|M)arshal[A-Z]+|TestMain)$/;
const ABOUT_TESTS = /test|\br?specs?\b|bench|mock|fixture|snapshot|e2e/i;
const TOOLS_SETTINGS = /^\..*\.(?:ya?ml|json)$|\.html$/;
/** Just before a string that the project answers to, rather than passes on to some other program. */
const RECEIVES =
  /(?:\bcase |===? ?|\b(?:name|id|key|long|use)["']? ?[:=] ?|(?:option|argument|flag|command|tool|config|\.get|\.set)\w*\((?:[^()]*, ?)?)["'`](?:--|@[\w-]+\/|[\w.]+\.)?$|\bimage: \S*$|^\s*(?:require )?[\w.-]+\.[a-z]+\/\S*$/i;
/** A variable or key inside a function. */
const IS_LOCAL = /^\s+(?:(?:const|let|var|val) |["']?\w+["']?\s*[:=])/;
/** Above a sample, these name no programming language. */
const NOT_A_PROGRAM = /^(?:\w*sh|shell|json\w*|ya?ml|toml|ini|xml|html|css|sql|)$/;

function languageOfSample({ language: label = "" }: Block): string | undefined {
  const named = LANGUAGES.find(({ name }) => name === label.replace("typescript", "javascript").replace("erb", "ruby"));
  return NOT_A_PROGRAM.test(label) ? undefined : (named ?? languageOf(`a.${label}`))?.name;
}

function factsOf(absent: AbsentName) {
  const { name, file, block, start, home, earlier, removal } = absent;
  const lines = [...earlier.map(({ text }) => text), ...(removal?.removed ?? [])];
  // Alone on its line, it is an enum's member or an import, and only a member is written with a qualifier.
  const isMember = (line: string): boolean => absent.written !== name && line.trim() === `${name},`;
  const definitions = lines.filter((line) => defines(line, name) || isMember(line));
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  const wasReadIn = (line: string): boolean => {
    const before = line.slice(Math.max(0, line.indexOf(name) - 100), Math.max(0, line.indexOf(name)));
    return RECEIVES.test(before) || (isVariable && /(?:["'$]|env\.|\$\{)$/.test(before));
  };
  const wasOnlyIn = (test: (path: string) => boolean): boolean =>
    earlier.length > 0 && earlier.every(({ path }) => test(path));
  const language = languageOfSample(block);
  return {
    ...absent,
    hedges: lazy(() => hedgesAt(file.markdown, block, start)),
    inPrompt: isPrompt(file),
    isGone: absent.foundIn.length === 0,
    wasThere: earlier.length > 0 || removal !== undefined,
    wasThereThen: earlier.some(({ isFromThen }) => isFromThen),
    isPlaced: home !== undefined && home.tie !== "listed",
    leftHome: home !== undefined && removal?.file === home.path,
    wasDefined: definitions.length > 0,
    wasTopLevel: definitions.some((line) => /^\S|^\s*(?:pub|public|export)\b/.test(line)),
    wasLocal: definitions.every((line) => IS_LOCAL.test(line)),
    /** Variables of the environment, keys, flags and images have no definition, only the string that is read. */
    wasString: lines.some(wasReadIn),
    wasOnlyIn,
    isVariable,
    wasOnlyInTests: wasOnlyIn((path) => TEST_FILE.test(path)),
    isAboutTests: ABOUT_TESTS.test([...file.path.split("/").slice(-2), block.heading?.text, block.text].join()),
    /** The page names the deleted file too, and may be one that brings it back. */
    namesDeletedFile: absent.isFileGone && removal !== undefined && file.markdown.text.includes(removal.file),
    inCodeBlock: block.kind === "code",
    /** In a code block of a programming language, rather than a command or a list. */
    inSample: language !== undefined,
    wasInOtherLanguage: wasOnlyIn((path) => languageOf(path)?.name !== language),
    /** The text may be telling where to set it. */
    isHomeSettings: /\.(?:ya?ml|json|toml|ini)$|(?:^|\/)\.env/.test(home?.path ?? ""),
    isCalledTool: /^[`*()]* (?:MCP )?tool\b/.test(block.text.slice(start + name.length - block.start)),
  };
}

type Facts = ReturnType<typeof factsOf>;
type Signs = readonly Sign<Facts>[];

const isAgentsTool = ({ name }: Facts): boolean => agents.some(({ knownNames }) => knownNames?.tools?.includes(name));

/** A page that shows how to write a name may tell how to use or remove it before the code has it. */
const isWrittenByPage = ({ name, file }: Facts): boolean =>
  file.markdown.blocks.some(({ kind, text }) => kind === "code" && isDefinedIn(text, name));

/** Something ties the text to this very code. Without that, the name may be a namesake. */
const isTied = (name: Facts): boolean =>
  name.wasThereThen ||
  name.leftHome ||
  (!name.wasLocal && !name.isVariable && name.form === "span" && !name.hedges().has("created"));

/** It was in the code, and is nowhere now. That alone is weak: a library's function is gone when nothing calls it. */
const GONE: Signs = [
  [4, (name) => name.removal],
  [6, (name) => name.wasDefined || name.wasString || name.leftHome || name.isLastWordGone],
  [2, (name) => name.removal?.renamedTo],
  [-3, (name) => !isTied(name)],
  // An example still shows the form that it was meant to.
  [-4, (name) => name.hedges().get("example") === "close"],
  [-3, (name) => CAPITALISED.test(name.name) && !name.wasTopLevel && name.written === name.name],
  [-10, (name) => name.inSample && (name.wasLocal || name.wasInOtherLanguage)],
  [-3, (name) => name.inSample && !name.wasTopLevel && (name.written === name.name || name.isAboutTests)],
  // A prompt's samples and plain words often only illustrate.
  [-3, (name) => name.inPrompt && name.form === "plain" && name.written === name.name],
  [-4, (name) => name.inSample && name.isAmongStrangers],
  // In `query.isError`, any variable would do.
  [-5, (name) => name.wasLocal && name.wasDefined && !name.isVariable && name.written.startsWith(`${name.name}.`)],
  [-4, (name) => name.wasOnlyIn(isSampleFolder) && !name.isAboutTests],
  [-6, (name) => name.wasOnlyInTests && !(name.isAboutTests && (name.wasDefined || !name.inCodeBlock))],
  [-10, (name) => CALLBACK.test(name.name) || (name.namesDeletedFile && name.inPrompt) || isAgentsTool(name)],
  // A tool comes from some server, and an inner function of the same name was not it.
  [-6, (name) => name.isCalledTool && !name.wasString && !name.wasTopLevel && !name.leftHome],
  // Workflows, other tools' settings and HTML attributes use those tools' names.
  [-4, (name) => name.wasOnlyIn((path) => TOOLS_SETTINGS.test(path)) && !name.leftHome],
];

/** No version that was read has it. Most such names are a library's, or made up for an example. */
const NEVER_THERE: Signs = [
  [10, (name) => (name.isPlaced && !name.isHomeSettings) || name.lookalike],
  // A prompt often has the agent write the name.
  [-4, (name) => name.inPrompt],
  [-30, (name) => !isDistinctive(name.name) || name.inCodeBlock || isWrittenByPage(name)],
  // A qualifier may be a library's, and `FeatureName` stands for any name.
  [-30, (name) => name.written !== name.name || /[a-z]Name$/.test(name.name)],
];

/** It is still in the code, but not in the file that the text names. */
const ELSEWHERE: Signs = [
  [7, (name) => name.leftHome],
  [3, (name) => name.isPlaced || (name.wasDefined && !name.wasLocal)],
  [-5, (name) => name.isHomeSettings || (REEXPORTS_ALL.test(name.homeText) && name.home?.tie !== "defined")],
  // The file may still define it, in a way that is not known here.
  [-5, (name) => name.homeText.includes(name.name) && !name.wasTopLevel],
];

/** Undefined for a name that is not worth a word. */
export function severityOfName(absent: AbsentName): "warning" | "info" | undefined {
  const name = factsOf(absent);
  const points = pointsOf(name.isGone ? (name.wasThere ? GONE : NEVER_THERE) : ELSEWHERE, name);
  if (points <= 0) return undefined;
  const hedges = name.hedges();
  // A line may tell of a name's end, or forbid its use, a commit or two before the last of it goes.
  const wasTrue = isTied(name) && !hedges.has("gone") && !hedges.has("negated");
  const doubt = pointsOfHedges(hedges, wasTrue) - (isGeneric(name.file) || name.inInstalledSkill ? 6 : 0);
  const isProven = name.leftHome || (name.wasThereThen && name.wasDefined && !name.wasLocal);
  return severityOf(cappedUnlessProven(points + doubt, { inMainPage: name.inMainPage, isProven }));
}
