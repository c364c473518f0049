import { agents } from "../../../../knowledge/agents/all.ts";
import { isDefinedIn } from "../../../../knowledge/content/definitions.ts";
import { isSampleFolder } from "../../instruction-files.ts";
import { isGeneric } from "../files-in-use.ts";
import { cappedUnlessProven, pointsOf, pointsOfHedges, type Sign, severityOf } from "../score.ts";
import { type AbsentName, type Facts, factsOf } from "./facts.ts";
import { isDistinctive } from "./mentions.ts";

const REEXPORTS_ALL = /^[ \t]*(?:export \* from|pub\S* use .*\*;|from \S+ import \*)/m;
/** A project defines these for its language or framework to call, and they keep their meaning when it stops. */
const CALLBACK =
  /^(?:__\w+__|method_missing|respond_to_missing|to_[a-z]+|toString|toJSON|hashCode|component[A-Z]\w+|get(?:ServerSide|Static|Initial)(?:Props|Paths)|generate(?:Metadata|StaticParams)|ngOn\w+|set[uU]p\w*|tear[dD]own\w*|on(?:Create|Start|Resume|Destroy)|viewDid\w+|ServeHTTP|(?:Unm|M)arshal[A-Z]+|TestMain)$/;
const TOOLS_SETTINGS = /^\..*\.(?:ya?ml|json)$|\.html$/;
/** A copy of a library, whose folder or file is named with its release. */
const OTHERS_CODE = /(?:^|\/)(?:deps|vendor|third_party)\/|-\d+\.\d+\.\d+[./]/;
/** In a line that is younger than the removal, these tell of the old code. */
const LOOKS_BACK = /\b(?:older|original(?:ly)?|earlier|once|prior|had|used to|until)\b/i;
/** Words such as "correct" and "usually" also make a hedge of this kind, and say less. */
const SAYS_EXAMPLE = /\b(?:e\.?g|ex(?:a|e)m[pl]|for instance|such as|like|ej|beispiel|naming)|[例예]|ример/i;

/** The rest of "`a`, `b`, etc.", from a name in it. */
const ENDS_OPEN_LIST = /^[^`]*`(?:, `[^`]+`)*,? etc\b/;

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

/** An example still shows the form that it was meant to. */
const isExample = ({ hedges, block, start }: Facts): boolean =>
  ENDS_OPEN_LIST.test(block.text.slice(start - block.start, start - block.start + 200)) ||
  hedges().has("sample") ||
  (hedges().get("example") === "close" &&
    (block.kind === "code" || SAYS_EXAMPLE.test(`${block.heading?.text} ${block.text}`)));

/** It was in the code, and is nowhere now. That alone is weak: a library's function is gone when nothing calls it. */
const GONE: Signs = [
  [4, (name) => name.removal],
  [6, (name) => name.wasDefined || name.wasString || name.leftHome || name.isLastWordGone || name.wasField],
  [-10, (name) => name.mayHavePrefix && !name.wasReadWhole],
  // A test's filter also matches longer names.
  [-10, (name) => name.isInCommand && name.isAboutTests && name.homeText.includes(name.name)],
  [2, (name) => name.removal?.renamedTo],
  [-3, (name) => !isTied(name)],
  // A comment may well explain a name that is some other program's.
  [-5, (name) => name.isInComment && !name.wasTopLevel],
  [-3, (name) => !isDistinctive(name.name) && /^\w+$/.test(name.written) && name.wasLocal && !name.isPlaced],
  [-10, (name) => name.inSample && ((name.wasLocal && !name.wasQualifiedAlike) || name.wasInOtherLanguage)],
  [-3, (name) => name.inSample && !name.wasTopLevel && (name.written === name.name || name.isAboutTests)],
  [-4, (name) => name.inSample && name.isAmongStrangers],
  // A sample of style shows a form, whatever names it happens to use.
  [
    -4,
    (name) =>
      name.inSample &&
      !name.removal?.renamedTo &&
      ((!name.inInstructions && !name.namesItsType) || name.hedges().has("example")),
  ],
  [-10, (name) => name.wasOnlyIn((path) => OTHERS_CODE.test(path))],
  [-3, (name) => name.inPrompt && name.form === "plain" && name.wasLocal && !name.wasQualifiedAlike],
  // In `query.isError`, any variable would do.
  [-5, (name) => name.wasLocal && name.wasDefined && !name.isVariable && name.written.startsWith(`${name.name}.`)],
  // A key that only a deleted file passed, as `httpOnly: true`, is most often a library's option.
  [-4, (name) => name.wasOption && name.isFileGone && !name.home],
  [-4, (name) => name.wasOnlyIn(isSampleFolder) && !name.isAboutTests],
  [-6, (name) => name.wasOnlyInTests && !(name.isAboutTests && (name.wasDefined || !name.inCodeBlock))],
  [-10, (name) => CALLBACK.test(name.name) || isAgentsTool(name)],
  // A tool comes from some server, and an inner function of the same name was not it.
  [-6, (name) => name.isCalledTool && !name.wasString && !name.wasTopLevel && !name.leftHome],
  // Workflows, other tools' settings and HTML attributes use those tools' names.
  [-4, (name) => name.wasOnlyIn((path) => TOOLS_SETTINGS.test(path)) && !name.leftHome && !name.isJobOrImage],
  // A prompt that was edited after the removal may mean some data's key, or bring the deleted file back.
  [-4, (name) => name.inPrompt && !name.isOlderLine && (name.wasLocal || name.namesDeletedFile)],
];

/** No version that was read has it. Most such names are a library's, or made up for an example. */
const NEVER_THERE: Signs = [
  [10, (name) => (name.isPlaced && !name.isHomeSettings && !name.isInFolder) || name.lookalike || name.isAmongOwn],
  // A prompt often has the agent write the name.
  [-4, (name) => name.inPrompt],
  [-30, (name) => !isDistinctive(name.name) || name.inCodeBlock || isWrittenByPage(name)],
  [-30, (name) => name.isInComment || name.mayHavePrefix],
  // A qualifier may be a library's, and `FeatureName` stands for any name.
  [-30, (name) => name.written !== name.name || /[a-z]Name$/.test(name.name)],
];

/** It is still in the code, but not in the file that the text names. */
const ELSEWHERE: Signs = [
  [4, (name) => name.leftHome],
  [3, (name) => name.leftHome && (name.isPlaced || name.home?.tie === "module" || !name.wasLocal)],
  [3, (name) => name.leftHome && (name.wasDefined || name.wasString || name.home?.tie === "module")],
  // A class may inherit a method such as `save` from a library.
  [-5, (name) => name.home?.tie === "class" && !isDistinctive(name.name) && !name.removal?.renamedTo],
  // Several files define it, so the one that is merely listed beside it may have had a namesake.
  [-3, (name) => name.home?.tie === "listed" && name.definers.length > 1 && !name.wasTopLevel],
  [-5, (name) => name.isHomeSettings || (REEXPORTS_ALL.test(name.homeText) && name.home?.tie !== "defined")],
  // The file may still define it, in a way that `defines` does not know.
  [-5, (name) => name.isUsedAtHome && !(name.wasTopLevel && (name.isPlaced || name.wasThereThen))],
];

/** The points of the wording around a name. Where git shows that the name was real, "optional" is no excuse. */
function pointsOfWording(name: Facts): number {
  const hedges = name.hedges();
  const lead = name.block.text.slice(0, name.start - name.block.start).slice(-100);
  const heir = name.removal?.renamedTo;
  const tellsOfRemoval = () =>
    LOOKS_BACK.test(lead) || (heir && name.block.text.includes(heir)) || name.isToldByRemoval();
  if (!name.isOlderLine && tellsOfRemoval()) return -20;
  const tellsOfEnd = hedges.has("gone") || hedges.has("negated");
  // A table may set old names beside new ones while the code has both.
  if (!isTied(name) || (tellsOfEnd && (!name.isOlderLine || name.block.kind === "row")))
    return pointsOfHedges(hedges, false);
  const weighty = [...hedges].filter(([hedge]) => hedge !== "optional" || !name.wasThereThen);
  return pointsOfHedges(weighty, true) - (isExample(name) ? 4 : 0);
}

/** Whether git shows that the page meant this project's name, which a page of doubtful origin needs for a warning. */
function isProven(name: Facts): boolean {
  if (name.leftHome || name.isAmongOwn || (name.isOlderLine && name.wasTopLevel)) return true;
  const wasOurs = name.wasDefined || name.wasString || name.isLastWordGone;
  const wasMeant = name.isOlderLine || (name.wasThereThen && !name.inPrompt);
  return wasOurs && wasMeant && (!name.wasLocal || name.form === "span") && name.origin() !== "borrowed";
}

/** Undefined for a name that is not worth a word. */
export function severityOfName(absent: AbsentName): "warning" | "info" | undefined {
  const name = factsOf(absent);
  const points = pointsOf(name.isGone ? (name.wasThere ? GONE : NEVER_THERE) : ELSEWHERE, name);
  if (!severityOf(points)) return undefined;
  const sum = points + pointsOfWording(name) - (isGeneric(name.file) || name.inInstalledSkill ? 6 : 0);
  return severityOf(cappedUnlessProven(sum, { inOwnPage: name.origin() === "own", isProven: isProven(name) }));
}
