import { agents } from "../../../../knowledge/agents/all.ts";
import { isSampleFolder } from "../../instruction-files.ts";
import { isGeneric, isPrompt } from "../files-in-use.ts";
import { hedgesAt } from "../hedges.ts";
import { pointsOf, pointsOfHedges, type Sign, severityOf } from "../score.ts";
import { defines, type EarlierLine, type NameRemoval, TEST_FILE } from "./code.ts";
import { isDistinctive, type NameMention } from "./mentions.ts";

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
  /** A name that the project defines, and that differs only by a word in the middle. */
  readonly lookalike?: string;
  /** It opens an entry of a list, and nearly all the other entries open with names that the code has. */
  readonly isOddOneOut: boolean;
}

const REEXPORTS_ALL = /^\s*(?:export \* from|pub use .*\*;|from \S+ import \*)/m;
/** A project defines these for its language or framework to call, and they keep their meaning when it stops. */
const CALLBACK =
  /^(?:__\w+__|method_missing|respond_to_missing|to_[a-z]+|toString|toJSON|hashCode|component[A-Z]\w+|get(?:ServerSide|Static|Initial)(?:Props|Paths)|generate(?:Metadata|StaticParams)|ngOn\w+|set[uU]p\w*|tear[dD]own\w*|on(?:Create|Start|Resume|Destroy)|viewDid\w+|ServeHTTP|(?:Unm|M)arshal[A-Z]+|TestMain)$/;
const ABOUT_TESTS = /test|\br?specs?\b|bench|mock|fixture|snapshot|e2e/i;
const TOOLS_SETTINGS = /^\..*\.(?:ya?ml|json)$/;
/** Just before a string that the project answers to, rather than passes on to some other program. */
const RECEIVES =
  /(?:\bcase |===? ?|\b(?:name|id|key|long|use)["']? ?[:=] ?|(?:option|argument|flag|command|tool|config|\.get|\.set)\w*\((?:[^()]*, ?)?)["'`](?:--)?$|\bimage: \S*$|^\s*(?:require )?[\w.-]+\.[a-z]+\/\S*$/i;
/** A variable or key inside a function. */
const IS_LOCAL = /^\s+(?:(?:const|let|var|val) |["']?\w+["']?\s*[:=])/;
/** The extensions of a language's files, where they differ from its name above a sample. */
const EXTENSIONS: readonly (readonly [language: RegExp, file: RegExp])[] = [
  [/^(?:[jt]sx?|javascript|typescript|vue|svelte)$/, /\.(?:[cm]?[jt]sx?|vue|svelte)$/],
  [/^(?:py|python)$/, /\.py$/],
  [/^(?:rb|ruby|erb)$/, /\.e?rb$/],
  [/^(?:rs|rust)$/, /\.rs$/],
  [/^(?:cs|csharp)$/, /\.cs$/],
  [/^(?:kotlin|java)$/, /\.(?:kts?|java)$/],
  [/^go$/, /\.go$/],
];

function factsOf(absent: AbsentName) {
  const { name, file, block, start, home, earlier, removal } = absent;
  const lines = [...earlier.map(({ text }) => text), ...(removal?.removed ?? [])];
  const definitions = lines.filter((line) => defines(line, name));
  const isVariable = /^[A-Z][A-Z\d_]+$/.test(name);
  const wasReadIn = (line: string): boolean => {
    const before = line.slice(Math.max(0, line.indexOf(name) - 100), Math.max(0, line.indexOf(name)));
    return RECEIVES.test(before) || (isVariable && /(?:["'$]|env\.|\$\{)$/.test(before));
  };
  const wasOnlyIn = (test: (path: string) => boolean): boolean =>
    earlier.length > 0 && earlier.every(({ path }) => test(path));
  const languageFiles = EXTENSIONS.find(([language]) => language.test(block.language ?? ""))?.[1];
  return {
    ...absent,
    isGone: absent.foundIn.length === 0,
    wasThere: earlier.length > 0 || removal !== undefined,
    wasThereThen: earlier.some(({ isFromThen }) => isFromThen),
    leftHome: home !== undefined && removal?.file === home.path,
    wasDefined: definitions.length > 0,
    wasTopLevel: definitions.some((line) => /^\S|^\s*(?:pub|public|export)\b/.test(line)),
    wasLocal: definitions.every((line) => IS_LOCAL.test(line)),
    /** Variables of the environment, keys, flags and images have no definition, only the string that is read. */
    wasString: lines.some(wasReadIn),
    wasOnlyIn,
    isAboutTests: [file.path.split("/").slice(-2).join(), block.heading?.text, block.text].some((text) =>
      ABOUT_TESTS.test(text ?? ""),
    ),
    /** The page names the deleted file too. Either it brings the file back, or that path is the finding. */
    namesDeletedFile: absent.isFileGone && removal !== undefined && file.markdown.text.includes(removal.file),
    inCodeBlock: block.kind === "code",
    /** In a code block of a programming language, rather than a command or a list. */
    inSample: languageFiles !== undefined,
    wasInOtherLanguage: languageFiles !== undefined && wasOnlyIn((path) => !languageFiles.test(path)),
    /** The text may be telling where to set it. */
    isHomeSettings: /\.(?:ya?ml|json|toml|ini)$|(?:^|\/)\.env/.test(home?.path ?? ""),
    isCalledTool: /^[`*()]* (?:MCP )?tool\b/.test(
      file.markdown.text.slice(start + name.length, start + name.length + 20),
    ),
    isSaidDefined: /\b(?:defin|declar)/i.test(file.markdown.text.slice(start, start + 200)),
  };
}

type Facts = ReturnType<typeof factsOf>;
type Signs = readonly Sign<Facts>[];

const isAgentsTool = ({ name }: Facts): boolean => agents.some(({ knownNames }) => knownNames?.tools?.includes(name));

/** A page that shows how to write a name may tell how to use or remove it before the code has it. */
const isWrittenByPage = ({ name, file }: Facts): boolean =>
  file.markdown.blocks.some(
    ({ kind, text }) => kind === "code" && text.includes(name) && text.split("\n").some((line) => defines(line, name)),
  );

/** It was in the code, and is nowhere now. That alone is weak: a library's function is gone when nothing calls it. */
const GONE: Signs = [
  [4, (name) => name.removal],
  [1, (name) => name.wasThereThen],
  [6, (name) => name.wasDefined || name.wasString || name.leftHome || name.isLastWordGone],
  [2, (name) => name.removal?.renamedTo],
  // The match may be chance.
  [-2, (name) => !name.wasThereThen && !name.leftHome && (name.inCodeBlock || isPrompt(name.file))],
  [-10, (name) => name.inSample && (name.wasLocal || name.wasInOtherLanguage)],
  [-4, (name) => name.wasOnlyIn(isSampleFolder) && !name.isAboutTests],
  [
    -6,
    (name) =>
      name.wasOnlyIn((path) => TEST_FILE.test(path)) && !(name.isAboutTests && (name.wasDefined || !name.inCodeBlock)),
  ],
  [-10, (name) => CALLBACK.test(name.name) || name.namesDeletedFile || isAgentsTool(name)],
  // A tool comes from some server, and an inner function of the same name was not it.
  [-6, (name) => name.isCalledTool && !name.wasString && !name.wasTopLevel && !name.leftHome],
  // Workflows and other tools' settings use those tools' names.
  [-4, (name) => name.wasOnlyIn((path) => TOOLS_SETTINGS.test(path)) && !name.leftHome],
];

/** No version that was read has it. Most such names are a library's, or made up for an example. */
const NEVER_THERE: Signs = [
  [10, (name) => name.home?.tie === "stated" && !name.isHomeSettings],
  [10, (name) => name.lookalike && !isPrompt(name.file)],
  [10, (name) => name.isOddOneOut && !isPrompt(name.file)],
  [-30, (name) => !isDistinctive(name.name) || name.inCodeBlock || isWrittenByPage(name)],
  // A qualifier may be a library's, and `FeatureName` stands for any name.
  [-30, (name) => name.written !== name.name || /[a-z]Name$/.test(name.name)],
];

/** It is still in the code, but not in the file that the text names. */
const ELSEWHERE: Signs = [
  [7, (name) => name.leftHome],
  [3, (name) => name.home?.tie === "stated" || name.wasDefined],
  [-5, (name) => (REEXPORTS_ALL.test(name.homeText) || name.isHomeSettings) && !name.isSaidDefined],
];

function pointsOfName(name: Facts): number {
  const points = pointsOf(name.isGone ? (name.wasThere ? GONE : NEVER_THERE) : ELSEWHERE, name);
  if (points <= 0) return points;
  const hedges = hedgesAt(name.file.markdown, name.block, name.start);
  // A line may tell of a name's end, or forbid its use, a commit or two before the last of it goes.
  const wasTrue = (name.wasThereThen || name.leftHome) && !hedges.has("gone") && !hedges.has("negated");
  return points + pointsOfHedges(hedges, wasTrue) - (isGeneric(name.file) ? 6 : 0);
}

/** Something ties the text to this very code. Without that, the name may be a namesake, however many points it has. */
function isTied(name: Facts): boolean {
  if (name.leftHome || name.removal?.renamedTo) return true;
  if (!name.wasThere) return name.home?.tie === "stated" && !isPrompt(name.file);
  return name.wasThereThen && (name.wasTopLevel || name.wasString || name.isLastWordGone);
}

export function severityOfName(absent: AbsentName): "warning" | "info" | undefined {
  const name = factsOf(absent);
  const severity = severityOf(pointsOfName(name));
  return severity === "warning" && !isTied(name) ? "info" : severity;
}
